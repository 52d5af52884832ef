"""List the releases and notes of documents without building a catalog. Their parsed form stays in the cache for it."""

import marshal
import re
import zlib
from array import array
from collections.abc import Iterator, Sequence

from relnotes.catalog.stored import NOTES_PER_CHUNK, ParsedDocument
from relnotes.documents.document import Document
from relnotes.documents.excerpt import ReleaseWindow
from relnotes.errors import SourceError
from relnotes.loading.parsing import pieces_of
from relnotes.loading.pieces import WORTH_CUTTING, DocumentPiece
from relnotes.loading.pool import Pool
from relnotes.sources.tags.outline import ListedRelease, NoteLines
from relnotes.values import Note

_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)]) ")


def outline(
    documents: Sequence[Document], window: ReleaseWindow | None, encoding: str | None, pool: Pool
) -> list[list[ListedRelease]]:
    pool.read_ahead(DocumentPiece(one) for one in documents if one.size < WORTH_CUTTING)
    return [_releases(document, window, encoding, pool) for document in documents]


def _releases(
    document: Document, window: ReleaseWindow | None, encoding: str | None, pool: Pool
) -> list[ListedRelease]:
    pieces = [DocumentPiece(document)]
    try:
        if document.size >= WORTH_CUTTING:
            pool.read_ahead(pieces := pieces_of(document, document.text(encoding)))
        return [release for piece in pieces for release in _listed(pool.result(piece), document, window)]
    except SourceError:
        return []  # building the catalog meets the same error, and reports it


def _listed(parsed: ParsedDocument, document: Document, window: ReleaseWindow | None) -> Iterator[ListedRelease]:
    text_hashes, first = array("q", parsed.keys)[1::3], 0
    chunks: dict[int, list[Note]] = {}

    def lines_of(number: int) -> NoteLines:
        index, offset = divmod(number, NOTES_PER_CHUNK)
        if index not in chunks:
            chunks[index] = list(map(Note._make, marshal.loads(zlib.decompress(parsed.chunks[index]))))
        note = chunks[index][offset]
        return NoteLines(*note.lines, text_hashes[number], not (note.alerts or _BULLET.match(note.markup)))

    for fields, count in parsed.runs:
        version, package = fields[:2] if fields else (None, None)
        numbers = range(first, first + count) if window and window.holds(version) else ()
        yield ListedRelease(package or document.package, version, tuple(map(lines_of, numbers)))
        first += count
