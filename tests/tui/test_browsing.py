from pathlib import Path

import pytest
from textual import events

from relnotes.values import ALERTS
from relnotes_tui.commands.table import COMMANDS, LAYOUT_COMMANDS
from relnotes_tui.render.signs import ALERT_LOOKS
from relnotes_tui.settings.keymap import ACTIONS
from tests.driving import browsing, demo
from tests.support import mark, write


def has(lines, *words):
    return any(all(word in line for word in words) for line in lines)


async def test_the_detail_follows_the_cursor():
    async with demo() as app:
        await app.type("]]")
        assert "Note · 2.5.0" in app.screen
        assert "│ lockctl convert --to v1" in app.detail
        await app.type("G")
        assert "arm64" in app.detail
        await app.type("[")
        assert "long polling" in app.detail


async def test_the_tree_filters_the_list_and_shows_a_summary():
    async with demo() as app:
        await app.press("shift+tab", *"jjjj")
        assert "2.5.1 · 5 notes" in app.screen
        assert "Date 2025-10-14" in app.detail
        assert "fix 4 ■■■■■■■■■■■■■■■■ dependency 1 ■■■■" in app.detail
        await app.press(*"ljj", "enter")
        assert "Dependencies · 1 note" in app.screen
        await app.type("]")
        assert "2.5.0 · 26 notes" in app.screen


async def test_a_search_with_a_typo_narrows_the_list_and_the_counts():
    async with demo() as app:
        await app.type("/webhoks")
        assert "2 hits" in app.screen
        assert has(app.pane("tree"), "2.3", " 1 ")
        await app.press("down", "enter")
        assert "Added webhooks" in app.detail
        await app.press("escape")
        assert "91 notes" in app.screen
        assert "Added webhooks" in app.row


async def test_matches_are_underlined_and_kept_in_sight():
    async with demo(size=(80, 24)) as app:
        await app.type("/maintenence")
        segments = [segment for strip in app.app.screen._compositor.render_strips()[:8] for segment in strip]
        assert [segment.text for segment in segments if segment.style and segment.style.underline] == [
            "maintenance"
        ] * 2


async def test_fields_and_values_complete():
    async with demo() as app:
        await app.press(*"/au", "tab", "n", "tab")
        assert "author:noor-hale" in app.screen
        assert "@noor-hale" in app.detail


async def test_an_empty_result_says_what_to_try():
    async with demo() as app:
        await app.type("/xylophone")
        assert "Nothing matches xylophone" in app.screen
        assert "Try fewer or shorter words" in app.screen


async def test_bookmarks_are_listed_and_last():
    async with demo() as app:
        await app.type("jb/webhook\nbB")
        assert "2 hits" in app.screen
        await app.type("B")
        assert "webhook" in app.screen.split("\n")[1]
    async with demo() as app:
        await app.type("B")
        assert sum("★" in line for line in app.pane("entries")) == 2


async def test_reopening_returns_to_the_same_place():
    async with demo() as app:
        await app.type("r2.3.1\nhjjjjj\n/kind:fix\nj")
        before = (app.row, app.pane("entries")[0])
    async with demo() as app:
        assert (app.row, app.pane("entries")[0]) == before
        assert "2.3.1 → 2.5.1" in app.screen


async def test_the_mouse():
    async with demo() as app:
        await app.click("PostgreSQL 12")
        await app.click("bookmark")
        assert "★" in app.row
        await app.click("▸ 2.4")
        assert has(app.pane("tree"), "2.4.1")
        await app.click("▸ 2.4.1")
        assert "2.4.1 · 4 notes" in app.screen
        await app.press("enter")
        await app.click("filter")
        await app.click("kind:docs")
        assert "1 hit" in app.screen


async def test_the_scroll_bar_can_be_dragged():
    async with demo() as app:
        size = app.app.browser.panes.entries.size
        await app.pilot.click("#entries", offset=(size.width - 1, size.height - 2))
        assert "arm64" in app.screen


async def test_links_open_by_key_and_by_click_if_they_are_http(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: not opened.append(url))
    notes = "- [Guide](https://example.org/a) [script](file:///etc/passwd) <https://example.org/b>\n- [x](ssh://host)\n"
    async with browsing(write("a.md", notes)) as app:
        await app.press("o", "down", "enter", "j", "o", "k", "tab", "z")
        await app.click("Guide")
        await app.click("script")
    assert opened == ["https://example.org/b", "https://example.org/a"]


async def test_copy():
    async with demo() as app:
        await app.type("jy")
        assert "Asked the terminal to copy 1 note." in app.screen
        assert app.app.clipboard.split("\n") == [
            "Unreleased: The dashboard remembers its filters between visits.",
            "https://github.com/example-org/lockkeeper/pull/1436",
        ]


async def test_help_and_palette_know_every_action():
    assert {action.id for action in ACTIONS} == COMMANDS.keys() | LAYOUT_COMMANDS.keys() | {"quit"}
    async with demo(size=(120, 80)) as app:
        await app.type("?")
        assert all(action.description in app.screen for action in ACTIONS)
        await app.press("escape", "ctrl+p")
        await app.type("needs attention")
        await app.click("Show what needs")
        await app.until(lambda: "Needs attention · " in app.screen)


async def test_the_layout_follows_a_resize_and_a_pane_zooms():
    async with demo(size=(200, 40)) as app:
        assert has(app.screen.split("\n"), "Versions", "All notes ·", "Note · ")
        await app.pilot.resize_terminal(50, 12)
        assert "Versions" not in app.screen
        await app.pilot.resize_terminal(80, 24)
        await app.press("tab", "z")
        assert ("Versions" in app.screen, "Note · " in app.screen) == (False, True)
        await app.press("escape", "h")
        assert "Versions" in app.screen


@pytest.mark.parametrize("hostile", ["[/bold] [@click=app.quit]x[/]", "\x1b[2J\x9b1m\u202e\x07 [/x]"])
async def test_foreign_text_stays_text(hostile, monkeypatch):
    monkeypatch.setenv("RELNOTES_USER", hostile)
    name, notes = hostile.replace("/", ""), f"## 1.0.0\n### {hostile}\n- Note {hostile} &#27;&#x202e;\n"
    write(f"notes/{name}.md", f"{notes}- It was withdrawn long ago, being {hostile}\n".encode())
    mark("notes", "withdrawn", state="team", project=hostile, comment=hostile)
    write(f"notes/{name}.md", notes.encode())
    tail, screens = hostile.split()[-1], []
    async with browsing("notes", team_folder=Path("team"), query=hostile, project=hostile) as app:
        for keys in (
            ["escape"],
            ["c", *"[/b]", "enter"],
            ["w"],
            ["escape", "h", *"jj"],
            ["l", "c"],
            ["escape", *"hjlj"],
            ["p"],
            [":"],
            ["escape", "L"],
        ):
            await app.press(*keys)
            screens.append(app.screen)
    for screen in screens:
        assert tail in screen
    assert not set("".join(screens)) & set("\x1b\x9b\u202e\x07")


@pytest.mark.parametrize(("before", "after"), [("/", "dxb"), ("/d", "xb"), ("", "/dxb")])
async def test_letters_stay_in_the_search_field_when_the_terminal_reports_a_loss_of_focus(before, after):
    async with browsing(write("a.md", "- One dxb\n- Two\n")) as app:
        await app.type(before)
        app.app.post_message(events.AppBlur())
        await app.pilot.pause()
        await app.type(after)
        assert "1 hit" in app.screen
        assert "0/1 triaged" in app.screen


async def test_the_counts_of_the_tree_follow_the_hidden_notes():
    counts = []
    async with demo(from_version="2.3.1") as app:
        await app.type("a")
        for _ in range(3):
            counts.append(app.pane("tree")[1].split()[-1])
            assert f"All notes · {counts[-1]} notes" in app.screen
            await app.type(".")
    assert counts[0] == counts[2] != counts[1]


async def test_every_alert_has_a_label_of_its_own_on_the_first_page_of_help():
    assert tuple(ALERT_LOOKS) == ALERTS
    assert len({look.label for look in ALERT_LOOKS.values()}) == len(ALERTS)
    async with demo(size=(120, 36)) as app:
        await app.type("?")
        assert all(has(app.screen.split("\n"), look.label, f"is:{name}") for name, look in ALERT_LOOKS.items())


@pytest.mark.parametrize("query", ["STATUS:none", "status:none,todo"])
async def test_nothing_is_left_to_triage_however_the_query_is_written(query):
    async with browsing(write("a.md", "- One\n"), query=query) as app:
        await app.type("d")
        assert "Nothing is left to triage" in app.screen
