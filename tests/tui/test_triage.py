import codecs
import re
from pathlib import Path

from relnotes.loading.messages import Matched
from tests.driving import browsing, demo
from tests.repositories import Repository
from tests.support import mark, marked, printed, write


def signs(app):
    return "".join(line[1] for line in app.pane("entries")[1:] if "──" not in line)[:6]


async def test_a_range_completes_and_shows_what_it_hides():
    async with demo() as app:
        await app.press(*"r2.3.", "down", "down", "tab", "space", *"2.5", "enter")
        assert "2.3.2 → 2.5.1" in app.screen
        await app.type("aw")
        assert "The upgrade may lose 2 changes" in app.screen
        assert "strips trailing slashes" in app.screen
        await app.press("escape")
        await app.type("/daylight\n")
        assert "0 hits" in app.screen
        await app.type(".")
        assert "hides this as already installed" in app.detail
        assert "Also in 2.3.1" in app.detail


async def test_a_wrong_range_is_explained_in_its_dialog():
    async with demo() as app:
        await app.type("r2.5.0 2.3.0\n")
        assert "The range is reversed" in app.screen
        await app.press("ctrl+u", "enter")
        assert "91 notes" in app.screen


async def test_a_wider_range_fetches_the_files_that_it_needs():
    ferry = Repository().commit("Start", {f"CHANGELOG/1.{n}.md": f"## 1.{n}.0\n- Note {n}\n" for n in range(1, 5)})
    async with browsing(ferry.url, from_version="1.3.0") as app:
        await app.type("r1.1.0\n")
        await app.type("a")
        assert ("Note 2" in app.screen, "Note 1" in app.screen, "warning" in app.screen) == (True, False, False)


async def test_filters_have_live_counts_and_write_the_query():
    async with demo() as app:
        await app.type("/dashboard\nf")
        assert "2  kind:fix" in app.screen
        await app.type("docs")
        assert "Nothing matches" in app.screen
        await app.press("ctrl+u")
        await app.type("perf\n")
        assert "dashboard kind:performance" in app.screen
        assert "1 hit" in app.screen


async def test_the_most_pressing_come_first_and_chores_fold_away():
    async with demo() as app:
        await app.type("s")
        assert "breaking" in app.row
        assert "queues.yaml:2 apiVersion: jobs.example.org/v1beta1" in app.detail
        await app.type("G")
        last = app.row
        assert "chores folded (C)" in app.screen
        await app.type("C")
        assert (app.row, "chores folded" in app.screen) == (last, False)
        await app.type("G")
        assert app.row != last


async def test_a_trace_runs_oldest_first_and_returns():
    async with demo(from_version="2.4.0") as app:
        await app.type("/removed poll\n")
        before = app.row
        await app.type("*")
        assert re.findall(r"2\.\d\.0", "".join(app.pane("entries"))) == ["2.2.0", "2.4.0", "2.5.0"]
        await app.press("escape")
        assert app.row == before
        assert "2.4.0 → 2.5.1" in app.screen


async def test_statuses_move_on_and_undo_goes_back_step_by_step():
    async with demo() as app:
        await app.type("tdxvjd")
        assert signs(app) == "○✓✗✓✓ "
        assert " 5/" in app.screen
        await app.type("gn")
        assert "time zones" in app.detail
        await app.type("uu")
        assert signs(app) == "○✓    "
        await app.type("gttd")
        assert signs(app) == "○○✓   "
        await app.type("gX")
        assert signs(app) == " ○✓   "


async def test_marking_in_a_list_of_untriaged_notes_skips_none():
    async with browsing(write("a.md", "- One\n- Two\n- Three\n"), query="status:none") as app:
        await app.type("dx")
        assert "2/3 triaged" in app.screen
        await app.type("E")
        assert "leaves out 2" in app.screen
    assert marked("a.md") == {"One": "done", "Two": "skip"}


async def test_the_end_of_a_triage_says_what_comes_next():
    async with browsing(write("a.md", "- One\n- Two\n- Three\n"), query="status:none") as app:
        await app.type("vGd")
        assert "Nothing is left to triage." in app.screen
        assert app.screen.count("•") == 1  # the advice, and no sign of the selection


async def test_the_marks_of_others_appear_without_a_restart(monkeypatch):
    async with browsing(write("a.md", "- One\n- Two\n"), team_folder=Path("team")) as app:
        monkeypatch.setenv("RELNOTES_USER", "ben")
        mark("a.md", "One", state="team", status="todo", comment="Mine")
        await app.until(lambda: "To do ben" in app.detail)
        assert "¶ Mine" in app.detail


async def test_an_orphan_is_visible_until_it_is_cleared():
    mark(write("a.md", "## 1.0.0\n- Gone soon\n- Stays\n"), "Gone", status="done", comment="Why")
    async with browsing(write("a.md", "## 1.0.0\n- Stays\n")) as app:
        await app.type("hjj\n")
        assert "Gone soon" in app.row
        assert "X clear" in app.screen
        await app.type("X")
        assert "Orphaned" not in app.screen
        await app.type("u")
        assert "Orphaned marks" in app.screen


async def test_export_offers_each_format():
    async with demo() as app:
        await app.press("E", "down", "down", "enter")
    assert Path("release-notes-checklist.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"id,version")


async def test_export_asks_before_it_replaces_a_file():
    report = write("release-notes-checklist.md", "Edited since")
    async with demo() as app:
        await app.type("E\n")
        assert ("Enter again replaces it" in app.screen, report.read_text()) == (True, "Edited since")
        await app.type("\n")
    assert report.read_text().startswith("# Release notes")


async def test_a_comment_is_added_to_and_keeps_the_selection():
    async with browsing(write("a.md", "- One\n- Two\n- Three\n")) as app:
        await app.type("vjcNot\nc ours\nx")
    assert [(one["status"], one["comment"]) for one in printed("a.md")["entries"]] == [
        ("skip", "Not ours"),
        ("skip", "Not ours"),
        (None, None),
    ]


async def test_undo_leaves_the_newer_marks_of_others_and_returns_the_older(monkeypatch):
    def as_ben(words, **fields):
        with monkeypatch.context() as his:
            his.setenv("RELNOTES_USER", "ben")
            mark("a.md", words, state="team", **fields)

    monkeypatch.setenv("RELNOTES_USER", "ada")
    write("a.md", "- One\n- Two\n")
    as_ben("Two", status="todo")
    async with browsing("a.md", team_folder=Path("team")) as app:
        await app.type("cHers\ndd")
        as_ben("One", status="skip", comment="His")
        await app.type("uu")
        assert "Left 1 note marked again since" in app.screen
        assert "¶ Hers ada ¶ His ben" in app.detail
        assert printed("a.md", "--state", "team")["entries"][0]["comment"] == "ada: Hers | ben: His"
        await app.type("u")
    entries = printed("a.md", "--state", "team")["entries"]
    assert [(one["status"], one["comment"], one["marked_by"]) for one in entries] == [
        ("skip", "His", "ben"),
        ("todo", None, "ben"),
    ]


async def test_the_alert_of_a_long_note_is_in_sight_on_a_small_screen():
    async with browsing(write("a.md", f"- Deprecated the ramp. {'It is long. ' * 80}\n"), size=(80, 24)) as app:
        assert "deprecated" in app.row


async def test_a_note_shows_what_was_decided_on_its_roll_up():
    pull = "([#{0}](https://github.com/org/ferry/pull/{0}))".format
    text = f"## 1.0.0\n- The deck was rebuilt:\n  - Wider {pull(7)}\n  - Longer {pull(8)}\n"
    text += f"## 1.0.0-rc.1\n- Wider deck {pull(7)}\n"
    async with browsing(write("a.md", text)) as app:
        await app.type("d")
        assert "Same PR 1.0.0 (done)" in app.detail


async def test_an_undone_step_overrides_nobody_after_a_merge(monkeypatch):
    monkeypatch.setenv("RELNOTES_USER", "ben")
    mark(write("a.md", "- One\n"), "One", state="his", status="todo")
    monkeypatch.setenv("RELNOTES_USER", "ada")
    async with browsing("a.md", team_folder=Path("hers")) as app:
        await app.type("du")
    (his,) = Path("his").glob("*.jsonl")
    his.rename(Path("hers", his.name))
    assert marked("a.md", state="hers") == {"One": "todo"}


async def test_a_trace_fetches_the_files_outside_the_range():
    ferry = Repository().commit(
        "Start", {f"CHANGELOG/1.{n}.md": f"## 1.{n}.0\n- Step {n} of `--ramp`\n" for n in range(1, 5)}
    )
    async with browsing(ferry.url, from_version="1.3.0") as app:
        await app.type("a*")
        assert "4 hits ━" in app.screen
        await app.press("escape")
        assert ("1.3.0 → 1.4.0" in app.screen, "Step 4" in app.row, "Step 3" in app.screen) == (True, True, False)


async def test_files_that_cannot_be_fetched_later_leave_a_lasting_warning():
    ferry = Repository().commit("Start", {f"CHANGELOG/1.{n}.md": f"## 1.{n}.0\n- Note {n}\n" for n in range(1, 5)})
    async with browsing(ferry.url, from_version="1.3.0") as app:
        ferry.vanish()
        await app.type("r1.1.0\n")
        await app.loaded()
        await app.type("w")
        assert "Cannot fetch" in app.screen


async def test_an_export_names_the_part_of_the_tree_and_may_go_to_a_folder():
    Path("out").mkdir()
    async with browsing(write("a.md", "## 1.0.0\n### Removed\n- The ramp\n")) as app:
        await app.type("aEout/\n")
        await app.type("ET.CSV\n")
    assert "Only: Needs attention." in Path("out/release-notes-checklist.md").read_text()
    assert "The ramp" in Path("T.CSV").read_text().split("\n")[1]


async def test_a_range_chosen_in_the_list_of_bookmarks_stays():
    async with browsing(write("a.md", "## 1.2.0\n- Two\n## 1.1.0\n- One\n## 1.0.0\n- Zero\n")) as app:
        await app.type("Br1.1.0\nB")
        assert "1.1.0 → 1.2.0" in app.screen


async def test_no_note_is_marked_unseen_and_undo_says_when_it_is_out_of_view():
    async with browsing(write("a.md", "- One\n- Two\n")) as app:
        await app.type("dau")
        assert "1 note outside this view" in app.screen
        await app.type("ahzd")
    assert marked("a.md") == {}


async def test_a_selection_outlasts_the_arrival_of_mentions():
    async with browsing(write("a.md", "- One\n- Two\n- Three\n")) as app:
        await app.type("vj")
        app.app.browser.session.adopt([Matched({})])
        await app.type("d")
    assert marked("a.md") == {"One": "done", "Two": "done"}
