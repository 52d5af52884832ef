"""From the text of one document to its releases and notes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from relnotes.facts.author_names import are_signed
from relnotes.reading import boilerplate
from relnotes.reading.blocks import BULLET, Shape, Syntax
from relnotes.reading.headings.choosing import Pattern, find_pattern
from relnotes.reading.headings.dates import WrittenDate, settle
from relnotes.reading.headings.titles import Title
from relnotes.reading.notes import make_note
from relnotes.reading.outline import Chapter, Outline, Passage
from relnotes.reading.syntax import asciidoc, debian, gitlog, json_notes, markdown, plaintext, rst
from relnotes.text.versions import is_series, parse_version
from relnotes.values import Note, Release

MARKDOWN = Syntax("markdown", markdown.read, markdown.to_markdown)
RST = Syntax("rst", rst.read, rst.to_markdown)
ASCIIDOC = Syntax("asciidoc", asciidoc.read, asciidoc.to_markdown)
PLAIN = Syntax("plain", plaintext.read, plaintext.to_markdown, literal=True)

# Marks that each syntax leaves, and its file endings, which count as a few such marks.
_EVIDENCE = (
    (
        MARKDOWN,
        r"^#{1,6} \S|^#{2,6}[\[\dv]|\]\((?:http|#)|^ *```(?!``)|^\[[^\]\n]{1,99}\]: |"
        r"^\*\*\w.{0,80}\*\*|<(?:h[1-6]|ul|summary)[ >]",
        (".md", ".markdown", ".mdx"),
    ),
    (
        RST,
        r"^\.\. [\w_]|^:release-\w+: |:[a-z]{2,12}:`|>`_|(?<!`)``[^`\n]{1,99}``(?!`)|^(?:\^{4,}|~{4,}|`{5,})$",
        (".rst",),
    ),
    (ASCIIDOC, r"^={1,6} [^=\n]{1,200}$|^:[\w-]+: |^\w[\w ]{1,40}::$", (".adoc", ".asciidoc", ".rdoc")),
)


class Notes(NamedTuple):
    """The notes under one heading. `release` is None when their version is unknown."""

    release: Release | None
    notes: list[Note]


class Changelog(NamedTuple):
    runs: list[Notes]
    warnings: list[str]
    debian: bool = False


def read_changelog(text: str, name: str = "") -> Changelog:
    """Read clean text. The name may give the version, and tips the balance between syntaxes."""
    if (items := json_notes.read(text, name)) is not None:
        return Changelog([_feed_run(item) for item in items], [])
    source = text.split("\n")
    lines = [line.expandtabs(4) for line in source] if "\t" in text else source
    if debian.recognises(lines):
        return _debian_changelog(source, lines)
    if gitlog.recognises(lines):
        return _git_changelog(source, lines)
    syntax = detect_syntax(text, name)
    reading = syntax.read(lines, ())
    pattern = find_pattern(lines, reading.blocks, name)
    headings = {block.start for block in reading.blocks if block.shape is Shape.HEADING}
    if forced := pattern.releases.keys() - headings:
        reading = syntax.read(lines, forced)
    chapters = Outline(lines, reading.blocks, pattern, syntax.literal).chapters
    titles = [chapter.title for chapter in chapters if chapter.title]
    dates, warnings = _settled_dates(titles, name)
    signed = are_signed([lines[passage.end - 1] for chapter in chapters for passage in chapter.passages])

    runs = []
    for chapter in chapters:
        notes = _notes(chapter.passages, source, syntax, reading.definitions, signed)
        if titles and not chapter.title:
            notes = [note for note in notes if not _is_introduction(note)]
        title = chapter.title or _overview_title(chapter, titles)
        if chapter.title or notes or (title and not titles):
            runs.append(Notes(title and _release(title, chapter.since, dates), notes))
    return Changelog(runs, warnings)


def detect_syntax(text: str, name: str) -> Syntax:
    """Decide by content, since notes are often pasted into files of any name."""
    sample, name = (
        text if len(text) < 12_000 else text[:6000] + text[len(text) // 2 :][:6000],
        name.lower().removesuffix(".gz"),
    )
    scores = [
        (len(re.findall(marks, sample, re.MULTILINE)) + 3 * name.endswith(endings), syntax)
        for syntax, marks, endings in _EVIDENCE
    ]
    score, syntax = max(scores, key=lambda pair: pair[0])
    return syntax if score > sample.count("\n") // 150 else PLAIN


def _notes(
    passages: list[Passage], source: list[str], syntax: Syntax, definitions: Mapping[str, str], signed: bool = False
) -> list[Note]:
    notes = []
    for passage in passages:
        markup = "\n".join(source[passage.start : passage.end])
        lead_in = " ".join(source[passage.lead_in.start : passage.lead_in.end])[-300:] if passage.lead_in else ""
        lines = (passage.start + 1, passage.end)
        meant = "\n".join([passage.item, *source[passage.start + 1 : passage.end]]) if passage.item else markup
        if note := make_note(meant, lines, passage.section, syntax, definitions, lead_in, signed):
            notes.append(note._replace(markup=markup) if passage.item else note)
    return notes


def _is_introduction(note: Note) -> bool:
    is_title = note.lines[0] == note.lines[1] <= 3 and len(note.text.split()) <= 6 and not note.text.endswith(".")
    is_prose = not BULLET.match(note.markup.expandtabs())
    return (
        is_prose and not note.section and not note.refs and (is_title or boilerplate.is_stock_introduction(note.text))
    )


def _overview_title(chapter: Chapter, titles: list[Title]) -> Title | None:
    """Notes above the releases belong to the file's own version, or to the `.0` of its one series."""
    versions = [version for title in titles if (version := parse_version(title.version))]
    subject = chapter.series
    if subject and (about := parse_version(subject)):
        if not versions or any(version.series == about.series for version in versions):
            return Title(f"{subject}.0" if is_series(subject) else subject)
    elif len({version.series for version in versions}) == 1:
        opener = (title for title in titles if (version := parse_version(title.version)) and version.opens_series)
        return next((Title(title.version, title.package) for title in opener), None)
    return None


def _settled_dates(titles: list[Title], name: str) -> tuple[dict[WrittenDate, str | None], list[str]]:
    written = [title.date for title in titles if title.date]
    dates = settle(written)
    unclear = [date.text for date in written if date not in dates]
    if not unclear:
        return dates, []
    examples = ", ".join(unclear[:3]) + (f" and {len(unclear) - 3} more" if len(unclear) > 3 else "")
    return dates, [f"{name}: left out ambiguous dates that could be day-first or month-first: {examples}."]


def _release(title: Title, named: list[str], dates: dict[WrittenDate, str | None]) -> Release:
    date = dates.get(title.date) if title.date else None
    name = date if date and title.lead == "date" else title.version
    version = parse_version(name)
    earlier = (one for one in (title.since, *named) if one and version and (parse_version(one) or version) < version)
    return Release(name, title.package, date, title.yanked, next(earlier, None), title.pending)


def _feed_run(item: json_notes.Item) -> Notes:
    """The release is known, and every note points at the line of its record."""
    lines = item.body.expandtabs(4).split("\n")
    reading = markdown.read(lines, ())
    blocks = json_notes.body_blocks(item, lines, reading.blocks)
    passages = Outline(lines, blocks, Pattern({}, {}, subject=""), literal=False).chapters[0].passages
    notes = _notes(passages, lines, MARKDOWN, reading.definitions)
    return Notes(item.release, [note._replace(lines=(item.line, item.line)) for note in notes])


def _debian_changelog(source: list[str], lines: list[str]) -> Changelog:
    runs = []
    for upload in debian.uploads(lines):
        notes = []
        for block, author in upload.blocks:
            for note in _notes([Passage(block.start, block.end, block.shape, ())], source, PLAIN, {}):
                notes.append(note._replace(authors=(author,)) if author else note)
        if upload.release or notes:
            runs.append(Notes(upload.release, notes))
    return Changelog(runs, [], debian=True)


def _git_changelog(source: list[str], lines: list[str]) -> Changelog:
    runs: dict[Release | None, list[Note]] = {}
    for release, author, message, subject in gitlog.commits(lines):
        notes = runs.setdefault(release, [])
        for note in _notes([Passage(message.start, message.stop, Shape.PROSE, (), item=subject)], source, PLAIN, {}):
            notes.append(note._replace(authors=(author,)) if author else note)
    return Changelog([Notes(*run) for run in runs.items()], [])
