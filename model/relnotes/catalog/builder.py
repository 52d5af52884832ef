"""Merge parsed documents into a catalog.

A note has two numbers. Its serial is the order in which it was added, and never changes, so rows and postings are
written once. Its position is its place in release order, and is worked out anew for each snapshot.
"""

import gc
import marshal
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from pathlib import Path

from relnotes.catalog.ancestry import Step
from relnotes.catalog.folding import CopyFinder, Keys
from relnotes.catalog.ids import entry_ids
from relnotes.catalog.index import Index
from relnotes.catalog.stored import NOTES_PER_CHUNK, ParsedDocument, fields_of
from relnotes.documents.document import Document
from relnotes.text.patterns import regex
from relnotes.text.versions import Scheme, Version, parse_version
from relnotes.values import UNRELEASED, Release

_MANY_NOTES = 20_000
_NAMED_A_GUIDE = regex(r"(?i)(?:^|/)(?:breaking|upgrad|migrat)[^/]*$")  # for a file that was passed by itself
_SCHEMA = """
CREATE TABLE chunks (first_serial INTEGER PRIMARY KEY, document INTEGER, notes BLOB);
CREATE TABLE texts (serial INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE postings (term TEXT, serials BLOB);
CREATE INDEX postings_by_term ON postings (term);
CREATE TABLE ready_masks (term TEXT, prefix INTEGER, changes BLOB, PRIMARY KEY (term, prefix));
CREATE TABLE vocabulary (length INTEGER PRIMARY KEY, words TEXT);
CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB);
"""


@dataclass(slots=True)
class _Filed:
    """A release, and the serials of its notes in every document."""

    release: Release | None
    version: Version | None
    serials: list[range] = field(default_factory=list)

    @property
    def package(self) -> str | None:
        return self.release.package if self.release else None


class Builder:
    def __init__(self) -> None:
        self.size = 0
        self._database = sqlite3.connect(":memory:")
        self._database.executescript(_SCHEMA)
        self._documents: list[tuple[str, str]] = []
        self._runs: list[tuple[Release | None, range]] = []  # the serials of the notes under each heading
        self._schemes: Counter[Scheme] = Counter()  # how many releases each has
        self._keys = array("q")
        self._index = Index(self._database)
        self._warnings: list[str] = []
        self._aliases: dict[str, str] = {}
        self._in_guides: set[range] = set()  # of `_runs`

    def add(self, document: Document, parsed: ParsedDocument) -> None:
        """A long document may come in several pieces, one after the other."""
        first, source = self.size, (document.name, document.location)
        if source not in self._documents[-1:]:
            self._documents.append(source)
        rows = ((first + NOTES_PER_CHUNK * n, len(self._documents) - 1, chunk) for n, chunk in enumerate(parsed.chunks))
        self._database.executemany("INSERT INTO chunks VALUES (?, ?, ?)", rows)
        self._database.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(parsed.texts, first))
        self._keys.frombytes(parsed.keys)
        self._schemes[parsed.scheme] += len(parsed.runs)
        self._warnings += parsed.warnings
        self._aliases.update(parsed.aliases)
        self._index.add(parsed.postings, first)
        is_guide = document.is_guide or _NAMED_A_GUIDE.search(document.name)
        for fields, count in parsed.runs:
            release = Release(*fields) if fields else None
            if release and document.package and not release.package:
                release = replace(release, package=document.package)
            self._runs.append((release, range(self.size, self.size + count)))
            if is_guide and release and count:
                self._in_guides.add(self._runs[-1][1])
            self.size += count

    def finish(self) -> None:
        """Bring the database up to date with what has been added. More may be added afterwards."""
        # Versions compare only within one scheme, so that of most releases serves for all.
        scheme: Scheme = max(self._schemes, key=self._schemes.__getitem__, default="plain")
        releases = _in_release_order(_by_release(self._runs, scheme))
        for filed in releases if self._in_guides else ():  # of two copies the first shows, and a guide's says more
            filed.serials.sort(key=lambda run: run not in self._in_guides)
        serials = array("I", chain.from_iterable(run for filed in releases for run in filed.serials))
        spans, start = [], 0
        for filed in releases:
            spans.append(range(start, start := start + sum(map(len, filed.serials))))
        keys = Keys(*(array("q", map(self._keys[offset::3].__getitem__, serials)) for offset in range(3)))
        leaders = _leaders(releases, spans, keys, scheme, self._guided(releases, spans))
        if self.size > _MANY_NOTES:
            gc.collect()  # empties Python's free lists, which would hold on to all that folding used
        position_of_serial = array("I", serials)
        for position, serial in enumerate(serials):
            position_of_serial[serial] = position
        rows = [
            (*fields_of(filed.release or Release("")), span.start, span.stop)
            for filed, span in zip(releases, spans, strict=True)
        ]
        summary = {
            "documents": self._documents,
            "warnings": list(dict.fromkeys(self._warnings)),
            "scheme": scheme,
            "aliases": self._aliases,
            "releases": rows,
            "series": _series(releases),
        }
        leader_of_serial = array("I", map(leaders.__getitem__, position_of_serial))
        facts = {
            "summary": marshal.dumps(summary),
            "serials": serials.tobytes(),
            "position_of_serial": position_of_serial.tobytes(),
            "leaders": leaders.tobytes(),
            "leader_of_serial": leader_of_serial.tobytes(),
            "leading": bytes(leader == position for position, leader in enumerate(leaders)),
            "ids": entry_ids(keys.identity, [filed.package for filed in releases], spans).tobytes(),
            "followers": _followers(leaders).tobytes(),
        }
        self._database.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())
        self._index.write(leader_of_serial)
        self._database.commit()

    def _guided(self, releases: list[_Filed], spans: list[range]) -> Iterator[tuple[range, int, list[str]]]:
        """Each release with notes in a guide and elsewhere: its span, how many are the guide's, and all their texts."""
        query = "SELECT text FROM texts WHERE serial >= ? AND serial < ? ORDER BY serial"
        for filed, span in zip(releases, spans, strict=True) if self._in_guides else ():
            if 0 < (count := sum(len(run) for run in filed.serials if run in self._in_guides)) < len(span):
                rows = (row for run in filed.serials for row in self._database.execute(query, (run.start, run.stop)))
                yield span, count, [text for (text,) in rows]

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


def _by_release(runs: list[tuple[Release | None, range]], scheme: Scheme) -> dict[object, _Filed]:
    """Headings that name the same release are filed together, and each adds what it knows."""
    releases: dict[object, _Filed] = {}
    for release, serials in runs:
        version = parse_version(release.version, scheme) if release else None
        filed = releases.setdefault(release and (release.package, version), _Filed(release, version))
        filed.serials.append(serials)
        if release and filed.release and filed.release is not release:
            filed.release = _merged(filed.release, release)
    return releases


def _merged(known: Release, other: Release) -> Release:
    return Release(
        version=max(known.version, other.version, key=lambda name: name.count(".")),
        package=known.package,
        date=known.date or other.date,
        yanked=known.yanked or other.yanked,
        since=known.since or other.since,
        pending=(known.pending and (other.pending or not other.date)) or (other.pending and not known.date),
    )


def _in_release_order(releases: dict[object, _Filed]) -> list[_Filed]:
    """Packages in the order of their first appearance, each newest first; then notes with no version."""
    packages: dict[str | None, list[_Filed]] = defaultdict(list)
    for filed in releases.values():
        if filed.release:
            packages[filed.package].append(filed)
    ordered = [
        filed
        for own in packages.values()
        for filed in sorted(own, key=lambda filed: (not filed.version, filed.version or ()), reverse=True)
    ]
    return [*ordered, releases[None]] if None in releases else ordered


def _leaders(
    releases: list[_Filed],
    spans: list[range],
    keys: Keys,
    scheme: Scheme,
    guided: Iterable[tuple[range, int, list[str]]],
) -> "array[int]":
    finder = CopyFinder(keys)
    packages: dict[str | None, list[tuple[Step, range]]] = defaultdict(list)
    for filed, span in zip(reversed(releases), reversed(spans), strict=True):
        finder.fold_within(span)
        if filed.release and filed.version:
            since = parse_version(filed.release.since or "", scheme)
            packages[filed.release.package].append((Step(filed.version, filed.release.date, since), span))
    for own in packages.values():
        finder.fold_across([step for step, _ in own], [span for _, span in own])
    for span, count, texts in guided:
        finder.fold_into_guide(span, count, texts)
    return finder.leaders()


def _followers(leaders: "array[int]") -> "array[int]":
    """The positions of all copies but the leaders, sorted by their leader."""
    followers = (position for position, leader in enumerate(leaders) if leader != position)
    return array("I", sorted(followers, key=leaders.__getitem__))


def _series(releases: list[_Filed]) -> list[tuple[str, int]]:
    """Each run of releases in one series: its name, and how many releases it has."""

    def series_of(filed: _Filed) -> tuple[str | None, str]:
        name = ".".join(map(str, filed.version.series)) if filed.version else UNRELEASED if filed.release else ""
        return filed.package, name

    return [(name, len(list(run))) for (_, name), run in groupby(releases, series_of)]
