"""From the text of one document to its releases and notes, by the first format that knows the text."""

from collections.abc import Callable

from relnotes.reading.blocks import Shape
from relnotes.reading.passages import Passage
from relnotes.reading.prose import MARKDOWN, PLAIN, ProseDocument, notes_of, read_prose
from relnotes.reading.records import json_run, yaml_run
from relnotes.reading.releases import settled_dates
from relnotes.reading.runs import Changelog, IsWanted, Notes
from relnotes.reading.schemes import find_scheme
from relnotes.reading.syntax import debian, gitlog, html_page, json_notes, mdx, structured, yaml_notes
from relnotes.reading.syntax.markdown_writer import Translation
from relnotes.values import Note, Release

_Format = Callable[[ProseDocument], Changelog | None]  # None if the document is in another format


def read_changelog(text: str, name: str = "", version: str | None = None, wanted: IsWanted | None = None) -> Changelog:
    """Read clean text. The name may give the version, and tips the balance between syntaxes.

    `version` is the release of the notes that name none, as in a news fragment. A release that is not `wanted` may
    come without its notes, which saves most of the time.
    """
    document = ProseDocument.of(text, name, version, wanted)
    changelog = next(found for read in _FORMATS if (found := read(document)))
    if changelog.scheme == "plain":
        changelog = changelog._replace(scheme=find_scheme([run.release for run in changelog.runs if run.release]))
    if not version:
        return changelog
    return changelog._replace(runs=[run._replace(release=run.release or Release(version)) for run in changelog.runs])


def _json(document: ProseDocument) -> Changelog | None:
    items = json_notes.read(document.text, document.name)
    return None if items is None else Changelog([json_run(item) for item in items], [])


def _yaml(document: ProseDocument) -> Changelog | None:
    runs = yaml_notes.read(document.text, document.name)
    if runs is None:
        return None
    dates, warnings = settled_dates([run.date for run in runs if run.date], document.name)
    return Changelog([yaml_run(run, run.date and dates.get(run.date)) for run in runs], warnings)


def _translated(translate: Callable[[str, str], Translation | None]) -> _Format:
    """A format that becomes Markdown. Its notes then point at the lines of the source."""

    def read(document: ProseDocument) -> Changelog | None:
        if not (translation := translate(document.text, document.name)):
            return None
        syntax = MARKDOWN if translation.is_markdown else None
        translated = ProseDocument.of(translation.text, document.name, document.version, document.wanted)
        changelog = read_prose(translated, syntax)
        for _, notes in changelog.runs:
            notes[:] = [note._replace(lines=translation.in_source(note.lines)) for note in notes]
        return changelog

    return read


def _refuse_other_structures(document: ProseDocument) -> None:
    structured.refuse(document.text, document.name)


def _debian(document: ProseDocument) -> Changelog | None:
    if not debian.recognises(document.lines):
        return None
    document = document._replace(source=debian.without_comments(document.source))
    runs = []
    for upload in debian.uploads(debian.without_comments(document.lines)):
        notes = []
        for block, author in upload.blocks:
            notes += _plain_notes(Passage(block.start, block.end, block.shape, ()), author, document)
        if upload.release or notes:
            runs.append(Notes(upload.release, notes))
    return Changelog(runs, [], "debian")


def _git_log(document: ProseDocument) -> Changelog | None:
    if not gitlog.recognises(document.lines):
        return None
    runs: dict[Release | None, list[Note]] = {}
    log = gitlog.read(document.lines, document.name)
    for release, author, message, subject in log.commits:
        passage = Passage(message.start, message.stop, Shape.PROSE, (), item=subject)
        runs.setdefault(release, []).extend(_plain_notes(passage, author, document))
    return Changelog([Notes(*run) for run in runs.items()], log.warnings)


def _plain_notes(passage: Passage, author: str | None, document: ProseDocument) -> list[Note]:
    notes = notes_of([passage], document.source, PLAIN, {})
    return [note._replace(authors=(author,)) for note in notes] if author else notes


# Tried in order. The last takes any text.
_FORMATS: tuple[_Format, ...] = (
    _json,
    _yaml,
    _translated(html_page.read),
    _refuse_other_structures,
    _translated(mdx.read),
    _debian,
    _git_log,
    read_prose,
)
