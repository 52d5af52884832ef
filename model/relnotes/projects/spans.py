"""Whether two documents can be parts of one changelog, judging by the versions and dates that each covers."""

from typing import NamedTuple

from relnotes.reading.evidence import Provenance
from relnotes.text.versions import Version, parse_version

_YEARS_OF_BACKPORTS = 1
_LARGEST_STEP = 2


class VersionSpan(NamedTuple):
    """The releases of a document, from its oldest to its newest."""

    oldest: Version
    newest: Version
    dates: tuple[str, ...]  # the earliest and the latest, if it has any

    @property
    def is_one_series(self) -> bool:
        return self.oldest.series == self.newest.series


def span_of(evidence: Provenance) -> VersionSpan | None:
    versions = sorted(filter(None, map(parse_version, evidence.versions)))
    return VersionSpan(versions[0], versions[-1], evidence.dates) if versions else None


def clash(a: VersionSpan | None, b: VersionSpan | None) -> bool:
    """Whether both use the same numbers for different releases, as the changelogs of two products do."""
    if not (a and b) or are_copies(a, b):
        return False
    return (a.oldest < b.newest and b.oldest < a.newest) or a.oldest == b.oldest


def are_copies(a: VersionSpan, b: VersionSpan) -> bool:
    """They begin with one release on one day, like a translation or an older copy."""
    return bool(a.dates) and (a.oldest, a.dates[:1]) == (b.oldest, b.dates[:1])


def adjoin(a: VersionSpan, b: VersionSpan) -> bool:
    """Whether one goes on where the other ends, as a changelog does after its archive."""
    older, newer = sorted((a, b), key=lambda span: span.oldest)
    is_next = older.oldest < newer.oldest >= older.newest and newer.oldest.series[0] - older.newest.series[0] <= 1
    if not (is_next and older.dates and newer.dates):
        return is_next
    # The file of one series may gather patches for years. An archive stops when its successor starts.
    is_closed = older.is_one_series or _year(older.dates[-1]) <= _year(newer.dates[0]) + _YEARS_OF_BACKPORTS
    return older.dates[0] <= newer.dates[0] and is_closed


def leave_no_room(a: VersionSpan, b: VersionSpan) -> bool:
    """Whether hardly a series could lie between them: 2.0 after 1.9, or 1.4 after 1.2."""
    older, newer = sorted((a, b), key=lambda span: span.oldest)
    (old_major, old_minor), (major, minor) = older.newest.series, newer.oldest.series
    return minor - (old_minor if major == old_major else -1) <= _LARGEST_STEP


def _year(date: str) -> int:
    return int(date[:4])
