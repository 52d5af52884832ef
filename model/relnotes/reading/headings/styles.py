"""Group candidates by how they are written, and keep the style that heads the file's releases.

A style is the markup and the words before the version: `## 1.2.0`, `## Ferry 1.2.0` and `* 1.2.0` are three.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from relnotes.reading.headings.candidates import LINE_LEVEL, MAKES_A_SENTENCE, HeadingCandidate
from relnotes.text.versions import Version
from relnotes.values import UNRELEASED

_DAY_AS_NUMBER = r"(?:19|20)\d\d[01]\d[0-3]\d"  # 20310601
_ONLY_COUNTED = frozenset({"step", "part", "chapter", "example", "option"})  # "Step 2" is no release


class _Style:
    """The candidates that are written alike, in the order of the file."""

    def __init__(self, members: list[HeadingCandidate]) -> None:
        self.members = members
        self.model = members[0]
        self.mostly_dated = _mostly(one.dated for one in members)
        self.mostly_has_words_after = _mostly(bool(one.title.after) for one in members)
        self.mostly_stands_apart = _mostly(one.stands_apart for one in members)
        is_whole_number = self.model.title.weak and self.model.title.lead != "date"
        self.runs_in_order = _share_in_order(members) >= (0.9 if is_whole_number else 0.65)

    @property
    def weight(self) -> float:
        """How surely these head releases, compared with the file's other styles."""
        model = self.model
        each = (4 if model.is_heading else 1) * (2 if self.mostly_dated else 1) * (2 if model.is_bare else 1)
        return len(self.members) * each * (0.2 if model.title.weak else 1)


def choose(candidates: list[HeadingCandidate]) -> list[HeadingCandidate]:
    """Those that head releases: the weightiest style, the styles of other years, and strays that fit in."""
    styles = list(filter(_may_head_releases, _styles(candidates)))
    styles = [one for one in styles if not any(_are_dated_notes(one, other) for other in styles)]
    styles.sort(key=lambda style: -style.weight)
    main = _MainStyle(_sure_members(styles[0]) if styles else [])
    run = main.members
    for rival in styles[1:]:
        run = _carried_on(run, rival, main.deepest)
    lines = {one.line for one in run}
    return [one for one in candidates if one.line in lines or main.admits(one)]


def _styles(candidates: list[HeadingCandidate]) -> list[_Style]:
    groups: dict[object, list[HeadingCandidate]] = defaultdict(list)
    for one in candidates:
        if one.title.version != UNRELEASED:
            groups[one.form, one.title.before, one.title.lead if one.title.weak else None].append(one)
    return [_Style(members) for members in groups.values()]


def _may_head_releases(style: _Style) -> bool:
    rule = _weak_versions_fit if style.model.title.weak else _headings_fit if style.model.is_heading else _lines_fit
    return rule(style)


def _are_dated_notes(style: _Style, outer: _Style) -> bool:
    """Days that stand under versions, as bullets or as deeper headings, date the notes of those versions."""
    day, version = style.model, outer.model
    if day.title.lead != "date" or version.title.weak or version.line > day.line:
        return False
    if day.is_heading:
        return version.level < day.level and len(outer.members) > 1 and outer.members[-1].line < style.members[-1].line
    is_deeper = version.is_heading or len(version.form) < len(day.form)
    return is_deeper and (len(outer.members) > 1 or version.is_only_a_version)


def _headings_fit(style: _Style) -> bool:
    """`## 1.2.0` heads a release. Undated, `## Ferry 1.2.0` must run in order or name the release before it."""
    if style.model.is_bare or style.mostly_dated:
        return True
    return not style.mostly_has_words_after and (style.runs_in_order or bool(style.model.title.since))


def _lines_fit(style: _Style) -> bool:
    """Without markup, two of three signs are needed: dates, order and standing apart. Or the version stands alone."""
    model, apart = style.model, style.mostly_stands_apart
    if style.mostly_dated:
        return style.runs_in_order or apart
    if model.is_bare and not model.form and not style.mostly_has_words_after:
        return apart
    return style.runs_in_order and apart and (model.is_bare or not style.mostly_has_words_after)


def _weak_versions_fit(style: _Style) -> bool:
    """Whole numbers and days are versions only if they run in order, or if the heading says so: `## Version 12`."""
    model, title = style.model, style.model.title
    if not style.mostly_dated and (style.mostly_has_words_after or _ONLY_COUNTED.intersection(title.before)):
        return False
    if not style.runs_in_order:
        says_so = title.lead.endswith(("v", "version", "release")) and not title.before
        return model.is_heading and says_so and not style.mostly_has_words_after
    if model.is_heading or style.mostly_dated or re.fullmatch(_DAY_AS_NUMBER, title.version):
        return True
    return bool(title.lead) and (bool(title.since) or not title.before or len(style.members) > 4)


def _sure_members(style: _Style) -> list[HeadingCandidate]:
    """Among dated lines, an undated one must at least stand apart and be short."""
    if style.model.is_heading or not style.mostly_dated:
        return style.members
    return [one for one in style.members if one.dated or (one.stands_apart and len(one.title.after) < 3)]


def _carried_on(run: list[HeadingCandidate], rival: _Style, deepest: int) -> list[HeadingCandidate]:
    """The run, with a rival style if that carries its order of versions on, above the first or below the last."""
    first, last, model = run[0], run[-1], rival.model
    is_outer = model.level <= deepest or ((model.dated or model.title.since) and not model.form)
    if not (first.version and last.version and is_outer) or first.version == last.version or model.title.lead == "date":
        return run
    newest_first = first.version > last.version
    above = [one for one in rival.members if one.line < first.line and _is_past(one, first.version, newest_first)]
    below = [one for one in rival.members if one.line > last.line and _is_past(one, last.version, not newest_first)]
    return [*above, *run, *below] if len(above) + len(below) >= max(2, 0.6 * len(rival.members)) else run


def _is_past(one: HeadingCandidate, version: Version, upwards: bool) -> bool:
    return one.version is not None and (one.version > version if upwards else one.version < version)


class _MainStyle:
    """The file's usual release headings. Styles drift over the years, so a stray of another style may join them."""

    def __init__(self, members: list[HeadingCandidate]) -> None:
        self.members = members
        self.deepest = max((one.level for one in members), default=LINE_LEVEL - 1)
        self._form = members[0].form if members else None

    def admits(self, one: HeadingCandidate) -> bool:
        title = one.title
        if title.version == UNRELEASED:
            return one.level <= self.deepest and (one.is_heading or not one.form.strip() or one.form == self._form)
        if not self.members or (title.weak and not (title.lead.endswith(("v", "version")) and one.form == self._form)):
            return False
        return self._admits_heading(one) if one.is_heading else self._admits_line(one)

    def _admits_heading(self, one: HeadingCandidate) -> bool:
        title = one.title
        if one.is_only_a_version or (one.is_bare and one.dated):
            return True
        if one.level > self.deepest or len(title.before) > 2 or MAKES_A_SENTENCE.intersection(title.before):
            return False
        if one.dated or title.since:
            return True
        return self._form == "heading" and not title.after and self._fits_between_neighbours(one)

    def _admits_line(self, one: HeadingCandidate) -> bool:
        if self._form == "heading":  # its author forgot the markup
            return not one.form and bool(one.title.date) and one.is_only_a_version
        is_other_software = one.title.before and one.title.after and one.title.before != self.members[0].title.before
        if is_other_software and not self._fits_between_neighbours(one):  # "2031-06-01: read RAR 5.0 files"
            return False
        return one.form == self._form and one.stands_apart and (one.dated or one.is_only_a_version)

    def _fits_between_neighbours(self, one: HeadingCandidate) -> bool:
        """At either end, with one neighbour, it may be one major version away."""
        place = bisect(self.members, one.line, key=lambda member: member.line)
        neighbours = [version for other in self.members[max(0, place - 1) : place + 1] if (version := other.version)]
        if not one.version or not neighbours:
            return False
        if len(neighbours) == 2:
            return min(neighbours) <= one.version <= max(neighbours)
        return abs(neighbours[0].numbers[0] - one.version.numbers[0]) <= 1


def _share_in_order(members: list[HeadingCandidate]) -> float:
    """The share of steps from one version to the next that go the usual way, be that up or down."""
    versions = [version for one in members if (version := one.version)]
    steps = [a < b for a, b in pairwise(versions) if a != b]
    return max(sum(steps), len(steps) - sum(steps)) / len(steps) if steps else 0


def _mostly(answers: Iterable[bool]) -> bool:
    counted = list(answers)
    return 2 * sum(counted) > len(counted)
