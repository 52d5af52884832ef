"""Find the notes that mention what the user's own files use, or words that the user watches."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from relnotes.errors import SourceError, reason
from relnotes.text.cleaning import one_line
from relnotes.values import Mentions


def check_paths(paths: Sequence[str]) -> None:
    for path in paths:
        try:
            Path(path).stat()
        except OSError as error:
            raise SourceError(f"Cannot match {one_line(path)}: {reason(error)}. Check the path.") from None


def find_mentions(*arguments: Any) -> dict[str, Mentions]:
    """`survey.find_mentions`, which also takes projects and paths in place of a review."""
    from relnotes.evidence.mentions import survey
    from relnotes.evidence.review import Case, Review
    from relnotes.evidence.user_files import UserFiles
    from relnotes.fetching.request import Request

    if isinstance(arguments[0], Review):
        return survey.find_mentions(*arguments)
    projects, paths, *rest = arguments
    check_paths(paths)
    cases = [Case(project, None, None, range(project.catalog.size)) for project in projects]
    return survey.find_mentions(Review(cases, UserFiles(paths), Request(())), *rest)
