"""A mark follows its note through edits, merges and splits, but not through a change of meaning."""

import shutil
from pathlib import Path

import pytest

from relnotes.marks.folder import MarkFolder
from relnotes.marks.following import id_in_release
from relnotes.marks.library import marked_projects
from relnotes.marks.store import MarkStore
from relnotes.text.versions import parse_version
from tests.marking import changelog, early_record, position_of, set_mark, shown, write_records
from tests.support import project_of, write

BEFORE, AFTER = "Seats can be chosen on a map", "Dogs travel free on weekdays"
RAMP, DECK = "Lorries are weighed before the ramp", "Heavy vehicles park on the lower deck"
TEAM = Path("team")


def release(*notes, version="1.1.0"):
    return project_of(changelog({version: [BEFORE, *notes, AFTER], "1.0.0": ["Return tickets are sold"]}))


def marks_of(project, team=None):
    return MarkStore(project, MarkFolder(team)).marks


@pytest.mark.parametrize("trailer", ["", " (#4)"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("No action is required", "Action is required"),
        ("Action is required", "No action is required"),
        ("Old tickets do open", "Old tickets don't open"),
        ("Paper tickets are supported", "Paper tickets are unsupported"),
        ("Boarding works with a ticket", "Boarding works without a ticket"),
        ("The horn is on by default", "The horn is off by default"),
        ("The horn goes from true to false", "The horn goes from false to true"),
        ("A passport is optional", "A passport is required"),
        ("Fares increase", "Fares decrease"),
        ("Paper tickets are supported", "Paper tickets are deprecated"),
        ("The default deck is now amber", "The default deck is now green"),
        ("The first deck is 1", "The first deck is -1"),
        ("Sails when cars == 0", "Sails when cars != 0"),
        ("Gates move", "Gates move. Action required: repaint"),
        ("Gates move", "BREAKING: Gates move"),
        ("Gates shut after 30 seconds", "Gates shut after 60 seconds"),
        ("Gates shut after 30 seconds", "Gates shut after 30 minutes"),
        ("Gates shut after 30s", "Gates shut after 45s"),
        ("Gates take two tries", "Gates take three tries"),
        ("The limit goes from 10 to 20", "The limit goes from 20 to 10"),
        ("Needs firmware >= 3.1", "Needs firmware < 3.1"),
        ("Rename old_gate to new_gate", "Rename new_gate to old_gate"),
        ("Cars do not board, bikes do board", "Cars do board, bikes do not board"),
    ],
)
def test_a_note_whose_meaning_changed_is_untriaged_and_has_a_history(old, new, trailer):
    old, new = (f"For every island terminal that keeps its own timetable: {text}" for text in (old, new))
    set_mark(release(old + trailer), old)
    edited = release(new + trailer)
    assert shown(edited) == ({}, [old])
    history = marks_of(edited).history
    assert [(at, one.text, one.mark.status) for at, one in history.items()] == [(position_of(edited, new), old, "done")]


@pytest.mark.parametrize(
    "new",
    [
        "Gates no longer shut on passengers after 30 seconds.",
        "The gates no longer shut on slow passengers after 30 seconds",
        "`Gates` no longer shut on pasengers after 30 seconds (see #77)",
        "Gates no longer shut on passengers after 30 seconds, at every pier",
    ],
)
def test_a_rewording_that_keeps_negations_and_numbers_keeps_the_mark(new):
    set_mark(release("Gates no longer shut on passengers after 30 seconds"), "Gates")
    statuses, orphans = shown(release(new))
    assert (list(statuses.values()), orphans) == (["done"], [])


def test_a_change_of_meaning_at_the_end_of_a_long_note_counts():
    start = "The timetable has been redrawn for the summer. " * 30
    set_mark(release(f"{start}Action is required"), "timetable")
    assert shown(release(f"{start}No action is required"))[0] == {}


@pytest.mark.parametrize(
    ("first", "second", "merged"),
    [("todo", "done", "todo"), ("done", "skip", "done"), ("skip", "skip", "skip"), ("done", None, None)],
)
def test_a_merged_note_has_every_comment_and_the_least_finished_status(first, second, merged):
    apart = release(RAMP, DECK)
    set_mark(apart, RAMP, status=first, comment="Ask the pier", bookmarked=True)
    set_mark(apart, DECK, status=second, comment="Not our route")
    (mark,) = marks_of(release(f"{RAMP}. {DECK}")).of_change.values()
    assert (mark.status, mark.bookmarked, mark.comment) == (merged, True, "Ask the pier; Not our route")


def test_a_merged_note_with_an_unmarked_part_is_not_done():
    set_mark(release(RAMP, DECK), RAMP)
    marks = marks_of(release(f"{RAMP}. {DECK}"))
    assert (marks.of_change, [one.text for one in marks.history.values()]) == ({}, [RAMP])
    assert "only a part" in marks.warnings[0]


def test_a_status_on_a_merged_note_replaces_those_of_its_parts_and_can_be_undone():
    set_mark(apart := release(RAMP, DECK), RAMP, status="todo")
    set_mark(apart, DECK)
    store = MarkStore(release(f"{RAMP}. {DECK}"), MarkFolder())
    before = store.own_setting(1, "status")
    store.save({1: {"status": "skip"}})
    assert (store.mark_of(1).status, store.marks.changed) == ("skip", {1})
    store.save({1: {"status": before}})
    assert store.mark_of(1).status == "todo"


def test_a_short_note_does_not_pass_its_mark_to_one_that_uses_its_words():
    set_mark(release("Fix typo"), "typo")
    assert shown(release("Fix typo detection in the names of foreign harbours")) == ({}, ["Fix typo"])


@pytest.mark.parametrize("status", ["done", None])
def test_the_pieces_of_a_split_note_have_its_mark_and_change_one_by_one(status):
    set_mark(release(f"{RAMP}. {DECK}"), RAMP, status="todo")
    apart = release(RAMP, DECK)
    assert shown(apart) == ({RAMP: "todo", DECK: "todo"}, [])
    set_mark(apart, RAMP, status=status)
    assert shown(apart) == ({DECK: "todo"} | ({RAMP: status} if status else {}), [])
    assert [note.text for note in marked_projects(MarkFolder())[0].notes] == [DECK]


def test_a_label_passes_its_mark_to_children_beyond_the_stored_text():
    children = [f"Pier {n} now lists its departures on the board by the ticket office" for n in range(30)]
    record = early_record(release("Placeholder"), "Placeholder")
    record["text"] = "\n• ".join(["Breaking changes:", *children])[:1000]
    write_records(TEAM / "eve.jsonl", {"person": "eve"}, [record])
    split = release("\n  - ".join(["Breaking changes:", *children]))
    assert shown(split, TEAM) == (dict.fromkeys(children, "todo"), [])


def test_a_mark_follows_a_corrected_version():
    set_mark(release(RAMP, version="1.10.0"), RAMP)
    assert shown(release(RAMP, version="1.1.0")) == ({RAMP: "done"}, [])


def test_a_mark_does_not_move_to_the_same_words_in_another_release():
    set_mark(release(RAMP), RAMP)
    releases = {"1.2.0": ["Night crossings", RAMP], "1.1.0": [BEFORE, AFTER], "1.0.0": ["Return tickets are sold"]}
    assert shown(project_of(changelog(releases))) == ({}, [RAMP])


def test_marks_work_out_ids_as_the_catalog_does():
    catalog = project_of(write("CHANGELOG.md", "## 1.2.0\n- The café opens (#7)\n")).catalog
    assert id_in_release(parse_version("1.2.0").canonical, "The café opens", [7]) == catalog.id(0)


@pytest.fixture
def setting_as(monkeypatch):
    def set_status(person, project, status, team=TEAM):
        monkeypatch.setenv("RELNOTES_USER", person)
        set_mark(project, RAMP, team, status=status)

    return set_status


@pytest.mark.parametrize("year", ["2099", "2001"])
@pytest.mark.parametrize("has_seen_it", [True, False])
def test_a_wrong_clock_does_not_outrank_what_others_do_afterwards(setting_as, year, has_seen_it):
    project = release(RAMP)
    write_records(TEAM / "eve.jsonl", {}, [early_record(project, RAMP, "skip", f"{year}-01-01T00:00:00.000000Z")])
    if has_seen_it:
        shutil.copytree(TEAM, "clone")
    setting_as("ada", project, "done")
    setting_as("ben", project, "todo", Path("clone"))
    shutil.copytree("clone", TEAM, dirs_exist_ok=True)
    assert shown(project, TEAM)[0] == {RAMP: "todo"}


@pytest.mark.parametrize("year", ["2099", "2001"])
def test_someone_with_a_wrong_clock_can_overrule_and_be_overruled(setting_as, monkeypatch, year):
    setting_as("ada", project := release(RAMP), "done")
    with monkeypatch.context() as patched:
        patched.setattr("relnotes.marks.editing.timestamp", lambda _: f"{year}-01-01T00:00:00.000000Z")
        setting_as("eve", project, "skip")
    assert shown(project, TEAM)[0] == {RAMP: "skip"}
    for person, status in (("eve", "todo"), ("ada", "done")):
        setting_as(person, project, status)
        assert shown(project, TEAM)[0] == {RAMP: status}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "### Fixed\n- Tidied the export command of the ferry",
            "### Breaking\n- Tidied the export command of the ferry",
        ),
        ("- Dropped support for Python 3.8 in the engine", "- Dropped support for Python 3.8 and 3.9 in the engine"),
        ("- Removed `--coal` from the main engine", "- Removed `--coal` and `--diesel` from the main engine"),
    ],
)
def test_a_status_lapses_when_the_note_gains_an_alert_or_says_more(old, new):
    older = "## 1.0.0\n- First release of the ferry\n- Added a horn\n"
    set_mark(project_of(write("CHANGELOG.md", f"# Ferry\n## 2.0.0\n{old}\n{older}")), old.split("- ")[1][:7])
    statuses, orphans = shown(project_of(write("CHANGELOG.md", f"# Ferry\n## 2.0.0\n{new}\n{older}")))
    assert (statuses, len(orphans)) == ({}, 1)


def test_a_status_holds_when_the_note_moves_to_a_section_without_an_alert():
    notes = "# Ferry\n## 2.0.0\n### {}\n- Deprecated the horn of the ferry\n## 1.0.0\n- First release\n"
    set_mark(project_of(write("CHANGELOG.md", notes.format("Fixed"))), "horn")
    moved = project_of(write("CHANGELOG.md", notes.format("Deprecated")))
    assert shown(moved) == ({"Deprecated the horn of the ferry": "done"}, [])
