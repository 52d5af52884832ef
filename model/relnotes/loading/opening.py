"""All that the user asked to open. Light to import, because the loader must start early."""

from collections.abc import Mapping
from typing import NamedTuple


class Diff(NamedTuple):
    """Compare the lockfiles under the paths with a revision."""

    revision: str | None = None
    paths: tuple[str, ...] = ()
    requirements: tuple[str, str] | None = None  # two pinned files to compare instead, as the demo has
    is_outdated: bool = False  # take each direct package from its locked version to its newest, in place of a revision

    def nothing_moves(self) -> str:
        """What to say if no package moves. After a bare `--diff` it asks git for the base branch to try."""
        from relnotes.bump.checkout import base_branch

        if self.is_outdated:
            return "No direct package has a newer release."
        is_bare = self.revision in (None, "HEAD") and not self.requirements
        base = base_branch(*self.paths[:1]) if is_bare else None
        return "No locked version has changed." + (f" For this branch's commits, try --diff {base}." if base else "")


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
