"""What a document says about whose changelog it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.facts.kinds import section_kind
from relnotes.reading.headings.titles import plain_title, read_title
from relnotes.reading.runs import Changelog
from relnotes.text.patterns import regex
from relnotes.values import Note

_REPOSITORY = r"https?://(?:www\.)?(?:git(?:hub|lab)[\w.-]*|codeberg\.org)/(?P<repository>[\w.-]+/[\w.-]+)/(?:-/)?"
_CHANGE_LINK = regex(rf"{_REPOSITORY}(?:(?:pulls?|issues|merge_requests)/(?P<number>\d{{1,9}})\b|commit/)")
_RELEASE_LINK = regex(
    rf"{_REPOSITORY}(?:compare/\S{{1,99}}?\.\.\.?|releases/tag/)[^\s\d]{{0,60}}(?P<version>\d[\w.+-]*)"
)
_RELEASE_LINK_WEIGHT = 5  # a link that compares the file's own releases is surer than one beside a note
_LEAST_SHARE_OF_REFERENCES = 0.1
_LEAST_SHARE_OF_NOTES = 0.03
_SURE_VOTES = 3
_NOTES_SAMPLED = 200

_LOG = r"change ?logs?|release ?notes|release history|revision history|history|news|changes|releases"
_NAME = r"(?P<name>@?[^\W\d_][\w.+/@-]*(?: [^\W\d_][\w.+-]*){0,2}?)"
_VERSION = r"(?: v?\d[\w.-]*)"
_TITLES = [
    regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:the )?{_NAME}{_VERSION}?:? (?:{_LOG})(?: draft)?(?:  .*| -\*-.*)?",  # "Kiln 2.1 release notes"
        rf"(?:{_LOG}|what.s new) (?:for|of|in) (?:the )?{_NAME}(?:{_VERSION}.*)?",  # "Release notes for Kiln 2.1"
        rf"(?:{_LOG})(?: \(|: | [-–—|] ){_NAME}\)?",  # "Changelog (Kiln)"
        rf"{_NAME} [-–—|] (?:{_LOG})",  # "Kiln - Changelog"
    )
]
_ONE_NAME = regex(r"@?[^\W\d_][\w.+/@-]*")  # "# kiln"
# Words of titles that name no product, as in "Significant changes".
_COMMON_WORDS = frozenset(
    """a about all and api archive archived change changelog changelogs changes complete contents current detailed
    development draft for full general head highlights history important in index introduction latest list log
    main major master minor new news next notable notes noteworthy of old older other overview past patch
    previous project recent release releases revision significant since stable summary tba tbd the this todo
    trunk unreleased upcoming update updates upgrade upgrading user user-visible v version versions
    what's wip""".split()  # noqa: SIM905
)
_TOP_LINES = 12
_NO_HEADING = r'[ \t]*[-*+] |[ \t]*[{"]|<a |\.\. |\[[^\]\n]*\]:'  # a bullet, JSON, an anchor or a link's definition
_HEADING_SIGNS = regex(r"^[#=*\s]+")


class Provenance(NamedTuple):
    """All names are in lower case."""

    repositories: tuple[str, ...] = ()  # those of its own links, the likeliest first
    product: str | None = None  # from its title or its release headings
    style: tuple[str, str] = ("", "")  # the shape of its release headings, and its bullet
    versions: tuple[str, ...] = ()  # its first and last release
    has_notes: bool = False
    dates: tuple[str, ...] = ()  # of its earliest and its latest release


def find_evidence(text: str, changelog: Changelog) -> Provenance:
    versions = [run.release.version for run in changelog.runs if run.release and run.release.version[:1].isdigit()]
    headings = list(_release_headings(text, versions[:3]))
    product = _product_of_title(text, bool(versions)) or _product_of_headings(headings)
    notes = [note for run in changelog.runs for note in run.notes]
    bullets = Counter(
        note.markup.lstrip()[:1] for note in notes[:_NOTES_SAMPLED] if note.markup.lstrip()[:2] in ("- ", "* ", "+ ")
    )
    style = (_shape(headings[0]) if headings else "", max(bullets, key=bullets.__getitem__, default=""))
    repositories = _own_repositories(text, changelog, notes, product)
    dates = sorted(run.release.date for run in changelog.runs if run.release and run.release.date)
    return Provenance(repositories, product, style, _ends(versions), bool(notes), _ends(dates))


def is_named_after(repository: str, product: str) -> bool:
    """Whether "example-org/tide-table" could be the home of "Tide Table". It is not that of "@other/tide-table"."""
    scope, _, name = product.rpartition("/")
    if scope.startswith("@") and _letters(scope) not in _letters(repository):
        return False
    return _letters(name) == _letters(repository.rpartition("/")[2])


def _letters(name: str) -> str:
    return re.sub(r"\W|_", "", name)


def _ends(values: list[str]) -> tuple[str, ...]:
    return (*values[:1], *values[-1:])


def _own_repositories(text: str, changelog: Changelog, notes: list[Note], product: str | None) -> tuple[str, ...]:
    """Only a note's own references count, and not the links in its prose, which often lead to a dependency."""
    voters: dict[str, list[int]] = defaultdict(list)  # the numbers of the notes that link to each repository
    for number, note in enumerate(notes):
        for repository in _linked_as_own(note) if note.links else ():
            voters[repository].append(number)
    voters = {name: own for name, own in voters.items() if not _is_upstream(name, [notes[one] for one in own])}
    votes = Counter({name: len(numbers) for name, numbers in voters.items()})
    votes.update({name: _RELEASE_LINK_WEIGHT * count for name, count in _release_links(text, changelog).items()})
    ranked = sorted(votes, key=lambda name: (-votes[name], name))
    if not ranked or _is_by_chance(ranked[0], votes[ranked[0]], notes, product):
        return ()
    return tuple(dict.fromkeys([_newest_name(ranked, votes, voters), *ranked[:5]]))


def _is_upstream(repository: str, linking: list[Note]) -> bool:
    """Whether notes say whose pull request they cite, as in "Backport of Engine PR #12". Nobody does for their own."""
    name = re.escape(repository.rpartition("/")[2])
    cited = re.compile(rf"\b(?:{name}|upstream)\s+(?:PR|pull request|issue|bug)\s+[\[(]?#?\d", re.IGNORECASE)
    sample = linking[:_NOTES_SAMPLED]
    return 3 * sum(bool(cited.search(note.markup)) for note in sample) >= len(sample)


def _is_by_chance(repository: str, votes: int, notes: list[Note], product: str | None) -> bool:
    """Whether so few notes link to it that it may as well be a dependency."""
    if product and is_named_after(repository, product):
        return False
    if votes < _LEAST_SHARE_OF_REFERENCES * sum(bool(note.refs) for note in notes):
        return True
    if votes >= _SURE_VOTES:
        return False
    if product:
        return votes < len(notes) / 3
    name = repository.rpartition("/")[2]
    return max(votes, sum(name in note.text.lower() for note in notes)) < _LEAST_SHARE_OF_NOTES * len(notes)


def _linked_as_own(note: Note) -> set[str]:
    links = filter(None, map(_CHANGE_LINK.match, note.links))
    return {
        link["repository"].lower()
        for link in links
        if (int(link["number"]) in note.refs if link["number"] else link.string[link.end() :][:7] not in note.body)
    }


def _release_links(text: str, changelog: Changelog) -> Counter[str]:
    """The repositories of links such as compare/v1.0...v1.1 that end at one of the file's releases, outside a list."""
    versions = {run.release.version for run in changelog.runs if run.release}
    found: Counter[str] = Counter()
    for link in _RELEASE_LINK.finditer(text) if "/compare/" in text or "/releases/tag/" in text else ():
        if link["version"].rstrip(".") in versions:
            line = text[max(0, link.start() - 500) : link.start()].rpartition("\n")[2]
            found[link["repository"].lower()] += not line.lstrip().startswith(("- ", "* "))
    return +found


def _newest_name(ranked: list[str], votes: Counter[str], voters: dict[str, list[int]]) -> str:
    """A repository that moved keeps its last part, and only the newer notes link to its new name."""
    top = ranked[0]
    renamed = [name for name in ranked[1:] if is_named_after(name, top) and {name, top} <= voters.keys()]
    newer = [name for name in renamed if voters[name][0] < voters[top][0] and voters[name][-1] < voters[top][-1]]
    return max(newer, key=votes.__getitem__, default=top)


def _product_of_title(text: str, has_releases: bool) -> str | None:
    lines = [line for line in text[:3000].split("\n") if line.strip() and not line.startswith(("<", "..", "[", "---"))]
    for line, below in zip(lines[:_TOP_LINES], [*lines[1:], ""], strict=False):
        is_heading = line.startswith(("#", "= ")) or below.startswith("===")
        title = plain_title(_HEADING_SIGNS.sub("", line))
        if is_heading:
            is_only_a_name = has_releases and _ONE_NAME.fullmatch(title) and not line.startswith("##")
            return _as_product(_name_in_title(title) or (title if is_only_a_name else ""))
        if line is lines[0] and (named := _name_in_title(title)):
            return _as_product(named)
    return None


def _name_in_title(title: str) -> str:
    return next((match["name"] for pattern in _TITLES if (match := pattern.fullmatch(title))), "")


def _release_headings(text: str, versions: list[str]) -> Iterator[str]:
    """The lines that head these releases: the first short line with each version that is no list item or markup."""
    for version in versions:
        heading = rf"^(?!{_NO_HEADING})[^\n]{{0,40}}(?<![\d.]){re.escape(version)}(?![\d.]*\d)[^\n]*"
        if match := re.search(heading, text[:200_000], re.MULTILINE):
            yield match[0]


def _product_of_headings(headings: list[str]) -> str | None:
    """The word that all release headings have before their version, as in "Kiln 2.9.0"."""
    titles = [read_title(plain_title(_HEADING_SIGNS.sub("", heading))) for heading in headings]
    names = {" ".join(title.before) if title else "" for title in titles}
    return _as_product(name) if len(names) == 1 and (name := names.pop()).count(" ") < 2 else None


def _as_product(name: str) -> str | None:
    words = name.lower().split()
    if (
        not words
        or _COMMON_WORDS.intersection((words[0], words[-1]))
        or section_kind(name)
        or re.search(r"\bv\d|\d\.\d", name)
    ):
        return None
    return " ".join(words)


def _shape(heading: str) -> str:
    """What stands before the version: "## [" for "## [3.1.0] - 2031-05-02"."""
    return re.split(r"\d", heading, maxsplit=1)[0].lower()
