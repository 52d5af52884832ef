"""Let a file show which of its lines head releases: they repeat in one style, with versions that run in order."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from relnotes.reading.blocks import Block
from relnotes.reading.headings.candidates import (
    HeadingCandidate,
    centred_candidates,
    heading_candidates,
    line_candidates,
    listed_candidates,
)
from relnotes.reading.headings.guides import find_steps
from relnotes.reading.headings.styles import choose
from relnotes.reading.headings.subjects import (
    Subject,
    beyond_doubt,
    find_overviews,
    find_subject,
    without_foreign_lines,
    without_inner_series,
    without_topics,
)
from relnotes.reading.headings.titles import Title
from relnotes.text.versions import version_in_name


class Pattern(NamedTuple):
    """What the headings of one document say."""

    releases: dict[int, Title]  # by line
    overviews: dict[int, str]  # by line, the series that a part of the document is about
    subject: str | None  # the version or series that all of it is about


def find_pattern(lines: list[str], blocks: list[Block], name: str, version: str | None = None) -> Pattern:
    """`version` is the release that the document is known to be about, as an upgrade guide or a fragment is."""
    headings = list(heading_candidates(lines, blocks))
    steps = find_steps(blocks, name, version)
    if steps and len(steps) >= sum(one.dated for one in headings):  # else it is a changelog after all
        return Pattern(steps, {}, version)
    subject = Subject(version) if version else find_subject(lines, blocks, headings, name)
    headings = without_inner_series([one for one in headings if one.line != subject.title_line])
    overviews = {} if version else find_overviews(headings)
    headings = without_topics([one for one in headings if one.line not in overviews], subject, overviews.values())
    chosen = _among_headings_and_lines(lines, blocks, headings, subject)
    if version:
        chosen = beyond_doubt(chosen, version)
    elif not version_in_name(name) and not _has_heading(chosen):
        chosen = _last_resort(lines, blocks, chosen)
    return Pattern(_with_packages(chosen), overviews, subject.version)


def _among_headings_and_lines(
    lines: list[str], blocks: list[Block], headings: list[HeadingCandidate], subject: Subject
) -> list[HeadingCandidate]:
    """Trying every line is slow, so few are tried below likely headings, unless those prove a false lead."""

    def chosen_with_lines(headings_from: int) -> list[HeadingCandidate]:
        others = without_foreign_lines(list(line_candidates(lines, blocks, headings_from)), subject)
        return choose(sorted([*headings, *others], key=lambda one: one.line))

    likely = [one.line for one in headings if one.is_bare or one.dated]
    if len(likely) >= 2 and _has_heading(chosen := chosen_with_lines(likely[0])):
        return chosen
    return chosen_with_lines(len(lines))


def _has_heading(chosen: list[HeadingCandidate]) -> bool:
    return any(one.is_heading for one in chosen)


def _last_resort(lines: list[str], blocks: list[Block], chosen: list[HeadingCandidate]) -> list[HeadingCandidate]:
    """A file without headings may have a line for each release, or centred titles."""
    listed = choose(list(listed_candidates(lines, blocks)))
    if len(listed) > max(1, len(chosen)) and _fill_the_file(listed, chosen, lines):
        return listed
    if not chosen and len(centred := choose(list(centred_candidates(lines, blocks)))) > 1:
        return centred
    return chosen


def _fill_the_file(listed: list[HeadingCandidate], chosen: list[HeadingCandidate], lines: list[str]) -> bool:
    """Otherwise they are only a list of versions, such as the supported ones."""
    at_margin = sum(bool(line[:1].strip()) for line in lines[listed[0].line :])
    return len(listed) >= 0.8 * at_margin and {one.line for one in chosen} <= {one.line for one in listed}


def _with_packages(chosen: list[HeadingCandidate]) -> dict[int, Title]:
    names = [one.title.before[0] for one in chosen if len(one.title.before) == 1]
    counts = Counter(names)
    names = [name for name in names if counts[name] > 1]
    is_monorepo = take_turns(names) and len(names) >= 0.8 * len(chosen) and not _is_one_line(chosen)
    return {
        one.line: one.title._replace(package=one.title.before[0]) if is_monorepo and one.title.before else one.title
        for one in chosen
    }


def _is_one_line(chosen: list[HeadingCandidate]) -> bool:
    """Many versions in one unbroken order are one product's, whose name was at times mistyped."""
    versions = [version for one in chosen if (version := one.version)]
    return len(versions) > 9 and len({(a < b, a > b) for a, b in pairwise(versions)}) == 1


def take_turns(names: list[str]) -> bool:
    """Names that take turns before the versions are the packages of a monorepo, and not a renamed product."""
    return sum(a != b for a, b in pairwise(names)) >= len(set(names)) >= 2
