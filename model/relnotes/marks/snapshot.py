"""The marks of one project at one time, as views and exports read them."""

from collections.abc import Mapping
from typing import NamedTuple

from relnotes.marks.records import Mark, UpgradeKey


class Orphan(NamedTuple):
    """A mark without a note. Unless `expected`, the note is probably in a file that is not open."""

    id: str
    version: str | None
    text: str
    mark: Mark
    expected: bool
    is_finding: bool = False


class Marks(NamedTuple):
    """A snapshot, by the position of each change's leader."""

    of_change: Mapping[int, Mark] = {}
    orphans: tuple[Orphan, ...] = ()
    warnings: tuple[str, ...] = ()
    failed: bool = False  # a file could not be read
    damaged: bool = False  # some lines could not
    lacks_folder: bool = False  # --state names no folder
    # The old text and mark of a note that says something else now, or more than was marked.
    history: Mapping[int, Orphan] = {}
    upgrades: Mapping[UpgradeKey, Mark] = {}
    changed: frozenset[int] | None = None  # the changes whose marks differ from the store's last snapshot; None for any
