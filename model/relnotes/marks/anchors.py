"""Tie a stored mark to its note, even after the note has changed; and never to another note."""

import re
from functools import cached_property, lru_cache

from relnotes.catalog.catalog import Catalog, Shelf
from relnotes.marks.records import Record, list_of, text_of
from relnotes.search.terms import folded, words
from relnotes.values import UNRELEASED
from relnotes.versions import Version, parse_version

_LONGEST_TEXT = 1000
_LOOKALIKE_SCORE = 70
_REWORDING_SCORE = 80
_CLEAR_MARGIN = 6
_SMALL_WORDS = frozenset("a an the of to in on for when if is are was be now and or that it its with by from".split())  # noqa: SIM905
_NAME = re.compile(r"--?[a-z][\w-]+|\b\w*\d[\w.]*\b|\b\w+_\w+|\b\w+[a-z][A-Z]\w*")


class Anchors:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._notes_of = lru_cache(maxsize=8)(self._read_shelf)

    def describe(self, position: int) -> Record:
        """All that is needed to find this note again, and to tell it from those that resemble it."""
        from rapidfuzz import fuzz, process

        catalog = self._catalog
        (note, source), shelf = catalog.located(position), catalog.shelf(position)
        copies, notes = catalog.copies(position), self._notes_of(shelf)
        text = folded(note.text[:_LONGEST_TEXT])
        texts = [other for other, _ in notes]
        similar = process.extract(text, texts, scorer=fuzz.ratio, score_cutoff=_LOOKALIKE_SCORE, limit=12)
        siblings = [index for index, (_, pulls) in enumerate(notes) if pulls and pulls == note.pulls][:12]
        lookalikes = {shelf.start + index for index in (*(index for _, _, index in similar), *siblings)}
        around = range(max(0, position - 2), min(catalog.size, position + 3))
        record = {
            "id": catalog.id(position),
            "version": shelf.version or None,
            "package": shelf.package,
            "source": source.name.rpartition("/")[2],
            "text": note.text[:_LONGEST_TEXT],
            "refs": note.refs,
            "pulls": note.pulls,
            "copies": [catalog.id(copy) for copy in copies[:20] if copy != position],
            "lookalikes": sorted(catalog.id(other) for other in lookalikes.difference(copies)),
            "neighbours": [catalog.id(other) for other in around if other != position],
        }
        if shelf.version == UNRELEASED:
            shipped = (one.version for one in catalog.releases if one.package == shelf.package and self._version(one))
            record["after"] = next(shipped, None)
            record["lookalike_texts"] = sorted(texts[other - shelf.start] for other in lookalikes.difference(copies))
        return record

    def find(self, record: Record) -> int | None:
        """By id, then a copy's id, then the same text, then a unique pull request, then a clear rewording."""
        catalog = self._catalog
        shelves = self._possible_shelves(record)
        if shelves and (position := catalog.find_id(record["id"], shelves[0].span)) is not None:
            return position
        for entry_id in (record["id"], *list_of(record, "copies")):
            if (position := catalog.find_id(str(entry_id))) is not None:
                return position
        return self._by_content(record, shelves)

    def recognises(self, record: Record) -> bool:
        """Whether this record was made on these notes, as its own id and those around it show."""
        ids = [record["id"], *list_of(record, "neighbours")]
        found = sum(self._catalog.find_id(str(entry_id)) is not None for entry_id in ids)
        is_telling = len(ids) > 1 or text_of(record, "text").count(" ") >= 3
        return found >= min(2, len(ids)) and is_telling

    def expects(self, record: Record) -> bool:
        """Whether the note should be here: its release or its file is."""
        names = {source.name.rpartition("/")[2] for source in self._catalog.sources}
        return bool(self._possible_shelves(record)) or text_of(record, "source") in names

    def _by_content(self, record: Record, shelves: list[Shelf]) -> int | None:
        text, pulls = folded(text_of(record, "text")), set(list_of(record, "pulls"))
        other_ids, other_texts = set(list_of(record, "lookalikes")), set(list_of(record, "lookalike_texts")) - {text}
        candidates = {
            position: (other_text, set(other_pulls))
            for shelf in shelves
            for position, (other_text, other_pulls) in zip(shelf.span, self._notes_of(shelf), strict=True)
            if self._catalog.id(position) not in other_ids and other_text not in other_texts
            if not (pulls and other_pulls and pulls.isdisjoint(other_pulls))
        }
        same_text = [position for position, (other, _) in candidates.items() if other == text]
        same_pull = [position for position, (_, other) in candidates.items() if pulls and other == pulls]
        for found in (same_text, [] if other_ids else same_pull):
            if len({self._catalog.leaders[position] for position in found}) == 1:
                return found[0]
        return self._reworded(text_of(record, "text"), {position: other for position, (other, _) in candidates.items()})

    def _reworded(self, text: str, candidates: dict[int, str]) -> int | None:
        from rapidfuzz import fuzz, process

        best = process.extract(folded(text), candidates, scorer=fuzz.ratio, limit=2)
        if not best or best[0][1] < _REWORDING_SCORE or (len(best) > 1 and best[0][1] - best[1][1] < _CLEAR_MARGIN):
            return None
        position: int = best[0][2]
        return position if _says_the_same(text, self._catalog.note(position).text[:_LONGEST_TEXT]) else None

    def _possible_shelves(self, record: Record) -> list[Shelf]:
        """The record's own release or, for an unreleased note, all that have come out since."""
        package, name = text_of(record, "package") or None, text_of(record, "version")
        if name != UNRELEASED:
            shelf = self._by_version.get((package, parse_version(name, self._catalog.debian) or name))
            # A package's name is not known when its file is opened alone.
            shelf = shelf or self._by_version.get((None, parse_version(name, self._catalog.debian) or name))
            return [shelf] if shelf else []
        after = parse_version(text_of(record, "after"), self._catalog.debian)
        return [
            shelf
            for (other, version), shelf in self._by_version.items()
            if other == package
            and (version == UNRELEASED or (isinstance(version, Version) and (not after or version > after)))
        ]

    @cached_property
    def _by_version(self) -> dict[tuple[str | None, Version | str], Shelf]:
        return {(shelf.package, self._version(shelf) or shelf.version): shelf for shelf in self._catalog.releases}

    def _version(self, shelf: Shelf) -> Version | None:
        return parse_version(shelf.version, self._catalog.debian)

    def _read_shelf(self, shelf: Shelf) -> list[tuple[str, tuple[int, ...]]]:
        notes = map(self._catalog.note, shelf.span)
        return [(folded(note.text[:_LONGEST_TEXT]), note.pulls) for note in notes]


def _says_the_same(old: str, new: str) -> bool:
    """A rewording keeps its names and numbers. In a short note, one word swapped for another is a different note."""
    from rapidfuzz import fuzz

    old_names, new_names = set(_NAME.findall(old)), set(_NAME.findall(new))
    if old_names - new_names and new_names - old_names:
        return False
    before, after = (set(words(text)) - _SMALL_WORDS for text in (old, new))
    gone = [word for word in before - after if all(fuzz.ratio(word, other) < 66 for other in after - before)]
    come = [word for word in after - before if all(fuzz.ratio(word, other) < 66 for other in before - after)]
    return not gone or not come or len(before & after) >= 5 * max(len(gone), len(come))
