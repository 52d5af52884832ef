"""One document, read and indexed: the unit that the cache keeps, so that only changed files are parsed again."""

import hashlib
import marshal
import re
import zlib
from array import array
from collections import Counter, defaultdict
from dataclasses import astuple
from typing import Any, NamedTuple

from relnotes.facts.kinds import section_kind
from relnotes.reading.changelog import read_changelog
from relnotes.text import terms
from relnotes.text.versions import Scheme, parse_version
from relnotes.values import Note

NOTES_PER_CHUNK = 16
_CHERRY_PICK = re.compile(
    r"(?:\[release[\w.-]*\] )?(?:automated )?cherry[- ]?picks?(?: of)? "
    r"(?P<pulls>(?:#\d{1,9},? ?)+)(?:(?:on|to) [\w./-]+)?:? ?"
)
_REPOSITORY = re.compile(
    r"https://(?:github|gitlab)\.com/([\w.-]+/[\w.-]+)/(?:-/)?(?:pull|issues|merge_requests|commit|compare|releases)/"
)


class Part(NamedTuple):
    """Only built-in types, so that `marshal` can store it. Notes are numbered from 0 in file order."""

    runs: list[tuple[tuple[Any, ...] | None, int]]  # a release's fields, and how many notes follow
    chunks: list[bytes]  # a few notes each, compressed
    texts: list[str]  # folded, for phrases
    keys: bytes  # for each note, the hashes of its identity, its text and its pull requests
    postings: dict[str, bytes]  # "field:term" to note numbers
    repositories: dict[str, int]
    warnings: list[str]
    scheme: Scheme


def make_part(text: str, name: str, default_version: str | None = None) -> Part:
    changelog = read_changelog(text, name, default_version)
    repositories = Counter(name.lower() for name in _REPOSITORY.findall(text))
    home = repositories.most_common(1)[0][0] if len(repositories) > 1 else None
    notes = [_with_own_pulls(note, home) if home else note for run in changelog.runs for note in run.notes]
    texts = [terms.folded(note.text) for note in notes]
    keys = array("q")
    for run in changelog.runs:
        written = run.release.version if run.release else None
        version = parse_version(written or "", changelog.scheme)
        release = version.canonical if version else written
        for number in range(first := len(keys) // 3, first + len(run.notes)):
            keys.extend(_keys(notes[number], texts[number], release))
    rows = list(map(tuple, notes))
    chunks = [rows[start : start + NOTES_PER_CHUNK] for start in range(0, len(rows), NOTES_PER_CHUNK)]
    return Part(
        runs=[(astuple(run.release) if run.release else None, len(run.notes)) for run in changelog.runs],
        chunks=[zlib.compress(marshal.dumps(chunk), 1) for chunk in chunks],
        texts=texts,
        keys=keys.tobytes(),
        postings=_postings(notes),
        repositories=dict(repositories),
        warnings=changelog.warnings,
        scheme=changelog.scheme,
    )


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)


def _with_own_pulls(note: Note, repository: str) -> Note:
    """The number of a pull request in another repository says nothing about which change this is."""
    foreign = {link.rstrip("/").rpartition("/")[2] for link in note.links if f"/{repository}/" not in link.lower()}
    return note._replace(pulls=tuple(pull for pull in note.pulls if str(pull) not in foreign)) if foreign else note


def _keys(note: Note, folded: str, release: str | None) -> tuple[int, int, int]:
    """The lowest bit of the text's hash says whether it is long enough to tell a change from all others."""
    identity = digest(f"{release}\n{folded}\n{sorted(note.refs)}")
    pulls = sorted(note.pulls)
    if picked := _CHERRY_PICK.match(folded):
        folded = folded[picked.end() :]
        pulls = sorted(map(int, re.findall(r"\d+", picked["pulls"])))
    folded = folded.rstrip(". ")
    is_telling = folded.count(" ") >= 3 or (not folded.isascii() and sum(map(terms.is_unspaced, folded[:40])) >= 8)
    return identity, digest(folded) & ~1 | is_telling, digest(str(pulls)) if pulls else 0


def _postings(notes: list[Note]) -> dict[str, bytes]:
    words: dict[str, list[int]] = defaultdict(list)
    fields: dict[str, list[int]] = defaultdict(list)
    for number, note in enumerate(notes):
        # Prose often leaves its subject to the heading above it.
        is_titled = note.section and note.markup[:1].isalpha() and not section_kind(note.section[-1])
        for term in terms.terms(f"{note.text} {note.section[-1]}" if is_titled else note.text):
            words[term].append(number)
        fields[f"kind:{note.kind}"].append(number)
        for name, _ in note.alerts:
            fields[f"alert:{name}"].append(number)
        for field, values in (("ref", note.refs), ("author", note.authors), ("group", note.groups), ("cve", note.cves)):
            for value in values:
                fields[f"{field}:{value}".lower()].append(number)
    fields.update((f":{word}", numbers) for word, numbers in words.items())
    return {key: array("I", numbers).tobytes() for key, numbers in fields.items()}
