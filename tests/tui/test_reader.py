import random

import pytest
from rich.cells import cell_len

from relnotes_tui.render.page import Page
from relnotes_tui.render.viewport import Viewport
from relnotes_tui.state.cursor import MOVES
from tests.driving import browsing, demo, session_of
from tests.support import marked, printed, write

NOTES = """
    ## 2.0.0 - 2025-02-01
    ### Added
    - Sails
    - Ropes for the mast
    ### Removed
    - The ramp
    ## 1.1.0
    - Anchor
    - A taller mast
    ## 1.0.0
    - Hull
    """


def style_of(app, text):
    strips = app.app.screen._compositor.render_strips()[2:]
    return next(segment.style for strip in strips for segment in strip if segment.text.strip() == text)


async def test_a_release_is_a_page_with_headings_and_signs():
    async with browsing(write("a.md", NOTES)) as app:
        await app.type("jp")
        lines = [" ".join(line.split()) for line in app.pane("page")[1:-1] if line.strip(" ━")]
        assert lines[0].endswith("2.0.0 2025-02-01")
        assert lines[1:] == [
            "Added",
            "• Sails",
            "▌ • Ropes for the mast",
            "Removed",
            "• [removed] The ramp",
            "] Next: 1.1.0",
        ]


async def test_a_section_chosen_in_the_tree_is_read_alone():
    async with browsing(write("a.md", NOTES)) as app:
        await app.type("hjjljjp")
        assert ("The ramp" in app.being_read, "Sails" in app.screen) == (True, False)


@pytest.mark.parametrize("key", ["p", "escape"])
async def test_leaving_lands_on_the_note_being_read(key):
    async with browsing(write("a.md", NOTES)) as app:
        await app.press(*"p]j", key)
        assert "A taller mast" in app.row
        assert "All notes · 6 notes" in app.screen


async def test_leaving_on_a_note_outside_the_search_keeps_the_way_back():
    async with browsing(write("a.md", NOTES)) as app:
        await app.type("/ropes\npjp")
        assert "The ramp" in app.row
        await app.press("escape")
        assert "1 hit" in app.screen


async def test_quitting_in_the_reader_remembers_the_note():
    async with browsing(write("a.md", NOTES)) as app:
        await app.type("p]")
    async with browsing("a.md") as app:
        assert ("Anchor" in app.row, "All notes · 6 notes" in app.screen) == (True, True)


async def test_every_mark_works_and_undo_turns_back_to_its_page():
    async with browsing(write("a.md", NOTES)) as app:
        await app.type("pbcLater\n")
        assert app.being_read == "★ • Sails ¶ Later"
        await app.type("tvjx]d]du")
        assert app.being_read == "• Hull"
        await app.type("u")
        assert app.being_read == "• Anchor"
        await app.type("[GX")
    assert marked("a.md") == {"Sails": "todo", "Ropes for the mast": "skip"}
    assert printed("a.md", "-q", "is:bookmarked")["entries"][0]["comment"] == "Later"


async def test_a_search_hides_nothing_and_goes_on_through_the_releases():
    async with browsing(write("a.md", NOTES)) as app:
        await app.type("p/mast\n")
        assert (app.being_read, "Sails" in app.screen) == ("• Ropes for the mast", True)
        assert "1 hit here, 2 in all" in app.screen
        assert style_of(app, "mast").underline
        await app.type("n")
        assert app.being_read == "• A taller mast"
        await app.type("n")
        assert (app.being_read, "went on from the top" in app.screen) == ("• Ropes for the mast", True)
        await app.press(*"/hull", "escape")
        assert app.being_read == "• Ropes for the mast"
        await app.type("/xylophone\nn")
        assert "Nothing matches xylophone" in app.screen


async def test_a_hit_far_down_a_long_note_comes_into_sight():
    long = "".join(f"  - Part {number}\n" for number in range(200))
    async with browsing(write("a.md", f"## 1.0.0\n- First\n- The deck was rebuilt\n{long}  - Wombat\n")) as app:
        await app.type("p/wombat\n")
        assert "Wombat" in app.being_read


async def test_the_page_says_what_the_range_hides():
    async with demo(from_version="2.3.2", size=(120, 80)) as app:
        await app.type(":2.4.0\np")
        assert ("The range hides" in app.screen, "daylight" in app.screen) == (True, False)
        await app.type(".")
        assert "daylight" in app.screen


async def test_a_table_of_wide_characters_lines_up_and_wraps():
    table = f"  | 名前 | Meaning |\n  | - | - |\n  | 日本語の設定 | {'word ' * 30} |\n  | b | short |\n"
    async with browsing(write("a.md", f"## 1.0.0\n- Settings:\n\n{table}"), size=(80, 24)) as app:
        await app.type("p")
        ruled = [line.replace("┼", "│") for line in app.screen.split("\n") if "│" in line or "┼" in line]
        assert len(ruled) > 5
        assert len({cell_len(line.partition("│")[0]) for line in ruled}) == 1
        assert app.screen.count("word ") == 30


async def test_a_table_too_wide_for_its_columns_loses_no_cell():
    names = [f"column{number}" for number in range(12)]
    rows = ["|".join(["", *cells, ""]) for cells in (names, "-" * 12, [name.upper() for name in names])]
    async with browsing(write("a.md", "## 1.0.0\n- Wide:\n\n  " + "\n  ".join(rows)), size=(60, 30)) as app:
        await app.type("p")
        assert all(f"{name}: {name.upper()}" in app.screen for name in names)


@pytest.mark.parametrize(("language", "is_coloured"), [("python", True), ("no-such-language", False)])
async def test_code_is_coloured_by_its_language(language, is_coloured):
    async with browsing(write("a.md", f"## 1.0.0\n- Use:\n  ```{language}\n  return 'sail'\n  ```\n")) as app:
        await app.type("p")
        assert "return 'sail'" in app.screen
        assert bool(style_of(app, "return" if is_coloured else "return 'sail'").bold) == is_coloured


async def test_clicks_open_links_and_choose_notes(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: not opened.append(url))
    async with demo() as app:
        await app.type("p")
        await app.click("#1436")
        assert "remembers its filters" in app.being_read
    assert opened == ["https://github.com/example-org/lockkeeper/pull/1436"]


async def test_only_the_notes_in_sight_are_laid_out(monkeypatch):
    laid_out, passage = set(), Page.passage
    monkeypatch.setattr(Page, "passage", lambda page, index, width: laid_out.add(index) or passage(page, index, width))
    async with browsing(write("a.md", "## 1.0.0\n" + "".join(f"- Note {n}\n" for n in range(5000)))) as app:
        await app.type("p G")
        assert app.being_read == "• Note 4999"
    assert len(laid_out) < 200


def viewport_of(chance, height):
    notes = [f"- Note {n} is here\n" + "  - more\n" * chance.choice([0, 0, 0, 3, 40]) for n in range(30)]
    text = "".join(f"### Part {n}\n" * (n % 7 == 0) + note for n, note in enumerate(notes))
    viewport = Viewport()
    viewport.resize(60, height)
    viewport.show(Page(session_of(write("a.md", f"## 1.0.0\n{text}")).rows), from_top=True)
    viewport.go_to(0)
    return viewport


@pytest.mark.parametrize("height", [1, 3, 8, 19, 41])
@pytest.mark.parametrize("move", ["down", "up", "page_down", "page_up", "line_down", "line_up"])
def test_going_one_way_passes_every_line_of_every_note(move, height):
    viewport = viewport_of(random.Random(height), height)
    viewport.move("bottom" if move.endswith("up") else "top")
    seen = set(viewport.places)
    for _ in range(600):
        viewport.move(move)
        seen.update(viewport.places)
    assert seen >= {(index, line) for index in range(30) for line in viewport.passage(index).own}


@pytest.mark.parametrize("height", [1, 3, 8, 19, 41])
def test_the_note_that_keys_mark_is_always_in_sight(height):
    chance = random.Random(height)
    viewport = viewport_of(chance, height)
    for _ in range(1000):
        if chance.random() < 0.1:
            viewport.go_to(chance.randrange(30))
        else:
            viewport.move(chance.choice([*MOVES, "down", "up", "line_down", "line_up"]))
        assert any((viewport.cursor, line) in viewport.places for line in viewport.passage(viewport.cursor).own)


async def test_a_resize_keeps_the_place_inside_a_long_note():
    long = "".join(f"  - Part {number}\n" for number in range(200))
    async with browsing(write("a.md", f"## 1.0.0\n- The deck was rebuilt\n{long}")) as app:
        await app.type("p  ")
        first = app.being_read[:12]
        await app.pilot.resize_terminal(100, 30)
        assert (app.being_read[:12], "rebuilt" in app.screen) == (first, False)


async def test_keys_typed_before_the_page_is_drawn_act_as_later_ones():
    screens = []
    for is_burst in (True, False):
        async with demo() as app:
            await app.type(":2.5.0\n")
            for key in ("p", "j", "space", "j"):
                await (app.app.browser.press(key) if is_burst else app.press(key))
            await app.press()
            screens.append(app.screen)
            await app.type("gp")
    assert screens[0] == screens[1]
