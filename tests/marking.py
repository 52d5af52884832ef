"""Set marks on a project's notes, and read them back."""

import json

from relnotes.marks.describing import describe_note
from relnotes.marks.folder import MarkFolder
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.store import MarkStore
from relnotes.storage import locations
from tests.support import write


def changelog(releases, path="CHANGELOG.md"):
    parts = (f"## {version}\n" + "".join(f"- {note}\n" for note in notes) for version, notes in releases.items())
    return write(path, "".join(parts))


def position_of(project, words):
    (position,) = (n for n in range(project.catalog.size) if words in project.catalog.note(n).text)
    return position


def set_mark(project, words, team=None, **fields):
    MarkStore(project, MarkFolder(team)).save({position_of(project, words): fields or {"status": "done"}})


def shown(project, team=None):
    """The status of each marked note, by its text, and the texts of the orphans."""
    marks = MarkStore(project, MarkFolder(team)).marks
    statuses = {project.catalog.note(position).text: mark.status for position, mark in marks.of_change.items()}
    return statuses, [orphan.text for orphan in marks.orphans]


def early_record(project, words, status="todo", at="2020-01-01T00:00:00.000000Z"):
    """A record with only the fields that the earliest version wrote."""
    record = describe_note(NoteLookup(project), position_of(project, words))
    known = {name: value for name, value in record.items() if name not in ("directory", "among_packages", "rest")}
    return known | {"status": {"value": status, "at": at}}


def write_records(path, header, records):
    write(path, "".join(f"{json.dumps(line)}\n" for line in ({"format": 1, **header}, *records)))


def early_file(marked, team, **header):
    """One file as the earliest version wrote it, with a to-do on each of these notes of these projects."""
    records = [early_record(project, words) for project, notes in marked.items() for words in notes]
    header = {"person": "eve"} if team else {"project": "notes", "known_by": "path", **header}
    write_records((team or locations.config_dir() / "marks") / "eve.jsonl", header, records)
