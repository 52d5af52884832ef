"""Resolve a source, of whatever kind, to its documents."""

from collections.abc import Callable

from relnotes.errors import SourceError, TooLargeError
from relnotes.sources.document import Document, Gathered, failure
from relnotes.sources.local import gather_path
from relnotes.sources.request import Request
from relnotes.sources.spelling import is_remote


def gather(source: str, request: Request, report: Callable[[str], None], size_before: int = 0) -> Gathered:
    """A source that cannot be read gives a gap. Several threads may gather at once."""
    gathered = Gathered(report, size_before)
    try:
        _gather_source(source, request, gathered)
    except TooLargeError:
        raise
    except SourceError as error:
        gathered.gaps.append(failure(error))
    return gathered


def _gather_source(source: str, request: Request, gathered: Gathered) -> None:
    if not source:
        raise SourceError("A source is an empty string. Check the variable that it came from.")
    if source == "-":
        gathered.documents.append(Document.from_bytes("standard input", "", request.piped or b""))
    elif is_remote(source):
        from relnotes.sources.remote import gather_remote  # the HTTP libraries are slow to import

        gather_remote(source, request, gathered)
    else:
        gather_path(source, request, gathered)
