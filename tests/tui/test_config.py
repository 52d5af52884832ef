import subprocess
import sys

import pytest

from relnotes.storage import locations
from relnotes_tui.settings.config import read_config
from relnotes_tui.settings.keymap import ACTIONS, Keymap
from tests.driving import demo
from tests.support import write


def configure(text):
    write(locations.config_dir() / "config.toml", text)


async def test_keys_footer_and_help_follow_the_config():
    configure('theme = "nord"\n[keys]\nbookmark = ["m", "ctrl+b"]\ndone = "t"\n')
    async with demo() as app:
        assert app.app.theme == "nord"
        assert "m bookmark" in app.screen
        await app.type("bt")
        await app.press("k", "ctrl+b")
        assert (app.row[:2], "★" in app.row) == ("▶✓", True)
        await app.type("?")
        assert "m Ctrl+B      Bookmark" in app.screen
        assert "no key        Mark as to do" in app.screen


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ('theme = "beige"\n[keys]', "theme 'beige'"),
        ("watch = [3]\n[keys]", "watch holds 3"),
        ('[sources]\n"pypi:quill" = 3\n[keys]', "sources.pypi:quill"),
        ('colour = "red"\n[keys]', "colour"),
        ('[keys]\nbokmark = "m"', "keys.bokmark"),
        ('[keys]\nundo = "cmd-z"', "keys.undo"),
        ("[keys]\nundo = 3", "keys.undo"),
    ],
)
def test_a_mistake_is_named_and_the_rest_applies(mistake, named):
    configure(f'{mistake}\ndone = "D"\n')
    config = read_config(["nord"])
    assert config.keys == {"done": ("D",)}
    assert [named in problem for problem in config.problems] == [True]
    assert not config.is_unreadable


@pytest.mark.parametrize("mistake", ["theme = nord", 'theme = "', 'watch = ["a",', "theme\u3000= 1"])
def test_a_syntax_error_names_its_line_and_sets_the_file_aside(mistake):
    configure(f'keys.done = "D"\n{mistake}\n\n')
    config = read_config()
    assert (config.keys, config.is_unreadable) == ({}, True)
    assert [problem.startswith("config.toml: line 2 (") for problem in config.problems] == [True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_watch_and_sources_as_people_type_them(encoding):
    text = '\u3000\r\nwatch\xa0= ["TLS", "größe"]\xa0\r\n[sources]\r\n\u3000"pypi:quill" = "github:ink/quill"'
    configure(text.encode(encoding))
    config = read_config()
    assert (config.watch, config.sources) == (("TLS", "größe"), {"pypi:quill": "github:ink/quill"})
    assert config.problems == []


def test_reading_the_config_imports_no_textual():
    configure('theme = "nord"\n[keys]\ndone = "f2"\n')
    script = "import sys, relnotes_tui.settings.config as c; print(c.read_config().problems, 'textual' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[] False"


def test_a_chosen_key_stays_with_its_action_whichever_action_has_it_by_default():
    for action in ACTIONS:
        for key in action.keys:
            configure(f'[keys]\nbookmark = "{key}"\n')
            keymap = Keymap(read_config().keys)
            assert keymap.action(key) == "bookmark"


async def test_a_mistake_shows_in_the_browser():
    configure('\ufefftheme = "beige"\r\n'.encode())
    async with demo() as app:
        assert "config.toml: theme 'beige'" in app.screen


async def test_a_theme_from_the_palette_lasts_until_the_config_changes():
    async with demo() as app:
        await app.press("ctrl+p")
        await app.type("theme\ngruvbox\n")
        assert app.app.theme == "gruvbox"
    async with demo() as app:
        assert app.app.theme == "gruvbox"
    configure('theme = "light"')
    async with demo() as app:
        assert app.app.theme == "textual-light"


async def test_every_theme_draws():
    async with demo() as app:
        for theme in app.app.available_themes:
            app.app.theme = theme
            await app.pilot.pause()
            assert "Queues can be paused" in app.row
