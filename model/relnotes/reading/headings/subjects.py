"""Headings that hold a version and yet head no release: a document's title, a series' overview, and topics."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from relnotes.reading.blocks import Block, Shape
from relnotes.reading.headings.candidates import MAKES_A_SENTENCE, HeadingCandidate
from relnotes.reading.headings.titles import Title, plain_title, read_title
from relnotes.text.patterns import regex
from relnotes.text.versions import Version, is_series, parse_version, version_in_name
from relnotes.values import UNRELEASED

_SERIES_WILDCARD = regex(r"^(\d+\.\d+)\.[xX]$")  # 1.2.x
_SAYS_NOTES = regex(r"\b(?:notes|change ?log|changes|series|what.s new)\b", re.IGNORECASE)


class Subject(NamedTuple):
    """The version or series that a whole document is about."""

    version: str | None
    title_line: int | None = None  # of a title such as "Ferry 1.2 release notes", which heads no release
    is_declared: bool = True  # by that title or the file's name; otherwise the first line merely holds it

    @property
    def declared(self) -> Version | None:
        return parse_version(self.version or "") if self.is_declared else None


def find_subject(lines: list[str], blocks: list[Block], headings: list[HeadingCandidate], name: str) -> Subject:
    named = version_in_name(name)
    if not blocks or blocks[0].shape not in (Shape.HEADING, Shape.PROSE):
        return Subject(named)
    first = blocks[0]
    text = plain_title(first.title or lines[first.start])
    title = read_title(text) if len(text) < 80 else None
    if not title or title.weak or title.since or title.version == UNRELEASED:
        return Subject(named)
    version = _without_wildcard(title.version)
    if _is_title_of_series(text, title):
        return Subject(named) if _has_sibling(first.start, headings) else Subject(version, first.start)
    is_sentence = title.after or len(title.before) > 3 or MAKES_A_SENTENCE.intersection(title.before)
    return Subject(named) if named or is_sentence else Subject(version, is_declared=False)


def without_inner_series(headings: list[HeadingCandidate]) -> list[HeadingCandidate]:
    """Drop headings such as "Harbour API v0.3.x" that stand inside a release, and have no releases under them."""
    kept: list[HeadingCandidate] = []
    outer: list[HeadingCandidate] = []  # the open headings of single releases
    for one, following in zip_longest(headings, headings[1:]):
        if not _SERIES_WILDCARD.search(one.title.version):
            is_named = one.dated or one.is_only_a_version or not is_series(one.title.version)
            is_release = is_named and not one.title.weak and not (following and _heads_series(one, following))
            outer = [other for other in outer if other.level < one.level] + [one] * is_release
        elif outer and _is_inner_series(one, outer[0], following):
            continue
        else:
            outer = []
        kept.append(one)
    return kept


def _is_inner_series(one: HeadingCandidate, release: HeadingCandidate, following: HeadingCandidate | None) -> bool:
    """It is deeper than the release or, between two releases, names something else in several words."""
    series = parse_version(_without_wildcard(one.title.version))
    if following and following.version and series and following.version.series == series.series:
        return one.level > max(release.level, following.level)
    if one.is_only_a_version and (not following or _SERIES_WILDCARD.search(following.title.version)):
        return False  # the old series at the end of the file
    is_of_another = bool(following) and len(one.title.before) > 1 and one.title.before != release.title.before
    return one.level > release.level or is_of_another


def find_overviews(headings: list[HeadingCandidate]) -> dict[int, str]:
    """The headings of a whole series, by line: `1.2.x`, or an undated `1.2` with its releases one level down."""
    return {
        one.line: _without_wildcard(one.title.version)
        for one, following in zip_longest(headings, headings[1:])
        if _SERIES_WILDCARD.search(one.title.version) or (following and _heads_series(one, following))
    }


def without_topics(headings: list[HeadingCandidate], subject: Subject, series: Iterable[str]) -> list[HeadingCandidate]:
    """Drop headings that merely mention a version, such as "Notes for users of Postgres 9.6".

    `series` are those that have a heading such as `1.6.x`, under which their releases may stand at any depth.
    """
    grouped = {version.series for name in series if (version := parse_version(name))}
    about = subject.declared
    repeats = Counter((one.level, one.title.before) for one in headings)
    kept: list[HeadingCandidate] = []
    release: HeadingCandidate | None = None  # the sure release heading that the next headings stand under
    for one in headings:
        before = one.title.before
        names_product = repeats[one.level, before] > 9 or (bool(kept) and kept[0].title.before == before)
        if release and not _is_grouped(one, grouped) and _is_topic_under(release, one):
            continue
        if about and (one.is_numbered_topic or _is_foreign(one, about, names_product)):
            continue
        kept.append(one)
        if _is_sure_release(one):
            release = one
        elif release and one.level <= release.level:
            release = None
    return kept


def without_foreign_lines(candidates: list[HeadingCandidate], subject: Subject) -> list[HeadingCandidate]:
    """Drop plain lines such as "Docker 1.13" or "2.1. Building" from a document about one series."""
    candidates = [one for one in candidates if one.line != subject.title_line]
    if not (about := subject.declared):
        return candidates
    repeats = Counter(one.title.before for one in candidates)
    products = _products(candidates, about) | {before for before, count in repeats.items() if count > 9}
    return [
        one
        for one in candidates
        if not one.is_numbered_topic and not _is_foreign(one, about, one.title.before in products)
    ]


def beyond_doubt(chosen: list[HeadingCandidate], version: str) -> list[HeadingCandidate]:
    """In a document that is known to be about one release, another needs a date, or must be written as a sibling."""
    about = parse_version(version)
    products = _products(chosen, about) | {()} if about else {()}

    def is_release(one: HeadingCandidate) -> bool:
        title = one.title
        if title.version == UNRELEASED:
            return one.is_heading
        if title.weak or title.before not in products or (title.after and not title.date):
            return False
        return one.dated or bool(
            about and one.is_heading and one.version and one.version.numbers[0] == about.numbers[0]
        )

    return list(filter(is_release, chosen))


def _products(candidates: list[HeadingCandidate], about: Version) -> set[tuple[str, ...]]:
    """The words before the versions of the document's own series."""
    return {one.title.before for one in candidates if one.version and one.version.series == about.series}


def _without_wildcard(version: str) -> str:
    return _SERIES_WILDCARD.sub(r"\1", version)


def _is_title_of_series(text: str, title: Title) -> bool:
    """A title is "Ferry 1.2 release notes", whereas "Changes in 1.2" heads a release."""
    is_undated_series = is_series(_without_wildcard(title.version)) and not title.date
    return is_undated_series and bool(_SAYS_NOTES.search(text)) and not title.lead.endswith((" in", " with"))


def _has_sibling(line: int, headings: list[HeadingCandidate]) -> bool:
    """A first heading "1.10 Release Notes" is no title of the document if "1.9 Release Notes" follows."""
    title = next((one for one in headings if one.line == line), None)
    return title is not None and any(
        (one.level, one.title.lead) == (title.level, title.title.lead) and is_series(one.title.version)
        for one in headings
        if one.version != title.version
    )


def _heads_series(one: HeadingCandidate, following: HeadingCandidate) -> bool:
    series, version = one.version, following.version
    if not series or not version or series == version or one.dated or following.level <= one.level:
        return False
    may_be_group = is_series(one.title.version) or bool(one.title.before)
    if following.title.since:
        return may_be_group
    is_in_series = series.numbers == version.numbers[: len(series.numbers)]
    return may_be_group and is_in_series and (following.dated or following.is_only_a_version)


def _is_grouped(one: HeadingCandidate, series: set[tuple[int, int]]) -> bool:
    return one.is_only_a_version and one.version is not None and one.version.series in series


def _is_sure_release(one: HeadingCandidate) -> bool:
    return one.title.version != UNRELEASED and not one.title.weak and (one.is_bare or one.dated)


def _is_topic_under(release: HeadingCandidate, one: HeadingCandidate) -> bool:
    """Deeper than a release's heading, an undated one is a topic, unless it is written like that release's."""
    title = one.title
    if one.level <= release.level or one.dated or title.package:
        return False
    is_written_alike = one.is_only_a_version and title.lead == release.title.lead
    return not ((is_written_alike or (title.since and one.is_bare)) and _may_nest(one, release))


def _may_nest(inner: HeadingCandidate, outer: HeadingCandidate) -> bool:
    """Some tools give patch releases a deeper heading than the feature release above them."""
    if not inner.version or not outer.version:
        return False
    return inner.version.series == outer.version.series or (inner.level <= 3 and inner.version < outer.version)


def _is_foreign(one: HeadingCandidate, about: Version, names_product: bool) -> bool:
    """In a document about one series, a version of another with words around it belongs to other software."""
    title = one.title
    if not one.version or one.version.series == about.series or one.dated or title.since:
        return False
    return bool(title.after or title.weak or (title.before and not names_product))
