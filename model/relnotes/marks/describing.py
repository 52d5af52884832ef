"""What a record says of its note, so that it can be found again and told from those that resemble it."""

from relnotes.marks.lookup import NoteLookup, directory_name, file_name
from relnotes.marks.records import TEXT_LENGTH, Record
from relnotes.marks.release_notes import ReleaseNotes
from relnotes.text.terms import folded
from relnotes.values import UNRELEASED

_LOOKALIKE_SCORE = 70
_MOST_LOOKALIKES = 12
_MOST_COPIES = 20


def describe_release(lookup: NoteLookup, position: int) -> Record:
    """Where a note is: its release, package and file."""
    catalog = lookup.catalog
    source, release = catalog.located(position)[1], catalog.release_at(position)
    place: Record = {
        "version": release.version or None,
        "package": release.package,
        "source": file_name(source),
        "directory": directory_name(source),
    }
    if len(lookup.packages) > 1:
        place["among_packages"] = True
    if release.version == UNRELEASED or release.pending:
        older = catalog.releases[catalog.release_index(position) + 1 :]
        place["after"] = next((one.version for one in older if one.package == release.package and one.version), None)
    return place


def describe_note(lookup: NoteLookup, position: int) -> Record:
    catalog = lookup.catalog
    if position >= catalog.note_count:  # a finding is known by its id alone
        finding, version = catalog.note(position), catalog.findings.version
        return {
            "id": catalog.id(position),
            "origin": finding.origin,
            "version": version,
            "text": finding.text[:TEXT_LENGTH],
        }
    release, copies = catalog.release_at(position), catalog.copies(position)
    notes = lookup.notes_of(release)
    note = notes.at[position]
    lookalikes = [notes.at[other] for other in _lookalikes(position, notes).difference(copies)]
    around = [other for other in range(position - 2, position + 3) if 0 <= other < catalog.note_count]
    record = {
        "id": note.id,
        **describe_release(lookup, position),
        "section": note.section,
        "text": note.wording.text[:TEXT_LENGTH],
        "refs": list(note.refs),
        "pulls": list(note.pulls),
        "copies": [catalog.id(copy) for copy in copies[:_MOST_COPIES] if copy != position],
        "lookalikes": sorted(other.id for other in lookalikes),
        "has_twin": any(other.wording.words == note.wording.words for other in lookalikes),
    }
    if len(note.wording.text) >= TEXT_LENGTH:
        record["rest"] = note.wording.text[TEXT_LENGTH:]
    if "after" in record:
        # The ids of these notes will change with their heading, unlike those of the release below.
        record["lookalike_texts"] = sorted(folded(other.wording.text[:TEXT_LENGTH]) for other in lookalikes)
        around += range(release.stop, min(catalog.note_count, release.stop + 3))
    return record | {"neighbours": [catalog.id(other) for other in dict.fromkeys(around) if other != position]}


def _lookalikes(position: int, notes: ReleaseNotes) -> set[int]:
    """The notes of the release with similar words or the same pull requests."""
    from rapidfuzz import fuzz  # slow to import, and only a save needs it here

    own = notes.at[position]
    start = own.wording.joined[:TEXT_LENGTH]
    similar = [
        other
        for other in notes.resembling(own.wording.words, _MOST_LOOKALIKES)
        if fuzz.ratio(start, notes.at[other].wording.joined[:TEXT_LENGTH], score_cutoff=_LOOKALIKE_SCORE)
    ]
    twins, siblings = notes.with_words(own.wording), notes.with_pulls(own.pulls)
    return {*similar, *twins[:_MOST_LOOKALIKES], *siblings[:_MOST_LOOKALIKES]}
