"""A quick look into a file that may hold notes: does it have releases, and where does it point?"""

import re
from bisect import bisect
from itertools import zip_longest
from typing import NamedTuple

from relnotes.discovery import pointers
from relnotes.discovery.files import Files
from relnotes.text.patterns import regex
from relnotes.text.versions import version_in_name

_LONGEST_STUB = 3000
_SHORT_RELEASE = 700  # a release of at most this many characters may have its notes elsewhere
_HEAD, _TAIL = 600_000, 20_000  # of a longer file, only these ends are looked at
_MOST_LINKS = 400

_MARKED = r"^ {0,3}(?:#{1,6}|={1,6}) +(?P<marked>.{1,200})"  # "## 1.2.0", "== 1.2.0"
_UNDERLINED = r"^(?P<underlined>.{1,200})\n(?:={3,}|-{3,}|~{3,}|\^{3,}|\*{3,}|\+{3,}|#{3,}) *$"
_FRONT_MATTER = r"^title: *(?P<front_matter>.{1,200})"
_PLAIN = r"^ *(?P<plain>(?:[Vv]ersion:? |:version: |[Rr]elease |v)\d+\.\d.{0,80}|\d+\.\d+\.\d.{0,60})$"  # "Version 1.2"
_HTML = r"<h[1-4][^<>]{0,200}>(?P<html>.{1,200})"
_HEADING = regex(f"{_MARKED}|{_UNDERLINED}|{_FRONT_MATTER}|{_PLAIN}|{_HTML}", re.MULTILINE)
_STEP = regex(
    r"\b(?:from|to|in|version|changes)\b[^\d\n]{1,20}\d+(?:\.[\dx]|\W*$)"  # "Upgrading to Ferry 3"
    r"|\d ?(?:to|->|=>|→) ?v?\d"  # "2 to 3"
    r"|^\W{0,3}v?\d+\.[\dx]",  # "3.0"
    re.IGNORECASE,
)
_INCLUDE = regex(
    r"^ *(?:\.\. (?:md)?include:: *"  # reStructuredText
    r"|(?:`{3,5}|:{3,5})\{include\} *"  # MyST
    r"|include::"  # AsciiDoc
    r"|-{2,4}8<-{2,4} *[\"']"  # MkDocs snippets
    r"|\{%-? *include(?:[-_]\w+)? *[\"']?"  # Jekyll, MkDocs
    r"|\{\{#include *|<!-- *@include: *|\{! *"  # mdBook, VitePress, markdown-include
    r")([\w./-]{1,200})",
    re.MULTILINE,
)
_RST_TOCTREE = r"^(?P<indent> {0,12})\.\. toctree::.*\n(?P<indented>(?:(?P=indent) .*\n|\n){0,2000})"
_MYST_TOCTREE = r"^(?:`{3,5}|:{3,5})\{toctree\}.*\n(?P<fenced>(?:(?!```|:::).*\n){0,2000})"
_TOCTREE = regex(f"{_RST_TOCTREE}|{_MYST_TOCTREE}", re.MULTILINE)
_TOCTREE_PAGE = regex(r"^ *(?:[^:<\n][^<\n]{0,200}<)?([\w./*-]{1,200})>? *$", re.MULTILINE)  # "Title <page>"
_WRITTEN_PATH = regex(r"(?<![\w:/.-])(?:\.{0,2}/)?[\w-]{1,60}(?:[./][\w-]{1,60}){1,9}/?|\b[A-Z]{4,12}\b")
_DAY = r"(?:\d{4}-\d\d-\d\d|[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d? [\d:]+ (?:\w+ )?\d{4})"
_COMMITS = regex(
    rf"^{_DAY}\s+[^\W\d](?:.{{0,80}}@|[^\d\n]{{0,80}}\n\n?\t\* )"  # a GNU ChangeLog
    rf"|^#+ +{_DAY}\n\n?[-*] .{{0,200}}\b(?=[a-f]*\d)[0-9a-f]{{7,40}}\b"  # a day, then commits with their hashes
    r"|^commit [0-9a-f]{40}$",
    re.MULTILINE,
)
_DEFINITION = regex(r"^ {0,3}\[([^\]\n]{1,100}) *\]: *<?([^\s>]{1,300}).*", re.MULTILINE)  # [label]: target
_REFERENCE = regex(r"\[([^\[\]\n]{1,100})\](?:\[([^\[\]\n]{0,100})\]|(?!\())")  # [text][label], [label]
_LEVEL = regex(r"^ *[#=]+ |\n.|<h\d")  # "##", the sign that underlines it, or "h2"

Link = tuple[str, str | None, bool]  # a target, the release above it, and whether that release says little else


class Contents(NamedTuple):
    title: str
    releases: list[str]  # the versions in its headings
    steps: int  # how many headings seem to name an upgrade, as "From 2.x to 3.0" does, or only a version
    starts_with_a_step: bool  # its first heading is one of several such at one level, and so no title
    is_stub: bool  # it has no notes, and so at most says where they are
    includes: list[tuple[str, str | None]]  # the files and toctree pages in it, each with the release above it
    links: list[Link]
    pointers: dict[str, str]  # the releases that have nothing but a link to their notes, and its target
    days: int  # how many commits, or days of commits, it lists


class _Heading(NamedTuple):
    start: int
    end: int
    words: str
    level: str  # empty for a plain line
    version: str  # empty if it names none


def contents_of(files: Files, path: str) -> Contents | None:
    """None if the file cannot be read, or is empty."""
    return files.ask(path, _look)


def _look(whole: str, path: str) -> Contents:
    text = whole if len(whole) <= _HEAD + _TAIL else f"{whole[:_HEAD]}\n{whole[-_TAIL:]}"
    headings = [_heading(match) for match in _HEADING.finditer(text)]
    releases = [one for one in headings if one.version]
    is_index = 2 * len(_TOCTREE.sub("", text)) < len(text)
    is_stub = is_index or (len(text) <= _LONGEST_STUB and not pointers.has_notes(text, path))
    written_paths = _WRITTEN_PATH.findall(text) if is_stub and not is_index else []
    return Contents(
        title=headings[0].words if headings else "",
        releases=_versions(headings),
        steps=_steps(headings),
        starts_with_a_step=_starts_with_a_step(headings),
        is_stub=is_stub,
        includes=_includes(text, releases),
        links=[*_links(text, releases), *((written, None, True) for written in written_paths)],
        pointers=_pointers(text, releases),
        days=len(_COMMITS.findall(text)),
    )


def _heading(match: re.Match[str]) -> _Heading:
    words = match[match.lastgroup or 0].replace("\\.", ".")  # some tools escape every dot
    level = _LEVEL.search(match[0])
    version = version_in_name(re.split(r"\]\(|https?:", words)[0].replace("/", " "))
    return _Heading(match.start(), match.end(), words, level[0] if level else "", version or "")


def _versions(headings: list[_Heading]) -> list[str]:
    """A version in one or two headings far down a page is a mere mention."""
    versions = [one.version for one in headings if one.version]
    return versions if len(versions) > 2 or any(one.version for one in headings[:4]) else []


def _steps(headings: list[_Heading]) -> int:
    """In a page that marks its headings, a plain line that starts with a version is none."""
    marked = [one for one in headings if one.level]
    return sum(bool(_STEP.search(one.words)) for one in marked or headings)


def _starts_with_a_step(headings: list[_Heading]) -> bool:
    steps = [one for one in headings if one.level == headings[0].level and _STEP.search(one.words)]
    return len(steps) > 1 and steps[0] is headings[0]


def _includes(text: str, releases: list[_Heading]) -> list[tuple[str, str | None]]:
    starts = [one.start for one in releases]
    above = [None, *(one.version for one in releases)]
    included = [(match[1], above[bisect(starts, match.start())]) for match in _INCLUDE.finditer(text)]
    toctrees = (match["indented"] or match["fenced"] or "" for match in _TOCTREE.finditer(f"{text}\n"))
    return included + [(page, None) for body in toctrees for page in _TOCTREE_PAGE.findall(body)]


def _links(text: str, releases: list[_Heading]) -> list[Link]:
    """Only those that may lead to notes, since a changelog can have thousands."""
    starts = [*(one.start for one in releases), len(text)]
    links: dict[Link, None] = {}
    for start, target in pointers.links_in(text):
        index = bisect(starts, start)
        release = releases[index - 1].version if index else None
        is_short = bool(release) and starts[index] - starts[index - 1] <= _SHORT_RELEASE
        if is_short or len(text) <= _LONGEST_STUB or pointers.ABOUT_NOTES.search(target) or version_in_name(target):
            links[target, release, is_short] = None
    kept = list(links)
    return kept if len(kept) <= 2 * _MOST_LINKS else kept[:_MOST_LINKS] + kept[-_MOST_LINKS:]


def _pointers(text: str, releases: list[_Heading]) -> dict[str, str]:
    """A release ends at the next one of its level. A heading of another level may be a part of it."""
    found = {}
    targets = {label.lower(): target for label, target in _DEFINITION.findall(text)}

    def inline(link: re.Match[str]) -> str:
        target = targets.get((link[2] or link[1]).lower())
        return f"[{link[1]}]({target})" if target else link[0]

    for release, following in zip_longest(releases, releases[1:]):
        if not following or following.level == release.level:
            body = text[release.end : following.start if following else None]
            if targets and (len(body) <= _LONGEST_STUB or not following):
                body = _REFERENCE.sub(inline, _DEFINITION.sub("", body).strip())
            if target := pointers.pointed_to(body) or pointers.guide_of_major(release.version, body):
                found[release.version] = target
    return found
