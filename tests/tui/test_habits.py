"""Keys that users bring from other tools."""

import random

import pytest

from relnotes.storage.locations import config_dir
from relnotes.views.state import Scope
from relnotes.workspace.tree import branches
from relnotes_tui.settings.options import DEMO_NOTES
from relnotes_tui.state.hits import PageHits
from tests.driving import browsing, demo, session_of
from tests.support import write


def field(app):
    return app.app.browser.panes.search.value


@pytest.mark.parametrize(("typed", "release"), [("2.4.0", "2.4.0"), ("v2.3.1", "2.3.1"), ("2.4", "2.4.2")])
async def test_going_to_a_release(typed, release):
    async with demo() as app:
        await app.type(f":{typed}\n")
        assert f"Note · {release} " in app.screen


async def test_the_very_version_comes_before_longer_ones_also_in_the_reader():
    async with browsing(write("a.md", "## 1.1.10\n- Ten\n## 1.1.1\n- One\n## 1.1.1-rc.1\n- Early\n")) as app:
        await app.type("p:1.1.1\n")
        assert app.being_read == "• One"
        await app.type(":7\n")
        assert "Nothing matches" in app.screen


async def test_a_release_outside_the_range_is_a_visit():
    async with demo(from_version="2.4.0") as app:
        await app.type(":2.2.0\n")
        assert ("Note · 2.2.0" in app.screen, "outside the range" in app.screen) == (True, True)
        await app.press("escape")
        assert "2.4.0 → 2.5.1" in app.screen


async def test_earlier_searches_come_back_in_a_later_run():
    async with demo() as app:
        await app.press(*"/cron", "enter", "escape", *"/webhook", "enter", "escape")
    async with demo() as app:
        seen = []
        await app.type("/q")
        for key in ("up", "up", "up", "down", "down", "down"):
            await app.press(key)
            seen.append(field(app))
        assert seen == ["webhook", "cron", "cron", "webhook", "q", "q"]
        await app.press("up")  # the last key moved down the hits, so this one moves back
        assert field(app) == "q"


async def test_the_detail_scrolls_while_the_list_keeps_the_keys():
    async with demo(size=(80, 24)) as app:
        await app.type("JJJJJJJ")
        assert "Source" in app.detail
        await app.type("KKKKKKK")
        assert "Queues can be paused" in app.detail
        await app.type("j")
        assert "dashboard" in app.row


async def test_a_notes_link_is_its_pull_request_or_else_its_place():
    pull = "https://github.com/org/ferry/pull/7"
    notes = write("a.md", f"## 1.0.0\n- See [the guide](https://example.org/guide) ([#7]({pull}))\n- Plain\n")
    async with browsing(notes) as app:
        await app.type("Y")
        assert app.app.clipboard == pull
        await app.type("jY")
        assert app.app.clipboard == f"{notes.resolve()}:3"


async def test_reloading_keeps_the_place_and_outlasts_a_failure():
    notes = write("a.md", "## 1.0.0\n- Hull\n- Mast\n")
    async with browsing(notes) as app:
        await app.type("jb")
        write("a.md", "## 2.0.0\n- Sails\n## 1.0.0\n- Hull\n- Mast\n")
        await app.press("ctrl+r")
        await app.loaded()
        assert ("Sails" in app.screen, "★" in app.row) == (True, True)
        notes.rename("away")
        await app.press("ctrl+r")
        await app.loaded()
        assert ("Cannot read a.md" in app.screen, "Mast" in app.row) == (True, True)
        write("a.md", "## 1.0.0\n- Hull\n- Mast\n")
        await app.press("p", "ctrl+r")
        await app.loaded()
        assert ("Cannot read" in app.screen, app.being_read) == (False, "★ • Mast")


async def test_the_tree_hides_what_the_query_has_emptied():
    async with demo() as app:
        await app.type("/xylophone")
        assert not any("2." in line for line in app.pane("tree"))
        await app.press("escape", *"/StatsD", "enter", *"hjj")
        assert "2.4" in next(line for line in app.pane("tree") if "▶" in line)
        assert not any("2.5" in line for line in app.pane("tree"))
        await app.press("escape")
        assert any("2.5" in line for line in app.pane("tree"))


@pytest.mark.parametrize("starts", [(), ("2.3.1",)])
@pytest.mark.parametrize("few", [0, 1])
def test_a_node_is_hidden_exactly_when_its_count_is_zero(starts, few, monkeypatch):
    monkeypatch.setattr("relnotes_tui.state.hits._FEW", few)  # hits are listed if they are few, and else looked for
    session = session_of(DEMO_NOTES)
    catalog = session.workspace.projects[0].catalog
    words = sorted({word for position in range(catalog.size) for word in catalog.note(position).text.split()})
    for word in ["daylight", *random.Random(1).sample(words, 100)]:
        session.change(query=word, starts=starts)
        (selection,) = session.overview.listed
        scopes = [node.scope for node in branches(session.overview)]
        scopes += [Scope((release.span,)) for release in catalog.releases]
        assert [PageHits(selection).any_in(one.spans) for one in scopes] == [
            selection.count_in(one) > 0 for one in scopes
        ]


@pytest.mark.parametrize("few", [0, 1])
def test_a_release_that_holds_only_a_copy_of_an_excluded_note_is_hidden(few, monkeypatch, tmp_path):
    monkeypatch.setattr("relnotes_tui.state.hits._FEW", few)
    backport = "- Fixed a leak in the bilge pump.\n"
    path = tmp_path / "CHANGELOG.md"
    path.write_text(
        f"## 1.1.1 - 2024-03-01\n\n{backport}\n## 1.1.0 - 2024-02-01\n\n- Oars.\n\n"
        f"## 1.0.1 - 2024-03-01\n\n{backport}\n## 1.0.0 - 2024-01-01\n\n- Sails.\n"
    )
    session = session_of(str(path))
    session.change(query="!leak")
    (selection,) = session.overview.listed
    assert selection.catalog.copies(0) == [0, 2]
    assert [one.version for one in selection.releases if PageHits(selection).any_in((one.span,))] == ["1.1.0", "1.0.0"]


async def test_a_small_screen_belongs_to_the_notes_and_shows_the_first_keys():
    async with demo(size=(80, 24)) as app:
        assert (len(app.pane("entries")), len(app.row)) == (14, 78)
        assert all(hint in app.screen for hint in ("j k move", "/ search", "p as page", "d done", "? help", "q quit"))
        await app.type("h")
        assert "Versions" in app.screen


async def test_a_key_of_the_users_stays_with_their_action():
    write(config_dir() / "config.toml", '[keys]\nbookmark = "p"\nundo = "ctrl+z"\n')
    async with demo() as app:
        await app.type("p")
        assert "★" in app.row
        await app.press("ctrl+z", "j")
        assert ("★" in app.screen, "p as page" in app.screen) == (False, False)
