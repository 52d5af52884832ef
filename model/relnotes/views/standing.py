"""How a project's upgrade stands, whatever the query: its size, what is pressing, and what may be missing."""

from functools import cached_property

from relnotes.catalog.masks import Mask
from relnotes.marks.records import Mark, UpgradeKey
from relnotes.ranges.gaps import gaps_of_project
from relnotes.text.steps import size_of_change
from relnotes.text.versions import parse_version
from relnotes.values import UNRELEASED, Assessment, Gap, ProjectSummary, version_label
from relnotes.views.attention import Rank, project_rank
from relnotes.views.selection import Selection


class Standing:
    def __init__(self, selection: Selection, is_locked_range: bool) -> None:
        """`is_locked_range` says that the range is the one that a lockfile gave."""
        self.selection = selection
        self.project = project = selection.project
        self.locked = project.loaded.locked if is_locked_range else None
        upgrade = selection.upgrade
        self.start = self.locked.old if self.locked else upgrade.start if upgrade else None
        self.target = self.locked.new if self.locked else upgrade.target if upgrade else None

    @property
    def size(self) -> str | None:
        if self.locked:
            return self.locked.size
        is_step = self.start and self.target and self.target not in (self.start, UNRELEASED)
        return size_of_change(self.start, self.target, self.project.catalog.scheme) if is_step else None

    @cached_property
    def gaps(self) -> tuple[Gap, ...]:
        """All gaps, accepted or not; empty while loading."""
        return (*self._gaps_in_notes(), *(self.assessment.gaps if self.assessment else ()))

    def _gaps_in_notes(self) -> tuple[Gap, ...]:
        upgrade, locked = self.selection.upgrade, self.locked
        if not self.project.loaded.complete:
            return ()
        if locked and not locked.has_range:
            return self.project.loaded.gaps
        if upgrade:
            return upgrade.gaps
        if locked:
            text = (
                f"{locked.old} and {locked.new} cannot be placed among releases. Read what lies between them yourself."
            )
            return (*self.project.loaded.gaps, Gap("no versions", text))
        return tuple(gaps_of_project(self.selection.viewer.notes))

    @cached_property
    def open_gaps(self) -> tuple[Gap, ...]:
        accepted = self.mark.accepted if self.gaps and self.mark.status in ("done", "skip") else ()
        return tuple(gap for gap in self.gaps if not (gap.is_acceptable and gap.cause in accepted))

    @cached_property
    def mark_key(self) -> UpgradeKey:
        """Without a range, a mark on the project holds until its next release."""
        if self.locked:
            return UpgradeKey(self.start, self.target)
        if upgrade := self.selection.upgrade:
            starts, targets = ([version_label(one[end], one.package) for one in upgrade.ranges] for end in (0, 1))
            return UpgradeKey(" ".join(starts), " ".join(targets))
        newest = {
            one.package: one.label for one in reversed(self.project.catalog.releases) if one.version[:1].isdigit()
        }
        return UpgradeKey(None, " ".join(sorted(newest.values())) or None)

    @property
    def mark(self) -> Mark:
        upgrades = self.selection.viewer.marks.upgrades
        return upgrades.get(self.mark_key, Mark()) if upgrades else Mark()

    @cached_property
    def note_count(self) -> int:
        return self.selection.changes_in_range.bit_count()

    @property
    def finding_count(self) -> int:
        """Findings count among `note_count` too."""
        return self.project.catalog.size - self.project.catalog.note_count if self.assessment else 0

    @cached_property
    def triaged_count(self) -> int:
        return (self.selection.changes_in_range & self.selection.triaged).bit_count()

    @cached_property
    def alerts(self) -> Mask:
        return self._having("alert")

    @cached_property
    def mentions(self) -> Mask:
        return self._having("mentioned")

    @cached_property
    def attention(self) -> Mask:
        return self._having("attention")

    @cached_property
    def used(self) -> Mask:
        return self._having("used")

    @cached_property
    def possible(self) -> Mask:
        return self._having("possible")

    @cached_property
    def rank(self) -> Rank:
        """Lower is more pressing. Marks do not count, so that marking moves nothing."""
        tiers = self.selection.viewer.attention.tiers(self.selection.changes_in_range)
        return project_rank(next((rank for rank, _ in tiers), None), bool(self.gaps))

    @property
    def assessment(self) -> Assessment | None:
        """What the evidence says about this range; None if it has not been weighed."""
        viewer = self.selection.viewer
        return viewer.assessment if viewer.is_assessed and viewer.has_assessed(self.selection.state.ranges) else None

    @property
    def comparison(self) -> str | None:
        """The forge's page that compares the two ends."""
        ends = self.project.loaded.ends
        return ends.comparison if ends and self.target else None

    @property
    def release_date(self) -> str | None:
        """The target's, if its notes give one."""
        scheme = self.project.catalog.scheme
        target = parse_version(self.target or "", scheme)
        releases = (one for one in self.project.catalog.releases if one.date and target)
        return next((one.date for one in releases if parse_version(one.version, scheme) == target), None)

    def summary(self) -> ProjectSummary:
        loaded = self.project.loaded
        return ProjectSummary(
            name=self.project.name,
            ecosystem=loaded.identity.ecosystem,
            from_version=self.start,
            to_version=self.target,
            change=self.size,
            direct=loaded.locked.is_direct if loaded.locked else None,
            sources=tuple(source.name for source in self.project.catalog.sources),
            gaps=tuple(gap.text for gap in self.gaps),
            accepted_gaps=tuple(gap.text for gap in self.gaps if gap not in self.open_gaps),
            status=self.mark.status,
            comment=self.mark.comment,
            dev=loaded.locked.is_dev if loaded.locked else None,
            via=loaded.locked.via if loaded.locked else None,
        )

    def _having(self, value: str) -> Mask:
        in_range = self.selection.changes_in_range
        return in_range and in_range & self.selection.having("is", value)
