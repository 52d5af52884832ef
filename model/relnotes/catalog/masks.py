"""Sets of positions as integers with one byte to a position.

Bytes rather than bits, because then both set algebra and the way to and from positions run inside CPython's C code.
"""

import re
from array import array
from collections.abc import Iterable
from functools import reduce
from itertools import compress
from operator import and_, or_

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


def positions(mask: Mask, size: int) -> "array[int]":
    members = flags(mask, size)
    if 8 * members.count(1) < size:
        return array("I", map(re.Match.start, _MEMBER.finditer(members)))
    return array("I", compress(range(size), members))


def union(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)


def common(masks: Iterable[Mask]) -> Mask:
    return reduce(and_, masks)
