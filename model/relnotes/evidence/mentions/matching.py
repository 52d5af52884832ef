"""Check the paths to match. Light to import, because it runs before the first frame."""

from collections.abc import Sequence
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.text.cleaning import one_line


def check_paths(paths: Sequence[str]) -> None:
    for path in paths:
        try:
            Path(path).stat()
        except OSError as error:
            raise SourceError(f"Cannot match {one_line(path)}: {reason(error)}. Check the path.") from None
