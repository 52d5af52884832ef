"""Which parts of a project hold a hit of the query. It is asked of every node at every key, so it counts nothing."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter

from relnotes.catalog import masks
from relnotes.catalog.catalog import Catalog
from relnotes.views.selection import Selection
from relnotes.views.state import EVERYTHING


class Hits:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._changes = selection.changes_in(EVERYTHING)

    def any_in(self, spans: tuple[range, ...] | None) -> bool:
        if spans is None or not self._changes:
            return bool(self._changes)
        return any(self._has_leader(span) or self._has_copy(span) for span in spans)

    def _has_leader(self, span: range) -> bool:
        position = span.start - 1
        while (position := self._flags.find(1, position + 1, span.stop)) >= 0:
            if self._is_in_range(position):
                return True
        return False

    def _has_copy(self, span: range) -> bool:
        """A hit is flagged on the newest copy of its change, but counts in the releases of the older copies too."""
        if not self._selection.viewer.fold:
            return False
        copies = _older_copies(self._selection.catalog)[0]
        index, stop = bisect_left(copies, span.start) - 1, bisect_left(copies, span.stop)
        while index + 1 < stop and (index := self._flags_of_copies.find(1, index + 1, stop)) >= 0:
            if self._is_in_range(copies[index]):
                return True
        return False

    def _is_in_range(self, position: int) -> bool:
        return self._selection.has_in_range(range(position, position + 1))

    @cached_property
    def _flags(self) -> bytes:
        return masks.flags(self._changes, self._selection.catalog.size)

    @cached_property
    def _flags_of_copies(self) -> bytes:
        return bytes(_older_copies(self._selection.catalog)[1](self._flags))


@lru_cache(maxsize=4)
def _older_copies(catalog: Catalog) -> tuple[Sequence[int], Callable[[bytes], tuple[int, ...]]]:
    """Their positions, and a function that picks their leaders' flags. Two spare items make it return a tuple."""
    copies = masks.positions(catalog.everything & ~catalog.leading, catalog.size)
    return copies, itemgetter(*map(catalog.leaders.__getitem__, copies), 0, 0)
