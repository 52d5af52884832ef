"""Which records of a file are on a project's notes, where the file as a whole does not say.

The earliest files are like that: one may hold the marks of all the projects that a command or a team had open.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from relnotes.marks import anchors
from relnotes.marks.header import Owner
from relnotes.marks.locating import locate
from relnotes.marks.lookup import NoteLookup, is_telling_name
from relnotes.marks.records import Record, note_id, numbers_of, raw_text_of, strings_of
from relnotes.marks.wording import Wording
from relnotes.projects.project import ProjectNotes
from relnotes.text.terms import words

_TELLING_WORDS = 15  # in a few notes together
_UNIQUE_WORDS = 30  # in one note
_RECORDS_THAT_VOUCH = 5
# The share of a document's records that must be proven for the rest to count. A new way of reading can change the
# ids of most notes, but leaves their releases; a release that we lack points to another vendor.
_SHARE_IN_PLACE = 0.3
_SHARE_OTHERWISE = 0.9
_OPENING_WORDS = 6
_TOP = 4_000  # characters
_MOST_READ = 2_000_000


class _RecordsFile:
    """What a header says of where its marks were made."""

    def __init__(self, header: Record, project: ProjectNotes, ours: Owner, lookup: NoteLookup, is_team: bool) -> None:
        self.lookup, self.is_team, self._ours = lookup, is_team, ours
        self._origin = origin = raw_text_of(header, "origin")
        self._repository = raw_text_of(header, "project") if header.get("known_by") == "repository" else ""
        self.is_our_repository = bool(ours.repository) and self._repository == ours.repository
        places = [place.rstrip("/\\") for place in (origin, *origin.split(",")) if place not in ("", "-")]
        self.is_from_here = origin == project.identity.origin != "-" or any(
            Path(document).is_relative_to(place) for place in places for document in ours.documents
        )
        self.is_from_several_sources = self.is_from_here and "," in origin and origin != ",".join(ours.sources)
        # Files that were named after a repository gathered the marks of all changelogs that link to it.
        is_mixed = bool(self._repository) and not (self.is_our_repository and ours.is_certain)
        self.is_only_ours = self.is_from_here and not is_mixed and origin == ",".join(ours.sources)

    def may_be_ours(self, records: Mapping[str, Record]) -> list[Record]:
        """The records, less those that were made on another vendor's changelog."""
        if self.is_from_here or self.is_our_repository:
            return list(records.values())
        if self._repository and self._ours.repository:
            return list(records.values()) if self.lookup.links_to(self._repository) else []
        if not (text := self._text_of_other_product()):
            return list(records.values())
        if not self._repository:
            return []
        # The header names only the first of the changelogs that linked to the repository, and ours may be another.
        theirs = f" {' '.join(words(text))} "
        return [one for one in records.values() if " ".join(Wording.of(one).words[:_OPENING_WORDS]) not in theirs]

    def _text_of_other_product(self) -> str:
        """The changelog that the header names, if it is still there and its top does not name our product."""
        with suppress(OSError, ValueError):
            if self._ours.product and Path(self._origin).is_file():
                with Path(self._origin).open(errors="replace", encoding="utf-8") as file:
                    text = file.read(_MOST_READ if self._repository else _TOP)
                return "" if self._ours.product in f"{self._origin} {text[:_TOP]}".lower() else text
        return ""

    @cached_property
    def lives_elsewhere(self) -> bool:
        return not self.is_from_here and os.path.lexists(self._origin)


class _Traces:
    """What is here of one record's note and of the notes that stood around it."""

    def __init__(self, record: Record, file: _RecordsFile) -> None:
        self.record, self.file, self.lookup = record, file, file.lookup
        self.neighbours = strings_of(record, "neighbours")
        own = self.lookup.positions_of([note_id(record)])
        self.neighbours_found = self.lookup.positions_of(self.neighbours)
        self.found = own + self.neighbours_found
        self.source = raw_text_of(record, "source")
        self.has_our_file_name = self.source in self.lookup.file_names or not self.source

    @cached_property
    def anchor(self) -> anchors.Anchor:
        return locate(self.lookup, self.record)

    @property
    def has_note(self) -> bool:
        return self.anchor.fit in (anchors.Fit.WHOLE, anchors.Fit.PART)

    @property
    def is_in_place(self) -> bool:
        """Its release is here, or its note is, or it had no release."""
        return bool(self.lookup.releases_of(self.record)) or self.has_note or not self.record.get("version")

    def has_words(self, least: int) -> bool:
        """Whether what was found is too long to be the same by chance."""
        for position in self.found:
            if (least := least - len(self.lookup.catalog.note(position).text.split())) <= 0:
                return True
        return False


def own_records(
    header: Record, records: Mapping[str, Record], project: ProjectNotes, ours: Owner, lookup: NoteLookup, is_team: bool
) -> dict[str, Record]:
    file = _RecordsFile(header, project, ours, lookup, is_team)
    by_document = defaultdict(list)
    for record in file.may_be_ours(records):
        if "upgrade" not in record and lookup.package_of(record) is not None:
            by_document[raw_text_of(record, "source"), raw_text_of(record, "package")].append(_Traces(record, file))
    ours_by_document = {document: _ours_among(traces) for document, traces in by_document.items()}
    found = [one for ours in ours_by_document.values() for one in ours]
    if len(found) >= max(_RECORDS_THAT_VOUCH, len(records) / 2):
        # Another vendor may have a CHANGELOG.md too, but hardly a release-notes-1.8.md.
        numbered = (traces for (name, _), traces in by_document.items() if any(map(str.isdigit, name)))
        found += [one for traces in numbered for one in traces if one.has_our_file_name and one.is_in_place]
    return {one.record["id"]: one.record for one in found}


def _ours_among(traces: list[_Traces]) -> list[_Traces]:
    """If many records from one document are ours, so are the rest, whose notes are now read in another way."""
    file, has_our_file_name = traces[0].file, traces[0].has_our_file_name
    if file.is_only_ours and has_our_file_name:
        return traces
    is_proven = [any(proof(one) for proof in _PROOFS) for one in traces]
    ours = [one for one, proven in zip(traces, is_proven, strict=True) if proven]
    if len(ours) < _RECORDS_THAT_VOUCH or not has_our_file_name or file.is_from_several_sources:
        return ours
    # Marks on another vendor's file of that name would give themselves away by releases that we lack.
    are_all_in_place = all(one.is_in_place for one, proven in zip(traces, is_proven, strict=True) if not proven)
    return traces if len(ours) >= len(traces) * (_SHARE_IN_PLACE if are_all_in_place else _SHARE_OTHERWISE) else ours


def _by_file_name(traces: _Traces) -> bool:
    """A name such as `ferry-news.md`, unlike `CHANGELOG.md`."""
    if not (traces.has_our_file_name and is_telling_name(traces.source)):
        return False
    return traces.file.is_from_here or (not traces.file.lives_elsewhere and (bool(traces.found) or traces.has_note))


def _by_unique_note(traces: _Traces) -> bool:
    """No two vendors have the same words with the same pull request, or the same long text, in one version."""
    is_unique = numbers_of(traces.record, "refs") or raw_text_of(traces.record, "text").count(" ") >= _UNIQUE_WORDS
    if not is_unique or not traces.has_note:
        return False
    note = traces.lookup.catalog.note(traces.anchor.positions[0])
    return not numbers_of(traces.record, "refs") or not set(note.refs).isdisjoint(numbers_of(traces.record, "refs"))


def _by_neighbours(traces: _Traces) -> bool:
    """The notes that stood around the marked one are here. The less else is known, the more of them must be."""
    file, found = traces.file, len(traces.neighbours_found)
    if not traces.neighbours:  # it was the only note
        return (file.is_team and traces.has_our_file_name) or (traces.has_note and not file.lives_elsewhere)
    if file.is_from_here and traces.has_our_file_name:
        return found > 0 and (not file.is_from_several_sources or traces.is_in_place)
    return 2 * found >= len(traces.neighbours) and traces.is_in_place and _are_telling_neighbours(traces)


def _are_telling_neighbours(traces: _Traces) -> bool:
    was_moved = not traces.file.lives_elsewhere
    if traces.has_note:
        return was_moved or (len(traces.found) >= 3 and traces.has_words(_TELLING_WORDS))
    # The neighbours may be ours and the note another project's, if the two were once read as one.
    is_our_document = traces.has_our_file_name or len(traces.lookup.file_names) == 1
    are_all_here = len(traces.neighbours_found) == len(traces.neighbours)
    return is_our_document and ((are_all_here and was_moved) or traces.has_words(_TELLING_WORDS))


def _by_package_name(traces: _Traces) -> bool:
    """The record names a package of ours, and its note is there."""
    package = raw_text_of(traces.record, "package")
    return package in traces.lookup.packages and traces.has_our_file_name and traces.has_note


_PROOFS: tuple[Callable[[_Traces], bool], ...] = (_by_file_name, _by_neighbours, _by_package_name, _by_unique_note)
