"""Parse a document, or take the result from the cache."""

from pathlib import Path

from relnotes.catalog.parsed_document import parse_document
from relnotes.catalog.stored import ParsedDocument
from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.loading.pieces import WORTH_CUTTING, DocumentPiece, cut
from relnotes.reading.evidence import Provenance
from relnotes.storage import cache
from relnotes.text.cleaning import clean

TOP_LENGTH = 60_000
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


def preview_of(document: Document) -> ParsedDocument | None:
    """The first notes of a document in UTF-8, to show before its encoding is detected and the rest is read."""
    try:
        data = document.read()[: TOP_LENGTH + 1]
        data = data[: data.rfind(b"\n") + 1] if len(data) > TOP_LENGTH else data
        if document.charset or b"\0" in data or document.excerpt.first_lines is not None:
            return None
        return _top(document, clean(data.decode("utf-8-sig")), is_whole=document.size <= TOP_LENGTH)
    except (UnicodeDecodeError, SourceError):
        return None  # reading all of it tells why


def pieces_of(document: Document, text: str) -> list[DocumentPiece]:
    """The document in pieces if it is long and its top shows how its releases begin; else whole."""
    top = _top(document, text[:TOP_LENGTH]) if len(text) >= WORTH_CUTTING else None
    heading_start = Provenance(*top.evidence).style[0] if top and top.scheme != "decimal" else ""
    return list(cut(document, text, heading_start)) if heading_start.strip() else [DocumentPiece(document)]


def _top(document: Document, text: str, is_whole: bool = False) -> ParsedDocument | None:
    """The notes up to the text's last empty line. JSON and HTML cannot be read in part."""
    if text[:99].lstrip().lower().startswith(("{", "[\n", "[{", "<!doctype", "<html")):
        return None
    return parse_document(text if is_whole else text[: text.rfind("\n\n") + 1], document.name, document.version)
