"""Whether a marks file is on a project's notes, though the path, the name or the links may have changed.

No one sign is proof: vendors word routine notes alike, link to the same dependency, and are saved to the same path.
"""

import os
from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property

from relnotes.marks import sample
from relnotes.marks.header import Owner, sample_in
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import Record

# With this many sampled releases intact, a file is the same one, though the rest was rewritten or cut. Two vendors
# can share a few releases of routine notes, but hardly while they also link to the same repository.
_RELEASES_WITH_LINKS = 3
_RELEASES_ALONE = 6


class Kinship(Enum):
    SAME = auto()  # all its marks are ours, those whose note is gone too
    SIBLING = auto()  # it is another package's, so its marks are ours only on notes that the two share
    RELATED = auto()  # each record must prove that it is ours
    FORMER = auto()  # it was for this file before the file was replaced, so its marks show as orphans
    OTHER = auto()


class _ProjectPair:
    """The project of a file, and the one that is open."""

    def __init__(self, header: Record, theirs: Owner, ours: Owner, lookup: NoteLookup, is_whole: bool) -> None:
        self.header, self.theirs, self.ours, self.lookup, self._is_whole = header, theirs, ours, lookup, is_whole
        self.same_repository = bool(ours.repository) and theirs.repository == ours.repository
        self.same_product = bool(ours.product) and theirs.product == ours.product
        self.both_certain = theirs.is_certain and ours.is_certain
        self.same_place = not set(theirs.documents).isdisjoint(ours.documents)

    @cached_property
    def likeness(self) -> sample.Likeness:
        return sample.compare(sample_in(self.header), self.lookup, self._is_whole)

    @property
    def other_repository(self) -> bool:
        """Links can tip over to another repository, but then the old ones are still there."""
        if not (self.theirs.repository and self.ours.repository) or self.same_repository:
            return False
        return self.both_certain or not self.lookup.links_to(self.theirs.repository)

    @property
    def other_product(self) -> bool:
        return bool(self.theirs.product and self.ours.product) and not self.same_product

    @property
    def has_same_notes(self) -> bool:
        return self.likeness.same > 0 and self.likeness.against <= self.likeness.same / 4

    @property
    def lives_elsewhere(self) -> bool:
        """Its files are still where they were, so ours are not those files moved."""
        return not self.same_place and any("://" in place or os.path.lexists(place) for place in self.theirs.documents)


def judge(header: Record, theirs: Owner, ours: Owner, lookup: NoteLookup, is_whole: bool) -> Kinship:
    pair = _ProjectPair(header, theirs, ours, lookup, is_whole)
    kinship = next(filter(None, (rule(pair) for rule in _RULES)), Kinship.OTHER)
    is_other_package = bool(theirs.package and ours.package) and theirs.package != ours.package
    return Kinship.SIBLING if kinship is Kinship.SAME and is_other_package else kinship


def _by_package(pair: _ProjectPair) -> Kinship | None:
    return Kinship.SAME if pair.ours.package and pair.ours.package == pair.theirs.package else None


def _by_certain_repository(pair: _ProjectPair) -> Kinship | None:
    """Packages of one repository share marks where they share notes, as with a changelog at the root."""
    theirs, ours = pair.theirs, pair.ours
    if theirs.folder and ours.folder and theirs.folder != ours.folder and not pair.same_place:
        return Kinship.OTHER
    if not (pair.both_certain and pair.same_repository) or pair.same_place:
        return None
    is_other_part = theirs.folder != ours.folder or bool(theirs.package and ours.package)
    if pair.has_same_notes or not (is_other_part or pair.likeness.against > pair.likeness.same):
        return Kinship.SAME
    return Kinship.OTHER if theirs.folder != ours.folder else Kinship.RELATED


def _by_other_name(pair: _ProjectPair) -> Kinship | None:
    """Another name is another vendor, unless the same notes have been renamed."""
    if not (pair.other_repository or (pair.other_product and not (pair.both_certain and pair.same_repository))):
        return None
    if pair.same_place or (pair.same_repository and pair.likeness.same >= 2):
        return Kinship.SAME if pair.has_same_notes else Kinship.OTHER
    was_moved = bool(pair.theirs.documents) and not pair.lives_elsewhere
    is_renamed = (was_moved or pair.same_product) and not pair.both_certain and pair.likeness.same >= 2
    return Kinship.SAME if is_renamed and pair.has_same_notes else Kinship.OTHER


def _by_place(pair: _ProjectPair) -> Kinship | None:
    """The same file, unless another changelog has been saved over it."""
    if not pair.same_place:
        return None
    if pair.same_product or (pair.same_repository and pair.ours.is_certain):
        return Kinship.SAME
    likeness = pair.likeness
    if likeness.same_releases >= (_RELEASES_WITH_LINKS if pair.same_repository else _RELEASES_ALONE):
        return Kinship.SAME
    is_replaced = (
        0 < likeness.skipped >= likeness.same
        or 2 <= likeness.different > likeness.same
        or (not likeness.same and likeness.different + likeness.beyond_in_file >= 2 and not pair.same_repository)
    )
    return Kinship.FORMER if is_replaced else Kinship.SAME


def _by_same_name(pair: _ProjectPair) -> Kinship | None:
    """A name from links or a title counts if the notes do not speak against it."""
    if not (pair.same_repository or pair.same_product):
        return None
    likeness, same_in_both = pair.likeness, pair.same_repository and pair.same_product
    if likeness.same > 2 * likeness.against or (same_in_both and likeness.same >= likeness.against):
        return Kinship.SAME
    return None if likeness.against else Kinship.RELATED


def _by_notes(pair: _ProjectPair) -> Kinship | None:
    """With nothing else to go by, one changelog must continue the other, or hold it, or be a part of it."""
    if not pair.has_same_notes:
        return None
    likeness, count = pair.likeness, len(pair.lookup.catalog.releases)
    is_part = count <= likeness.same_releases or pair.header.get("release_count") != len(sample_in(pair.header))
    is_continued = not likeness.beyond or likeness.same_releases >= 3
    # Any two projects may share an "Initial release", so one that is still in its own place needs more proof.
    is_telling = likeness.same_words >= (10 if pair.lives_elsewhere else 4)
    return Kinship.SAME if is_telling and (is_continued or is_part) else None


_RULES: tuple[Callable[[_ProjectPair], Kinship | None], ...] = (
    _by_package,
    _by_certain_repository,
    _by_other_name,
    _by_place,
    _by_same_name,
    _by_notes,
)
