"""Tie a stored mark to its note, even after the note has changed; and never to another note."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from relnotes.catalog.catalog import Catalog, ReleaseSpan
from relnotes.marks.records import Record, list_of, text_of
from relnotes.text.terms import folded
from relnotes.text.versions import Version, parse_version
from relnotes.values import UNRELEASED

_LONGEST_TEXT = 1000
_LOOKALIKE_SCORE = 70
_MOST_LOOKALIKES = 12


class _Note(NamedTuple):
    text: str  # folded
    pulls: tuple[int, ...]
    section: str


class Anchors:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._notes_of = lru_cache(maxsize=8)(self._read_shelf)

    def describe(self, position: int) -> Record:
        """All that is needed to find this note again, and to tell it from those that resemble it."""
        catalog = self._catalog
        (note, source), shelf = catalog.located(position), catalog.release_at(position)
        copies, notes = catalog.copies(position), self._notes_of(shelf)
        lookalikes = _lookalikes(position, notes).difference(copies)
        around = [other for other in range(position - 2, position + 3) if 0 <= other < catalog.size]
        record = {
            "id": catalog.id(position),
            "version": shelf.version or None,
            "package": shelf.package,
            "source": source.name.rpartition("/")[2],
            "section": notes[position].section,
            "text": note.text[:_LONGEST_TEXT],
            "refs": note.refs,
            "pulls": note.pulls,
            "copies": [catalog.id(copy) for copy in copies[:20] if copy != position],
            "lookalikes": sorted(map(catalog.id, lookalikes)),
            "has_twin": any(notes[other].text == notes[position].text for other in lookalikes),
        }
        if shelf.version == UNRELEASED or shelf.pending:
            # The ids of these notes will change with their heading, unlike those of the release below.
            older = catalog.releases[catalog.release_index(position) + 1 :]
            below = next((one for one in older if one.package == shelf.package and one.version), None)
            record["after"] = below.version if below else None
            record["lookalike_texts"] = sorted(notes[other].text for other in lookalikes)
            around += range(shelf.stop, min(catalog.size, shelf.stop + 3))
        return record | {"neighbours": [catalog.id(other) for other in dict.fromkeys(around) if other != position]}

    def find(self, record: Record) -> int | None:
        """By id, then a copy's id, then the same text, then a unique pull request, then a clear rewording."""
        shelves = self._possible_shelves(record)
        # Once it has shipped, the same words under Unreleased are a new note with the old id.
        shipped = [shelf for shelf in shelves if shelf.version != UNRELEASED]
        if "after" in record and (position := self._same_text(record, self._candidates(record, shipped))) is not None:
            return position
        ids = map(str, (record["id"], *list_of(record, "copies")))
        position = next((found for one in ids if (found := self._find_id(one, shelves)) is not None), None)
        if position is None:
            return self._by_content(record, shelves)
        if "section" in record and self._note(position).section != record["section"]:
            # An id counts equal notes by their order, so among twins the section decides.
            twin = self._same_text(record, self._notes_of(self._catalog.release_at(position)))
            return twin if twin is not None or record.get("has_twin") else position
        return position

    def evidence(self, record: Record) -> list[str]:
        """The texts of the notes here that were at or around the record's when it was made."""
        places = (self._catalog.find_id(str(one)) for one in (record["id"], *list_of(record, "neighbours")))
        return [self._note(position).text for position in places if position is not None]

    def expects(self, record: Record) -> bool:
        """Whether the note should be here: its release or its file is."""
        shelves, version = self._possible_shelves(record), parse_version(text_of(record, "version"))
        if version and version.is_prerelease:  # the final release may leave out what its pre-releases said
            shelves = [shelf for shelf in shelves if parse_version(shelf.version) == version]
        return bool(shelves) or self._has_file_of(record)

    def _has_file_of(self, record: Record) -> bool:
        return any(source.name.rpartition("/")[2] == text_of(record, "source") for source in self._catalog.sources)

    def _find_id(self, entry_id: str, shelves: list[ReleaseSpan]) -> int | None:
        near = self._catalog.find_id(entry_id, shelves[0].span) if shelves else None
        return self._catalog.find_id(entry_id) if near is None else near

    def _by_content(self, record: Record, shelves: list[ReleaseSpan]) -> int | None:
        from relnotes.marks import rewording  # slow to import, and most marks are found by id

        text, pulls = text_of(record, "text"), set(list_of(record, "pulls"))
        if not text_of(record, "version") and text.count(" ") >= 3 and self._has_file_of(record):
            serials = self._catalog.containing(folded(text), None)[:_MOST_LOOKALIKES]  # it may have got a heading
            shelves = [*shelves, *{self._catalog.release_at(self._catalog.position_of_serial[one]) for one in serials}]
        candidates = self._candidates(record, shelves)
        if (position := self._same_text(record, candidates)) is not None or record.get("has_twin"):
            return position
        same_pull = [position for position, note in candidates.items() if pulls and set(note.pulls) == pulls]
        if self._are_one_change(same_pull) and not list_of(record, "lookalikes"):
            return same_pull[0]
        winner = rewording.clear_winner(folded(text), {position: note.text for position, note in candidates.items()})
        is_same = winner is not None and rewording.says_the_same(text, self._catalog.note(winner).text[:_LONGEST_TEXT])
        return winner if is_same else None

    def _candidates(self, record: Record, shelves: list[ReleaseSpan]) -> dict[int, _Note]:
        """The notes of these releases, less those that are known to be other notes."""
        pulls, other_ids = set(list_of(record, "pulls")), set(list_of(record, "lookalikes"))
        other_texts = set(list_of(record, "lookalike_texts")) - {folded(text_of(record, "text"))}
        return {
            position: note
            for shelf in shelves
            for position, note in self._notes_of(shelf).items()
            if self._catalog.id(position) not in other_ids and note.text not in other_texts
            if not (pulls and note.pulls and pulls.isdisjoint(note.pulls))
        }

    def _same_text(self, record: Record, notes: dict[int, _Note]) -> int | None:
        text = folded(text_of(record, "text"))
        same = [position for position, note in notes.items() if note.text == text]
        if record.get("has_twin") or not self._are_one_change(same):
            same = [position for position in same if notes[position].section == record.get("section")]
        if same and "after" in record:  # it shipped in the first release since; later ones only repeat its words
            same = [position for position in same if position in self._catalog.release_at(max(same)).span]
        return same[0] if self._are_one_change(same) else None

    def _are_one_change(self, positions: list[int]) -> bool:
        return len({self._catalog.leaders[position] for position in positions}) == 1

    def _possible_shelves(self, record: Record) -> list[ReleaseSpan]:
        """The record's own release; or, if its number was not final, those that it may have become."""
        releases = self._releases(text_of(record, "package") or None)
        name = text_of(record, "version")
        version = parse_version(name, self._catalog.scheme)
        if name != UNRELEASED and (own := releases.get(version or name)):
            return [own]
        if "after" in record:
            after = parse_version(text_of(record, "after"), self._catalog.scheme)
            return [
                shelf
                for other, shelf in releases.items()
                if other == UNRELEASED or (isinstance(other, Version) and (not after or other > after))
            ]
        return [releases[version.final]] if version and version.final in releases else []

    def _releases(self, package: str | None) -> dict[Version | str, ReleaseSpan]:
        """A package's changelog that is opened alone has no package name, but its folder has."""
        is_alone = package not in self._by_package and any(
            f"/{package}/" in source.location.replace("\\", "/") for source in self._catalog.sources
        )
        return self._by_package.get(None if is_alone else package, {})

    @cached_property
    def _by_package(self) -> dict[str | None, dict[Version | str, ReleaseSpan]]:
        packages: dict[str | None, dict[Version | str, ReleaseSpan]] = {}
        for shelf in self._catalog.releases:
            version = parse_version(shelf.version, self._catalog.scheme)
            packages.setdefault(shelf.package, {})[version or shelf.version] = shelf
        return packages

    def _note(self, position: int) -> _Note:
        note = self._catalog.note(position)
        return _Note(folded(note.text[:_LONGEST_TEXT]), note.pulls, " > ".join(note.section))

    def _read_shelf(self, shelf: ReleaseSpan) -> dict[int, _Note]:
        return {position: self._note(position) for position in shelf.span}


def _lookalikes(position: int, notes: dict[int, _Note]) -> set[int]:
    """The notes of the release with similar words or the same pull requests."""
    from rapidfuzz import fuzz, process

    own, texts = notes[position], {other: note.text for other, note in notes.items()}
    similar = process.extract(own.text, texts, scorer=fuzz.ratio, score_cutoff=_LOOKALIKE_SCORE, limit=_MOST_LOOKALIKES)
    siblings = [other for other, note in notes.items() if own.pulls and note.pulls == own.pulls]
    return {*(other for _, _, other in similar), *siblings[:_MOST_LOOKALIKES]}
