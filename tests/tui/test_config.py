import pytest

from relnotes.storage import locations
from relnotes_tui.settings.config import read_config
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
        assert app.row.startswith("▶✓★")
        await app.type("?")
        assert "m Ctrl+B      Bookmark" in app.screen
        assert "no key        Mark as to do" in app.screen


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ('theme = "beige"\n[keys]', "theme 'beige'"),
        ("theme = nord\n[keys]", "theme = nord"),
        ('colour = "red"\n[keys]', "colour"),
        ('[keys]\nbokmark = "m"', "keys.bokmark"),
        ('[keys]\nundo = "cmd-z"', "keys.undo"),
        ("[keys]\nundo = 3", "keys.undo"),
        ('[keys]\nundo = "', "undo"),
    ],
)
def test_a_mistake_is_named_and_the_rest_applies(mistake, named):
    configure(f'{mistake}\ndone = "D"\n')
    config = read_config(["nord"])
    assert config.keys == {"done": ("D",)}
    assert [named in problem for problem in config.problems] == [True]


async def test_a_mistake_shows_in_the_browser():
    configure('\ufefftheme = "beige"\r\n'.encode())
    async with demo() as app:
        assert "Warning: config.toml: theme 'beige'" in app.screen


async def test_a_theme_from_the_palette_lasts_until_the_config_changes():
    async with demo() as app:
        await app.press("ctrl+p", *"theme")
        await app.until(lambda: "Change the colours" in app.screen)
        await app.press("enter")
        await app.until(lambda: "Search for themes" in app.screen)
        await app.type("gruvbox")
        await app.until(lambda: app.screen.count("gruvbox") == 2 and "nord" not in app.screen)
        await app.press("enter")
        await app.until(lambda: app.app.theme == "gruvbox")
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
