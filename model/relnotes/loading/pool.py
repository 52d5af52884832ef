"""Parse documents on all cores, ahead of the loader."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path

from relnotes.catalog.stored import ParsedDocument
from relnotes.errors import SourceError
from relnotes.loading.parsing import parsed, slot_of
from relnotes.loading.pieces import DocumentPiece
from relnotes.processes import PooledCall, ProcessPool
from relnotes.storage import cache

_WORTH_SENDING = 5_000  # bytes of text


class Pool:
    """Several jobs may share it."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._processes = ProcessPool(_parse)
        self._lock = threading.Lock()
        self._calls: dict[Path, PooledCall[ParsedDocument | None]] = {}

    def read_ahead(self, pieces: Iterable[DocumentPiece]) -> None:
        """Queue those of the pieces that the cache lacks."""
        for piece in (piece for piece in pieces if piece.size > _WORTH_SENDING):
            slot = slot_of(piece, self._encoding)
            with self._lock:
                if slot not in self._calls and not cache.is_intact(slot):
                    self._calls[slot] = self._processes.submit(piece, self._encoding, os.getpid(), size=piece.size)

    def result(self, piece: DocumentPiece) -> ParsedDocument:
        self.read_ahead([piece])
        slot = slot_of(piece, self._encoding)
        call = self._calls.get(slot)
        document = self._processes.result(call) if call else None
        self._calls.pop(slot, None)
        return document or parsed(piece, self._encoding)

    def close(self) -> None:
        self._processes.close()


def _parse(piece: DocumentPiece, encoding: str | None, loader: int) -> ParsedDocument | None:
    """Another process hands its result over through the cache, so that reading far ahead fills no memory."""
    try:
        document = parsed(piece, encoding)
    except SourceError:
        return None  # the loader meets it again, and reports it
    return None if os.getpid() != loader and cache.is_intact(slot_of(piece, encoding)) else document
