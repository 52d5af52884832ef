"""The bump between two files of pinned requirements, without git."""

from pathlib import Path

from relnotes.bump.changes import listed
from relnotes.bump.comparing import Bump
from relnotes.bump.moves import Compared, moved_packages
from relnotes.ecosystems.beside import FixedFiles
from relnotes.ecosystems.formats import lockfile_at, read_file


def compare_requirements(before: str, after: str) -> Bump:
    file = lockfile_at("requirements.txt")
    assert file
    old, new = (read_file(file, FixedFiles({file.path: Path(path).read_bytes()})).pins for path in (before, after))
    return Bump(str(Path(after).parent), listed(moved_packages([Compared(file, old, new)])))
