"""Resolve a source, of whatever kind, to its documents."""

from collections.abc import Callable

from relnotes.documents.document import failure
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.sources.gathered import Gathered
from relnotes.sources.kinds import gather_into
from relnotes.sources.spelling import package_of


def gather(source: str, request: Request, report: Callable[[str], None], size_before: int = 0) -> Gathered:
    """A source that cannot be read gives a gap. Several threads may gather at once."""
    gathered = Gathered(report, size_before)
    try:
        if package_of(source):
            from relnotes.sources.package import gather_package  # opening a file needs no look-up

            gather_package(source, request, gathered)
        else:
            gather_into(source, request, gathered)
    except SourceError as error:
        gathered.gaps.append(failure(error))
    return gathered
