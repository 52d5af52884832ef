"""A quick look into a file that may hold notes: does it have releases, and where does it point?"""

import re
from bisect import bisect
from typing import Any, NamedTuple

from relnotes.sources.finding.files import Files
from relnotes.text.versions import version_in_name
from relnotes.values import Note

_LONGEST_STUB, _LONGEST_POINTER, _LONGEST_INDEX_LINE = 3000, 300, 100
_SHORT_RELEASE = 700  # a release of at most this many characters may have its notes elsewhere
_HEAD, _TAIL = 600_000, 20_000  # of a longer file, only these ends are looked at
_MOST_LINKS = 400

_HEADING = re.compile(
    r"^ {0,3}(?:#{1,6}|={1,6}) +(?P<marked>.{1,200})"  # "## 1.2.0", "== 1.2.0"
    r"|^(?P<underlined>.{1,200})\n(?:={3,}|-{3,}|~{3,}|\^{3,}|\*{3,}|\+{3,}|#{3,}) *$"
    r"|^title: *(?P<front_matter>.{1,200})"
    r"|^ *(?P<plain>(?:[Vv]ersion:? |:version: |[Rr]elease |v)\d+\.\d.{0,80}|\d+\.\d+\.\d.{0,60})$"  # "Version 1.2"
    r"|<h[1-4][^<>]{0,200}>(?P<html>.{1,200})",
    re.MULTILINE,
)
_STEP = re.compile(
    r"\b(?:from|to|in|version|changes)\b[^\d\n]{1,20}\d+(?:\.[\dx]|\W*$)"  # "Upgrading to Ferry 3"
    r"|\d ?(?:to|->|=>|→) ?v?\d"  # "2 to 3"
    r"|^\W{0,3}v?\d+\.[\dx]",  # "3.0"
    re.IGNORECASE,
)
_INCLUDE = re.compile(
    r"^ *(?:\.\. (?:md)?include:: *"  # reStructuredText
    r"|(?:`{3,5}|:{3,5})\{include\} *"  # MyST
    r"|include::"  # AsciiDoc
    r"|-{2,4}8<-{2,4} *[\"']"  # MkDocs snippets
    r"|\{%-? *include(?:[-_]\w+)? *[\"']?"  # Jekyll, MkDocs
    r"|\{\{#include *|<!-- *@include: *|\{! *"  # mdBook, VitePress, markdown-include
    r")([\w./-]{1,200})",
    re.MULTILINE,
)
_TOCTREE = re.compile(
    r"^(?P<indent> {0,12})\.\. toctree::.*\n(?P<indented>(?:(?P=indent) .*\n|\n){0,2000})"
    r"|^(?:`{3,5}|:{3,5})\{toctree\}.*\n(?P<fenced>(?:(?!```|:::).*\n){0,2000})",
    re.MULTILINE,
)
_TOCTREE_PAGE = re.compile(r"^ *(?:[^:<\n][^<\n]{0,200}<)?([\w./*-]{1,200})>? *$", re.MULTILINE)  # "Title <page>"
_TARGET = r"[^\s<>()\[\]`\"']{1,300}"
_LINK = re.compile(
    rf"\]\(<?({_TARGET})"  # [text](target)
    rf"|^\[[^\]\n]{{1,100}}\]: *<?({_TARGET})"  # [label]: target
    rf"|<({_TARGET})>`"  # `text <target>`_
    rf"|:doc:`({_TARGET})`"
    rf"|(?:link|xref):({_TARGET})\["
    rf"|(https?://{_TARGET})",
    re.MULTILINE,
)
_NO_PAGE = re.compile(r"^#|^mailto:|/(?:pulls?|issues?|commit|compare|merge_requests|advisories)/")
_WRITTEN_PATH = re.compile(r"(?<![\w:/.-])(?:\.{0,2}/)?[\w-]{1,60}(?:[./][\w-]{1,60}){1,9}/?|\b[A-Z]{4,12}\b")
_NAMES_A_FILE = re.compile(r"\w/\w|\.(?:md|rst|txt|html|adoc)\b|\b(?:NEWS|CHANGES|CHANGELOG|HISTORY)\b")
_PLACED = r"(?:is|are|kept|found|available|maintained|published|documented|now) (?:at|in|on|here)"  # "found here"
_POINTS = re.compile(rf"\b(?:see|moved|refer to|visit|located|now lives?|{_PLACED})\b", re.IGNORECASE)
_ABOUT_NOTES = re.compile(r"notes|change|release|history|news", re.IGNORECASE)


class Contents(NamedTuple):
    title: str
    releases: int  # how many headings seem to name one
    steps: int  # how many seem to name an upgrade, as "From 2.x to 3.0" does, or only a version
    is_stub: bool  # it has no notes, and so at most says where they are
    includes: list[str]  # the files and toctree pages that are part of it
    links: list[tuple[str, str | None, bool]]  # a target, the release above it, and whether that says little else


def contents_of(files: Files, path: str) -> Contents | None:
    """None if the file cannot be read, or is empty."""
    fields = files.ask(path, _look)
    return Contents(*fields) if fields else None


def _look(whole: str, path: str) -> tuple[Any, ...]:
    text = whole if len(whole) <= _HEAD + _TAIL else f"{whole[:_HEAD]}\n{whole[-_TAIL:]}"
    headings = [(match.start(), match[match.lastgroup or 0]) for match in _HEADING.finditer(text)]
    releases = [(start, version) for start, words in headings if (version := _version_in_heading(words))]
    is_index = 2 * len(_TOCTREE.sub("", text)) < len(text)
    is_stub = is_index or (len(text) <= _LONGEST_STUB and not _has_notes(text, path))
    links = _links(text, releases)
    if is_stub and not is_index:
        links += [(written, None, True) for written in _WRITTEN_PATH.findall(text)]
    steps = sum(bool(_STEP.search(words)) for _, words in headings)
    title = headings[0][1] if headings else ""
    # A version in one or two headings far down a page is a mere mention.
    is_mentioned_only = len(releases) < 3 and not any(_version_in_heading(words) for _, words in headings[:4])
    return tuple(Contents(title, 0 if is_mentioned_only else len(releases), steps, is_stub, _includes(text), links))


def _version_in_heading(words: str) -> str | None:
    return version_in_name(re.split(r"\]\(|https?:", words)[0].replace("/", " "))


def _has_notes(text: str, path: str) -> bool:
    """A note is anything under a release, or a bullet, unless it only says where to look."""
    from relnotes.reading.changelog import read_changelog  # a cached start needs no reader

    return any(_is_a_note(note, bool(run.release)) for run in read_changelog(text, path).runs for note in run.notes)


def _is_a_note(note: Note, has_release: bool) -> bool:
    is_bullet = note.markup.lstrip()[:2] in ("- ", "* ", "+ ")
    if is_bullet == has_release:
        return is_bullet
    links = [match[0] for match in _LINK.finditer(note.markup) if not _NO_PAGE.search(match[0])]
    if not (links or _NAMES_A_FILE.search(note.text)):
        return True
    is_an_index_line = is_bullet and len(note.text) <= _LONGEST_INDEX_LINE  # "- [1.2](notes/1.2.md)"
    points = len(note.text) <= _LONGEST_POINTER and _POINTS.search(note.text) and _ABOUT_NOTES.search(note.text)
    return not (is_an_index_line or points)


def _includes(text: str) -> list[str]:
    toctrees = (match["indented"] or match["fenced"] or "" for match in _TOCTREE.finditer(f"{text}\n"))
    return [*_INCLUDE.findall(text), *(page for body in toctrees for page in _TOCTREE_PAGE.findall(body))]


def _links(text: str, releases: list[tuple[int, str]]) -> list[tuple[str, str | None, bool]]:
    """Only those that may lead to notes, since a changelog can have thousands."""
    starts = [*(start for start, _ in releases), len(text)]
    links: dict[tuple[str, str | None, bool], None] = {}
    for match in _LINK.finditer(text):
        target = match[match.lastindex or 0].rstrip(".,;:")
        if _NO_PAGE.search(target):
            continue
        index = bisect(starts, match.start())
        release = releases[index - 1][1] if index else None
        is_short = bool(release) and starts[index] - starts[index - 1] <= _SHORT_RELEASE
        if is_short or len(text) <= _LONGEST_STUB or _ABOUT_NOTES.search(target) or version_in_name(target):
            links[target, release, is_short] = None
    kept = list(links)
    return kept if len(kept) <= 2 * _MOST_LINKS else kept[:_MOST_LINKS] + kept[-_MOST_LINKS:]
