"""Help, warnings and the palette."""

from relnotes_tui.render.help import help_text, warnings_text
from relnotes_tui.screens.browser import Browser
from relnotes_tui.widgets.dialogs import Dialog, Reader


def show_help(browser: Browser) -> Dialog | None:
    return Reader("Help", help_text(browser.keymap), browser.keymap)


def show_warnings(browser: Browser) -> Dialog | None:
    return Reader("Warnings", warnings_text(browser.panes.warnings), browser.keymap)


def show_palette(browser: Browser) -> None:
    browser.app.action_command_palette()
