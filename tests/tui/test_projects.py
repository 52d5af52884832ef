"""Several projects in one browser, and the packages of a bump."""

import pytest

from relnotes_tui.settings.options import DEMO_BUMP
from tests.driving import browsing
from tests.support import marked, printed, write


@pytest.fixture
def fleet():
    write("ferry.md", "## 2.0.0\n- Sails\n### Removed\n- The ramp\n## 1.1.0\n- Anchor\n## 1.0.0\n- Initial release\n")
    write("barge.md", "## 2.0.0\n- Ropes\n## 1.1.0\n- Deck\n## 1.0.0\n- Initial release\n")
    return "ferry=ferry.md", "barge=barge.md"


def node(app, name):
    return " ".join(next(line for line in app.pane("tree") if name in line).split())


async def test_rows_say_whose_they_are_and_like_notes_keep_their_own_marks(fleet):
    async with browsing(*fleet) as app:
        await app.type("/initial\nd")
        assert "barge" in app.row
        assert "1/2 triaged" in app.screen
    entries = printed(*fleet, "-q", "initial")["entries"]
    assert [(entry["project"], entry["status"]) for entry in entries] == [("ferry", "done"), ("barge", None)]


async def test_each_project_has_its_own_range(fleet):
    async with browsing(*fleet) as app:
        await app.type("r1.1.0\naGr1.0.0\nah")
        assert "1.1.0 → 2.0.0" in node(app, "ferry")
        assert "1.0.0 → 2.0.0" in node(app, "barge")
        assert "All notes 4" in node(app, "All notes")
        await app.type("r")
        await app.until(lambda: "Each project has its own range" in app.screen)
    async with browsing(*fleet) as app:
        assert "All notes · 4 notes" in app.screen


async def test_one_key_marks_a_project_and_leaves_earlier_decisions(fleet):
    async with browsing(*fleet, from_version=["ferry@1.0.0"]) as app:
        await app.type("agthjjd")
        assert ("✓" in node(app, "ferry"), "▶" in node(app, "barge")) == (True, True)
        assert marked(*fleet) == {"Sails": "todo", "The ramp": "done", "Anchor": "done"}
        await app.type("u")
        assert "✓" not in node(app, "ferry")
    assert marked(*fleet) == {"Sails": "todo"}


async def test_a_key_too_many_in_an_emptied_list_does_not_mark_the_project(fleet):
    async with browsing(*fleet, query="ramp status:none") as app:
        await app.type("hjj\ndd")
    assert marked(*fleet) == {"The ramp": "done"}


def accepted(*arguments):
    return printed(*arguments)["projects"][0]["accepted_gaps"]


@pytest.mark.parametrize(("keys", "is_in_sight"), [("", True), ("z", False), ("JJJ", False)])
async def test_a_gap_is_accepted_only_once_it_has_been_shown(fleet, keys, is_in_sight):
    upgrade = (*fleet, "--from", "ferry@1.0.0", "--to", "ferry@3.0.0")
    async with browsing(*fleet, size=(120, 24)) as app:
        await app.type(f"r1.0.0 3.0.0\nhj{keys}d")
        assert bool(accepted(*upgrade)) == is_in_sight
        if not is_in_sight:
            assert "3.0.0 is not in these notes" in app.screen
            await app.press("d")
    assert accepted(*upgrade)


async def test_a_search_hides_projects_without_hits_but_not_those_with_gaps():
    async with browsing(DEMO_BUMP) as app:
        await app.type("/send_file\n")
        tree = "".join(app.pane("tree"))
        assert [name in tree for name in ("quayside", "bellbuoy", "ropewalk")] == [True, True, False]


async def test_a_summary_lists_the_most_pressing_notes_first_a_line_each():
    deprecated = f"### Deprecated\n- The bell. {'It is long. ' * 40}\n"
    notes = f"## 2.0.0\n{deprecated}### Added\n- Sails\n## 1.0.0\n### Security\n- A leak\n### Breaking\n- No oars\n"
    async with browsing(write("a.md", notes)) as app:

        def listed():
            return [
                line[14:21].strip() for line in app.pane("detail") if line[3:11] in ("breaking", "security", "deprecat")
            ]

        await app.type("h")
        assert listed() == ["No oars", "A leak", "The bel"]
        await app.type("\nGdh")
        assert "✓ breaking No oars" in app.detail


async def test_the_reader_and_the_jump_go_from_one_project_to_the_next(fleet):
    async with browsing(*fleet) as app:
        await app.type("p]]]")
        assert app.being_read == "• Ropes"
        await app.type(":1.1.0\n")
        assert app.being_read == "• Deck"
        await app.type("/anchor\n")
        assert app.being_read == "• Anchor"
        await app.type(":barge 2\np")
        assert "Ropes" in app.row
