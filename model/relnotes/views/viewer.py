"""One project with its marks and evidence, and the work that successive views of it have in common."""

import copy as copying
from functools import cached_property, lru_cache, partial

from relnotes.catalog import masks
from relnotes.catalog.representatives import Representatives
from relnotes.marks.folder import MarkFolder
from relnotes.marks.records import Mark
from relnotes.marks.store import MarkStore
from relnotes.projects.project import ProjectNotes
from relnotes.ranges.bounds import Bounds
from relnotes.ranges.locked import locked_ranges
from relnotes.ranges.plan import Upgrade, plan
from relnotes.search.matching import Flags, Matcher
from relnotes.values import ALERTS, Alert, Assessment, Entry, Verdict
from relnotes.views.attention import Attention

_UNMARKED = Mark()


class Viewer:
    def __init__(
        self, notes: ProjectNotes, fold: bool, marks_folder: MarkFolder, assessment: Assessment | None = None
    ) -> None:
        """The assessment is None until the evidence has been weighed."""
        self.notes = notes  # the project without findings: ranges and gaps rest on notes alone
        self.is_assessed = assessment is not None
        self.assessment = assessment or Assessment()
        self.mentions = self.assessment.mentions
        self.project = project = _with_findings(notes, self.assessment)
        self.key = project.loaded.key
        self.fold = fold
        self.matcher = Matcher(project, fold)
        self.store = MarkStore(project, marks_folder, assessment)
        self.plan = lru_cache(maxsize=2)(self._plan)
        self.representatives = lru_cache(maxsize=4)(self._representatives)
        self._members: dict[str, bytes] = {}
        mentioned = {"mentioned": masks.of(map(self.change_of, self.mentions.of_note), project.catalog.size)}
        self.attention = Attention(project, self.assessment, fold, partial(self.matcher.value, flags=mentioned))
        used, possible = self.attention.used, self.attention.possible
        self._evidence_flags = {**mentioned, "used": used, "possible": possible, "attention": used | possible}
        self._set_flags()

    @cached_property
    def locked_ranges(self) -> tuple[Bounds, ...]:
        return locked_ranges(self.notes)

    def has_assessed(self, ranges: tuple[Bounds, ...]) -> bool:
        """Whether the findings are for this range. The user may have chosen another since."""
        upgrade = self.plan(ranges)
        return not upgrade or ranges == self.locked_ranges or (upgrade.start, upgrade.target) == self.assessment.span

    def take_up_marks(self) -> bool:
        """Follow the marks folder. Returns whether this project's marks changed."""
        self.store.sync()
        if is_new := self.store.marks is not self.marks:
            self._set_flags()
        return is_new

    def change_of(self, position: int) -> int:
        return self.project.catalog.leaders[position] if self.fold else position

    def matches_is(self, position: int, value: str) -> bool:
        """Whether a note matches `is:VALUE`, for any value but "bookmarked". Quick enough to ask for every row."""
        if value not in self._members:
            changes = self.matcher.value("is", value, self.flags)
            self._members[value] = masks.flags(changes, self.project.catalog.size)
        return bool(self._members[value][self.change_of(position)])

    def alert(self, position: int) -> str | None:
        """The most pressing alert of a note and its copies."""
        has_any = self.matches_is(position, "alert")
        return next(name for name in ALERTS if self.matches_is(position, name)) if has_any else None

    def verdict(self, position: int) -> Verdict:
        is_mentioned = self.matches_is(position, "mentioned")
        return self.attention.verdict(self.change_of(position), self.alert(position), is_mentioned)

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
        related = (one for copy in (position, *others) for one in self.assessment.related.get(copy, ()))
        verdict = self.verdict(position)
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
            origin=note.origin,
            concern=verdict.concern,
            why=verdict.why,
            related=tuple(dict.fromkeys(map(catalog.id, related))),
        )

    def _set_flags(self) -> None:
        """`flags` is replaced and never changed, so it also tells whether a view is still true."""
        self.marks, catalog = self.store.marks, self.project.catalog
        members: dict[str, list[int]] = {}
        for leader, mark in self.marks.of_change.items():
            copies = [leader] if self.fold else catalog.copies(leader)
            if mark.status:
                members.setdefault(mark.status, []).extend(copies)
            if mark.bookmarked:
                members.setdefault("bookmarked", []).extend(copies)
        self.flags: Flags = self._evidence_flags | {flag: masks.of(own, catalog.size) for flag, own in members.items()}

    def _representatives(
        self, ranges: tuple[Bounds, ...], show_hidden: bool, spans: tuple[range, ...] | None
    ) -> Representatives:
        catalog = self.project.catalog
        notes = catalog.everything if spans is None else masks.of_spans(spans, catalog.size)
        if upgrade := self.plan(ranges):
            findings = masks.of_spans([catalog.findings.span] if self.has_assessed(ranges) else [], catalog.size)
            notes &= upgrade.shown | findings | masks.union(upgrade.hidden.values() if show_hidden else ())
        return Representatives(catalog, notes, self.fold)

    def _plan(self, ranges: tuple[Bounds, ...]) -> Upgrade | None:
        return plan(self.notes, ranges, self.fold) if ranges else None


def _with_findings(notes: ProjectNotes, assessment: Assessment) -> ProjectNotes:
    if not assessment.findings:
        return notes
    from relnotes.catalog.findings import with_findings  # most projects have none

    project = copying.copy(notes)
    project.catalog = with_findings(notes.catalog, assessment.findings, assessment.span[1] or "")
    return project
