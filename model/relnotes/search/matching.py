"""Answer a whole query: which changes match, best first."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from relnotes.catalog import masks
from relnotes.catalog.masks import Mask
from relnotes.projects.project import ProjectNotes, answers_to
from relnotes.search.query import FIXED_VALUES, Term
from relnotes.search.words import WordSearch
from relnotes.text import terms
from relnotes.text.versions import is_series
from relnotes.values import STATUSES

Flags = Mapping[str, Mask]  # each status, and the values of `is:` that marks and evidence decide

_FLAGS = ("attention", "used", "possible", "bookmarked", "mentioned")


class Matches(NamedTuple):
    """Disjoint tiers, best first, and what to highlight. A query has the same number of tiers in every project."""

    tiers: list[Mask]
    spellings: tuple[str, ...]


class Matcher:
    def __init__(self, project: ProjectNotes, fold: bool) -> None:
        self._project = project
        self._catalog = catalog = project.catalog
        self._fold = fold
        self._words = WordSearch(catalog, fold)
        self.indexed = lru_cache(maxsize=24)(self._indexed)

    def match(self, query: list[Term], flags: Flags) -> Matches:
        # by_cost[n] holds the changes that match every word so far at a cost of n or less.
        by_cost = [self._catalog.everything]
        spellings: list[str] = []
        for term in query:
            if term.field == "word" and not term.negated:
                hits = self._words.word(term.values[0])
                by_cost = _combined(by_cost, hits.tiers)
                spellings += hits.spellings
                continue
            found = masks.union(self._holds(one, flags) for one in term.alternatives or [term])
            by_cost = [mask & found for mask in by_cost]
            for one in term.alternatives or [term]:
                if not one.negated and one.field in ("word", "phrase", "name"):
                    spellings += map(terms.folded, one.values)
        tiers = [mask ^ better for better, mask in zip([0, *by_cost], by_cost, strict=False)]
        return Matches(tiers, tuple(spellings))

    def _holds(self, term: Term, flags: Flags) -> Mask:
        found = masks.union(self.value(term.field, value, flags) for value in term.values)
        return self._catalog.everything & ~found if term.negated else found

    def value(self, field: str, value: str, flags: Flags) -> Mask:
        """The changes that match one value of one field."""
        valid = FIXED_VALUES.get(field)
        if valid and value not in valid:  # still being typed
            return masks.union(self.value(field, whole, flags) for whole in valid if whole.startswith(value))
        if field == "word":
            return self._words.word(value).tiers[1]
        if field == "project":
            return self._catalog.everything if answers_to(self._project.name, value) else 0
        if field == "phrase":
            return self._words.phrase(value)
        if field == "status" and value in ("none", "open"):
            closed = STATUSES if value == "none" else ("done", "skip")
            return self._catalog.everything & ~masks.union(flags.get(status, 0) for status in closed)
        if field == "status" or (field == "is" and value in _FLAGS):
            return flags.get(value, 0)
        return self.indexed(field, value)

    def _indexed(self, field: str, value: str) -> Mask:
        catalog, fold = self._catalog, self._fold
        if field in ("version", "package"):
            spans = self._release_spans(field, value)
            return catalog.changes_of(
                [serial for span in spans for serial in catalog.serials[span.start : span.stop]], fold
            )
        if field == "source":
            return catalog.changes_of(catalog.serials_from(lambda source: value in source.name.lower()), fold)
        if field == "origin" and value == "note":
            return masks.of_spans([range(catalog.note_count)], catalog.size)
        if field == "is" and value in ("direct", "dev"):
            locked = self._project.loaded.locked
            # Where the lockfile does not say, a package counts as direct, so that a gate does not pass over it.
            is_so = locked and (locked.is_direct is not False if value == "direct" else locked.is_dev)
            return catalog.everything if is_so else 0
        if field == "is" and value == "chore":
            return catalog.matching("is", "chore", fold)
        if field == "is":
            return catalog.matching("alert", "" if value == "alert" else value, fold, prefix=value == "alert")
        if field == "name":
            return catalog.matching("", terms.squashed(value), fold)
        if field == "cve":
            value = "cve-" + value.removeprefix("cve-")
        if field == "group":
            value = "-".join(value.split())
        found = catalog.matching(field, value, fold)
        # A value that nothing has is taken as the start of one, so that results do not vanish while it is typed.
        return (
            found if found or field in ("ref", "kind", "origin") else catalog.matching(field, value, fold, prefix=True)
        )

    def _release_spans(self, field: str, value: str) -> list[range]:
        releases = [*self._catalog.releases, self._catalog.findings]
        if field == "package":
            return [one.span for one in releases if (one.package or "").lower() == value]
        value = value.removeprefix("v").removesuffix(".x").rstrip(".")
        if is_series(value) or value.isdecimal():
            start = re.compile(rf"(?:\d+:)?{re.escape(value)}(?!\d)")
            return [one.span for one in releases if start.match(one.version or "")]
        same = {value, value.removesuffix(".0")}
        return [one.span for one in releases if (one.version or "none").lower() in same]


def _combined(by_cost: list[Mask], tiers: tuple[Mask, ...]) -> list[Mask]:
    """Add a word whose tiers cost 0, 1 and 2. Beyond a cost of 4, order no longer matters."""
    costs = range(min(len(by_cost) + 1, 4))
    cheap = [
        masks.union(by_cost[min(cost - step, len(by_cost) - 1)] & tiers[step] for step in range(min(cost, 2) + 1))
        for cost in costs
    ]
    return [*cheap, by_cost[-1] & tiers[-1]]
