"""From the text of one document to its releases and notes."""

from relnotes.reading.blocks import Shape
from relnotes.reading.headings.choosing import Pattern
from relnotes.reading.outline import Outline, Passage
from relnotes.reading.prose import MARKDOWN, PLAIN, notes_of, read_prose
from relnotes.reading.runs import Changelog, Notes
from relnotes.reading.syntax import debian, gitlog, json_notes, markdown
from relnotes.values import Note, Release


def read_changelog(text: str, name: str = "", version: str | None = None) -> Changelog:
    """Read clean text. The name may give the version, and tips the balance between syntaxes.

    `version` is the release of the notes that name none, as in a news fragment.
    """
    changelog = _read(text, name)
    if not version:
        return changelog
    return changelog._replace(runs=[run._replace(release=run.release or Release(version)) for run in changelog.runs])


def _read(text: str, name: str) -> Changelog:
    if (items := json_notes.read(text, name)) is not None:
        return Changelog([_feed_run(item) for item in items], [])
    source = text.split("\n")
    lines = [line.expandtabs(4) for line in source] if "\t" in text else source
    if debian.recognises(lines):
        return _debian_changelog(source, lines)
    if gitlog.recognises(lines):
        return _git_changelog(source, lines)
    return read_prose(text, name)


def _feed_run(item: json_notes.Item) -> Notes:
    """The release is known, and every note points at the line of its record."""
    lines = item.body.expandtabs(4).split("\n")
    reading = markdown.read(lines, ())
    blocks = json_notes.body_blocks(item, lines, reading.blocks)
    passages = Outline(lines, blocks, Pattern({}, {}, subject=""), literal=False).chapters[0].passages
    notes = notes_of(passages, lines, MARKDOWN, reading.definitions)
    return Notes(item.release, [note._replace(lines=(item.line, item.line)) for note in notes])


def _debian_changelog(source: list[str], lines: list[str]) -> Changelog:
    runs = []
    for upload in debian.uploads(lines):
        notes = []
        for block, author in upload.blocks:
            for note in notes_of([Passage(block.start, block.end, block.shape, ())], source, PLAIN, {}):
                notes.append(note._replace(authors=(author,)) if author else note)
        if upload.release or notes:
            runs.append(Notes(upload.release, notes))
    return Changelog(runs, [], "debian")


def _git_changelog(source: list[str], lines: list[str]) -> Changelog:
    runs: dict[Release | None, list[Note]] = {}
    for release, author, message, subject in gitlog.commits(lines):
        notes = runs.setdefault(release, [])
        for note in notes_of([Passage(message.start, message.stop, Shape.PROSE, (), item=subject)], source, PLAIN, {}):
            notes.append(note._replace(authors=(author,)) if author else note)
    return Changelog([Notes(*run) for run in runs.items()], [])
