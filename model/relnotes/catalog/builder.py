"""Merge parts into a catalog.

A note has two numbers. Its serial is the order in which it was added, and never changes, so rows and postings are
written once. Its position is its place in release order, and is worked out anew for each snapshot.
"""

import gc
import marshal
import sqlite3
from array import array
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import astuple, dataclass, field, replace
from itertools import chain, groupby
from pathlib import Path

from relnotes.catalog.ancestry import Step
from relnotes.catalog.folding import CopyFinder, Keys
from relnotes.catalog.index import Index
from relnotes.catalog.parsed_document import NOTES_PER_CHUNK, Part, digest
from relnotes.sources.document import Document
from relnotes.text.versions import Scheme, Version, parse_version
from relnotes.values import UNRELEASED, Release

_SCHEMA = """
PRAGMA page_size = 16384;
CREATE TABLE chunks (first_serial INTEGER PRIMARY KEY, document INTEGER, notes BLOB);
CREATE TABLE texts (serial INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE postings (term TEXT, serials BLOB);
CREATE INDEX postings_by_term ON postings (term);
CREATE TABLE ready_masks (term TEXT, prefix INTEGER, changes BLOB, PRIMARY KEY (term, prefix));
CREATE TABLE vocabulary (length INTEGER PRIMARY KEY, words TEXT);
CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB);
"""


@dataclass(slots=True)
class _Shelf:
    """A release, and the serials of its notes in every document."""

    release: Release | None
    version: Version | None
    scheme: Scheme
    serials: list[range] = field(default_factory=list)


class Builder:
    def __init__(self) -> None:
        self.size = 0
        self._database = sqlite3.connect(":memory:")
        self._database.executescript(_SCHEMA)
        self._documents: list[tuple[str, str]] = []
        self._shelves: dict[object, _Shelf] = {}
        self._keys = array("q")
        self._index = Index(self._database)
        self._repositories: Counter[str] = Counter()
        self._warnings: list[str] = []

    def add(self, document: Document, part: Part) -> None:
        first = self.size
        rows = ((first + NOTES_PER_CHUNK * n, len(self._documents), chunk) for n, chunk in enumerate(part.chunks))
        self._database.executemany("INSERT INTO chunks VALUES (?, ?, ?)", rows)
        self._database.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(part.texts, first))
        self._documents.append((document.name, document.location))
        self._keys.frombytes(part.keys)
        self._repositories.update(part.repositories)
        self._warnings += part.warnings
        self._index.add(part.postings, first)
        for fields, count in part.runs:
            release = Release(*fields) if fields else None
            if release and document.package and not release.package:
                release = replace(release, package=document.package)
            self._shelf(release, part.scheme).serials.append(range(self.size, self.size + count))
            self.size += count

    def finish(self) -> None:
        """Bring the database up to date with what has been added. More may be added afterwards."""
        shelves = self._in_release_order()
        serials = array("I", chain.from_iterable(run for shelf in shelves for run in shelf.serials))
        spans, start = [], 0
        for shelf in shelves:
            spans.append(range(start, start := start + sum(map(len, shelf.serials))))
        keys = Keys(*(array("q", map(self._keys[offset::3].__getitem__, serials)) for offset in range(3)))
        leaders = _leaders(shelves, spans, keys)
        gc.collect()  # empties Python's free lists, which would hold on to all that folding used
        position_of_serial = array("I", serials)
        for position, serial in enumerate(serials):
            position_of_serial[serial] = position
        releases = [
            (*astuple(shelf.release or Release("")), span.start, span.stop)
            for shelf, span in zip(shelves, spans, strict=True)
        ]
        summary = {
            "documents": self._documents,
            "repository": min(self._repositories, key=lambda name: (-self._repositories[name], name), default=None),
            "warnings": self._warnings,
            "scheme": next((shelf.scheme for shelf in shelves if shelf.scheme != "plain"), "plain"),
            "releases": releases,
            "series": _series(shelves),
        }
        leader_of_serial = array("I", map(leaders.__getitem__, position_of_serial))
        facts = {
            "summary": marshal.dumps(summary),
            "serials": serials.tobytes(),
            "position_of_serial": position_of_serial.tobytes(),
            "leaders": leaders.tobytes(),
            "leader_of_serial": leader_of_serial.tobytes(),
            "leading": bytes(leader == position for position, leader in enumerate(leaders)),
            "ids": _ids(shelves, spans, keys).tobytes(),
            "followers": _followers(leaders).tobytes(),
        }
        self._database.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())
        self._index.write(leader_of_serial)
        self._database.commit()

    def save(self, path: Path) -> None:
        try:
            with closing(sqlite3.connect(path)) as file:
                file.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                self._database.backup(file)
        except sqlite3.Error as error:
            raise OSError(str(error)) from None

    def image(self) -> bytes:
        return self._database.serialize()

    def close(self) -> None:
        self._database.close()

    def _shelf(self, release: Release | None, scheme: Scheme) -> _Shelf:
        """Headings that name the same release share a shelf, and each adds what it knows."""
        version = parse_version(release.version, scheme) if release else None
        shelf = self._shelves.setdefault(release and (release.package, version), _Shelf(release, version, scheme))
        if release and (known := shelf.release):
            shelf.release = Release(
                version=max(known.version, release.version, key=lambda name: name.count(".")),
                package=known.package,
                date=known.date or release.date,
                yanked=known.yanked or release.yanked,
                since=known.since or release.since,
                pending=(known.pending and (release.pending or not release.date))
                or (release.pending and not known.date),
            )
        return shelf

    def _in_release_order(self) -> list[_Shelf]:
        """Packages in the order of their first appearance, each newest first; then notes with no version."""
        packages: dict[str | None, list[_Shelf]] = defaultdict(list)
        for shelf in self._shelves.values():
            if shelf.release:
                packages[shelf.release.package].append(shelf)
        ordered = [
            shelf
            for shelves in packages.values()
            for shelf in sorted(shelves, key=lambda shelf: (not shelf.version, shelf.version or ()), reverse=True)
        ]
        return [*ordered, self._shelves[None]] if None in self._shelves else ordered


def _leaders(shelves: list[_Shelf], spans: list[range], keys: Keys) -> "array[int]":
    finder = CopyFinder(keys)
    packages: dict[str | None, list[tuple[Step, range]]] = defaultdict(list)
    for shelf, span in zip(reversed(shelves), reversed(spans), strict=True):
        finder.fold_within(span)
        if shelf.release and shelf.version:
            since = parse_version(shelf.release.since or "", shelf.scheme)
            packages[shelf.release.package].append((Step(shelf.version, shelf.release.date, since), span))
    for releases in packages.values():
        finder.fold_across([step for step, _ in releases], [span for _, span in releases])
    return finder.leaders()


def _followers(leaders: "array[int]") -> "array[int]":
    """The positions of all copies but the leaders, sorted by their leader."""
    followers = (position for position, leader in enumerate(leaders) if leader != position)
    return array("I", sorted(followers, key=leaders.__getitem__))


def _ids(shelves: list[_Shelf], spans: list[range], keys: Keys) -> "array[int]":
    """An id comes from the release, the text, the references, and the count of equal notes before it.

    The package counts only where two have the same note, so that a changelog has the same ids when opened alone.
    """
    packages = [shelf.release.package if shelf.release else None for shelf in shelves]
    holders: Counter[int] = Counter()
    for span in spans if len(set(packages)) > 1 else ():
        holders.update(set(keys.identity[span.start : span.stop]))
    ids = array("q")
    for package, span in zip(packages, spans, strict=True):
        seen: dict[int, int] = {}
        for identity in keys.identity[span.start : span.stop]:
            count = seen[identity] = seen.get(identity, -1) + 1
            salt = package if holders and holders[identity] > 1 else None
            ids.append(digest(f"{identity} {salt} {count}") if count or salt else identity)
    return ids


def _series(shelves: list[_Shelf]) -> list[tuple[str, int]]:
    """Each run of releases in one series: its name, and how many releases it has."""

    def series_of(shelf: _Shelf) -> tuple[str | None, str]:
        name = ".".join(map(str, shelf.version.series)) if shelf.version else UNRELEASED if shelf.release else ""
        return shelf.release.package if shelf.release else None, name

    return [(name, len(list(run))) for (_, name), run in groupby(shelves, series_of)]
