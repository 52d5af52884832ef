"""Sets of positions as integers with one byte to a position.

Bytes rather than bits, because then both set algebra and the way to and from positions run inside CPython's C code.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, compress
from operator import and_, or_
from typing import Any

Mask = int

_MEMBER = re.compile(b"\x01")


def of(positions: Iterable[int], size: int) -> Mask:
    members = bytearray(size)
    for position in positions:
        members[position] = 1
    return int.from_bytes(members, "little")


def of_spans(spans: Iterable[range], size: int) -> Mask:
    members = bytearray(size)
    for span in spans:
        members[span.start : span.stop] = b"\x01" * len(span)
    return int.from_bytes(members, "little")


def flags(mask: Mask, size: int) -> bytes:
    """A byte for each position: 1 for members and 0 for others."""
    return mask.to_bytes(size, "little")


def members_of(flags: bytes) -> Iterator[int]:
    return map(re.Match.start, _MEMBER.finditer(flags))


def positions(mask: Mask, size: int) -> "array[int]":
    members = flags(mask, size)
    if 8 * members.count(1) < size:
        return array("I", members_of(members))
    return array("I", compress(range(size), members))


def union(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)


def common(masks: Iterable[Mask]) -> Mask:
    return reduce(and_, masks)


class Listing(Sequence[int]):
    """The members of a mask, in order. Only those asked for are looked up."""

    _BLOCK = 2048

    def __init__(self, mask: Mask, size: int) -> None:
        self._flags = flags(mask, size)
        counts = (self._flags.count(1, offset, offset + self._BLOCK) for offset in range(0, size, self._BLOCK))
        self._starts = [0, *accumulate(counts)]  # the index of each block's first member, and then the length
        self._members: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        block = bisect_right(self._starts, index) - 1
        if block not in self._members:
            self._members[block] = self._members_of(block)
        return self._members[block][index - self._starts[block]]

    def __iter__(self) -> Iterator[int]:
        return members_of(self._flags)

    def __contains__(self, position: Any) -> bool:
        return bool(self._flags[position])

    def index(self, position: Any, start: int = 0, stop: int = 0) -> int:
        if position not in self:
            raise ValueError(position)
        block = position // self._BLOCK
        return int(self._starts[block] + self._flags.count(1, block * self._BLOCK, position))

    def _members_of(self, block: int) -> list[int]:
        offset = block * self._BLOCK
        return [match.start() for match in _MEMBER.finditer(self._flags, offset, offset + self._BLOCK)]
