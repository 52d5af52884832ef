"""One project with its marks and mentions, and the work that successive views of it have in common."""

from functools import cached_property, lru_cache

from relnotes.catalog import masks
from relnotes.catalog.representatives import Representatives
from relnotes.marks.folder import MarkFolder
from relnotes.marks.records import Mark
from relnotes.marks.store import MarkStore
from relnotes.projects.project import Project
from relnotes.ranges.bounds import Bounds
from relnotes.ranges.path import behind_moving_tag
from relnotes.ranges.plan import Upgrade, plan
from relnotes.search.matching import Flags, Matcher
from relnotes.text.versions import parse_version
from relnotes.values import ALERTS, Alert, Entry, Mentions

_UNMARKED = Mark()


class Viewer:
    def __init__(self, project: Project, fold: bool, marks_folder: MarkFolder) -> None:
        self.project = project
        self.key = project.loaded.key
        self.fold = fold
        self.matcher = Matcher(project, fold)
        self.store = MarkStore(project, marks_folder)
        self.mentions = Mentions({})
        self.plan = lru_cache(maxsize=2)(self._plan)
        self.representatives = lru_cache(maxsize=4)(self._representatives)
        self._members: dict[str, bytes] = {}
        self._set_flags()

    @cached_property
    def locked_ranges(self) -> tuple[Bounds, ...]:
        """The range that a lockfile gave, unless one of its ends is no version."""
        locked, ecosystem, catalog = self.project.loaded.locked, self.project.identity.ecosystem, self.project.catalog
        low, high = locked.range(ecosystem, catalog.scheme) if locked else (None, None)
        if not (low and high and parse_version(low) and parse_version(high)):
            return ()
        return (Bounds(behind_moving_tag(catalog, low, high) if ecosystem == "actions" else low, high),)

    def take_up_marks(self) -> bool:
        """Follow the marks folder. Returns whether this project's marks changed."""
        self.store.sync()
        if is_new := self.store.marks is not self.marks:
            self._set_flags()
        return is_new

    def take_up_mentions(self, mentions: Mentions) -> None:
        self.mentions = mentions
        self._members.pop("mentioned", None)
        self._set_flags()

    def change_of(self, position: int) -> int:
        return self.project.catalog.leaders[position] if self.fold else position

    def matches_is(self, position: int, value: str) -> bool:
        """Whether a note matches `is:VALUE`, for an alert or a mention. Quick enough to ask for every row."""
        if value not in self._members:
            changes = self.matcher.value("is", value, self.flags)
            self._members[value] = masks.flags(changes, self.project.catalog.size)
        return bool(self._members[value][self.change_of(position)])

    def mark(self, position: int) -> Mark:
        marks = self.marks.of_change
        return marks.get(self.project.catalog.leaders[position], _UNMARKED) if marks else _UNMARKED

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
        versions = dict.fromkeys(catalog.release_at(copy).version for copy in others)
        mentions = (one for copy in (position, *others) for one in self.mentions.of_note.get(copy, ()))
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
            also_in=tuple(version for version in versions if version != release.version),
            source=source.name,
            lines=note.lines,
            mentions=tuple(dict.fromkeys(mentions)),
            bookmarked=mark.bookmarked,
            status=mark.status,
            comment=mark.comment,
            marked_by=mark.by,
            project=self.project.name,
        )

    def _set_flags(self) -> None:
        """`flags` is replaced and never changed, so it also tells whether a view is still true."""
        self.marks, catalog = self.store.marks, self.project.catalog
        members: dict[str, list[int]] = {"mentioned": list(map(self.change_of, self.mentions.of_note))}
        for leader, mark in self.marks.of_change.items():
            copies = [leader] if self.fold else catalog.copies(leader)
            if mark.status:
                members.setdefault(mark.status, []).extend(copies)
            if mark.bookmarked:
                members.setdefault("bookmarked", []).extend(copies)
        self.flags: Flags = {flag: masks.of(own, catalog.size) for flag, own in members.items() if own}

    def _representatives(
        self, ranges: tuple[Bounds, ...], show_hidden: bool, spans: tuple[range, ...] | None
    ) -> Representatives:
        catalog = self.project.catalog
        notes = catalog.everything if spans is None else masks.of_spans(spans, catalog.size)
        if upgrade := self.plan(ranges):
            notes &= upgrade.shown | masks.union(upgrade.hidden.values() if show_hidden else ())
        return Representatives(catalog, notes, self.fold)

    def _plan(self, ranges: tuple[Bounds, ...]) -> Upgrade | None:
        return plan(self.project, ranges, self.fold) if ranges else None
