"""Marks stay with their notes, and with no others."""

import json
import shutil
from pathlib import Path

import pytest

import relnotes
from relnotes.errors import MarksError
from relnotes.marks.folder import MarkFolder
from relnotes.marks.store import MarkStore
from relnotes.storage import locations
from tests.support import ROOT, git, mark, marked, printed, project_of, run, write

NORTH, SOUTH = "Close the north gate of the harbour at night", "Close the south gate of the harbour at night"
RAMP = "The ramp alarm sounds only once when the deck is level"
OLDER = "## 1.0.0\n- Return tickets are sold\n- Dogs travel free\n"


def notes(*lines, heading="1.1.0", above="", name="CHANGELOG.md"):
    return write(name, f"{above}## {heading}\n" + "".join(f"- {line}\n" for line in lines) + OLDER)


def marks_file():
    (path,) = (locations.config_dir() / "marks").glob("*.jsonl")
    return path


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        (RAMP, RAMP, RAMP),
        (RAMP, f"{RAMP} (#4)", RAMP),
        (RAMP, RAMP.replace("sounds only", "now rings only"), RAMP.replace("sounds only", "now rings only")),
        (
            "Fix the ramp if its config is empty",
            "Fixed a ramp when its configuration is empty",
            "Fixed a ramp when its configuration is empty",
        ),
        ("New --ramp flag for the deck", "Add a --ramp flag to the deck", "Add a --ramp flag to the deck"),
        (f"{RAMP} (#4)", "One alarm is enough (#4)", "One alarm is enough"),
    ],
)
def test_a_mark_follows_new_releases_and_rewording(before, after, text):
    mark(notes(NORTH, before), "ramp")
    assert marked(notes("Added later", after, NORTH, above="## 1.2.0\n- Newer\n")) == {text: "done"}


def test_a_mark_follows_unreleased_into_its_version():
    mark(notes(RAMP, NORTH, SOUTH, heading="Unreleased"), "north")
    assert marked(notes(SOUTH, NORTH, RAMP, above="## Unreleased\n- Next\n")) == {NORTH: "done"}


@pytest.mark.parametrize(
    ("before", "after", "heading"),
    [
        ((NORTH, SOUTH), (SOUTH,), "1.1.0"),
        ((NORTH, SOUTH), (SOUTH,), "Unreleased"),
        ((f"{NORTH} (#4)", f"{RAMP} (#4)"), (f"{RAMP} (#4)",), "1.1.0"),
        ((f"{NORTH} (#4)",), (f"{NORTH} (#5)",), "1.1.0"),
        (("Open the north gate",), ("Open the south gate",), "1.1.0"),
        (("Fix a north leak in the encoder",), ("Fix a north leak in the decoder",), "Unreleased"),
        (
            ("Added support for the north proxy settings file",),
            ("Removed support for the north proxy settings file",),
            "1.1.0",
        ),
        ((f"{NORTH} on Windows",), (f"{NORTH} on Linux",), "1.1.0"),
        ((f"{NORTH} from 22 on",), (f"{NORTH} from 23 on",), "1.1.0"),
    ],
)
def test_a_mark_whose_note_is_gone_is_an_orphan(before, after, heading):
    mark(notes(*before, heading=heading), "north")
    document = printed(notes(*after))
    assert [entry["text"] for entry in document["entries"] if entry["status"]] == []
    assert [(orphan["status"], "north" in orphan["text"]) for orphan in document["orphans"]] == [("done", True)]
    assert "(done)" in document["warnings"][0]
    assert "orphaned" in document["warnings"][0]


@pytest.mark.parametrize("heading", ["1.1.0", "Unreleased", "1.1.0-rc.1", "1.0.5 (TBD)"])
def test_a_mark_follows_a_file_that_is_moved_as_its_heading_settles(heading):
    mark(notes(RAMP, heading=heading), "ramp")
    Path("CHANGELOG.md").unlink()
    assert marked(notes(RAMP, name="elsewhere/HISTORY.md")) == {RAMP: "done"}


def test_a_mark_follows_a_note_that_gets_a_version():
    mark(write("a.md", f"- {RAMP}\n"), "ramp")
    assert marked(notes(RAMP, name="a.md")) == {RAMP: "done"}


def statuses():
    return [entry.status for entry in relnotes.view(relnotes.load("CHANGELOG.md")).entries]


def test_a_comment_on_a_note_that_took_over_an_id_keeps_a_colleagues_status(monkeypatch):
    monkeypatch.setenv("RELNOTES_USER", "ada")
    mark(notes("Update dependencies", heading="Unreleased"), "Update", state="team")
    project = project_of(notes("Update dependencies", above="## Unreleased\n- Update dependencies\n"))
    for person, fields in (("ben", {"status": "todo"}), ("ada", {"comment": "Soon"})):
        monkeypatch.setenv("RELNOTES_USER", person)
        MarkStore(project, MarkFolder(Path("team"))).save({0: fields})
    assert [entry.status for entry in relnotes.view(relnotes.load("CHANGELOG.md"), state="team").entries[:2]] == [
        "todo",
        "done",
    ]


def test_the_same_words_under_unreleased_again_are_a_new_note():
    mark(notes("Update dependencies", heading="Unreleased"), "Update")
    project = project_of(notes("Update dependencies", above="## Unreleased\n- Update dependencies\n"))
    assert statuses() == [None, "done", None, None]
    MarkStore(project, MarkFolder()).save({0: {"status": "todo"}})
    assert statuses() == ["todo", "done", None, None]


@pytest.mark.parametrize(
    ("sections", "expected"), [("Docs Server Client", [None, "done", None]), ("Client", [None]), ("Server", ["done"])]
)
def test_among_equal_notes_the_section_decides(sections, expected):
    def twins(names):
        return write("CHANGELOG.md", "## 1.0.0\n" + "".join(f"### {name}\n- Fix typo\n" for name in names.split()))

    MarkStore(project_of(twins("Server Client")), MarkFolder()).save({0: {"status": "done"}})
    twins(sections)
    assert statuses() == expected


def test_a_package_alone_and_in_its_monorepo_share_their_marks():
    write("package.json", "{}")
    hull, mast = notes(RAMP, NORTH, name="packages/hull/CHANGELOG.md"), notes(SOUTH, name="packages/mast/CHANGELOG.md")
    mark(hull, "ramp")
    mark(".", "north", status="todo")
    assert marked(".") == marked(hull) == {RAMP: "done", NORTH: "todo"}
    assert marked(mast) == {}


def test_a_file_alone_and_in_its_folder_share_their_marks():
    alone = notes(RAMP, NORTH, name="notes/CHANGELOG-1.1.md")
    write("notes/CHANGELOG-2.0.md", "## 2.0.0\n- Newest (https://github.com/example-org/ferry/pull/9)\n")
    mark(alone, "ramp")
    mark("notes", "north", status="todo")
    assert marked("notes") == marked(alone) == {RAMP: "done", NORTH: "todo"}
    mark("notes", "ramp", status=None)
    assert marked(alone) == {NORTH: "todo"}


def test_projects_keep_their_marks_apart():
    mark(write("a.md", "## 1.0.0\n- Initial release of the tool\n- Add docs\n- Boats\n"), "Initial")
    assert marked(write("b.md", "## 1.0.0\n- Initial release of the tool\n- Add docs\n- Trains\n")) == {}
    assert marked("a.md", project="other") == {}


def test_a_mark_holds_for_all_copies():
    write("notes/1.0.md", f"## 1.0.1\n- {RAMP}\n## 1.0.0\n- First\n")
    write("notes/1.1.md", f"## 1.1.0\n### Changes since 1.0.0\n- {RAMP}\n")
    mark("notes/1.0.md", "ramp")
    unfolded = relnotes.view(relnotes.load("notes"), "status:done", fold=False)
    assert [entry.version for entry in unfolded.entries] == ["1.1.0", "1.0.1"]


def test_two_clones_merge_without_conflict(monkeypatch):
    notes(RAMP, NORTH, name="origin/CHANGELOG.md")
    for command in ("init", "add .", "commit -m notes"):
        git("origin", *command.split())
    for person, words, status in (("ada", "ramp", "done"), ("ben", "north", "todo")):
        git(".", "clone", "origin", person)
        monkeypatch.setenv("RELNOTES_USER", person)
        for each, value in ((words, status), ("Dogs", "skip" if person == "ada" else "done")):
            mark(f"{person}/CHANGELOG.md", each, state=f"{person}/marks", status=value)
        git(person, "add", ".")
        git(person, "commit", "-m", "marks")
    git("ada", "pull", "--no-rebase", "--no-edit", "../ben")
    entries = printed("ada/CHANGELOG.md", "--state", "ada/marks", "-q", "!status:none")["entries"]
    assert [(entry["status"], entry["marked_by"]) for entry in entries] == [
        ("done", "ada"),
        ("todo", "ben"),
        ("done", "ben"),
    ]


def test_a_new_mark_wins_over_one_from_a_clock_that_runs_ahead():
    mark(notes(RAMP), "ramp", state="team")
    (own,) = Path("team").glob("*.jsonl")
    header, record = map(json.loads, own.read_text().splitlines())
    record["status"] = {"value": "skip", "at": "2999-01-01T00:00:00.000000Z"}
    write("team/ben.jsonl", f"{json.dumps(header)}\n{json.dumps(record)}\n")
    mark("CHANGELOG.md", "ramp", state="team", status="todo")
    assert marked("CHANGELOG.md", state="team") == {RAMP: "todo"}


def test_a_damaged_file_gives_up_every_readable_line_and_keeps_its_bytes():
    mark(notes(RAMP, NORTH), "ramp")
    damaged = marks_file().read_bytes() + b'\xff\x00junk\n{"id": "12", "sta'
    marks_file().write_bytes(damaged)
    assert "2 lines could not be read" in printed("CHANGELOG.md")["warnings"][0]
    assert run("CHANGELOG.md", "-q", "status:todo", "--fail-if-any").returncode == 1
    mark("CHANGELOG.md", "north")
    assert marked("CHANGELOG.md") == {RAMP: "done", NORTH: "done"}
    assert [path.read_bytes() for path in marks_file().parent.glob("*.damaged-*")] == [damaged]


def test_fields_of_the_wrong_type_are_passed_over():
    odd = {
        "id": "zz",
        "version": 3,
        "text": [],
        "copies": {},
        "pulls": [[]],
        "status": {"value": [], "at": 1},
        "comment": "x",
    }
    write("team/ben.jsonl", f'{{"format": 1, "person": 7}}\n{json.dumps(odd)}\n')
    mark(notes(RAMP), "ramp", state="team")
    assert marked("CHANGELOG.md", state="team") == {RAMP: "done"}


def test_a_newer_format_is_never_rewritten():
    mark(notes(RAMP, NORTH), "ramp")
    newer = marks_file().read_text().replace('"format": 1', '"format": 2')
    marks_file().write_text(newer)
    with pytest.raises(MarksError, match="newer format"):
        mark("CHANGELOG.md", "north")
    assert marks_file().read_text() == newer


def test_a_symlink_stays_one_and_unknown_fields_survive():
    mark(notes(RAMP), "ramp")
    link = marks_file()
    target = write("dotfiles/marks.jsonl", link.read_text().replace('"source"', '"colour": "red", "source"'))
    link.unlink()
    link.symlink_to(target.resolve())
    mark("CHANGELOG.md", "ramp", bookmarked=True)
    assert link.is_symlink()
    assert '"colour": "red"' in target.read_text()
    assert '"bookmarked"' in target.read_text()


@pytest.mark.parametrize("is_team", [False, True])
def test_format_1_opens_whole(is_team):
    fixture = ROOT / "tests/fixtures/format-1"
    shutil.copytree(fixture / "config", locations.config_dir())
    document = printed(fixture / "CHANGELOG.md", *(["--state", fixture / "team"] if is_team else []))
    marks = [(entry["id"], entry["bookmarked"], entry["status"], entry["comment"]) for entry in document["entries"]]
    assert marks == [tuple(row) for row in json.loads((fixture / "expected.json").read_text())]
    assert [orphan["text"] for orphan in document["orphans"]] == ["A note that was withdrawn later"]


def test_a_mark_on_a_pre_release_is_not_gone_where_only_the_final_release_is_open():
    mark(notes(RAMP, heading="1.1.0-rc.1"), "ramp", project="ferry")
    document = printed(notes(NORTH, name="summary.md"), "--project", "ferry")
    assert ([orphan["text"] for orphan in document["orphans"]], document["warnings"]) == ([RAMP], [])


def test_a_mistyped_team_folder_is_named():
    assert "no folder taem" in printed(notes(RAMP), "--state", "taem")["warnings"][0]
