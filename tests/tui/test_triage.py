import re
from pathlib import Path

from tests.driving import browsing, demo
from tests.support import mark, marked, write


def signs(app):
    return "".join(line[1] for line in app.pane("entries")[1:7])


async def test_a_range_completes_and_shows_what_it_hides():
    async with demo() as app:
        await app.press(*"r2.3.", "down", "down", "tab", "space", *"2.5", "enter")
        assert "2.3.2 → 2.5.1" in app.screen
        assert "Warning: The upgrade may lose 2 changes" in app.screen
        await app.type("w")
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


async def test_a_wider_range_fetches_the_files_that_it_needs(github):
    github.files = {f"CHANGELOG/1.{n}.md": f"## 1.{n}.0\n- Note {n}\n" for n in range(1, 5)}
    async with browsing("github:org/ferry", from_version="1.3.0") as app:
        await app.type("r1.1.0\n")
        await app.loaded()
        assert ("Note 2" in app.screen, "Note 1" in app.screen, "Warning" in app.screen) == (True, False, False)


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


async def test_the_most_pressing_come_first_and_bumps_last():
    async with demo() as app:
        await app.type("s")
        assert "!A◆" in app.row
        assert "in deploy/queues.yaml:2" in app.detail
        await app.type("G")
        assert "deps" in app.row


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
        assert signs(app) == "○✓–✓✓ "
        assert "5/91 triaged" in app.screen
        await app.type("gn")
        assert "time zones" in app.detail
        await app.type("uu")
        assert signs(app) == "○✓    "
        await app.type("gt")
        assert signs(app) == " ✓    "


async def test_marking_in_a_list_of_untriaged_notes_skips_none():
    async with browsing(write("a.md", "- One\n- Two\n- Three\n"), query="status:none") as app:
        await app.type("dx")
    assert marked("a.md") == {"One": "done", "Two": "skip"}


async def test_the_marks_of_others_appear_without_a_restart(monkeypatch):
    async with browsing(write("a.md", "- One\n- Two\n"), team_folder=Path("team")) as app:
        monkeypatch.setenv("RELNOTES_USER", "ben")
        mark("a.md", "One", state="team", status="todo", comment="Mine")
        await app.until(lambda: "To do ben" in app.detail)
        assert "¶ Mine" in app.detail


async def test_an_orphan_is_visible_until_it_is_cleared():
    mark(write("a.md", "## 1.0.0\n- Gone soon\n- Stays\n"), "Gone")
    async with browsing(write("a.md", "## 1.0.0\n- Stays\n")) as app:
        await app.type("hjj\n")
        assert "Gone soon" in app.row
        await app.type("d")
        assert "Orphaned" not in app.screen
        await app.type("u")
        assert "Orphaned marks" in app.screen


async def test_export_offers_each_format():
    async with demo() as app:
        await app.press("E", "down", "enter")
    assert Path("release-notes-checklist.csv").read_text().startswith("id,version")
