"""Which notes of a document are read, when a range needs only some."""

from typing import NamedTuple

from relnotes.text.versions import Version, parse_version


class ReleaseWindow(NamedTuple):
    """The releases that a range can need: its own, and those that may hold copies of their notes."""

    low: Version | None
    high: Version | None
    is_high_a_major: bool = False  # as in "--to 2", which stands for the newest 2.x

    def holds(self, release: str | None) -> bool:
        version = parse_version(release or "")
        return not version or not (self._is_before(version) or self._is_after(version))

    def _is_before(self, version: Version) -> bool:
        """The start's own series may have backports of what the range brings, unless the range stays within it."""
        low, high = self.low, self.high
        if not low or version.epoch != low.epoch:
            return False
        return version.numbers < low.numbers if high and high.series == low.series else version.series < low.series

    def _is_after(self, version: Version) -> bool:
        """A patch may be a backport from one of the next series."""
        high = self.high
        if not high or version.epoch != high.epoch:
            return False
        major, minor = high.series
        if self.is_high_a_major:
            return version.series > (major + 1, 0)
        if high.numbers[2:]:
            return version.series > (major, minor + 1) and version.series != (major + 1, 0)
        return version.series > high.series


class Excerpt(NamedTuple):
    """The releases outside `window` are listed without their notes."""

    window: ReleaseWindow | None = None
    first_lines: tuple[int, ...] | None = None  # only the notes that start on these lines, and only their releases
    unreleased_as: str | None = None  # at a tag, what is called unreleased is that tag's release
