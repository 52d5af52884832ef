"""Let a file show which of its lines head releases: they repeat in one shape, with versions that run in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from relnotes.reading.blocks import Block, Shape
from relnotes.reading.headings.candidates import (
    LINE_LEVEL,
    MAKES_A_SENTENCE,
    Candidate,
    centred_candidates,
    heading_candidates,
    line_candidates,
    listed_candidates,
)
from relnotes.reading.headings.titles import Title, plain_title, read_title
from relnotes.text.versions import Version, is_series, parse_version, version_in_name
from relnotes.values import UNRELEASED

_SERIES_WILDCARD = re.compile(r"^(\d+\.\d+)\.[xX]$")


class Pattern(NamedTuple):
    """Release headings by line, and the version or series that the file or a part of it is about."""

    releases: dict[int, Title]
    overviews: dict[int, str]
    subject: str | None


def find_pattern(lines: list[str], blocks: list[Block], name: str) -> Pattern:
    headings = list(heading_candidates(lines, blocks))
    subject, title_line = _subject(lines, blocks, name)
    if title_line is not None and _has_sibling(title_line, headings):
        subject, title_line = version_in_name(name), None
    headings = [one for one in headings if one.line != title_line]
    overviews = {one.line: _SERIES_WILDCARD.sub(r"\1", one.title.version) for one in _series_headings(headings)}
    declared = subject if title_line is not None else version_in_name(name)
    headings = _without_topics([one for one in headings if one.line not in overviews], declared)

    likely = [one.line for one in headings if one.is_bare or one.dated]
    for settled_from in (likely[0], len(lines)) if len(likely) >= 2 else (len(lines),):
        others = [one for one in line_candidates(lines, blocks, settled_from) if one.line != title_line]
        chosen = _choose(sorted([*headings, *others], key=lambda one: one.line))
        if any(one.is_heading for one in chosen):  # else those headings were a false lead
            break
    if not version_in_name(name) and not any(one.is_heading for one in chosen):
        listed = _choose(list(listed_candidates(lines, blocks)))
        if len(listed) > max(1, len(chosen)) and _fill_the_file(listed, chosen, lines):
            chosen = listed
        elif not chosen and len(centred := _choose(list(centred_candidates(lines, blocks)))) > 1:
            chosen = centred
    return Pattern(_with_packages(chosen), overviews, subject)


def _fill_the_file(listed: list[Candidate], chosen: list[Candidate], lines: list[str]) -> bool:
    """Otherwise they are only a list of versions, such as the supported ones."""
    at_margin = sum(bool(line[:1].strip()) for line in lines[listed[0].line :])
    return len(listed) >= 0.8 * at_margin and {one.line for one in chosen} <= {one.line for one in listed}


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
            if not title.after and not MAKES_A_SENTENCE.intersection(title.before) and len(title.before) < 4:
                return version_in_name(name) or version, None
    return version_in_name(name), None


def _has_sibling(line: int, headings: list[Candidate]) -> bool:
    """A first heading "1.10 Release Notes" is no title of the document if "1.9 Release Notes" follows."""
    title = next((one for one in headings if one.line == line), None)
    return title is not None and any(
        (one.level, one.title.lead) == (title.level, title.title.lead) and is_series(one.title.version)
        for one in headings
        if one.version != title.version
    )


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
    repeats = Counter((one.level, one.title.before) for one in headings)
    for one in headings:
        title = one.title
        if enclosing and one.level > enclosing.level and not one.dated and not title.package:
            mentions = title.before or title.after or title.weak or title.lead != enclosing.title.lead
            if (mentions and not (title.since and one.is_bare)) or not _may_nest(one, enclosing):
                continue
        foreign = about and one.version and one.version.series != about.series
        names_product = repeats[one.level, title.before] > 9 or any(k.title.before == title.before for k in kept[:1])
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
    main, *rivals = [members for _, members in sorted(scored, key=lambda pair: -pair[0])] or [[]]
    if main and not main[0].is_heading and _mostly([one.dated for one in main]):
        main = [one for one in main if one.dated or (one.stands_apart and len(one.title.after) < 3)]
    deepest = max((one.level for one in main), default=LINE_LEVEL - 1)
    in_main = {one.line for one in _with_other_eras(main, rivals, deepest)}
    return [one for one in candidates if one.line in in_main or _belongs_beside(one, main, deepest)]


def _with_other_eras(main: list[Candidate], rivals: list[list[Candidate]], deepest: int) -> list[Candidate]:
    """Add the shapes that carry the order of versions on, above the first release or below the last."""
    run = main
    for members in rivals:
        first, last = run[0], run[-1]
        if first.version and last.version and first.version != last.version and members[0].title.lead != "date":
            newest_first = first.version > last.version
            above = [one for one in members if one.line < first.line and _is_past(one, first.version, newest_first)]
            below = [one for one in members if one.line > last.line and _is_past(one, last.version, not newest_first)]
            model = members[0]
            is_outer = model.level <= deepest or ((model.dated or model.title.since) and not model.form)
            if is_outer and len(above + below) >= max(2, 0.6 * len(members)):
                run = [*above, *run, *below]
    return run


def _is_past(one: Candidate, version: Version, upwards: bool) -> bool:
    return one.version is not None and (one.version > version if upwards else one.version < version)


def _score(members: list[Candidate]) -> float:
    """How surely a shape is the file's release heading; 0 if it is not one at all."""
    first = members[0]
    dated = _mostly([one.dated for one in members])
    wordy = _mostly([bool(one.title.after) for one in members])
    is_number = first.title.weak and first.title.lead != "date"
    repeated = len(members) >= 2 and _share_in_order(members) >= (0.9 if is_number else 0.65)
    if first.title.weak:
        named = first.title.lead.endswith(("v", "version", "release")) and not first.title.before
        plausible = (repeated and (dated or not wordy)) or (first.is_heading and named and not wordy)
        plausible = plausible and (first.is_heading or dated or bool(first.title.lead))
        is_sure = first.is_heading or dated or bool(first.title.since)
        plausible = plausible and (is_sure or not first.title.before or len(members) > 4)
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
        if one.level > deepest or len(title.before) > 2 or MAKES_A_SENTENCE.intersection(title.before):
            return False
        return one.dated or bool(title.since) or (main[0].is_heading and not title.after and _fits_between(one, main))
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


def _share_in_order(members: list[Candidate]) -> float:
    versions = [version for one in members if (version := one.version)]
    steps = [a < b for a, b in pairwise(versions) if a != b]
    return max(sum(steps), len(steps) - sum(steps)) / len(steps) if steps else 0


def _mostly(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _with_packages(chosen: list[Candidate]) -> dict[int, Title]:
    """Names that take turns before the versions are the packages of a monorepo, and not a renamed product."""
    names = [one.title.before[0] for one in chosen if len(one.title.before) == 1]
    counts = Counter(names)
    names = [name for name in names if counts[name] > 1]
    turns = sum(a != b for a, b in pairwise(names))
    is_monorepo = turns >= len(set(names)) >= 2 and len(names) >= 0.8 * len(chosen)
    return {
        one.line: one.title._replace(package=one.title.before[0]) if is_monorepo and one.title.before else one.title
        for one in chosen
    }
