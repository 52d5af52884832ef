"""One document, read and indexed: the unit that the cache keeps, so that only changed files are parsed again."""

import marshal
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice

from relnotes.catalog.ids import keys_of
from relnotes.catalog.stored import NOTES_PER_CHUNK, ParsedDocument, fields_of
from relnotes.documents.excerpt import Excerpt
from relnotes.facts.chores import is_chore
from relnotes.facts.kinds import section_kind
from relnotes.reading.changelog import read_changelog
from relnotes.reading.evidence import find_evidence
from relnotes.reading.runs import Changelog, Notes
from relnotes.text import terms
from relnotes.text.versions import parse_version
from relnotes.values import UNRELEASED, Note, Release


def parse_document(
    text: str,
    name: str,
    default_version: str | None = None,
    lines_before: int = 0,
    excerpt: Excerpt = Excerpt(),  # noqa: B008
) -> ParsedDocument:
    """`lines_before` is for a piece from the middle of a file."""
    window = excerpt.window
    changelog = read_changelog(text, name, default_version, window and (lambda release: window.holds(release.version)))
    if window and changelog.scheme == "decimal":  # its releases run in another order than the window's
        changelog = read_changelog(text, name, default_version)
    if excerpt.first_lines is not None:
        changelog = changelog._replace(runs=list(_chosen(changelog.runs, excerpt, lines_before)))
    evidence = find_evidence(text, changelog)
    notes = [note for run in changelog.runs for note in run.notes]
    if evidence.repositories:
        notes = [_with_own_pulls(note, evidence.repositories[0]) if note.pulls else note for note in notes]
    if lines_before:
        notes = [note._replace(lines=(note.lines[0] + lines_before, note.lines[1] + lines_before)) for note in notes]
    texts = [terms.folded(note.text) for note in notes]
    rows = list(map(tuple, notes))
    chunks = [rows[start : start + NOTES_PER_CHUNK] for start in range(0, len(rows), NOTES_PER_CHUNK)]
    return ParsedDocument(
        runs=[(fields_of(run.release) if run.release else None, len(run.notes)) for run in changelog.runs],
        chunks=[zlib.compress(marshal.dumps(chunk), 1) for chunk in chunks],
        texts=texts,
        keys=_keys(changelog, notes, texts),
        postings=_postings(notes),
        evidence=tuple(evidence),
        warnings=changelog.warnings,
        scheme=changelog.scheme,
        aliases=changelog.aliases,
    )


def _chosen(runs: list[Notes], excerpt: Excerpt, lines_before: int) -> Iterator[Notes]:
    first_lines = set(excerpt.first_lines or ())
    for release, notes in runs:
        if chosen := [note for note in notes if note.lines[0] + lines_before in first_lines]:
            is_shipped = release and release.version == UNRELEASED and excerpt.unreleased_as
            yield Notes(Release(is_shipped, release.package) if release and is_shipped else release, chosen)


def _keys(changelog: Changelog, notes: list[Note], texts: list[str]) -> bytes:
    keys, numbers = array("q"), count()
    for run in changelog.runs:
        written = run.release.version if run.release else None
        version = parse_version(written or "", changelog.scheme)
        release = version.canonical if version else written
        for number in islice(numbers, len(run.notes)):
            keys.extend(keys_of(notes[number], texts[number], release))
    return keys.tobytes()


def _with_own_pulls(note: Note, repository: str) -> Note:
    """The number of a pull request in another repository says nothing about which change this is."""
    name = repository[repository.index("/") :]  # without its owner, who may have changed
    foreign = {link.rstrip("/").rpartition("/")[2] for link in note.links if f"{name}/" not in link.lower()}
    return note._replace(pulls=tuple(pull for pull in note.pulls if str(pull) not in foreign)) if foreign else note


def _postings(notes: list[Note]) -> dict[str, bytes]:
    words: dict[str, list[int]] = defaultdict(list)
    fields: dict[str, list[int]] = defaultdict(list)
    for number, note in enumerate(notes):
        # Prose often leaves its subject to the heading above it.
        is_titled = note.section and note.markup[:1].isalpha() and not section_kind(note.section[-1])
        for term in terms.terms(f"{note.text} {note.section[-1]}" if is_titled else note.text):
            words[term].append(number)
        fields[f"kind:{note.kind}"].append(number)
        if is_chore(note):
            fields["is:chore"].append(number)
        for name, _ in note.alerts:
            fields[f"alert:{name}"].append(number)
        for field, values in (("ref", note.refs), ("author", note.authors), ("group", note.groups), ("cve", note.cves)):
            for value in values:
                fields[f"{field}:{value}".lower()].append(number)
    fields.update((f":{word}", numbers) for word, numbers in words.items())
    return {key: array("I", numbers).tobytes() for key, numbers in fields.items()}
