"""A few notes from a few releases, by which a changelog is recognised wherever it lies and whatever it is called."""

from dataclasses import dataclass

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.marks.describing import describe_release
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import Record, raw_text_of, records_of, strings_of
from relnotes.marks.wording import Wording
from relnotes.text.versions import Version

_NEWEST_RELEASES = 4
_SPREAD_RELEASES = 12
_MOST_RELEASES = 48
_WORDS_OF_A_NOTE = 5
_SHARE_OF_WORDS = 0.75


def sample_of(lookup: NoteLookup) -> list[Record]:
    """The newest releases, and others at even steps."""
    releases = [release for release in lookup.catalog.releases if release.span]
    step = max(1, len(releases) // _SPREAD_RELEASES)
    chosen = dict.fromkeys([*releases[:_NEWEST_RELEASES], *releases[::step]])
    return [_describe(lookup, release) for release in chosen]


def with_releases(sample: list[Record], lookup: NoteLookup, marked: list[ReleaseSpan]) -> list[Record]:
    """The sample with the releases that are being marked, so that their file is recognised when it is opened alone."""
    known = {(one.get("package"), one.get("version")) for one in sample}
    added = [release for release in marked if (release.package, release.version or None) not in known]
    return sample + [_describe(lookup, release) for release in added[: max(0, _MOST_RELEASES - len(sample))]]


def _describe(lookup: NoteLookup, release: ReleaseSpan) -> Record:
    catalog, span = lookup.catalog, release.span
    notes = [
        {"id": catalog.id(position), "words": Wording(catalog.note(position).text).longest_words(_WORDS_OF_A_NOTE)}
        for position in dict.fromkeys((span[0], span[len(span) // 2], span[-1]))
    ]
    return describe_release(lookup, release.start) | {"notes": notes}


@dataclass(slots=True)
class Likeness:
    """How a sample compares with the notes that are open, counted in releases or shares of one."""

    same: float = 0  # here, with the sampled notes
    different: float = 0  # here, with other notes
    skipped: int = 0  # not here, although older and newer ones are
    beyond: int = 0  # not here, and older or newer than all that are
    beyond_in_file: int = 0  # those of them whose file's name is here
    same_releases: int = 0
    same_words: int = 0

    @property
    def against(self) -> float:
        return self.different + self.skipped


def compare(sample: list[Record], lookup: NoteLookup, is_whole: bool) -> Likeness:
    """Unless the catalog `is_whole`, a release that it lacks says nothing."""
    likeness = Likeness()
    for sampled in sample:
        notes = records_of(sampled, "notes")
        if not notes or lookup.package_of(sampled) is None or not lookup.has_read(sampled):
            continue
        version, releases = lookup.version(raw_text_of(sampled, "version")), lookup.releases_of(sampled)
        is_final = "after" not in sampled and not (version and version.is_prerelease)
        if releases:
            found = [note for note in notes if _is_in(note, releases, lookup)]
            likeness.same += len(found) / len(notes)
            likeness.different += is_final * (1 - len(found) / len(notes))
            likeness.same_releases += bool(found)
            likeness.same_words += sum(len(strings_of(note, "words")) for note in found)
        elif is_whole and is_final and not all(lookup.with_words(strings_of(note, "words")) for note in notes):
            _count_missing(likeness, sampled, version, lookup)  # its notes are not under another version either
    return likeness


def _is_in(note: Record, releases: list[ReleaseSpan], lookup: NoteLookup) -> bool:
    """By its id; or by its words, which outlast a rewording and a merge."""
    if any(lookup.catalog.find_id(raw_text_of(note, "id"), release.span) is not None for release in releases):
        return True
    words = set(strings_of(note, "words"))
    return any(
        len(words.intersection(notes.at[position].wording.words)) >= _SHARE_OF_WORDS * len(words)
        for notes in map(lookup.notes_of, releases[-_NEWEST_RELEASES:])
        for position in notes.resembling(words, 1)
    )


def _count_missing(likeness: Likeness, sampled: Record, version: Version | None, lookup: NoteLookup) -> None:
    ours = [one for one in lookup.package_of(sampled) or () if isinstance(one, Version)]
    would_be_here = raw_text_of(sampled, "source") in lookup.file_names
    if version and ours and min(ours) < version < max(ours) and (would_be_here or len(lookup.file_names) == 1):
        likeness.skipped += 1
    else:
        likeness.beyond += 1
        likeness.beyond_in_file += would_be_here
