"""What one project shows: a pure function of its notes, marks and mentions, and one frozen state."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from relnotes.catalog import masks
from relnotes.catalog.catalog import ReleaseSpan
from relnotes.catalog.masks import Mask
from relnotes.catalog.representatives import Representatives
from relnotes.search import query as queries
from relnotes.search.matching import Matches
from relnotes.values import STATUSES, Hidden
from relnotes.views.attention import Rank
from relnotes.views.state import Scope, State
from relnotes.views.viewer import Viewer


class Selection:
    """The notes that a state selects, and the counts around them. Nothing is searched until it is asked for."""

    def __init__(self, viewer: Viewer, state: State) -> None:
        self.viewer = viewer
        self.state = state
        self.project = viewer.project
        self.catalog = viewer.project.catalog
        self.flags = viewer.flags
        self.upgrade = viewer.plan(state.ranges)

    @cached_property
    def changes(self) -> Mask:
        return self._changes_in(self.state.scope, self._hits)

    @property
    def spellings(self) -> tuple[str, ...]:
        """What to highlight."""
        return self._matches.spellings

    @property
    def releases(self) -> Sequence[ReleaseSpan]:
        return self.upgrade.releases if self.upgrade else self.catalog.releases

    @property
    def hidden(self) -> Hidden:
        return self.upgrade.counts if self.upgrade and not self.state.show_hidden else Hidden()

    @cached_property
    def tiers(self) -> dict[Rank, Sequence[int]]:
        """The positions to show, by rank. The ranks of a state mean the same in every project."""
        shown, size = self._shown_in(self.state.scope), self.catalog.size
        if not self.changes:
            return {}
        if self.state.sort == "oldest":
            return {(0,): self._oldest_first(shown.notes_for(self.changes))}
        pressing = self.state.sort == "pressing"
        ranked = self.viewer.attention.tiers(self.changes) if pressing else self._best_match_first()
        return {rank: masks.Listing(shown.notes_for(tier), size) for rank, tier in ranked if tier}

    def having(self, field: str, value: str) -> Mask:
        return self.viewer.matcher.value(field, value, self.flags)

    def count_having(self, field: str, value: str) -> int:
        return (self.changes & self.having(field, value)).bit_count()

    @cached_property
    def open(self) -> Mask:
        """The changes that are untriaged or still to do."""
        return self.having("status", "open")

    @cached_property
    def triaged(self) -> Mask:
        return masks.union(self.flags.get(status, 0) for status in STATUSES)

    @cached_property
    def changes_of_any_status(self) -> Mask:
        """The changes that the query would select without its `status:` terms, which hide what has been triaged."""
        terms = queries.parse(self.state.query)
        if (others := [term for term in terms if term.field != "status"]) == terms:
            return self.changes
        return self._changes_in(self.state.scope, masks.union(self.viewer.matcher.match(others, self.flags).tiers))

    @property
    def changes_in_range(self) -> Mask:
        """Whatever the query and the scope."""
        return self._shown_in(Scope()).changes

    def changes_in(self, scope: Scope) -> Mask:
        return self.changes if scope == self.state.scope else self._changes_in(scope, self._hits)

    def count_in(self, scope: Scope) -> int:
        """How many rows this state would have with another scope."""
        if scope.spans is None:
            return self.changes_in(scope).bit_count()
        return self._shown_in(Scope()).count(
            scope.spans, self._unfolded_flags if scope.without_chores else self._hit_flags
        )

    @property
    def flags_in_range(self) -> bytes:
        return self._shown_in(Scope()).members

    def has_in_range(self, span: range) -> bool:
        return self.flags_in_range.find(1, span.start, span.stop) >= 0

    def hidden_because(self, position: int) -> str | None:
        causes = self.upgrade.hidden.items() if self.upgrade and self.state.show_hidden else ()
        return next((cause for cause, mask in causes if mask >> 8 * position & 1), None)

    @cached_property
    def _matches(self) -> Matches:
        return self.viewer.matcher.match(queries.parse(self.state.query), self.flags)

    @cached_property
    def _hits(self) -> Mask:
        return masks.union(self._matches.tiers)

    @cached_property
    def _hit_flags(self) -> bytes:
        return masks.flags(self._hits, self.catalog.size)

    @cached_property
    def _unfolded_flags(self) -> bytes:
        return masks.flags(self._hits & ~self._folded_chores, self.catalog.size)

    @cached_property
    def _folded_chores(self) -> Mask:
        """A chore that needs attention, or that the user has marked, stays in sight."""
        kept = self.having("is", "attention") | self.having("is", "bookmarked") | self.having("status", "todo")
        return self.having("is", "chore") & ~kept

    def _shown_in(self, scope: Scope) -> Representatives:
        return self.viewer.representatives(self.state.ranges, self.state.show_hidden, scope.spans)

    def _changes_in(self, scope: Scope, hits: Mask) -> Mask:
        changes = hits & self._shown_in(scope).changes
        if scope.without_chores and changes:
            changes &= ~self._folded_chores
        return changes & self.having("is", "attention") if scope.attention_only and changes else changes

    def _oldest_first(self, notes: Mask) -> list[int]:
        ordered = masks.positions(notes, self.catalog.size)
        spans = (release.span for release in (*reversed(self.catalog.releases), self.catalog.findings))
        runs = (ordered[bisect_left(ordered, span.start) : bisect_left(ordered, span.stop)] for span in spans)
        return list(chain.from_iterable(runs))

    def _best_match_first(self) -> Iterator[tuple[Rank, Mask]]:
        """Findings come before the notes that match as well."""
        findings = masks.of_spans([self.catalog.findings.span], self.catalog.size)
        for number, tier in enumerate(self._matches.tiers):
            own = tier & self.changes
            yield from (((number, 0), own & findings), ((number, 1), own ^ own & findings))
