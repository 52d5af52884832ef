"""Read access to a built catalog. Only what is asked for leaves the database."""

import json
import marshal
import sqlite3
import zlib
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from weakref import ref

from relnotes.catalog import masks
from relnotes.catalog.masks import Mask
from relnotes.errors import DamagedCacheError
from relnotes.storage import cache
from relnotes.text.versions import Scheme
from relnotes.values import Note, Release, version_label

_LARGEST_IN_MEMORY = 2 * 1024 * 1024
# SQLite's page cache would be a second copy of a database that is in memory already.
_TINY_PAGE_CACHE = "PRAGMA cache_size = 4; PRAGMA shrink_memory"
_LAST_CHARACTER = "\U0010ffff"


class ReleaseSpan(NamedTuple):
    """A release and the positions of its notes. The notes with no version have one too, with an empty version."""

    version: str
    package: str | None
    date: str | None
    yanked: bool
    since: str | None
    pending: bool
    start: int
    stop: int

    @property
    def span(self) -> range:
        return range(self.start, self.stop)

    @property
    def label(self) -> str:
        return version_label(self.version or None, self.package)

    @property
    def value(self) -> Release:
        return Release(*self[:6])


class Source(NamedTuple):
    name: str
    location: str


class Catalog:
    """All entries of a project, by position: releases newest first, then file order, then findings. Immutable."""

    def __init__(self, stored: Path | bytes | sqlite3.Connection) -> None:
        """No bytes make an empty catalog, as for a project whose notes have not arrived."""
        self._path = stored if isinstance(stored, Path) else None
        self._database = self._connect(stored) if stored else None
        summary = marshal.loads(self._fact("summary")) if stored else {}
        self.sources = list(map(Source._make, summary.get("documents", ())))
        self._documents = [*self.sources, Source("findings", "")]
        self.warnings: list[str] = summary.get("warnings", [])
        self.scheme: Scheme = summary.get("scheme", "plain")
        self.aliases: dict[str, str] = summary.get("aliases", {})  # "0.105.0": "1.12.0", from "v1.12.0/v0.105.0"
        self.releases = list(map(ReleaseSpan._make, summary.get("releases", ())))
        self.series: list[tuple[str, int]] = summary.get("series", [])
        self.note_count = self.releases[-1].stop if self.releases else 0
        version, count = summary.get("findings", ("", 0))
        self.size: int = self.note_count + count
        self.findings = ReleaseSpan(version, None, None, False, None, False, self.note_count, self.size)

    def close(self) -> None:
        if database := getattr(self, "_database", None):
            database.close()

    __del__ = close

    def copied_database(self) -> sqlite3.Connection:
        copy = sqlite3.connect(":memory:", check_same_thread=False)
        if self._database:
            self._database.backup(copy)
        return copy

    @cached_property
    def serials(self) -> Sequence[int]:
        return self._numbers("serials")

    @cached_property
    def leaders(self) -> Sequence[int]:
        """For each position, that of the newest copy of its change."""
        return self._numbers("leaders")

    @cached_property
    def _followers(self) -> Sequence[int]:
        return self._numbers("followers")

    @cached_property
    def _ids(self) -> bytes:
        return self._fact("ids")

    @cached_property
    def packages(self) -> list[str | None]:
        return list(dict.fromkeys(release.package for release in self.releases if release.version))

    @cached_property
    def position_of_serial(self) -> Sequence[int]:
        return self._numbers("position_of_serial")

    @cached_property
    def _leader_of_serial(self) -> Sequence[int]:
        return self._numbers("leader_of_serial")

    @cached_property
    def everything(self) -> Mask:
        return masks.of_spans([range(self.size)], self.size)

    @cached_property
    def leading(self) -> Mask:
        """The newest copy of every change."""
        return int.from_bytes(self._fact("leading"), "little")

    def located(self, position: int) -> tuple[Note, Source]:
        return _recent_note(ref(self), position)

    def note(self, position: int) -> Note:
        return self.located(position)[0]

    def release_index(self, position: int) -> int:
        return bisect_right(self.releases, position, key=lambda release: release.stop)

    def release_at(self, position: int) -> ReleaseSpan:
        """For a finding it is `findings`, which has the target's version and is not among `releases`."""
        return self.releases[self.release_index(position)] if position < self.note_count else self.findings

    def copies(self, position: int) -> list[int]:
        """The positions of all copies of this change, newest first."""
        leader, key = self.leaders[position], self.leaders.__getitem__
        start = bisect_left(self._followers, leader, key=key)
        return [leader, *self._followers[start : bisect_right(self._followers, leader, start, key=key)]]

    def id(self, position: int) -> str:
        return f"{memoryview(self._ids).cast('Q')[position]:016x}"

    def find_id(self, entry_id: str, within: range | None = None) -> int | None:
        try:
            needle = array("Q", [int(entry_id, 16)]).tobytes()
        except (ValueError, OverflowError):
            return None
        within = range(self.size) if within is None else within
        offset = self._ids.find(needle, 8 * within.start, 8 * within.stop)
        return offset // 8 if offset >= 0 and offset % 8 == 0 else None

    def postings(self, field: str, term: str, prefix: bool = False) -> "array[int]":
        """The serials of the notes with this term. Words are in the field without a name."""
        key = f"{field}:{term}"
        rows = self._ask("SELECT serials FROM postings WHERE term BETWEEN ? AND ?", key, key + _LAST_CHARACTER * prefix)
        return array("I", b"".join([serials for (serials,) in rows]))

    def matching(self, field: str, term: str, fold: bool, prefix: bool = False) -> Mask:
        """The changes with this term. When folding, a hit on any copy counts."""
        query = "SELECT changes FROM ready_masks WHERE term = ? AND prefix = ?"
        for (packed,) in self._ask(query, f"{field}:{term}", prefix) if fold else ():
            return int.from_bytes(self._unpacked(packed), "little")
        return self.changes_of(self.postings(field, term, prefix), fold)

    def changes_of(self, serials: Sequence[int], fold: bool) -> Mask:
        places = self._leader_of_serial if fold else self.position_of_serial
        return masks.of(map(places.__getitem__, serials), self.size) if serials else 0

    def serials_from(self, is_wanted: Callable[[Source], bool]) -> list[int]:
        """The serials of all notes of some sources."""
        firsts = self._ask("SELECT min(first_serial), document FROM chunks GROUP BY document ORDER BY 1")
        spans = pairwise([*firsts, (self.size, 0)])
        return [
            n for (first, source), (end, _) in spans if is_wanted(self._documents[source]) for n in range(first, end)
        ]

    def field_values(self, field: str, start: str = "", limit: int = 200) -> list[str]:
        """The commonest values of a field."""
        key = f"{field}:{start}"
        query = "SELECT term FROM postings WHERE term BETWEEN ? AND ? ORDER BY length(serials) DESC, term LIMIT ?"
        return [term[len(field) + 1 :] for (term,) in self._ask(query, key, key + _LAST_CHARACTER, limit)]

    def terms_starting(self, start: str) -> list[str]:
        rows = self._ask(
            "SELECT term FROM postings WHERE term BETWEEN ? AND ?", f":{start}", f":{start}{_LAST_CHARACTER}"
        )
        return [term[1:] for (term,) in rows]

    def containing(self, needle: str, serials: Iterable[int] | None) -> list[int]:
        """Those of the serials, or of all, whose folded text holds the needle."""
        if serials is None:
            rows = self._ask("SELECT serial FROM texts WHERE instr(text, ?)", needle)
        else:
            query = "SELECT serial FROM json_each(?) CROSS JOIN texts ON serial = value WHERE instr(text, ?)"
            rows = self._ask(query, json.dumps(list(serials)), needle)
        return [serial for (serial,) in rows]

    def vocabulary(self, length: int) -> list[str]:
        """The words of this length."""
        return [
            word
            for (words,) in self._ask("SELECT words FROM vocabulary WHERE length = ?", length)
            for word in words.split()
        ]

    def _located(self, position: int) -> tuple[Note, Source]:
        serial = self.serials[position]
        query = "SELECT first_serial, document FROM chunks WHERE first_serial <= ? ORDER BY first_serial DESC LIMIT 1"
        first, document = self._ask_one(query, serial)
        return Note._make(_recent_chunk(ref(self), first)[serial - first]), self._documents[document]

    def _read_chunk(self, first_serial: int) -> Any:
        (packed,) = self._ask_one("SELECT notes FROM chunks WHERE first_serial = ?", first_serial)
        return marshal.loads(self._unpacked(packed))

    def _unpacked(self, packed: bytes) -> bytes:
        try:
            return zlib.decompress(packed)
        except zlib.error:
            raise self._damaged() from None

    def _connect(self, stored: Path | bytes | sqlite3.Connection) -> sqlite3.Connection:
        """A small catalog is held in memory, because hundreds of projects would use up the open files."""
        if isinstance(stored, sqlite3.Connection):
            return stored
        try:
            if isinstance(stored, Path) and stored.stat().st_size > _LARGEST_IN_MEMORY:
                address = f"{stored.absolute().as_uri()}?immutable=1&mode=ro"
                return sqlite3.connect(address, uri=True, check_same_thread=False)
            database = sqlite3.connect(":memory:", check_same_thread=False)
            database.deserialize(stored.read_bytes() if isinstance(stored, Path) else stored)
            database.executescript(_TINY_PAGE_CACHE)
        except (OSError, MemoryError, sqlite3.Error):  # SQLite reports an empty file as a lack of memory
            raise self._damaged() from None
        return database

    def _numbers(self, name: str) -> Sequence[int]:
        return memoryview(self._fact(name)).cast("I")

    def _fact(self, name: str) -> bytes:
        return bytes(self._ask_one("SELECT value FROM facts WHERE name = ?", name)[0]) if self._database else b""

    def _ask_one(self, query: str, *arguments: object) -> Any:
        if rows := self._ask(query, *arguments):
            return rows[0]
        raise self._damaged()

    def _ask(self, query: str, *arguments: object) -> list[Any]:
        try:
            return self._database.execute(query, arguments).fetchall() if self._database else []
        except sqlite3.DatabaseError:
            raise self._damaged() from None

    def _damaged(self) -> DamagedCacheError:
        if self._path:
            cache.discard(self._path)
        return DamagedCacheError("The cached index was damaged and has been removed. Run the command again.")


# All catalogs share these two caches, so that hundreds of projects hold no more decoded notes than one.
@lru_cache(maxsize=512)
def _recent_note(reference: ref[Catalog], position: int) -> tuple[Note, Source]:
    catalog = reference()
    assert catalog
    return catalog._located(position)


@lru_cache(maxsize=64)
def _recent_chunk(reference: ref[Catalog], first_serial: int) -> Any:
    catalog = reference()
    assert catalog
    return catalog._read_chunk(first_serial)
