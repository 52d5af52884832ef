"""The parsed files of one package, within bounds on memory. A syntax tree takes about 30 times its file's size."""

import gc
import threading
from typing import TYPE_CHECKING, ClassVar

from relnotes.evidence.code.syntax import parse

if TYPE_CHECKING:
    from tree_sitter import Node

_LARGEST_FILE = 2_000_000
_MOST_PARSED = 6_000_000  # bytes at both ends together; a heavy use of SQLAlchemy takes nearly as much
_LITTLE = 750_000  # only one package at a time may have parsed more


class BeyondLimitError(Exception):
    """The source is too large to resolve."""


class SyntaxTrees:
    """The two ends share it, since most files are the same at both."""

    _turn: ClassVar = threading.Lock()
    _uncollected: ClassVar = 0  # bytes parsed for the packages that are done

    def __init__(self) -> None:
        self._trees: dict[tuple[bytes, str], Node] = {}
        self._size = 0

    def parse(self, data: bytes, grammar: str) -> "Node":
        if (data, grammar) not in self._trees:
            if len(data) > _LARGEST_FILE or self._size + len(data) > _MOST_PARSED:
                raise BeyondLimitError
            if self._size <= _LITTLE < self._size + len(data):
                self._turn.acquire()
            self._size += len(data)
            self._trees[data, grammar] = parse(data, grammar)
        return self._trees[data, grammar]

    def close(self) -> None:
        """Resolvers hold trees in cycles, and the collector does not see how large they are."""
        self._trees.clear()
        SyntaxTrees._uncollected += self._size
        if SyntaxTrees._uncollected > _LITTLE:
            SyntaxTrees._uncollected = 0
            gc.collect()
        if self._size > _LITTLE:
            self._turn.release()
