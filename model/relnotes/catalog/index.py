"""The inverted index of a catalog that is being built."""

import sqlite3
import sys
import zlib
from array import array
from collections.abc import Iterator
from itertools import chain, groupby

from relnotes.catalog import masks
from relnotes.catalog.masks import Mask

# A term, or the start of one, with more postings than this share of the notes gets its mask made ahead.
_COMMON = 1 / 16
_FEWEST_WORTH_IT = 1000


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._postings: dict[str, array[int]] = {}

    def add(self, postings: dict[str, bytes], first_serial: int) -> None:
        shifted = _shifted(b"".join(postings.values()), first_serial)
        references, start = [], 0
        for term, numbers in postings.items():
            serials = shifted[start : (start := start + len(numbers) // shifted.itemsize)]
            if term.startswith("ref:"):
                references.append((term, serials))
            elif (known := self._postings.setdefault(term, serials)) is not serials:
                known += serials
        # There are as many of these as notes, and few repeat. A term may have several rows.
        self._database.executemany("INSERT INTO postings VALUES (?, ?)", references)

    def write(self, leader_of_serial: "array[int]") -> None:
        database, terms = self._database, sorted(self._postings)
        database.executescript("DELETE FROM postings WHERE term NOT GLOB 'ref:*'; DELETE FROM ready_masks")
        database.executemany("INSERT INTO postings VALUES (?, ?)", ((term, self._postings[term]) for term in terms))
        words = sorted((term[1:] for term in terms if term[0] == ":" and term[1:].isalpha()), key=len)
        by_length = ((length, " ".join(group)) for length, group in groupby(words, len))
        database.executemany("REPLACE INTO vocabulary VALUES (?, ?)", by_length)
        database.executemany("INSERT INTO ready_masks VALUES (?, ?, ?)", self._ready_masks(terms, leader_of_serial))

    def _ready_masks(self, terms: list[str], leaders: "array[int]") -> Iterator[tuple[str, bool, bytes]]:
        """The first letters of a word match much of the catalog, and they are typed in every search."""
        size = len(leaders)
        least = max(_FEWEST_WORTH_IT, _COMMON * size)
        rows: list[tuple[str, bool, bytes]] = []

        def keep(term: str, prefix: bool, mask: Mask) -> Mask:
            rows.append((term, prefix, zlib.compress(masks.flags(mask, size), 1)))
            return mask

        def mask_of(group: list[str]) -> Mask:
            members = bytearray(size)
            for serial in chain.from_iterable(map(self._postings.__getitem__, group)):
                members[leaders[serial]] = 1
            return int.from_bytes(members, "little")

        def descend(group: list[str], start: str) -> Mask:
            """Each posting is visited once: a prefix's mask is the union of its continuations'."""
            mask, rare = 0, []
            for longer, members in groupby(group, lambda term: term[: len(start) + 1]):
                run = list(members)
                if sum(len(self._postings[term]) for term in run) < least:
                    rare += run
                else:
                    mask |= keep(start, False, mask_of(run)) if longer == start else descend(run, longer)
            return keep(start, True, mask | mask_of(rare))

        for field in (":", "kind:", "alert:", "is:") if size > _FEWEST_WORTH_IT else ():
            descend([term for term in terms if term.startswith(field)], field)
        return iter(rows)


def _shifted(numbers: bytes, offset: int) -> "array[int]":
    """Add the offset to each number of an array. One addition of two long integers does it for all."""
    offsets = array("I", [offset]) * (len(numbers) // array("I").itemsize)
    total = int.from_bytes(numbers, sys.byteorder) + int.from_bytes(offsets, sys.byteorder)
    return array("I", total.to_bytes(len(numbers), sys.byteorder))
