"""The one ranking: which entries need attention, and which are the most pressing."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from relnotes.catalog import masks
from relnotes.catalog.masks import Mask
from relnotes.projects.project import ProjectNotes
from relnotes.values import ALERTS, KINDS, Assessment, Verdict

Rank = tuple[int, ...]  # lower is more pressing, and it means the same in every project
Having = Callable[[str, str], Mask]  # the changes with a value of a query's field

_CONCERNS = ("used", "possible", None)
_ALERT_WORDS = {
    "action": "its authors call it breaking, or ask for action",
    "security": "it is about security",
    "removal": "something is removed",
    "deprecation": "something is deprecated",
    "change": "behaviour changes",
    "known-issue": "it is a known issue",
}


class Attention:
    """The verdicts on one project's changes. An alert or a watched word that has none may reach the user."""

    def __init__(self, project: ProjectNotes, assessment: Assessment, fold: bool, having: Having) -> None:
        self._catalog = catalog = project.catalog
        self._locked = project.loaded.locked
        self._having = having
        self._verdicts: dict[int, Verdict] = {}
        for position, verdict in sorted(assessment.verdicts.items(), key=lambda pair: _pressure(pair[1])):
            self._verdicts.setdefault(catalog.leaders[position] if fold else position, verdict)
        members: dict[tuple[int, int], list[int]] = defaultdict(list)
        for change, verdict in self._verdicts.items():
            members[_pressure(verdict)].append(change)
        self._groups = defaultdict(int, {key: masks.of(own, catalog.size) for key, own in members.items()})
        unjudged = (having("is", "alert") | having("is", "mentioned")) & ~masks.union(self._groups.values())
        self._groups[_pressure(Verdict("possible"))] |= unjudged
        self.used, self.possible = (
            masks.union(mask for (concern, _), mask in self._groups.items() if concern == wanted) for wanted in (0, 1)
        )

    def verdict(self, change: int, alert: str | None, is_mentioned: bool) -> Verdict:
        """`alert` is the change's most pressing one."""
        if verdict := self._verdicts.get(change):
            return verdict
        if is_mentioned:
            return Verdict("possible", "it has a word that you watch")
        return Verdict("possible", _ALERT_WORDS[alert]) if alert else Verdict(None)

    def tiers(self, changes: Mask) -> Iterator[tuple[Rank, Mask]]:
        """The changes in disjoint groups, the most pressing first."""
        for rank, group in self._overlapping_tiers(changes):
            if own := changes & group:
                yield rank, own
                changes &= ~own
            if not changes:
                return

    def _overlapping_tiers(self, changes: Mask) -> Iterator[tuple[Rank, Mask]]:
        having, catalog = self._having, self._catalog
        findings = masks.of_spans([catalog.findings.span], catalog.size)
        alerts = [having("is", name) for name in ALERTS]
        for (concern, order), group in sorted(self._groups.items()):
            if _CONCERNS[concern] and changes & group:
                distance = self._distance if _CONCERNS[concern] == "possible" else 0
                for is_note, own in enumerate((group & findings, group)):
                    for number, alert in enumerate((*alerts, own)):
                        yield (concern, distance, order, is_note, number), own & alert
        chores = having("is", "chore")
        rest = (*alerts, having("is", "mentioned"), *(having("kind", kind) & ~chores for kind in KINDS), changes)
        yield from (((len(_CONCERNS), number), group) for number, group in enumerate(rest))

    @property
    def _distance(self) -> int:
        """Direct packages come before indirect ones, and those of the running program before development tools."""
        return 2 * (self._locked.is_direct is False) + bool(self._locked.is_dev) if self._locked else 0


def project_rank(most_pressing: Rank | None, has_gaps: bool) -> Rank:
    """A project ranks as its most pressing entry. One with a gap follows those that touch the user's files."""
    rank = most_pressing or (len(_CONCERNS) + 1,)
    return min(rank, (_CONCERNS.index("possible"),)) if has_gaps else rank


def _pressure(verdict: Verdict) -> tuple[int, int]:
    return _CONCERNS.index(verdict.concern), verdict.order
