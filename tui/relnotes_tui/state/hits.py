"""Which parts of a project hold a hit of the query. It is asked of every node at every key, so it counts nothing."""

from bisect import bisect_left
from itertools import compress

from relnotes.catalog import masks
from relnotes.views.selection import Selection
from relnotes.views.state import EVERYTHING

_FEW = 1 / 400  # of all notes; up to here, listing the hits is quicker than looking through the releases


class PageHits:
    """A hit is flagged on the newest copy of its change, but counts in the releases of the older copies too."""

    def __init__(self, selection: Selection) -> None:
        self._catalog, self._fold = selection.catalog, selection.viewer.fold
        changes = selection.changes_in(EVERYTHING)
        self._is_found = bool(changes)
        self._flags, self._in_range = masks.flags(changes, self._catalog.size), selection.flags_in_range
        self._listed: list[int] | None = None
        if self._fold and self._flags.count(1) <= _FEW * self._catalog.size:
            copies = (copy for hit in masks.members_of(self._flags) for copy in self._catalog.copies(hit))
            self._listed = sorted(copy for copy in copies if self._in_range[copy])

    def any_in(self, spans: tuple[range, ...] | None) -> bool:
        if spans is None or not self._is_found:
            return self._is_found
        return any(map(self._has_hit, spans))

    def _has_hit(self, span: range) -> bool:
        start, stop = span.start, span.stop
        if self._listed is not None:
            return bisect_left(self._listed, start) < bisect_left(self._listed, stop)
        if (first := self._flags.find(1, start, stop)) >= 0 and self._in_range[first]:
            return True
        changes = self._catalog.leaders[start:stop] if self._fold else span
        return any(map(self._flags.__getitem__, compress(changes, self._in_range[start:stop])))
