"""Which releases build on which. A release is known by its index in a list of one package's, oldest first."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from relnotes.text.versions import Version

# How far back `Descent` remembers. Without a bound its memory would grow with the square of the releases.
_REACH = 2048


class Step(NamedTuple):
    """One release of a package."""

    version: Version
    date: str | None
    since: Version | None


def parents(steps: Sequence[Step]) -> list[tuple[int, ...]]:
    """For each release, those that it directly builds on."""
    versions = [step.version for step in steps]
    found = []
    opener = None
    for index, step in enumerate(steps):
        in_series = index - 1 if index and versions[index - 1].series == step.version.series else None
        if step.since:
            predecessor = index - 1 if index and step.since == versions[index - 1] else _named(versions, step.since)
        else:
            predecessor = _before_series(steps, index) if in_series is None else None
        # Notes name wrong predecessors, so the last `.0` is always a parent too.
        found.append(tuple({one for one in (in_series, predecessor, opener) if one is not None and one < index}))
        if step.version.opens_series:
            opener = index
    return found


def way_to(release: int, parents_of: Sequence[tuple[int, ...]]) -> set[int]:
    """The release and all that it builds on."""
    way, waiting = {release}, [release]
    while waiting:
        for parent in parents_of[waiting.pop()]:
            if parent not in way:
                way.add(parent)
                waiting.append(parent)
    return way


class Descent:
    """Tells whether two releases lie on one line, where the same words must be two different changes."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._finals = [step.version.final for step in steps]
        self._ways: list[int] = []  # for each release, bit n says that it builds on the one n places before it
        within_reach = (1 << _REACH) - 1
        for index, own in enumerate(parents(steps)):
            way = 1
            for parent in own:
                way |= self._ways[parent] << min(index - parent, _REACH)
            self._ways.append(way & within_reach)

    def are_one_family(self, a: int, b: int) -> bool:
        """Whether they are one version's final release or pre-releases."""
        return self._finals[a] == self._finals[b]

    def share_a_line(self, some: Sequence[int], others: Sequence[int]) -> bool:
        """Whether one of each lie on one line. A final release repeats its pre-releases, so those do not count."""
        for a in some:
            for b in others:
                later, distance = (a, a - b) if a > b else (b, b - a)
                builds_on = distance >= _REACH or self._ways[later] >> distance & 1
                if a == b or (builds_on and not self.are_one_family(a, b)):
                    return True
        return False


def _named(versions: Sequence[Version], since: Version) -> int | None:
    """The release that the notes name or, if it is not listed, the nearest one that it must contain."""
    index = bisect_right(versions, since) - 1
    while index >= 0 and versions[index].series != since.series and not versions[index].opens_series:
        index -= 1
    return index if index >= 0 else None


def _before_series(steps: Sequence[Step], index: int) -> int | None:
    """The version before a series, skipping backports: older releases dated after the series began."""
    series = steps[index].version.series
    began = None
    for later in range(index, len(steps)):
        if steps[later].version.series != series or (began := steps[later].date):
            break
    for earlier in range(index - 1, max(-1, index - _REACH), -1):
        if not began or (steps[earlier].date or "") <= began:
            return earlier
    return None
