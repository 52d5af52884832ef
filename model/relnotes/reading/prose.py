"""Read a document that people wrote by hand: Markdown, reStructuredText, AsciiDoc or plain text."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from relnotes.facts.author_names import are_signed
from relnotes.facts.words import without_labels
from relnotes.reading import boilerplate
from relnotes.reading.asides import AsidePlace, place_of
from relnotes.reading.blocks import BULLET, Reading, Shape, Syntax
from relnotes.reading.headings.choosing import Pattern, find_pattern
from relnotes.reading.headings.titles import Title
from relnotes.reading.notes import make_note
from relnotes.reading.outline import Chapter, Outline
from relnotes.reading.passages import Passage
from relnotes.reading.preamble import says_not_released
from relnotes.reading.releases import Overviews, named_as_wanted, release_of, settled_dates
from relnotes.reading.runs import Changelog, IsWanted, Notes
from relnotes.reading.syntax import asciidoc, markdown, markdown_text, plaintext, rst, rst_text
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version
from relnotes.values import Note

MARKDOWN = Syntax("markdown", markdown.read, markdown_text.to_markdown)
RST = Syntax("rst", rst.read, rst_text.to_markdown)
ASCIIDOC = Syntax("asciidoc", asciidoc.read, asciidoc.to_markdown)
PLAIN = Syntax("plain", plaintext.read, plaintext.to_markdown, literal=True)

# Each starts with a plain character, such as the end of the line above, which lets the engine skip ahead to it.
_MARKDOWN_MARKS = (
    r"\n#(?:#{0,5} \S|#{1,5}[\[\dv])",  # a heading
    r"\]\((?:http|#)",  # a link
    r"\n\[[^\]\n]{1,99}\]: ",
    r"\n *```(?!``)",
    r"\n\*\*\w.{0,80}\*\*",
    r"<(?:h[1-6]|ul|summary)[ >]",
)
_RST_MARKS = (
    r"\n(?:\.\. [\w_]|:release-\w+: )",  # a directive or a field
    r":[a-z]{2,12}:`",  # a role
    r">`_",  # a link
    r"``(?<!```)[^`\n]{1,99}``(?!`)",
    r"\n(?:\^{4,}|~{4,}|`{5,})$",  # an underline that Markdown lacks
)
_ASCIIDOC_MARKS = (r"\n={1,6} [^=\n]{1,200}$", r"\n:[\w-]+: ", r"\n\w[\w ]{1,40}::$")  # heading, attribute, term
# The marks that each syntax leaves, and its file endings, which count as a few such marks.
_EVIDENCE = (
    (MARKDOWN, _MARKDOWN_MARKS, (".md", ".markdown", ".mdx")),
    (RST, _RST_MARKS, (".rst",)),
    (ASCIIDOC, _ASCIIDOC_MARKS, (".adoc", ".asciidoc", ".rdoc")),
)
_SUMMARY = ("Summary",)
_LINK_TO_RELEASE = regex(r" *[-*+] +\[v?(\d[\w.-]{1,30})\]\(#[^()]{1,60}\) *\n")


class ProseDocument(NamedTuple):
    text: str
    name: str
    version: str | None  # the release that it is known to be about
    source: list[str]  # the lines as written
    lines: list[str]  # with spaces for tabs
    wanted: IsWanted | None = None

    @classmethod
    def of(cls, text: str, name: str, version: str | None, wanted: IsWanted | None = None) -> Self:
        source = text.split("\n")
        lines = [line.expandtabs(4) if "\t" in line else line for line in source] if "\t" in text else source
        return cls(text, name, version, source, lines, wanted)


def read_prose(document: ProseDocument, syntax: Syntax | None = None) -> Changelog:
    """Without `syntax`, the text decides."""
    text, name, version, source, lines, wanted = document
    syntax = syntax or detect_syntax(text, name)
    reading, pattern = _blocks_and_releases(lines, syntax, name, version)
    if wanted:
        pattern = pattern._replace(releases=named_as_wanted(pattern.releases, wanted))
    chapters = Outline(lines, reading.blocks, pattern, syntax.literal).chapters
    titles = [chapter.title for chapter in chapters if chapter.title]
    dates, warnings = settled_dates([title.date for title in titles if title.date], name)
    signed = are_signed(_last_lines(chapters, lines))

    overviews = Overviews(titles)
    runs: list[Notes] = []
    prefaces: list[Notes] = []
    for chapter in chapters:
        is_skipped = bool(wanted and chapter.title and not wanted(release_of(chapter.title, chapter.since, dates)))
        passages = _possible_notice(chapter, lines) if is_skipped else chapter.passages
        notes = notes_of(passages, source, syntax, reading.definitions, signed)
        title, notes = _with_notice_read(chapter.title or overviews.title_of(chapter), notes)
        notes = [] if is_skipped else notes
        release = title and release_of(title, chapter.since, dates)
        if chapter.title or not titles:
            runs += [Notes(release, notes)] if title or notes else []
        elif notes := _without_introduction(notes):
            notes = [note._replace(alerts=()) if _only_sums_up(note, chapters) else note for note in notes]
            is_preface = chapter is chapters[0] and not chapter.series and all(map(_may_be_preface, notes))
            (prefaces if is_preface else runs).append(Notes(release, notes))
    aliases = tuple((alias, title.version) for title in titles for alias in title.aliases)
    return Changelog(runs + prefaces, warnings, aliases=aliases)


def _possible_notice(chapter: Chapter, lines: list[str]) -> list[Passage]:
    return [first for first in chapter.passages[:1] if " released" in " ".join(lines[first.start : first.end])]


def _with_notice_read(title: Title | None, notes: list[Note]) -> tuple[Title | None, list[Note]]:
    """A first paragraph that says that the release is not out makes it pending, and is no note."""
    if title and notes and says_not_released(notes[0].text, title.version):
        return title._replace(pending=True), notes[1:]
    return title, notes


def _blocks_and_releases(lines: list[str], syntax: Syntax, name: str, version: str | None) -> tuple[Reading, Pattern]:
    """A release that a bullet or a plain line heads changes the blocks around it, so they are then read again."""
    reading = syntax.read(lines, ())
    pattern = find_pattern(lines, reading.blocks, name, version)
    starts = (block for block in reading.blocks if block.start in pattern.releases)
    if forced := pattern.releases.keys() - {block.start for block in starts if block.shape is Shape.HEADING}:
        reading = syntax.read(lines, forced)
    return reading, pattern


def _last_lines(chapters: list[Chapter], lines: list[str]) -> list[str]:
    return [lines[passage.end - 1] for chapter in chapters for passage in chapter.passages]


def detect_syntax(text: str, name: str) -> Syntax:
    """Decide by content, since notes are often pasted into files of any name."""
    sample = text if len(text) < 12_000 else text[:6000] + text[len(text) // 2 :][:6000]
    name = name.lower().removesuffix(".gz")
    scores = [
        (sum(len(re.findall(mark, f"\n{sample}", re.MULTILINE)) for mark in marks) + 3 * name.endswith(endings), syntax)
        for syntax, marks, endings in _EVIDENCE
    ]
    score, syntax = max(scores, key=lambda pair: pair[0])
    return syntax if score > sample.count("\n") // 150 else PLAIN


def notes_of(
    passages: list[Passage], source: list[str], syntax: Syntax, definitions: Mapping[str, str], signed: bool = False
) -> list[Note]:
    """The notes of one release, with those that may be no change last."""
    in_order, last = [], []
    for passage in passages:
        if note := make_note(passage, source, syntax, definitions, signed):
            place = place_of(note, passage)
            if place is AsidePlace.IN_ORDER:
                in_order.append(note)
            elif place is AsidePlace.LAST:
                last.append(note)
    return _without_repeated_summary(in_order) + last


def _without_repeated_summary(notes: list[Note]) -> list[Note]:
    """Some releases list each change twice: its title under "Summary", then the title and more under "Details"."""
    if _SUMMARY not in [note.section for note in notes]:
        return notes
    alerts_by_title = {_first_line(note): dict(note.alerts).keys() for note in notes if note.section != _SUMMARY}

    def is_repeated(note: Note) -> bool:
        title = without_labels(note.text)
        return title in alerts_by_title and dict(note.alerts).keys() <= alerts_by_title[title]

    return [note for note in notes if note.section != _SUMMARY or not is_repeated(note)]


def _first_line(note: Note) -> str:
    return without_labels(note.text).partition("\n")[0]


def _only_sums_up(note: Note, chapters: list[Chapter]) -> bool:
    """Whether a bullet links to a release further down, and lists no more changes than that release has notes."""
    link = _LINK_TO_RELEASE.match(note.markup) if note.alerts else None
    if not link:
        return False
    version, listed = parse_version(link[1]), note.text.count("\n")
    own = (one for one in chapters if one.title and parse_version(one.title.version) == version)
    return any(listed <= len(one.passages) for one in own)


def _may_be_preface(note: Note) -> bool:
    """Whether prose above the first release seems to be about the file. If so, it goes last."""
    is_plain_prose = not (note.section or note.refs or note.alerts or BULLET.match(note.markup))
    return is_plain_prose and bool(
        re.search(r"\b(?:versions|major version|releases|change ?logs?)\b", note.text, re.IGNORECASE)
    )


def _without_introduction(notes: list[Note]) -> list[Note]:
    kept = (note for note in notes if not _is_introduction(note) and not boilerplate.is_policy(note.section))
    return [note._replace(alerts=()) if boilerplate.retires_the_file(note.text, note.links) else note for note in kept]


def _is_introduction(note: Note) -> bool:
    """The file's title, or a sentence such as "All notable changes are documented here"."""
    is_title = note.lines[0] == note.lines[1] <= 3 and len(note.text.split()) <= 6 and not note.text.endswith(".")
    is_prose = not BULLET.match(note.markup.expandtabs())
    return (
        is_prose and not note.section and not note.refs and (is_title or boilerplate.is_stock_introduction(note.text))
    )
