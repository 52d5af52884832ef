"""Processes that parse ahead of the loader, on the other cores.

They only fill the cache. Nothing depends on them: what they have not done, the loader does itself.
"""

import os
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from relnotes import processes
from relnotes.catalog.stored import ParsedDocument
from relnotes.errors import SourceError
from relnotes.loading.parsing import parsed, slot_of
from relnotes.loading.pieces import DocumentPiece
from relnotes.storage import cache

_WORTH_A_PROCESS = 1_000_000  # bytes of text; a process costs 0.3 s and 30 MB
_WORTH_SENDING = 5_000


class Pool:
    """Several jobs may share it."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._lock = threading.Lock()
        self._waiting: dict[Path, DocumentPiece] = {}
        self._taken: dict[Path, threading.Event] = {}
        self._workers: set[processes.Child] = set()

    def read_ahead(self, pieces: Iterable[DocumentPiece]) -> None:
        slots = {slot_of(piece, self._encoding): piece for piece in pieces if piece.size > _WORTH_SENDING}
        unread = {slot: piece for slot, piece in slots.items() if not cache.is_intact(slot)}
        with self._lock:
            self._waiting |= {slot: piece for slot, piece in unread.items() if slot not in self._taken}
            worth = sum(piece.size for piece in self._waiting.values()) // _WORTH_A_PROCESS
            for _ in range(min(worth, len(self._waiting) - 1, processes.cores() - 1) - len(self._workers)):
                self._workers.add(worker := processes.start(__name__, "work"))
                threading.Thread(target=self._feed, args=(worker,), daemon=True).start()

    def result(self, piece: DocumentPiece) -> ParsedDocument:
        """While another process has this piece, the time goes to the next ones."""
        slot = slot_of(piece, self._encoding)
        with self._lock:
            self._waiting.pop(slot, None)
            done = self._taken.get(slot)
        while done and not done.is_set() and (task := self._take()):
            try:
                _parse_into_cache(task[0], self._encoding)
            finally:
                task[1].set()
        if done:
            done.wait()
        return parsed(piece, self._encoding)

    def close(self) -> None:
        with self._lock:
            self._waiting.clear()
            workers = list(self._workers)
        for worker in workers:
            worker.kill()
            worker.wait()

    def _take(self) -> tuple[DocumentPiece, threading.Event] | None:
        with self._lock:
            if not self._waiting:
                return None
            slot = next(iter(self._waiting))
            return self._waiting.pop(slot), self._taken.setdefault(slot, threading.Event())

    def _feed(self, worker: processes.Child) -> None:
        assert worker.stdout
        with suppress(OSError), worker:
            is_alive = True
            while is_alive and (task := self._take()):
                try:
                    processes.send(worker, (task[0], self._encoding))
                    is_alive = bool(worker.stdout.read(1))
                finally:
                    task[1].set()
        with self._lock:
            self._workers.discard(worker)


def work() -> None:
    """A worker's side. It answers each piece with one byte."""
    processes.give_way()
    for piece, encoding in processes.tasks():
        _parse_into_cache(piece, encoding)
        os.write(sys.stdout.fileno(), b".")


def _parse_into_cache(piece: DocumentPiece, encoding: str | None) -> None:
    with suppress(SourceError):  # the loader meets it again, and reports it
        parsed(piece, encoding)
