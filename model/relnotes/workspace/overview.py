"""What all projects show together for one state. The browser and every export show an overview."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from relnotes.catalog import masks
from relnotes.catalog.ids import digest
from relnotes.catalog.masks import Mask
from relnotes.ranges.bounds import Bounds, assign
from relnotes.search.query import wants_attention
from relnotes.values import Entry, Hidden, Release
from relnotes.views.selection import Selection
from relnotes.views.standing import Standing
from relnotes.views.state import EVERYTHING, Scope, State
from relnotes.views.viewer import Viewer
from relnotes.workspace.rows import NoteRow, OrphanRow, Rows
from relnotes.workspace.workspace import Workspace


class Focus(NamedTuple):
    """What the user has chosen to see of the workspace."""

    query: str = ""
    starts: tuple[str, ...] = ()  # each VERSION or NAME@VERSION, as after --from
    targets: tuple[str, ...] = ()
    ignores_ranges: bool = False  # as when a name is traced through all releases
    show_hidden: bool = False
    sort: str = "release"
    project: str | None = None  # the key of the one project that is listed
    scope: Scope = EVERYTHING
    scope_name: str = ""


class Overview:
    def __init__(self, workspace: Workspace, focus: Focus, by_urgency: bool = False) -> None:
        """Raises `UsageError` if a range makes no sense. With `by_urgency`, the most pressing project comes first."""
        self.workspace = workspace
        self.focus = focus
        names = {project.name: project.catalog.packages for project in workspace.projects}
        self._assigned = assign(focus.starts, focus.targets, names, is_final=workspace.is_complete)
        states = {viewer: self._state_of(viewer) for viewer in workspace.viewers}
        standings = [workspace.standing(one, state, self._is_locked(one)) for one, state in states.items()]
        if by_urgency:
            standings.sort(key=lambda standing: standing.rank)
        self.standings = {standing.selection.viewer.key: standing for standing in standings}
        viewers = (standing.selection.viewer for standing in standings)
        self.selections = {viewer.key: workspace.selection(viewer, states[viewer]) for viewer in viewers}
        self.listed = [one for key, one in self.selections.items() if focus.project in (None, key)]

    @property
    def listed_standings(self) -> list[Standing]:
        return [self.standings[selection.viewer.key] for selection in self.listed]

    def ranges_of(self, project: str) -> tuple[Bounds, ...]:
        """The ranges that the user gave a project, by its name."""
        return self._assigned.ranges[project]

    def is_named_in_range(self, project: str) -> bool:
        return project in self._assigned.named

    @cached_property
    def rows(self) -> Rows:
        """A note that several packages share shows once."""
        repeats = self._repeats({one: one.changes for one in self.listed})
        left_out = {
            selection: {
                copy
                for change in masks.positions(mask, selection.catalog.size)
                for copy in selection.catalog.copies(change)
            }
            for selection, mask in repeats.items()
        }
        return Rows(self._in_row_order, left_out)

    @cached_property
    def orphans(self) -> list[OrphanRow]:
        rows = (OrphanRow(one, orphan) for one in self.selections.values() for orphan in one.viewer.marks.orphans)
        return list({(_home(row.selection), row.orphan.id): row for row in rows}.values())

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(spelling for selection in self.listed for spelling in selection.spellings))

    @cached_property
    def progress(self) -> tuple[int, int]:
        """How many are triaged, and of how many. Under `status:none` these count the notes that have left the list."""
        changes = self._once({one: one.changes_of_any_status for one in self.listed})
        triaged = sum((own & selection.triaged).bit_count() for selection, own in changes.items())
        return triaged, sum(own.bit_count() for own in changes.values())

    @property
    def hidden(self) -> Hidden:
        return total_hidden(selection.hidden for selection in self.listed)

    def count_in(self, project: str | None, scope: Scope) -> int:
        """How many rows there would be with another node of the tree."""
        if project is not None:
            return self.selections[project].count_in(scope)
        changes = self._once({one: one.changes_in(scope) for one in self.selections.values()})
        return sum(own.bit_count() for own in changes.values())

    def count_having(self, field: str, value: str) -> int:
        return sum((own & one.having(field, value)).bit_count() for one, own in self._changes.items() if own)

    def labelled(self, standing: Standing, text: str) -> str:
        """The text, with the project's name in front if there are several."""
        return f"{standing.project.name}: {text}" if self.workspace.has_several else text

    @property
    def open_gaps(self) -> list[str]:
        return [self.labelled(one, gap.text) for one in self.standings.values() for gap in one.open_gaps]

    @property
    def accepted_gaps(self) -> list[str]:
        standings = self.standings.values()
        return [self.labelled(one, gap.text) for one in standings for gap in one.gaps if gap not in one.open_gaps]

    @property
    def remarks(self) -> list[str]:
        """The warnings that are no gaps."""
        texts = list(self._assigned.warnings)
        for standing in self.standings.values():
            project, upgrade, viewer = standing.project, standing.selection.upgrade, standing.selection.viewer
            of_range = upgrade.warnings if upgrade and project.loaded.complete else ()
            texts += [self.labelled(standing, text) for text in (*project.warnings, *of_range)]
            texts += [*viewer.marks.warnings, *viewer.mentions.warnings]
        return list(dict.fromkeys(texts))

    @property
    def warnings(self) -> list[str]:
        return [*self.open_gaps, *(f"Accepted: {text}" for text in self.accepted_gaps), *self.remarks]

    def releases(self) -> Iterator[Release]:
        for selection in self.listed:
            name = selection.project.name
            yield from (replace(release.value, project=name) for release in selection.releases if release.version)

    def entries(self) -> Iterator[Entry]:
        """For programs: every id is unique. A note that packages share is under each, except in the short list."""
        taken = self._ids_taken_earlier()
        for row in self.rows if wants_attention(self.focus.query) else Rows(self._in_row_order, {}):
            entry = row.entry
            if clashes := taken.get(row.selection):
                own, *related = (_salted(row, one) if one in clashes else one for one in (entry.id, *entry.related))
                entry = replace(entry, id=own, related=tuple(related))
            yield entry

    @property
    def _in_row_order(self) -> list[Selection]:
        """Ties in the ranking go by the workspace's order, so that the order is the same everywhere."""
        if self.focus.sort != "pressing":
            return self.listed
        return [self.selections[one.key] for one in self.workspace.viewers if self.focus.project in (None, one.key)]

    def _is_locked(self, viewer: Viewer) -> bool:
        return bool(viewer.project.loaded.locked) and not self.is_named_in_range(viewer.project.name)

    def _state_of(self, viewer: Viewer) -> State:
        focus, ranges = self.focus, self._assigned.ranges[viewer.project.name]
        if self._is_locked(viewer):
            ranges = viewer.locked_ranges
        scope = focus.scope if focus.project in (None, viewer.key) else Scope()
        return State(focus.query, () if focus.ignores_ranges else ranges, focus.show_hidden, focus.sort, scope)

    @cached_property
    def _changes(self) -> dict[Selection, Mask]:
        return self._once({one: one.changes for one in self.listed})

    def _once(self, changes: dict[Selection, Mask]) -> dict[Selection, Mask]:
        repeats = self._repeats(changes)
        return {one: own & ~repeats[one] if one in repeats else own for one, own in changes.items()}

    def _repeats(self, changes: dict[Selection, Mask]) -> dict[Selection, Mask]:
        """Of each project's changes, those that show under another with the same file, where they press more."""
        families: dict[object, list[Selection]] = defaultdict(list)
        for selection in (self.selections[viewer.key] for viewer in self.workspace.viewers):
            if changes.get(selection):
                families[_home(selection)].append(selection)
        repeats: dict[Selection, Mask] = defaultdict(int)
        for family in (family for family in families.values() if len(family) > 1):
            tiers = [(*tier, one) for one in family for tier in one.viewer.attention.tiers(changes[one])]
            seen: set[tuple[str, str]] = set()
            for _, tier, selection in sorted(tiers, key=lambda found: found[0]):
                catalog = selection.catalog
                own = masks.positions(tier, catalog.size)
                ids = {change: (catalog.located(change)[1].location, catalog.id(change)) for change in own}
                repeats[selection] |= masks.of((change for change, one in ids.items() if one in seen), catalog.size)
                seen.update(ids.values())
        return repeats

    def _ids_taken_earlier(self) -> dict[Selection, set[str]]:
        """It depends on the projects alone, so that an id is the same under every query."""
        selections: Sequence[Selection] = [self.selections[viewer.key] for viewer in self.workspace.viewers]
        taken, seen = {}, set[str]()
        for selection in selections if len(selections) > 1 else ():
            own = set(map(selection.catalog.id, range(selection.catalog.size)))
            taken[selection] = own & seen
            seen |= own
        return taken


def total_hidden(counts: Iterable[Hidden]) -> Hidden:
    rows = [(one.installed, one.other_branches, one.unversioned) for one in counts]
    return Hidden(*map(sum, zip(*rows, strict=True)))


def _home(selection: Selection) -> object:
    """Equal for the packages of one repository, which may share its changelog."""
    identity = selection.project.identity
    return identity.repository if identity.is_certain and identity.ecosystem else selection


def _salted(row: NoteRow, entry_id: str) -> str:
    return f"{digest(f'{row.selection.project.name} {entry_id}') & (1 << 64) - 1:016x}"
