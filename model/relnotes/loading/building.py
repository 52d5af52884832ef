"""Read a list of documents into the catalogs of their projects, showing ever larger snapshots on the way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from relnotes.catalog.stored import ParsedDocument
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.loading.catalogs import Catalogs
from relnotes.loading.documents import Built, Found
from relnotes.loading.messages import Progress
from relnotes.loading.parsing import TOP_LENGTH, pieces_of, preview_of, slot_of
from relnotes.loading.pieces import WORTH_CUTTING, DocumentPiece
from relnotes.loading.pool import Pool
from relnotes.storage import cache

Show = Callable[[list[Built]], None]

_SNAPSHOT_GROWTH = 4  # snapshots grow by a factor, so all of them together cost less than the last
_LAST_SNAPSHOT_BEFORE = 0.4  # of all bytes; later, the whole catalog is near enough
_HEAD_START = 300_000  # bytes before other processes start, which would take the processor from the browser's start
_FILED_AT_ONCE = 1_000_000
_FILING_GROWTH = 1.06  # each filing groups all documents again, so later ones take more at once


class Build:
    def __init__(
        self, found: Sequence[Found], as_one: bool, request: Request, pool: Pool, report: Callable[[Progress], None]
    ) -> None:
        self._found = found
        self._as_one = as_one
        self._request = request
        self._pool = pool
        self._report = report
        self._total = sum(one.document.size + 1 for one in found)
        self._done = self._filed = self._shown = 0
        self._ahead: list[DocumentPiece] = []  # what the pool has yet to be told of

    def run(self, slot_key: object, show: Show | None) -> list[Built]:
        whole = [DocumentPiece(one.document) for one in self._found]
        for piece in whole if self._request.refresh else ():
            cache.discard(slot_of(piece, self._request.encoding))
        self._ahead = [piece for piece in whole if piece.size < WORTH_CUTTING]
        with closing(Catalogs(self._found, self._as_one, self._pool.result)) as catalogs:
            for index, one in enumerate(self._found):
                try:
                    for piece, parsed in self._read(index, None if self._shown else show):
                        catalogs.add(index, piece, parsed)
                        self._catch_up(catalogs, show)
                except SourceError as error:
                    if gap := one.document.gap(error):
                        catalogs.add_gap(index, gap)
            self._report(Progress("Indexing", 1))
            return catalogs.built(slot_key)

    def _read(self, index: int, show: Show | None) -> Iterator[tuple[DocumentPiece, ParsedDocument]]:
        document = self._found[index].document
        pieces, warnings = self._pieces(index, show)
        if len(pieces) > 1:
            self._ahead[:0] = pieces
        for piece in pieces:
            self._report(Progress(f"Reading {document.name}", min(1, self._done / self._total)))
            if self._ahead and (self._done >= _HEAD_START or not show):
                self._pool.read_ahead(self._ahead)
                self._ahead = []
            self._done += piece.size + 1
            parsed = self._pool.result(piece)
            parsed.warnings.extend(warnings)
            yield piece, parsed

    def _pieces(self, index: int, show: Show | None) -> tuple[list[DocumentPiece], list[str]]:
        """Also shows the top of the first document, before all of it is read."""
        document, encoding = self._found[index].document, self._request.encoding
        whole = DocumentPiece(document)
        is_previewed = self._total > 2 * TOP_LENGTH and not encoding and not cache.is_intact(slot_of(whole, encoding))
        if show and is_previewed and (top := preview_of(document)) and top.texts:
            with closing(Catalogs(self._found, self._as_one, self._pool.result)) as preview:
                preview.add(index, whole, top)
                show(preview.built())
        if document.size < WORTH_CUTTING or cache.is_intact(slot_of(whole, encoding)):
            return [whole], []
        text, warnings = document.decoded(encoding)
        pieces = pieces_of(document, text)
        for piece in pieces if self._request.refresh else ():
            cache.discard(slot_of(piece, encoding))
        return pieces, warnings

    def _catch_up(self, catalogs: Catalogs, show: Show | None) -> None:
        is_early = self._done < self._total * (_LAST_SNAPSHOT_BEFORE if self._shown else 1)
        if show and is_early and catalogs.size > _SNAPSHOT_GROWTH * self._shown:
            self._shown, self._filed = catalogs.size, self._done
            show(catalogs.built())
        elif self._done > max(self._filed + _FILED_AT_ONCE, self._filed * _FILING_GROWTH):
            self._filed = self._done
            catalogs.file()
