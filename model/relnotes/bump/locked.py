"""How one package moves in a bump."""

import os
from typing import NamedTuple

from relnotes.ecosystems.table import record_of
from relnotes.text.versions import Scheme


class Locked(NamedTuple):
    """How a lockfile's version of a package changed."""

    old: str | None
    new: str | None
    size: str | None  # one of SIZES; None if the version stays
    is_direct: bool | None
    is_dev: bool | None = None  # only development needs it
    via: tuple[str, ...] | None = None  # the direct packages that pull it in
    folder: str = ""  # of its lockfile's project, as an absolute path
    source: str | None = None  # the git address that the lockfile gives
    registry: str | None = None  # the registry that the lockfile gives
    has_range: bool = True  # false if there are no notes to read, so that its gaps are only those of `Loaded`
    projects: tuple[tuple[str, bool], ...] = ()  # the folders whose lockfiles have it, and whether each moves so
    aliases: frozenset[str] = frozenset()  # the other names under which the user's code imports it
    more_starts: frozenset[str] = frozenset()  # the versions that projects with a shorter step start from

    def moves_for(self, path: str) -> bool:
        """False if the nearest lockfile above a file, given by its absolute path, does not make this move."""
        above = [project for project in self.projects if path.startswith(project[0] + os.sep)]
        return max(above, default=("", True))[1]

    def range(self, ecosystem: str | None, scheme: Scheme = "plain") -> tuple[str | None, str | None]:
        """The lower and the higher version. A downgrade's range holds the notes that are lost."""
        if not self.old or not self.new or not self.has_range:
            return None, None
        low, high = (self.new, self.old) if self.size == "downgrade" else (self.old, self.new)
        # As the end of a range, 24.1 would mean the newest 24.1.x, which is right only where tags move.
        record = record_of(ecosystem)
        is_exact = not (record and record.has_moving_tags) and scheme in ("plain", "pep440")
        is_short = is_exact and high.count(".") < 2 and high.replace(".", "").isdecimal()
        return low, high + ".0" * (2 - high.count(".")) * is_short
