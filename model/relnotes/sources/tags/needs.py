"""Which tags of a line lack notes, and which of those the range can need."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from relnotes.documents.excerpt import ReleaseWindow
from relnotes.fetching.request import Request
from relnotes.sources.tags.history import VersionTag
from relnotes.sources.tags.lines import Line, is_same_package, tag_of
from relnotes.text.ranges import WHOLE, parse_end
from relnotes.text.versions import Version

_NIGHTLY = re.compile(r"nightly|canary|dev|snapshot|insider|experimental|daily|next|\d{8}", re.IGNORECASE)


class TagSpan(NamedTuple):
    """A range, generously read. Without ends it holds everything."""

    package: str | None = None
    low: Version | None = None
    high: Version | None = None
    high_depth: int = 0  # 2 if the end is a series such as 1.3, which stands for its newest patch

    @property
    def is_range(self) -> bool:
        return bool(self.low or self.high)

    @property
    def ends(self) -> list[Version]:
        return [end for end in (self.low, self.high) if end]

    @property
    def window(self) -> ReleaseWindow | None:
        return ReleaseWindow(self.low, self.high, self.high_depth == 1) if self.is_range else None

    def holds(self, version: Version) -> bool:
        return not (self.low and version <= self.low) and not self.ends_before(version)

    def ends_before(self, version: Version) -> bool:
        if self.high and self.high_depth:
            return version.numbers[: self.high_depth] > self.high.numbers[: self.high_depth]
        return bool(self.high and version > self.high)


class Needs(NamedTuple):
    line: Line
    start: VersionTag | None  # the release that the range starts from
    required: list[VersionTag]  # lacking, and worth filling even from commits
    ancient: list[VersionTag]  # lacking, but from before the notes began, and no range asks for them
    previews: list[VersionTag]  # pre-releases, whose commits count towards their release

    @property
    def lacking(self) -> list[VersionTag]:
        return sorted(self.required + self.ancient + self.previews)

    @property
    def older(self) -> list[VersionTag]:
        """The start of the range, and all before it."""
        return [tag for tag in self.line.tags if self.start and tag <= self.start]

    @property
    def is_behind(self) -> bool:
        """Whether a release is newer than all the notes in the files."""
        newest = max(self.line.noted, default=None)
        releases = (tag.version for tag in self.required if not tag.version.is_prerelease)
        return not self.line.is_doubtful and any(not newest or version > newest for version in releases)

    def steps(self, wanted: Sequence[VersionTag], filled: Collection[str]) -> list[VersionTag]:
        """The tags that part the commits, up to the last wanted one. A pre-release does so only if it has notes."""
        ends = {*wanted, self.start}
        within = (
            tag
            for tag in self.line.tags
            if (not self.start or tag >= self.start) and tag <= wanted[-1] and tag not in self.line.late
        )
        return [
            tag
            for tag in within
            if tag in ends or not tag.version.is_prerelease or tag.version in self.line.noted or tag.name in filled
        ]


def span_of(request: Request) -> TagSpan:
    start, end = parse_end(request.from_version), parse_end(request.to_version)
    depth = end.numbers if end.numbers < WHOLE else 0
    span = TagSpan((start.name or end.name).lower() or None, start.version, end.version, depth)
    is_downgrade = span.low and span.ends_before(span.low)
    return TagSpan(span.package, span.high, span.low) if is_downgrade else span


def lines_in(span: TagSpan, lines: list[Line]) -> list[Line]:
    """The lines that a range is about: the package that it names, else the product, else any."""
    if not span.is_range:
        return lines
    named = [line for line in lines if line.package and is_same_package(line.package, span.package or "")]
    return named or [line for line in lines if line.package is None] or lines


def line_of(span: TagSpan, lines: list[Line]) -> Line | None:
    """The one line that fits a range best."""
    tagged = (line for line in lines_in(span, lines) if line.tags)
    return max(tagged, key=lambda line: sum(bool(tag_of(line, end)) for end in span.ends), default=None)


def ends_in(line: Line, span: TagSpan) -> tuple[VersionTag | None, VersionTag | None]:
    """The tags of the range's start and target. An open range, or one to a series, ends at its newest release."""
    low, high = (tag_of(line, end) if end else None for end in (span.low, span.high))
    if span.high and not span.high_depth:
        return low, high
    releases = (tag for tag in reversed(line.tags) if span.holds(tag.version) and not tag.version.is_prerelease)
    newest = next(releases, low)
    return low, newest if newest and not (span.high and newest.version < span.high) else None


def needs_of(line: Line, span: TagSpan) -> Needs:
    needs = Needs(line, start_of(line, span), [], [], [])
    newest = max((tag.version for tag in line.tags if not tag.version.is_prerelease), default=None)
    first_noted = min(line.noted, default=None)
    for tag in line.tags:
        version = tag.version
        is_noted = version in line.noted or (version.final in line.noted and version != span.high)
        if is_noted or not span.holds(version) or tag in line.late:
            continue
        if first_noted and version < first_noted and not span.is_range:
            (needs.previews if version.is_prerelease else needs.ancient).append(tag)
        elif not version.is_prerelease or version == span.high or _is_upcoming(tag, newest, span):
            needs.required.append(tag)
        else:
            needs.previews.append(tag)
    return needs


def start_of(line: Line, span: TagSpan) -> VersionTag | None:
    earlier = (tag for tag in reversed(line.tags) if span.low and tag.version <= span.low)
    return next((tag for tag in earlier if tag.version == span.low or not tag.version.is_prerelease), None)


def is_nightly(tag: VersionTag) -> bool:
    return tag.version.is_prerelease and _NIGHTLY.search(tag.text) is not None


def _is_upcoming(tag: VersionTag, newest: Version | None, span: TagSpan) -> bool:
    """A pre-release that no release has followed. A range ends at the newest release, unless it starts beyond it."""
    if not newest:
        return True
    is_in_reach = not span.is_range or (span.low is not None and span.low > newest)
    return tag.version > newest and is_in_reach and not is_nightly(tag)
