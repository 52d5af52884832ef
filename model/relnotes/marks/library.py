"""All of the user's bookmarks and to-dos, read from the marks alone, without opening any project."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from relnotes.marks.combining import Signed, combine
from relnotes.marks.files import MarksFile
from relnotes.marks.folder import MarkFolder
from relnotes.marks.header import Owner, early_mark_set
from relnotes.marks.records import FIELDS, Mark, Record, note_id, raw_text_of, strings_of, text_of, written_at


class KeptNote(NamedTuple):
    """A bookmark or a to-do, as its note was when it was last marked."""

    id: str
    version: str | None
    package: str | None
    text: str
    bookmarked: bool
    status: str | None
    comment: str | None
    is_upgrade: bool  # the mark is on the project's upgrade, and no note has this id


class MarkedProject(NamedTuple):
    name: str
    sources: tuple[str, ...]  # what opens it again; none if it was piped in, or in a team's early files
    mark_set: str | None  # the name to pass as --project
    notes: tuple[KeptNote, ...]  # the last marked first
    finished: int  # how many notes are done or do not apply
    marked_at: str  # the time of its last mark, in UTC and ISO 8601


class _Group(NamedTuple):
    """The files and records of one project."""

    files: list[MarksFile]
    records: list[Signed]


def marked_projects(folder: MarkFolder) -> list[MarkedProject]:
    """The projects that have marks, the last marked first."""
    files = [folder.files[name] for name in sorted(folder.files)]
    groups = [
        _Group(joined, [signed for file in joined for signed in _signed(file, folder)])
        for joined in _joined([file for file in files if Owner.of_header(file.header)])
    ]
    for file in files:
        if not Owner.of_header(file.header):
            _add_early_file(file, _signed(file, folder), groups)
    projects = (_project(group, folder) for group in groups)
    return sorted((one for one in projects if one.notes or one.finished), key=lambda one: one.marked_at, reverse=True)


def _signed(file: MarksFile, folder: MarkFolder) -> list[Signed]:
    author = folder.author_of(file)
    return [Signed(record, author) for record in file.contents.records.values()]


def _joined(files: list[MarksFile]) -> list[list[MarksFile]]:
    """Each file names, in `beside`, those that held marks of the same project when it was written."""
    groups = {file.path.name: [file] for file in files}
    for file in files:
        for other in strings_of(file.header, "beside"):
            if other in groups and groups[other] is not (group := groups[file.path.name]):
                group.extend(groups[other])
                groups.update({member.path.name: group for member in groups[other]})
    return list({id(group): group for group in groups.values()}.values())


def _add_early_file(early: MarksFile, left: list[Signed], groups: list[_Group]) -> None:
    """An early file may hold several projects' marks. A project gets those that it has marked again, or all if
    it has the same sources; the rest are listed by themselves."""
    for group in groups:
        headers = [file.header for file in group.files if early.path.name in strings_of(file.header, "beside")]
        owners = filter(None, map(Owner.of_header, headers))
        takes_all = any(",".join(owner.sources) == early.header.get("origin") for owner in owners)
        if headers:
            ids = {one for own in group.records for one in (own.record["id"], *strings_of(own.record, "follows"))}
            group.records.extend(one for one in left if takes_all or one.record["id"] in ids)
            left = [one for one in left if not takes_all and one.record["id"] not in ids]
    groups.append(_Group([early], left))


def _project(group: _Group, folder: MarkFolder) -> MarkedProject:
    newest_first = sorted(group.records, key=lambda one: _marked_at([one.record]), reverse=True)
    marked = [(records[0].record, combine(records)) for records in _by_note(newest_first)]
    header = max(group.files, key=lambda file: _marked_at(file.contents.records.values())).header
    owner = Owner.of_header(header)
    sources = owner.sources if owner else _split_origin(raw_text_of(header, "origin"))
    return MarkedProject(
        name=text_of(header, "project") or folder.path.name,
        sources=tuple(source for source in sources if source != "-"),
        mark_set=(owner.mark_set if owner else early_mark_set(header)) or None,
        notes=tuple(_kept(record, mark) for record, mark in marked if mark.bookmarked or mark.status == "todo"),
        finished=sum(mark.status in ("done", "skip") for _, mark in marked),
        marked_at=_marked_at(one.record for one in newest_first[:1]),
    )


def _kept(record: Record, mark: Mark) -> KeptNote:
    return KeptNote(
        id=note_id(record),
        version=text_of(record, "version") or None,
        package=text_of(record, "package") or None,
        text=text_of(record, "text"),
        bookmarked=mark.bookmarked,
        status=mark.status,
        comment=mark.comment,
        is_upgrade="upgrade" in record,
    )


def _by_note(newest_first: list[Signed]) -> list[list[Signed]]:
    """A record made after a note was reworded, merged or split names those that it follows."""
    successors: dict[str, list[str]] = defaultdict(list)
    by_note: dict[str, list[Signed]] = defaultdict(list)
    for signed in newest_first:
        notes = list(dict.fromkeys(successors.get(signed.record["id"]) or [signed.record["id"]]))
        for note in notes:
            by_note[note].append(signed)
        for earlier in strings_of(signed.record, "follows"):
            successors[earlier] += notes
    return list(by_note.values())


def _marked_at(records: Iterable[Record]) -> str:
    return max((written_at(record, name) for record in records for name in FIELDS), default="")


def _split_origin(origin: str) -> list[str]:
    """Early files join sources with commas. A comma inside a path is followed by no root and no scheme."""
    sources: list[str] = []
    for piece in filter(None, origin.split(",")):
        if not sources or piece == "-" or ":" in piece or Path(piece).is_absolute():
            sources.append(piece)
        else:
            sources[-1] += f",{piece}"
    return sources
