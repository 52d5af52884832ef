"""Where a record's note is now, and what has become of it."""

from enum import Enum, auto
from typing import NamedTuple

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import Record, note_id, raw_text_of


class Fit(Enum):
    """What has become of a record's note."""

    WHOLE = auto()  # it is the note, perhaps reworded; or the notes, if it was split
    PART = auto()  # it was merged into the note
    CHANGED = auto()  # the note says something else now
    GONE = auto()
    ELSEWHERE = auto()  # it is not here, but may be in a release that was not read, or in another package


class Anchor(NamedTuple):
    fit: Fit
    positions: tuple[int, ...] = ()


def position_by_id(lookup: NoteLookup, record: Record, releases: list[ReleaseSpan]) -> int | None:
    near = lookup.catalog.find_id(note_id(record), releases[0].span) if releases else None
    knows_its_package = releases and "after" not in record and ("directory" in record or record.get("package"))
    return near if near is not None or knows_its_package else lookup.position_of(note_id(record))


def is_expected(lookup: NoteLookup, record: Record) -> bool:
    """Whether the note should be here: its release or its file is."""
    releases, version = lookup.releases_of(record), lookup.version(raw_text_of(record, "version"))
    if version and version.is_prerelease:  # the final release may leave out what its pre-releases said
        releases = [release for release in releases if lookup.version(release.version) == version]
    return bool(releases) or raw_text_of(record, "source") in lookup.file_names
