"""The notes of one release, indexed so that finding one by its words costs the same in a release of any size."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from relnotes.catalog.catalog import Catalog, ReleaseSpan
from relnotes.marks.wording import Wording

_POSTINGS_READ = 300
_SHORTLIST = 8


class ReleaseNote(NamedTuple):
    """A note, as far as marks compare it."""

    id: str
    wording: Wording
    pulls: tuple[int, ...]
    refs: tuple[int, ...]
    section: str


def candidate_at(catalog: Catalog, position: int) -> ReleaseNote:
    note = catalog.note(position)
    return ReleaseNote(catalog.id(position), Wording(note.text), note.pulls, note.refs, " > ".join(note.section))


class ReleaseNotes:
    def __init__(self, catalog: Catalog, release: ReleaseSpan) -> None:
        self.at = {position: candidate_at(catalog, position) for position in release.span}

    def with_words(self, wording: Wording) -> list[int]:
        return self._by_words.get(wording.joined, [])

    def with_pulls(self, pulls: Iterable[int]) -> list[int]:
        return self._by_pulls.get(frozenset(pulls), [])

    def resembling(self, words: Iterable[str], limit: int = _SHORTLIST) -> list[int]:
        """The notes that have most of the rarer ones of these words."""
        shared: Counter[int] = Counter()
        left = _POSTINGS_READ
        for positions in sorted(filter(None, map(self._by_word.get, dict.fromkeys(words))), key=len):
            shared.update(positions[:_POSTINGS_READ])
            if (left := left - len(positions)) <= 0:
                break
        return sorted(shared, key=shared.__getitem__, reverse=True)[:limit]

    @cached_property
    def _by_words(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for position, note in self.at.items():
            index[note.wording.joined].append(position)
        return index

    @cached_property
    def _by_pulls(self) -> dict[frozenset[int], list[int]]:
        index = defaultdict(list)
        for position, note in self.at.items():
            if note.pulls:
                index[frozenset(note.pulls)].append(position)
        return index

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for position, note in self.at.items():
            for word in set(note.wording.words):
                index[word].append(position)
        return index
