"""Make notes from the records of a structured file, whose releases are known and need no headings."""

from dataclasses import replace

from relnotes.facts.trailers import Credits, group_name
from relnotes.reading.blocks import Shape
from relnotes.reading.headings.choosing import Pattern
from relnotes.reading.outline import Outline
from relnotes.reading.passages import Passage
from relnotes.reading.prose import MARKDOWN, RST, notes_of
from relnotes.reading.runs import Notes
from relnotes.reading.syntax import json_notes, yaml_notes
from relnotes.text.patterns import regex
from relnotes.values import Note

_NUMBERED = regex(r"(?:^#?|/(?:pull|issues|merge_requests)/)(\d{1,9})/?$")  # 12, or https://…/pull/12


def json_run(item: json_notes.JsonItem) -> Notes:
    """The body is Markdown with any number of notes, and each points at the line of the record."""
    lines = item.body.expandtabs(4).split("\n")
    reading = MARKDOWN.read(lines, ())
    blocks = json_notes.body_blocks(item, lines, reading.blocks)
    passages = Outline(lines, blocks, Pattern({}, {}, subject=""), literal=False).chapters[0].passages
    notes = notes_of(passages, lines, MARKDOWN, reading.definitions)
    return Notes(item.release, [note._replace(lines=(item.line, item.line)) for note in notes])


def yaml_run(run: yaml_notes.Run, date: str | None) -> Notes:
    release = run.release and replace(run.release, date=date)
    return Notes(release, [_with_fields(note, item) for item in run.items for note in _yaml_note(item)])


def _yaml_note(item: yaml_notes.YamlItem) -> list[Note]:
    """An item is one note, whatever paragraphs and lists it holds, so it is read as one bullet."""
    syntax = RST if item.is_rst else MARKDOWN
    written = item.text.expandtabs(4).strip().split("\n")
    has_link_targets = ".. _" in item.text or "]: " in item.text
    definitions = syntax.read(written, ()).definitions if has_link_targets else {}
    lines = [f"- {written[0]}", *(line and f"  {line}" for line in written[1:])]
    return notes_of([Passage(0, len(lines), Shape.ITEM, item.section)], lines, syntax, definitions)


def _with_fields(note: Note, item: yaml_notes.YamlItem) -> Note:
    """Add what the keys around the text say."""
    credits = Credits()
    for reference in item.references:
        if numbered := _NUMBERED.search(reference):
            credits.add_reference(numbered[1], reference, is_issue=True)
        else:
            credits.add_link(reference)
    return note._replace(
        lines=item.text.lines,
        refs=tuple(dict.fromkeys((*note.refs, *credits.refs))),
        pulls=tuple(dict.fromkeys((*note.pulls, *credits.pulls))),
        links=tuple(dict.fromkeys((*note.links, *credits.links))),
        groups=(group_name(item.group),) if item.group else note.groups,
    )
