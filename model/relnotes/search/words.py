"""Answer the words and phrases of a query from the index."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from relnotes.catalog import masks
from relnotes.catalog.catalog import Catalog
from relnotes.catalog.masks import Mask
from relnotes.text import terms

# A word with this many hits is spelt right, and its near misses ("mode" for "node") would only be noise.
_ENOUGH_HITS = 10
_MOST_NEAR_MISSES = 20


class Hits(NamedTuple):
    """Each tier holds the one before: exact hits, then continuations, then near misses."""

    tiers: tuple[Mask, Mask, Mask]
    spellings: tuple[str, ...]  # what to highlight


class WordSearch:
    """Remembers the latest words, so that a keystroke costs only the one being typed."""

    def __init__(self, catalog: Catalog, fold: bool) -> None:
        self._catalog = catalog
        self._fold = fold
        self._last_phrase: tuple[str, list[int]] = ("", [])
        self.word = lru_cache(maxsize=6)(self._word)
        self.phrase = lru_cache(maxsize=2)(self._phrase)
        self._continued = lru_cache(maxsize=2)(self._continuations)

    def _word(self, text: str) -> Hits:
        parts = terms.words(text)
        if not parts or any(map(terms.is_unspaced, parts)):
            found = self.phrase(text)
            return Hits((found, found, found), (terms.folded(text),))
        if len(parts) > 1:
            return self._compound(text, parts)
        word = re.sub(r"^v(?=\d+\.)", "", parts[0])
        exact = masks.union(self._catalog.matching(field, word, self._fold) for field in ("", "ref", "author"))
        continued = exact | self._continued(word)
        near = self._near_misses(word, continued.bit_count())
        loose = continued | masks.union(self._catalog.matching("", miss, self._fold) for miss in near)
        if text.lower().strip(".,:;") != parts[0]:  # as in "--force" or "[/path]", the signs are part of the name
            exact = self.phrase(text) & continued or exact
        return Hits((exact, continued, loose), (word, *near))

    def _compound(self, text: str, parts: list[str]) -> Hits:
        name = terms.squashed(text)
        exact = self._catalog.matching("", name, self._fold)
        literal = exact | self._continued(name) | self.phrase(text.strip("-—:,."))
        spellings = [terms.folded(text), name, "-".join(parts), "_".join(parts)]
        loose = literal
        if literal.bit_count() < _ENOUGH_HITS and len(parts) <= 8 and all(part.isalpha() for part in parts):
            separate = [self._word(part) for part in parts]
            loose |= masks.common(hits.tiers[2] for hits in separate)
            spellings += [spelling for hits in separate for spelling in hits.spellings if loose != literal]
        return Hits((exact, literal, loose), tuple(spellings))

    def _continuations(self, start: str) -> Mask:
        return self._catalog.matching("", start, self._fold, prefix=True)

    def _phrase(self, text: str) -> Mask:
        needle, parts = terms.folded(text), terms.words(text)
        if parts == [needle]:
            return self._continued(needle)
        # The index narrows the search to notes that hold the longest words; then their text decides.
        shorter, found = self._last_phrase
        if shorter and needle.startswith(shorter):  # it is being typed
            serials: Iterable[int] | None = found
        else:
            longest = sorted(set(parts), key=len, reverse=True)[:3]
            serials = self._holding_all(longest) if longest else None
        found = self._catalog.containing(needle, serials)
        self._last_phrase = (needle if parts else "", found)
        return self._catalog.changes_of(found, self._fold)

    def _holding_all(self, starts: list[str]) -> Iterable[int]:
        """The serials of the notes that may hold all these words. A lone letter narrows too little to be worth it."""
        telling = [start for start in starts if len(start) > 1 or not start.isascii()] or starts
        first, *others = sorted((self._catalog.postings("", start, prefix=True) for start in telling), key=len)
        return sorted(set(first).intersection(*others))

    def _near_misses(self, word: str, hits: int) -> list[str]:
        if hits >= _ENOUGH_HITS or len(word) < 4 or not word.isalpha():
            return []
        for distance, choices in self._attempts(word, hits):
            if near := _closest(word, choices, distance):
                return near
        if hits or len(word) < 5:
            return []
        # The typo may be in a word that is not finished yet.
        longer = self._catalog.terms_starting(word[0])
        starts = set(_closest(word, list({term[: len(word)] for term in longer}), 1))
        return [term for term in longer if term[: len(word)] in starts][:_MOST_NEAR_MISSES]

    def _attempts(self, word: str, hits: int) -> Iterator[tuple[int, list[str]]]:
        for distance in (1, 2) if len(word) >= 7 and not hits else (1,):
            lengths = range(len(word) - distance, len(word) + distance + 1)
            yield distance, list(chain.from_iterable(map(self._catalog.vocabulary, lengths)))


def _closest(word: str, choices: list[str], distance: int) -> list[str]:
    from rapidfuzz import process  # slow to import, and most queries have no typo
    from rapidfuzz.distance import OSA

    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=distance, limit=_MOST_NEAR_MISSES)
    return [choice for choice, _, _ in found if choice != word]
