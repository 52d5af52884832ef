"""The browser while notes are still arriving."""

import os
import random
import signal

import pytest
from textual import events

from relnotes.export import formats
from relnotes.export.formats import export_to
from relnotes_tui.settings.keymap import ACTIONS
from relnotes_tui.settings.options import DEMO_NOTES
from tests.bench.generate import generate
from tests.driving import browsing
from tests.support import write


async def test_keys_work_meanwhile_and_late_results_do_not_move_the_cursor(tmp_path):
    generate(tmp_path, 3)
    write("CHANGELOG-9.0.md", "## 9.0.0\n- Wombats one\n- Wombats two\n")
    write("CHANGELOG-0.1.md", "## 0.1.0\n- Wombat last\n")
    async with browsing(tmp_path, wait=False, query="wombat") as app:
        await app.until(lambda: "Wombats two" in app.screen)
        loader = app.app.browser.feed._loader._child.pid
        os.kill(loader, signal.SIGSTOP)
        await app.type("jb")
        assert "2 hits so far" in app.screen
        assert "Reading" in app.screen.split("\n")[0]
        os.kill(loader, signal.SIGCONT)
        await app.loaded()
        assert "3 hits ━" in app.screen
        assert "★" in app.row
        assert "Wombats two" in app.row


async def test_a_key_pressed_meanwhile_keeps_a_range_whose_package_comes_later(tmp_path):
    write("package.json", "{}")
    write("packages/core/CHANGELOG.md", "## 1.0.0\n- First\n- Second\n")
    write("packages/hull/CHANGELOG.md", "## 1.0.0\n" + "".join(f"- Rivet {n}\n" for n in range(20_000)))
    write("packages/mast/CHANGELOG.md", "## 2.0.0\n- Taller\n## 1.0.0\n- Tall\n")
    async with browsing(tmp_path, wait=False, from_version="mast@1.0.0") as app:
        await app.until(lambda: app.app.browser.session)
        await app.type("j")
        await app.loaded()
        assert "1 note ━" in app.screen


@pytest.mark.parametrize("seed", [1, 2])
async def test_thousands_of_random_keys_and_resizes(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    monkeypatch.setattr(formats, "export_to", lambda path, *rest: export_to(tmp_path / "export.out", *rest))
    generate(tmp_path, 1)
    chance = random.Random(seed)
    keys = [key for action in ACTIONS for key in action.keys if action.id not in ("quit", "palette")]
    keys += [*'ae:1.2 "![#@é漢', "backspace", "enter", "enter", "escape", "escape", "escape"]
    async with browsing(tmp_path if seed == 1 else DEMO_NOTES, wait=False) as app:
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
