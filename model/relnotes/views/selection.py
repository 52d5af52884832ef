"""What is shown: a pure function of a project, its marks and mentions, and one frozen state."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

from relnotes.catalog import masks
from relnotes.catalog.masks import Mask
from relnotes.catalog.representatives import Representatives
from relnotes.marks.records import Mark
from relnotes.marks.store import Marks
from relnotes.projects.project import Project
from relnotes.ranges.plan import Upgrade, plan
from relnotes.search import query as queries
from relnotes.search.matching import Flags, Matcher
from relnotes.values import ALERTS, KINDS, STATUSES, Alert, Entry, Mentions

SORTS = ("release", "pressing", "oldest")
_UNMARKED = Mark()


@dataclass(frozen=True, slots=True)
class Scope:
    """A part of the catalog, as a node of the tree stands for. Without spans it is all of it."""

    spans: tuple[range, ...] | None = None
    alerts_only: bool = False


@dataclass(frozen=True, slots=True)
class State:
    query: str = ""
    from_version: str | None = None
    to_version: str | None = None
    show_hidden: bool = False
    sort: str = "release"
    scope: Scope = Scope()
    scope_name: str = ""


class Viewer:
    """Makes the views of one project, and remembers what successive views have in common."""

    def __init__(self, project: Project, fold: bool = True) -> None:
        self.project = project
        self.fold = fold
        self.matcher = Matcher(project.catalog, fold)
        self.marks = Marks()
        self.mentions = Mentions({})
        self.flags: Flags = {}
        self.plan = lru_cache(maxsize=2)(self._plan)
        self.sample = lru_cache(maxsize=4)(self._sample)
        self._members: dict[str, bytes] = {}

    def use(self, marks: Marks, mentions: Mentions) -> None:
        self.marks, self.mentions = marks, mentions
        self._members.clear()
        catalog = self.project.catalog
        members: dict[str, list[int]] = {"mentioned": list(map(self.change_of, mentions.of_note))}
        for leader, mark in marks.of_change.items():
            for flag in filter(None, (mark.status, "bookmarked" * mark.bookmarked)):
                members.setdefault(flag, []).extend([leader] if self.fold else catalog.copies(leader))
        self.flags = {flag: masks.of(positions, catalog.size) for flag, positions in members.items() if positions}

    def change_of(self, position: int) -> int:
        return self.project.catalog.leaders[position] if self.fold else position

    def matches_is(self, position: int, value: str) -> bool:
        """Whether a note matches `is:VALUE`. Quick enough to ask for every row."""
        if value not in self._members:
            changes = self.matcher.value("is", value, self.flags)
            self._members[value] = masks.flags(changes, self.project.catalog.size)
        return bool(self._members[value][self.change_of(position)])

    def mark(self, position: int) -> Mark:
        return self.marks.of_change.get(self.project.catalog.leaders[position], _UNMARKED)

    def entry(self, position: int) -> Entry:
        catalog = self.project.catalog
        (note, source), release, mark = catalog.located(position), catalog.release_at(position), self.mark(position)
        others = [copy for copy in catalog.copies(position) if copy != position] if self.fold else []
        notes = [note, *map(catalog.note, others)]
        reasons = {
            name: f"{reason} in {catalog.release_at(copy).label}"
            for copy in reversed(others)
            for name, reason in catalog.note(copy).alerts
        } | dict(note.alerts)
        releases = dict.fromkeys(catalog.release_at(copy).version for copy in others)
        return Entry(
            id=catalog.id(position),
            version=release.version or None,
            package=release.package,
            section=note.section,
            kind=note.kind,
            text=note.text,
            markup=note.markup,
            refs=tuple(dict.fromkeys(ref for copy in notes for ref in copy.refs)),
            authors=note.authors,
            groups=note.groups,
            cves=note.cves,
            links=note.links,
            alerts=tuple(Alert(name, reasons[name]) for name in ALERTS if name in reasons),
            also_in=tuple(version for version in releases if version != release.version),
            source=source.name,
            lines=note.lines,
            mentions=tuple(
                dict.fromkeys(one for copy in (position, *others) for one in self.mentions.of_note.get(copy, ()))
            ),
            bookmarked=mark.bookmarked,
            status=mark.status,
            comment=mark.comment,
            marked_by=mark.by,
        )

    def _sample(
        self, start: str | None, target: str | None, show_hidden: bool, spans: tuple[range, ...] | None
    ) -> Representatives:
        catalog = self.project.catalog
        notes = catalog.everything if spans is None else masks.of_spans(spans, catalog.size)
        if upgrade := self.plan(start, target):
            notes &= upgrade.shown | masks.union(upgrade.hidden.values() if show_hidden else ())
        return Representatives(catalog, notes, self.fold)

    def _plan(self, start: str | None, target: str | None) -> Upgrade | None:
        return plan(self.project.catalog, start, target, self.fold) if start or target else None


class Selection:
    """The rows that a state selects, and the counts around them. The browser and every export show one."""

    def __init__(self, viewer: Viewer, state: State) -> None:
        self.viewer = viewer
        self.state = state
        self.catalog = viewer.project.catalog
        self.upgrade = viewer.plan(state.from_version, state.to_version)
        self._tiers, self.spellings = viewer.matcher.match(queries.parse(state.query), viewer.flags)
        self._ranged = self._sample_of(Scope())
        self._hits = masks.union(self._tiers)
        self._sample = self._sample_of(state.scope)
        self.changes = self._changes_in(state.scope, self._hits)

    @cached_property
    def rows(self) -> Sequence[int]:
        """The positions to show, in order."""
        tiers = (self._sample.notes_for(tier & self.changes) for tier in self._ordered_tiers())
        rows = masks.Listing(tiers, self.catalog.size)
        if self.state.sort == "oldest":
            ordered = sorted(rows)
            spans = (release.span for release in reversed(self.catalog.releases))
            runs = (ordered[bisect_left(ordered, span.start) : bisect_left(ordered, span.stop)] for span in spans)
            return list(chain.from_iterable(runs))
        return rows

    @property
    def warnings(self) -> list[str]:
        viewer = self.viewer
        of_range = self.upgrade.warnings if self.upgrade and viewer.project.loaded.complete else ()
        return [*viewer.project.warnings, *of_range, *viewer.marks.warnings, *viewer.mentions.warnings]

    def entries(self) -> Iterator[Entry]:
        return map(self.viewer.entry, self.rows)

    def index_of(self, position: int) -> int | None:
        """The row that shows this note, or a copy of it."""
        copies = self.catalog.copies(position) if self.viewer.fold else [position]
        return next((self.rows.index(copy) for copy in copies if copy in self.rows), None)

    def having(self, field: str, value: str) -> Mask:
        return self.viewer.matcher.value(field, value, self.viewer.flags)

    def count_having(self, field: str, value: str) -> int:
        return (self.changes & self.having(field, value)).bit_count()

    @cached_property
    def progress(self) -> tuple[int, int]:
        """How many are triaged, and of how many. Under `status:none` these count the notes that have left the list."""
        terms = queries.parse(self.state.query)
        changes = self.changes
        if (others := [term for term in terms if term.field != "status"]) != terms:
            changes = self._changes_in(
                self.state.scope, masks.union(self.viewer.matcher.match(others, self.viewer.flags).tiers)
            )
        triaged = masks.union(self.having("status", status) for status in STATUSES)
        return (changes & triaged).bit_count(), len(self.rows) if others == terms else changes.bit_count()

    def count_in(self, scope: Scope) -> int:
        """How many rows this state would have with another scope."""
        if scope == self.state.scope:
            return len(self.rows)
        if scope.spans is None:
            return self._changes_in(scope, self._hits).bit_count()
        return self._ranged.count(scope.spans, self._hit_flags)

    def has_in_range(self, span: range) -> bool:
        return self._ranged.members.find(1, span.start, span.stop) >= 0

    def hidden_because(self, position: int) -> str | None:
        causes = self.upgrade.hidden.items() if self.upgrade and self.state.show_hidden else ()
        return next((cause for cause, mask in causes if mask >> 8 * position & 1), None)

    @cached_property
    def _hit_flags(self) -> bytes:
        return masks.flags(self._hits, self.catalog.size)

    def _sample_of(self, scope: Scope) -> Representatives:
        return self.viewer.sample(self.state.from_version, self.state.to_version, self.state.show_hidden, scope.spans)

    def _changes_in(self, scope: Scope, hits: Mask) -> Mask:
        changes = hits & self._sample_of(scope).changes
        return changes & self.having("is", "alert") if scope.alerts_only else changes

    def _ordered_tiers(self) -> Iterator[Mask]:
        if self.state.sort != "pressing":
            yield from self._tiers
            return
        alerts = [self.having("is", name) for name in ALERTS]
        mentioned = self.having("is", "mentioned")
        left = self._hits
        for tier in (
            *(mentioned & alert for alert in alerts),
            *alerts,
            mentioned,
            *(self.having("kind", kind) for kind in KINDS),
        ):
            yield left & tier
            left &= ~tier
