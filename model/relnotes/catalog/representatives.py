"""Go between a set of notes and the changes that they are copies of."""

from array import array
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import compress
from operator import itemgetter

from relnotes.catalog import masks
from relnotes.catalog.catalog import Catalog
from relnotes.catalog.masks import Mask


class Representatives:
    """Picks which copy of a repeated change to show: the newest of those selected.

    A fix listed in 1.29.1 and 1.28.5 shows under 1.29.1, or under 1.28.5 if the range ends there.
    A set of changes is a mask of their leaders. Without folding, every note is a change of its own.
    """

    def __init__(self, catalog: Catalog, notes: Mask, fold: bool) -> None:
        self._catalog = catalog
        self._fold = fold
        self.members = masks.flags(notes, catalog.size)
        self._pickers = lru_cache(maxsize=128)(self._picker)
        self._leading = notes & catalog.leading if fold else notes
        stand_ins: dict[int, int] = {}
        if notes not in (catalog.everything, self._leading):
            for position in reversed(masks.positions(notes & ~self._leading, catalog.size)):
                if not self.members[leader := catalog.leaders[position]]:
                    stand_ins[leader] = position
        self._absent_leaders, self._stand_ins = array("I", stand_ins), array("I", stand_ins.values())

    @cached_property
    def changes(self) -> Mask:
        return self._leading | masks.of(self._absent_leaders, self._catalog.size)

    def notes_for(self, changes: Mask) -> Mask:
        if not self._stand_ins:
            return changes & self._leading
        size = self._catalog.size
        wanted = map(masks.flags(changes, size).__getitem__, self._absent_leaders)
        return changes & self._leading | masks.of(compress(self._stand_ins, wanted), size)

    def count(self, spans: tuple[range, ...], wanted: bytes) -> int:
        """How many of the wanted changes, given as flags, have a note of the set in these spans."""
        picked = self._pickers(spans)(wanted)
        return picked if isinstance(picked, int) else picked.count(1)

    def _picker(self, spans: tuple[range, ...]) -> Callable[[bytes], int | tuple[int, ...]]:
        changes = set[int]()
        for span in spans:
            leaders = self._catalog.leaders[span.start : span.stop] if self._fold else span
            changes.update(compress(leaders, self.members[span.start : span.stop]))
        return itemgetter(*changes) if changes else lambda wanted: 0
