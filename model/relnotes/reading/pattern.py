"""Let a file show which of its lines head releases: they repeat in one shape, with versions that run in order."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from relnotes.reading.blocks import BULLET, Block, Shape, indent_of
from relnotes.reading.titles import Title, date_line, plain_title, read_title
from relnotes.values import UNRELEASED
from relnotes.versions import Version, is_series, parse_version, version_in_name

_LINE_LEVEL = 10
_MAY_NAME_RELEASE = re.compile(r"\d|\?\.\?|unreleased|upcoming|next|未", re.IGNORECASE)
_ABOUT_A_RELEASE = frozenset(
    {"download", "downloads", "introduction", "upgrade", "upgrading", "migrating", "migration", "older", "earlier"}
)
_MAKES_A_SENTENCE = frozenset(
    {"to", "update", "updated", "bump", "bumped", "add", "added", "fix", "fixed", "see", "use"}
)
_SERIES_WILDCARD = re.compile(r"^(\d+\.\d+)\.[xX]$")


class Candidate(NamedTuple):
    line: int
    level: int
    title: Title
    form: str  # "heading", or the indent and bullet that the line starts with
    dated: bool
    stands_apart: bool = True

    @property
    def version(self) -> Version | None:
        return parse_version(self.title.version)

    @property
    def is_heading(self) -> bool:
        return self.form == "heading"

    @property
    def is_bare(self) -> bool:
        """Nothing but stock words comes before the version."""
        return not self.title.before and not self.title.weak


class Pattern(NamedTuple):
    """Release headings by line, and the version or series that the file or a part of it is about."""

    releases: dict[int, Title]
    overviews: dict[int, str]
    subject: str | None


def find_pattern(lines: list[str], blocks: list[Block], name: str) -> Pattern:
    headings = list(_heading_candidates(lines, blocks))
    subject, title_line = _subject(lines, blocks, name)
    headings = [one for one in headings if one.line != title_line]
    overviews = {one.line: _SERIES_WILDCARD.sub(r"\1", one.title.version) for one in _series_headings(headings)}
    declared = subject if title_line is not None else version_in_name(name)
    headings = _without_topics([one for one in headings if one.line not in overviews], declared)

    settled = sum(one.is_bare or one.dated for one in headings) >= 2
    others = [one for one in _line_candidates(lines, blocks, settled) if one.line != title_line]
    candidates = sorted([*headings, *others], key=lambda one: one.line)
    chosen = _choose(candidates)
    return Pattern(_with_packages(chosen), overviews, subject)


def _heading_candidates(lines: list[str], blocks: list[Block]) -> Iterator[Candidate]:
    for block in blocks:
        if block.shape is Shape.HEADING and (title := read_title(plain_title(block.title))):
            dated = bool(title.date) or _date_follows(lines, block.end)
            if not _ABOUT_A_RELEASE.intersection(title.before):
                yield Candidate(block.start, block.level, title, "heading", dated)


def _line_candidates(lines: list[str], blocks: list[Block], settled: bool) -> Iterator[Candidate]:
    """Lines that could be headings without markup. Where real headings abound, only lone lines are tried."""
    for block in blocks:
        if block.shape is Shape.PROSE or (block.shape is Shape.ITEM and not settled):
            for number in range(block.start, block.start + 1 if settled else block.end):
                line = lines[number]
                if len(line) < 300 and indent_of(line) < 4 and _MAY_NAME_RELEASE.search(line):
                    yield from _line_candidate(lines, number)


def _line_candidate(lines: list[str], number: int) -> Iterator[Candidate]:
    line = lines[number]
    bullet = BULLET.match(line)
    text = plain_title(line[bullet.end() if bullet else 0 :])
    title = read_title(text) if len(text) <= 120 else None
    if not title or len(title.before) > 3 or _MAKES_A_SENTENCE.intersection(title.before):
        return
    is_sentence = len(title.after) > 8 or (bool(title.after or title.before) and text.endswith((".", ",")))
    if (is_sentence and not title.date) or re.search(r"#\d+\W*$", text):
        return
    dated = bool(title.date) or (not bullet and _date_follows(lines, number + 1))
    following = next((other for other in lines[number + 1 : number + 4] if other.strip()), "")
    is_deeper = indent_of(following) > indent_of(line) or (line.startswith("* ") and following.startswith("** "))
    opens_body = is_deeper or (not bullet and bool(BULLET.match(following)))
    after_gap = number == 0 or not any(character.isalnum() for character in lines[number - 1][:200])
    if dated or opens_body or (after_gap and (not bullet or title.version == UNRELEASED)):
        form = line[: bullet.end()].rstrip() if bullet else " " * indent_of(line)
        yield Candidate(number, _LINE_LEVEL, title, form, dated, after_gap or opens_body)


def _date_follows(lines: list[str], number: int) -> bool:
    following = next((line for line in lines[number : number + 3] if line.strip()), "")
    return len(following) < 100 and date_line(plain_title(following)) is not None


def _subject(lines: list[str], blocks: list[Block], name: str) -> tuple[str | None, int | None]:
    """The version in the document's title, else in its name; and the line of a title that heads no release."""
    if blocks and blocks[0].shape in (Shape.HEADING, Shape.PROSE):
        first = blocks[0]
        text = plain_title(first.title or lines[first.start])
        title = read_title(text) if len(text) < 80 else None
        if title and not title.weak and title.version != UNRELEASED and not title.since:
            version = _SERIES_WILDCARD.sub(r"\1", title.version)
            says_notes = re.search(r"\b(?:notes|change ?log|changes|series|what.s new)\b", text, re.IGNORECASE)
            if says_notes and is_series(version) and not title.date and not title.lead.endswith((" in", " with")):
                return version, first.start
            if not title.after and not _MAKES_A_SENTENCE.intersection(title.before) and len(title.before) < 4:
                return version_in_name(name) or version, None
    return version_in_name(name), None


def _series_headings(headings: list[Candidate]) -> Iterator[Candidate]:
    """`1.2.x`, or an undated `1.2` with releases of that series one level down."""
    for one, following in zip(headings, [*headings[1:], None], strict=False):
        if _SERIES_WILDCARD.search(one.title.version):
            yield one
        elif following and following.level > one.level and not one.dated and one.version and following.version:
            same_line = one.version.numbers == following.version.numbers[: len(one.version.numbers)]
            is_release = following.dated or following.title.since or (following.is_bare and not following.title.after)
            is_group = is_series(one.title.version) or bool(one.title.before)
            if is_release and is_group and (same_line or following.title.since) and following.version != one.version:
                yield one


def _without_topics(headings: list[Candidate], subject: str | None) -> list[Candidate]:
    """Drop headings that merely mention a version, such as "Notes for users of Postgres 9.6"."""
    about = parse_version(subject) if subject else None
    kept: list[Candidate] = []
    enclosing: Candidate | None = None
    for one in headings:
        title = one.title
        if enclosing and one.level > enclosing.level and not one.dated and not title.package:
            mentions = title.before or title.after or title.weak or title.lead != enclosing.title.lead
            if (mentions and not (title.since and one.is_bare)) or not _may_nest(one, enclosing):
                continue
        foreign = about and one.version and one.version.series != about.series
        names_product = any(other.title.before == title.before for other in kept[:1])
        is_topic = title.after or title.weak or (title.before and not names_product)
        if foreign and is_topic and not one.dated and not title.since:
            continue
        kept.append(one)
        if title.version != UNRELEASED and not title.weak and (one.is_bare or one.dated):
            enclosing = one
        elif enclosing and one.level <= enclosing.level:
            enclosing = None
    return kept


def _may_nest(inner: Candidate, outer: Candidate) -> bool:
    """Some tools give patch releases a deeper heading than the feature release above them."""
    if not inner.version or not outer.version:
        return False
    return inner.version.series == outer.version.series or (inner.level <= 3 and inner.version < outer.version)


def _choose(candidates: list[Candidate]) -> list[Candidate]:
    shapes: dict[tuple[str, tuple[str, ...], str], list[Candidate]] = defaultdict(list)
    for one in candidates:
        if one.title.version != UNRELEASED:
            shapes[one.form, one.title.before, one.title.lead if one.title.weak else "dotted"].append(one)
    scored = [(score, members) for members in shapes.values() if (score := _score(members))]
    main = max(scored, key=lambda pair: pair[0])[1] if scored else []
    if main and not main[0].is_heading and _mostly([one.dated for one in main]):
        main = [one for one in main if one.dated or (one.stands_apart and len(one.title.after) < 3)]
    in_main = {one.line for one in main}
    deepest = max((one.level for one in main), default=_LINE_LEVEL - 1)
    return [one for one in candidates if one.line in in_main or _belongs_beside(one, main, deepest)]


def _score(members: list[Candidate]) -> float:
    """How surely a shape is the file's release heading; 0 if it is not one at all."""
    first = members[0]
    dated = _mostly([one.dated for one in members])
    wordy = _mostly([bool(one.title.after) for one in members])
    repeated = len(members) >= 2 and _runs_in_order(members)
    if first.title.weak:
        named = first.title.lead.endswith(("v", "version", "release")) and not first.title.before
        plausible = (repeated and (dated or not wordy)) or (first.is_heading and named and not wordy)
        plausible = plausible and (first.is_heading or dated or bool(first.title.lead))
    elif first.is_heading:
        plausible = first.is_bare or dated or (repeated and not wordy) or bool(first.title.since and not wordy)
    else:
        apart = _mostly([one.stands_apart for one in members])
        alone = first.is_bare and not first.form and not wordy and apart
        plausible = alone or (dated and (repeated or apart)) or (repeated and apart and (first.is_bare or not wordy))
    if not plausible:
        return 0
    weight = (4 if first.is_heading else 1) * (2 if dated else 1) * (2 if first.is_bare else 1)
    return len(members) * weight * (0.2 if first.title.weak else 1)


def _belongs_beside(one: Candidate, main: list[Candidate], deepest: int) -> bool:
    """Styles drift over the years, so a line of another shape can head a release too."""
    title = one.title
    if title.version == UNRELEASED:
        return one.level <= deepest and (one.is_heading or not one.form.strip() or one.form == main[0].form)
    if not main or (title.weak and not (title.lead.endswith(("v", "version")) and one.form == main[0].form)):
        return False
    if one.is_heading:
        if one.is_bare and (one.dated or not title.after):
            return True
        if one.level > deepest or len(title.before) > 2 or _MAKES_A_SENTENCE.intersection(title.before):
            return False
        return one.dated or bool(title.since) or (not title.after and _fits_between(one, main))
    if one.form.strip() and one.form != main[0].form:
        return False
    if main[0].is_heading:
        return bool(title.date) and one.is_bare and not title.after and not one.form
    same_margin = one.form == main[0].form
    return same_margin and one.stands_apart and (one.dated or (one.is_bare and not title.after))


def _fits_between(one: Candidate, main: list[Candidate]) -> bool:
    above = next((other.version for other in reversed(main) if other.line < one.line), None)
    below = next((other.version for other in main if other.line > one.line), None)
    if above and below and one.version:
        return min(above, below) <= one.version <= max(above, below)
    neighbour = above or below
    return bool(neighbour and one.version and abs(neighbour.numbers[0] - one.version.numbers[0]) <= 1)


def _runs_in_order(members: list[Candidate]) -> bool:
    versions = [version for one in members if (version := one.version)]
    steps = [a < b for a, b in pairwise(versions) if a != b]
    return bool(steps) and max(sum(steps), len(steps) - sum(steps)) >= 0.65 * len(steps)


def _mostly(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _with_packages(chosen: list[Candidate]) -> dict[int, Title]:
    """Names that take turns before the versions are the packages of a monorepo, and not a renamed product."""
    names = [one.title.before[0] for one in chosen if len(one.title.before) == 1]
    turns = sum(a != b for a, b in pairwise(names))
    is_monorepo = turns >= len(set(names)) >= 2 and len(names) >= 0.8 * len(chosen)
    return {
        one.line: one.title._replace(package=one.title.before[0]) if is_monorepo and one.title.before else one.title
        for one in chosen
    }
