"""The browser while notes are still arriving."""

import random

import pytest
from textual import events

from relnotes.export.formats import export_to
from relnotes.loading.load import load_all
from relnotes.loading.messages import Arrived, Finished, Progress
from relnotes.loading.opening import Opening
from relnotes_tui.commands import export
from relnotes_tui.settings.keymap import ACTIONS
from relnotes_tui.settings.options import DEMO_BUMP, DEMO_NOTES
from tests.bench.generate import generate
from tests.driving import HandFedLoader, browsing
from tests.support import write


def snapshot(folder, complete):
    """What the loader would send for the files that are there now."""
    (arrived,) = load_all(Opening((str(folder),)))
    return Arrived({0: tuple(project._replace(complete=complete) for project in arrived.projects[0])})


async def test_keys_work_meanwhile_and_late_results_do_not_move_the_cursor(tmp_path):
    write("CHANGELOG-5.0.md", "## 5.0.0\n- Wombats one\n- Wombats two\n")
    loader = HandFedLoader(Progress("Reading"), snapshot(tmp_path, complete=False))
    write("CHANGELOG-9.0.md", "## 9.0.0\n- Wombats on top\n")
    async with browsing(tmp_path, loader=loader, wait=False, query="wombat") as app:
        await app.type("jb")
        assert "2 hits so far" in app.screen
        assert "Reading" in app.screen.split("\n")[0]
        loader.send(snapshot(tmp_path, complete=True), Finished())
        await app.loaded()
        assert "3 hits ━" in app.screen
        assert "★" in app.row
        assert "Wombats two" in app.row


async def test_a_key_pressed_meanwhile_keeps_a_range_whose_package_comes_later(tmp_path):
    write("package.json", "{}")
    write("packages/core/CHANGELOG.md", "## 1.0.0\n- First\n- Second\n")
    write("packages/hull/CHANGELOG.md", "## 1.0.0\n- Rivets\n")
    loader = HandFedLoader(snapshot(tmp_path, complete=False))
    write("packages/mast/CHANGELOG.md", "## 2.0.0\n- Taller\n## 1.0.0\n- Tall\n")
    async with browsing(tmp_path, loader=loader, wait=False, from_version="mast@1.0.0") as app:
        await app.type("a")
        assert "3 notes so far" in app.screen
        loader.send(snapshot(tmp_path, complete=True), Finished())
        await app.loaded()
        assert ("Taller" in app.screen, "Second" in app.screen) == (True, False)
        assert "First" in app.row  # outside the range now, but it stays under the cursor until the next change
        await app.type("aa")
        assert "1 note ━" in app.screen


async def test_a_query_typed_before_the_first_notes_applies_to_them(tmp_path):
    write("CHANGELOG.md", "## 1.0.0\n- Wombats\n- Badgers\n")
    loader = HandFedLoader()
    async with browsing(tmp_path, loader=loader, wait=False) as app:
        await app.press(*"/wom", "escape", *"d/badg")
        loader.send(snapshot(tmp_path, complete=True), Finished())
        await app.loaded()
        await app.type("ers")
        assert "1 hit" in app.screen
        assert "Badgers" in app.row
        assert "0/1 triaged" in app.screen


@pytest.mark.parametrize("seed", [1, 2, 3])
async def test_thousands_of_random_keys_and_resizes(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    monkeypatch.setattr(export, "export_to", lambda path, *rest: export_to(tmp_path / "export.out", *rest))
    generate(tmp_path, 1)
    chance = random.Random(seed)
    left_out = ("quit", "palette", "library")  # in the library, random letters would name a package to fetch
    keys = [key for action in ACTIONS for key in action.keys if action.id not in left_out]
    keys += [*'ae:1.2 "![#@é漢', "backspace", "enter", "enter", "escape", "escape", "escape"]
    async with browsing((tmp_path, DEMO_NOTES, DEMO_BUMP)[seed - 1], wait=False) as app:
        for count in range(1500):
            key = chance.choice(keys)
            app.app.post_message(events.Key(key, key if len(key) == 1 else None))
            if count % 50 == 0:
                await app.pilot.resize_terminal(*chance.choice([(40, 10), (60, 15), (80, 24), (190, 45)]))
            if count % 5 == 0:
                await app.pilot.pause(0)
        await app.loaded()
        await app.press(*["escape"] * 3, "?")
        assert "Help" in app.screen
