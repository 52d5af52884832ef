"""From the text of one document to its releases and notes, by the first format that knows the text."""

from collections.abc import Callable
from typing import NamedTuple

from relnotes.reading.blocks import Shape
from relnotes.reading.headings.choosing import Pattern
from relnotes.reading.outline import Outline, Passage
from relnotes.reading.prose import MARKDOWN, PLAIN, notes_of, read_prose
from relnotes.reading.runs import Changelog, Notes
from relnotes.reading.syntax import debian, gitlog, json_notes, markdown
from relnotes.values import Note, Release


class _Document(NamedTuple):
    text: str
    name: str
    version: str | None
    source: list[str]  # the lines as written
    lines: list[str]  # with spaces for tabs


_Format = Callable[[_Document], Changelog | None]  # None if the document is in another format


def read_changelog(text: str, name: str = "", version: str | None = None) -> Changelog:
    """Read clean text. The name may give the version, and tips the balance between syntaxes.

    `version` is the release of the notes that name none, as in a news fragment.
    """
    source = text.split("\n")
    lines = [line.expandtabs(4) for line in source] if "\t" in text else source
    document = _Document(text, name, version, source, lines)
    changelog = next(found for read in _FORMATS if (found := read(document)))
    if not version:
        return changelog
    return changelog._replace(runs=[run._replace(release=run.release or Release(version)) for run in changelog.runs])


def _json(document: _Document) -> Changelog | None:
    items = json_notes.read(document.text, document.name)
    return None if items is None else Changelog([_feed_run(item) for item in items], [])


def _feed_run(item: json_notes.Item) -> Notes:
    """The release is known, and every note points at the line of its record."""
    lines = item.body.expandtabs(4).split("\n")
    reading = markdown.read(lines, ())
    blocks = json_notes.body_blocks(item, lines, reading.blocks)
    passages = Outline(lines, blocks, Pattern({}, {}, subject=""), literal=False).chapters[0].passages
    notes = notes_of(passages, lines, MARKDOWN, reading.definitions)
    return Notes(item.release, [note._replace(lines=(item.line, item.line)) for note in notes])


def _debian(document: _Document) -> Changelog | None:
    if not debian.recognises(document.lines):
        return None
    runs = []
    for upload in debian.uploads(document.lines):
        notes = []
        for block, author in upload.blocks:
            notes += _plain_notes(Passage(block.start, block.end, block.shape, ()), author, document)
        if upload.release or notes:
            runs.append(Notes(upload.release, notes))
    return Changelog(runs, [], "debian")


def _git_log(document: _Document) -> Changelog | None:
    if not gitlog.recognises(document.lines):
        return None
    runs: dict[Release | None, list[Note]] = {}
    for release, author, message, subject in gitlog.commits(document.lines):
        passage = Passage(message.start, message.stop, Shape.PROSE, (), item=subject)
        runs.setdefault(release, []).extend(_plain_notes(passage, author, document))
    return Changelog([Notes(*run) for run in runs.items()], [])


def _plain_notes(passage: Passage, author: str | None, document: _Document) -> list[Note]:
    notes = notes_of([passage], document.source, PLAIN, {})
    return [note._replace(authors=(author,)) for note in notes] if author else notes


def _prose(document: _Document) -> Changelog:
    return read_prose(document.text, document.name)


# Tried in order. The last takes any text.
_FORMATS: tuple[_Format, ...] = (_json, _debian, _git_log, _prose)
