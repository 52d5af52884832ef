"""The bump between two files of pinned requirements, without git."""

from pathlib import Path

from relnotes.bump.changes import Compared, list_changes
from relnotes.bump.comparing import Bump
from relnotes.ecosystems.formats import lockfile_at, read_pins


def compare_requirements(before: str, after: str) -> Bump:
    lockfile = lockfile_at("requirements.txt")
    assert lockfile
    old, new = (read_pins(lockfile, Path(path).read_bytes()) for path in (before, after))
    return Bump(str(Path(after).parent), list_changes([Compared(lockfile, old, new)]))
