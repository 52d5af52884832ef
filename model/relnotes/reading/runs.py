"""What reading a document gives."""

from collections.abc import Callable
from typing import NamedTuple

from relnotes.text.versions import Scheme
from relnotes.values import Note, Release

IsWanted = Callable[[Release], bool]


class Notes(NamedTuple):
    """The notes under one heading. `release` is None when their version is unknown."""

    release: Release | None
    notes: list[Note]


class Changelog(NamedTuple):
    runs: list[Notes]
    warnings: list[str]
    scheme: Scheme = "plain"
    aliases: tuple[tuple[str, str], ...] = ()  # each a further version in a release's heading, and that release
