"""Follow a note that has lost its id: it was released, reworded, merged, split, or given another version."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cached_property

from rapidfuzz import fuzz

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.marks import meaning, regrouping
from relnotes.marks.anchors import Anchor, Fit, position_by_id
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import TEXT_LENGTH, Record, numbers_of, raw_text_of, strings_of
from relnotes.marks.release_notes import ReleaseNote, ReleaseNotes, candidate_at
from relnotes.marks.wording import Wording
from relnotes.text.terms import folded
from relnotes.values import UNRELEASED

_LEAST_SCORE = 70
_CLEAR_MARGIN = 6
_MOST_CANDIDATES = 12

Notes = dict[int, ReleaseNote]


class _NoteSearch:
    """One record, and the notes that its own may have become."""

    def __init__(self, lookup: NoteLookup, record: Record, releases: list[ReleaseSpan]) -> None:
        self.lookup, self.catalog, self.record, self.releases = lookup, lookup.catalog, record, releases
        self.wording = Wording.of(record)
        self.pulls = set(numbers_of(record, "pulls"))
        self.section = raw_text_of(record, "section")
        self.neighbours = strings_of(record, "neighbours")

    def among(self, pick: Callable[[ReleaseNotes], list[int]], releases: Iterable[ReleaseSpan] | None = None) -> Notes:
        """Some notes of each release, less those that are known to be other notes."""
        return {
            position: notes.at[position]
            for notes in map(self.lookup.notes_of, self.releases if releases is None else releases)
            for position in pick(notes)[: 4 * _MOST_CANDIDATES]
            if not self.is_other(notes.at[position])
        }

    def is_other(self, note: ReleaseNote) -> bool:
        """It stood beside the record's note, so it cannot be that note."""
        if note.wording.words == self.wording.words:  # among twins, ids shift
            return note.id in self._other_ids and note.section != self.section
        return note.id in self._other_ids or bool(
            self._other_texts and folded(note.wording.text[:TEXT_LENGTH]) in self._other_texts
        )

    def has_other_pulls(self, note: ReleaseNote) -> bool:
        return bool(self.pulls and note.pulls and self.pulls.isdisjoint(note.pulls))

    def one_change(self, positions: Iterable[int], fit: Fit = Fit.WHOLE) -> Anchor | None:
        """An anchor, if the notes are all copies of one change."""
        positions = list(positions)
        is_one = len({self.catalog.leaders[position] for position in positions}) == 1
        return Anchor(fit, (positions[0],)) if is_one else None

    @cached_property
    def shortlist(self) -> Notes:
        return self.among(lambda notes: notes.resembling(self.wording.words))

    @cached_property
    def _other_ids(self) -> set[str]:
        return {*strings_of(self.record, "lookalikes"), *self.neighbours} - set(strings_of(self.record, "copies"))

    @cached_property
    def _other_texts(self) -> set[str]:
        return set(strings_of(self.record, "lookalike_texts"))


def follow(lookup: NoteLookup, record: Record, releases: list[ReleaseSpan]) -> Anchor:
    search = _NoteSearch(lookup, record, releases)
    anchor = next(filter(None, (rule(search) for rule in _RULES)), None)
    if anchor and anchor.fit is not Fit.CHANGED:
        return anchor
    # A copy may still say what was marked, but not if it is folded into the note that now says something else.
    changed = {lookup.catalog.leaders[position] for position in anchor.positions} if anchor else ()
    for copy in lookup.positions_of(strings_of(record, "copies")):
        if lookup.catalog.leaders[copy] not in changed:
            return Anchor(Fit.WHOLE, (copy,))
    return anchor or _in_another_release(search) or Anchor(Fit.GONE)


def _shipped(search: _NoteSearch) -> Anchor | None:
    """Once a note has shipped, the same words under Unreleased are a new note with the old id."""
    if "after" not in search.record:
        return None
    return _same_words(search, [release for release in search.releases if release.version != UNRELEASED])


def _same_id(search: _NoteSearch) -> Anchor | None:
    if (position := position_by_id(search.lookup, search.record, search.releases)) is None:
        return None
    if "section" not in search.record or candidate_at(search.catalog, position).section == search.section:
        return Anchor(Fit.WHOLE, (position,))
    # An id counts equal notes by their order, so among twins the section decides.
    twin = _same_words(search, [search.catalog.release_at(position)])
    return twin or (None if search.record.get("has_twin") else Anchor(Fit.WHOLE, (position,)))


def _same_words(search: _NoteSearch, releases: list[ReleaseSpan] | None = None) -> Anchor | None:
    notes = search.among(lambda notes: notes.with_words(search.wording), releases)
    same = [
        position
        for position, note in notes.items()
        if not search.has_other_pulls(note) and _has_same_signs(search.wording, note.wording)
    ]
    if search.record.get("has_twin") or not search.one_change(same):
        same = [position for position in same if notes[position].section == search.section]
    if same and "after" in search.record:  # it shipped in the first release since; later ones only repeat its words
        same = [position for position in same if position in search.catalog.release_at(max(same)).span]
    return search.one_change(same)


def _has_same_signs(old: Wording, new: Wording) -> bool:
    """Equal words can still differ in meaning, as in ">= 3" and "< 3"."""
    return old.text == new.text or not meaning.contradicts(old, new)


def _split(search: _NoteSearch) -> Anchor | None:
    for position, note in search.shortlist.items():
        if regrouping.may_be_piece(note.wording, search.wording):
            notes = search.lookup.notes_of(search.catalog.release_at(position)).at
            if pieces := regrouping.pieces_around(position, notes, search.wording, search.is_other):
                return Anchor(Fit.WHOLE, pieces)
    return None


def _merged(search: _NoteSearch) -> Anchor | None:
    """The old words stand in one longer note. Among several, its heading or its pull request must tell."""
    hosts = {
        position: note
        for position, note in (_under_its_heading(search) | search.shortlist).items()
        if regrouping.holds(note.wording, search.wording) and _may_hold_its_pulls(search, note)
    }
    titled = [position for position, note in hosts.items() if regrouping.starts_with_heading(note, search.section)]
    if search.record.get("has_twin"):
        return search.one_change(titled, Fit.PART)
    cited = [position for position, note in hosts.items() if not search.pulls.isdisjoint(note.refs)]
    anchor = search.one_change(titled or cited or hosts, Fit.PART)
    return anchor if not anchor or titled else _merged_or_extended(search, anchor, hosts)


def _may_hold_its_pulls(search: _NoteSearch, note: ReleaseNote) -> bool:
    """A merged note may cite a part's pull request in its text, and no longer as its own."""
    is_cited = any(str(pull) in note.wording.words or pull in note.refs for pull in search.pulls)
    return is_cited or not search.has_other_pulls(note)


def _merged_or_extended(search: _NoteSearch, merged: Anchor, hosts: Notes) -> Anchor:
    """If no note beside it is gone, nothing was merged into the note: its author has added to it."""
    if len(search.lookup.positions_of(search.neighbours)) < len(search.neighbours):
        return merged
    edited = _edited(search)
    return edited if edited and edited.positions == merged.positions and _is_close(search, hosts) else merged


def _under_its_heading(search: _NoteSearch) -> Notes:
    heading = Wording(search.section.rpartition(" > ")[2]).words
    return search.among(lambda notes: notes.resembling([*heading, *search.wording.words])) if heading else {}


def _is_close(search: _NoteSearch, notes: Notes) -> bool:
    return any(_score(search.wording, note.wording) for note in notes.values())


def _edited(search: _NoteSearch) -> Anchor | None:
    """The only note of its pull requests, or the one that is clearly most like it. It may have changed its meaning."""
    if search.record.get("has_twin"):
        return None
    same_pulls = search.among(lambda notes: notes.with_pulls(search.pulls))
    anchor = None if strings_of(search.record, "lookalikes") else search.one_change(same_pulls)
    by_pulls, notes = anchor is not None, same_pulls | search.shortlist
    if not (anchor := anchor or _most_alike(search, notes)):
        return None
    old, new = search.wording, notes[anchor.positions[0]].wording.cut_like(search.wording)
    is_same = not meaning.contradicts(old, new) and (by_pulls or meaning.is_light_rewording(old, new))
    return anchor if is_same else anchor._replace(fit=Fit.CHANGED)


def _most_alike(search: _NoteSearch, notes: Notes) -> Anchor | None:
    scores = {
        at: _score(search.wording, note.wording) for at, note in notes.items() if not search.has_other_pulls(note)
    }
    if (best := max(scores.values(), default=0)) < _LEAST_SCORE:
        return None
    return search.one_change(
        sorted((at for at in scores if scores[at] > best - _CLEAR_MARGIN), key=scores.__getitem__)[::-1]
    )


def _score(old: Wording, new: Wording) -> float:
    """From 0 to 100. Scores too low to matter are 0, which is quicker to find out."""
    return fuzz.ratio(old.joined, new.cut_like(old).joined, score_cutoff=_LEAST_SCORE - _CLEAR_MARGIN)


_RULES: tuple[Callable[[_NoteSearch], Anchor | None], ...] = (_shipped, _same_id, _same_words, _split, _merged, _edited)


def _in_another_release(search: _NoteSearch) -> Anchor | None:
    """The same words under a corrected version. Words recur, so the notes around must be the same too."""
    if raw_text_of(search.record, "source") not in search.lookup.file_names:
        return None
    catalog, package = search.catalog, search.lookup.package_of(search.record) or {}
    found = {}
    for position in search.lookup.with_words(search.wording.longest_words(5))[:_MOST_CANDIDATES]:
        note, release = candidate_at(catalog, position), catalog.release_at(position)
        is_same = note.wording.cut_like(search.wording).words == search.wording.words
        if search.is_other(note) or search.has_other_pulls(note) or (package and release not in package.values()):
            continue
        if is_same or regrouping.holds(note.wording, search.wording):
            found[position] = Fit.WHOLE if is_same else Fit.PART
    had_no_version = not raw_text_of(search.record, "version") and len(search.wording.words) >= 4
    anchor = search.one_change(at for at in found if had_no_version or _has_same_neighbours(search, at))
    return anchor and anchor._replace(fit=found[anchor.positions[0]])


def _has_same_neighbours(search: _NoteSearch, position: int) -> bool:
    catalog, name = search.catalog, raw_text_of(search.record, "version")
    version = search.lookup.version(name)
    near = [
        other for other in range(position - 2, position + 3) if 0 <= other < catalog.note_count and other != position
    ]
    around = [other for other in near if catalog.release_at(other) not in search.releases]  # those that moved too
    ids = set(map(catalog.id, around))
    for note in map(catalog.note, around):
        ids.add(id_in_release(version.canonical if version else name or None, note.text, note.refs))
    return len(ids.intersection(search.neighbours)) >= min(2, len(search.neighbours))


def id_in_release(release: str | None, text: str, refs: Iterable[int]) -> str:
    """The id that a note would have in that release. Format 1 fixes this formula."""
    return hashlib.blake2b(f"{release}\n{folded(text)}\n{sorted(refs)}".encode(), digest_size=8).hexdigest()
