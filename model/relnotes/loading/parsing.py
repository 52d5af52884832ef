"""Parse a document, or take the result from the cache."""

from pathlib import Path

from relnotes.catalog.parsed_document import parse_document
from relnotes.catalog.stored import ParsedDocument
from relnotes.documents.document import Document
from relnotes.loading.pieces import WORTH_CUTTING, DocumentPiece, cut
from relnotes.reading.evidence import Provenance
from relnotes.storage import cache

_TOP_LENGTH = 60_000
_WORTH_KEEPING = 2_000  # a fragment is parsed sooner than a file is written


def slot_of(piece: DocumentPiece, encoding: str | None) -> Path:
    return cache.slot("part", piece.document.key, encoding, piece.text and piece.lines_before)


def parsed(piece: DocumentPiece, encoding: str | None) -> ParsedDocument:
    document = piece.document

    def parse() -> ParsedDocument:
        text, warnings = document.decoded(encoding) if piece.text is None else (piece.text, [])
        result = parse_document(text, document.name, document.version, piece.lines_before, document.excerpt)
        result.warnings.extend(warnings)
        return result

    is_worth_keeping = piece.size > _WORTH_KEEPING or not document.version
    return cache.cached(slot_of(piece, encoding), parse, keep_if=lambda _: is_worth_keeping)


def top_of(document: Document, text: str) -> ParsedDocument | None:
    """The first notes of a long document, for showing before the rest is read. JSON cannot be read in part."""
    if len(text) < 2 * _TOP_LENGTH or text[:99].lstrip().startswith(("{", "[\n", "[{", "<!DOCTYPE", "<!doctype")):
        return None
    return parse_document(text[: text.rfind("\n\n", 0, _TOP_LENGTH) + 1], document.name, document.version)


def pieces_of(document: Document, text: str, top: ParsedDocument | None) -> list[DocumentPiece]:
    """The document in pieces if it is long and its top shows how its releases begin; else whole."""
    heading_start = Provenance(*top.evidence).style[0] if top else ""
    if len(text) < WORTH_CUTTING or not heading_start.strip() or (top and top.scheme == "decimal"):
        return [DocumentPiece(document)]
    return list(cut(document, text, heading_start))
