"""All that the user asked to open. Light to import, because the loader must start early."""

from collections.abc import Mapping
from typing import NamedTuple


class Diff(NamedTuple):
    """Compare the lockfiles under the paths with a revision."""

    revision: str | None = None
    paths: tuple[str, ...] = ()
    requirements: tuple[str, str] | None = None  # two pinned files to compare instead, as the demo has
    is_outdated: bool = False  # take each direct package from its locked version to its newest, in place of a revision


class Opening(NamedTuple):
    sources: tuple[str, ...] = ()  # as typed, so each may be NAME=SOURCE
    piped: bytes | None = None
    encoding: str | None = None
    offline: bool = False
    refresh: bool = False
    starts: tuple[str, ...] = ()  # each VERSION or NAME@VERSION; they let remote sources be fetched in part
    targets: tuple[str, ...] = ()
    mark_set: str | None = None  # the name of --project
    diff: Diff | None = None
    match: tuple[str, ...] = ()
    watch: tuple[str, ...] = ()
    advisories: str | None = None  # the address of the OSV server to ask, if advisories were asked for
    package_sources: Mapping[str, str] | None = None
    # By project key: the range to fetch, once the user has moved beyond the one that was asked for at first.
    widened: Mapping[str, tuple[str | None, str | None]] | None = None

    @property
    def is_empty(self) -> bool:
        return not self.sources and not self.diff
