"""Which releases lie on the way to which. Sets of releases are integers with a bit for each index."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relnotes.text.versions import Version


class Step(NamedTuple):
    """One release of a package. Lists of them are oldest first."""

    version: Version
    date: str | None
    since: Version | None


def ways(steps: Sequence[Step]) -> list[int]:
    """For each release, itself and all that it builds on."""
    versions = [step.version for step in steps]
    found: list[int] = []
    opener = series_start = None
    for index, step in enumerate(steps):
        way = 1 << index
        if index and versions[index - 1].series == step.version.series:
            way |= found[-1]
        else:
            series_start = index
        if step.since:
            predecessor = index - 1 if step.since == versions[index - 1] and index else _named(versions, step.since)
        else:
            predecessor = _previous(steps, index) if index == series_start else None
        # Notes name wrong predecessors, so no `.0` is ever skipped.
        for earlier in (predecessor, opener):
            if earlier is not None and earlier < index:
                way |= found[earlier]
        found.append(way)
        if step.version.opens_series:
            opener = index
    return found


def lines_of_descent(steps: Sequence[Step]) -> list[int]:
    """For each release, the earlier ones in which the same words must be a different change."""
    families: dict[Version, int] = {}
    for index, step in enumerate(steps):
        families[step.version.final] = families.get(step.version.final, 0) | 1 << index
    return [way & ~families[step.version.final] for step, way in zip(steps, ways(steps), strict=True)]


def members(releases: int) -> Iterator[int]:
    return (index for index, bit in enumerate(reversed(bin(releases))) if bit == "1")


def _named(versions: Sequence[Version], since: Version) -> int | None:
    """The release that the notes name or, if it is not listed, the nearest one that it must contain."""
    index = bisect_right(versions, since) - 1
    while index >= 0 and versions[index].series != since.series and not versions[index].opens_series:
        index -= 1
    return index if index >= 0 else None


def _previous(steps: Sequence[Step], index: int) -> int | None:
    """The version before a series, skipping backports: older releases dated after the series began."""
    series = steps[index].version.series
    began = None
    for step in steps[index:]:
        if step.version.series != series or (began := step.date):
            break
    for earlier in range(index - 1, -1, -1):
        if not began or (steps[earlier].date or "") <= began:
            return earlier
    return None
