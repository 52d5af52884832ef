"""Go between a set of notes and the changes that they are copies of."""

from array import array
from functools import cached_property, lru_cache
from itertools import compress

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
        self._parts = lru_cache(maxsize=128)(self._split)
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
        leading, others = self._parts(spans)
        own = sum((_part_of(wanted, span) & mask).bit_count() for span, mask in zip(spans, leading, strict=True))
        return own + sum(map(wanted.__getitem__, others))

    def _split(self, spans: tuple[range, ...]) -> tuple[list[Mask], "array[int]"]:
        """The set's leaders within each span, and the changes that have only an older copy there."""
        leading = [_part_of(self._leading_flags, span) for span in spans]
        others = set[int]()
        for span, mask in zip(spans, leading, strict=True):
            copies = masks.flags(_part_of(self.members, span) ^ mask, len(span))
            others.update(compress(self._catalog.leaders[span.start : span.stop], copies))
        for span in spans:
            others.difference_update([one for one in others if one in span and self.members[one]])
        return leading, array("I", others)

    @cached_property
    def _leading_flags(self) -> bytes:
        return masks.flags(self._leading, self._catalog.size)


def _part_of(flags: bytes, span: range) -> Mask:
    return int.from_bytes(flags[span.start : span.stop], "little")
