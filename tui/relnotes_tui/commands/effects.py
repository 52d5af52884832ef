"""Dialogs whose answers act on the browser."""

from collections.abc import Callable, Mapping

from relnotes_tui.render.pieces import Line
from relnotes_tui.screens.browser import Browser
from relnotes_tui.widgets.dialogs import Choice, Dialog, Prompt


def ask(
    browser: Browser,
    title: str,
    hint: str,
    accept: Callable[[str], None],
    text: str = "",
    choices: Callable[[str], list[Choice]] | None = None,
) -> Dialog | None:
    def accept_and_show(value: str) -> None:
        accept(value)
        browser.show()

    return Prompt(title, hint, accept_and_show, text=text, choices=choices)


def choose(browser: Browser, title: str, options: Mapping[str, Line], accept: Callable[[str], None]) -> Dialog | None:
    """A single option needs no question."""
    if len(options) == 1:
        accept(next(iter(options)))
        return None

    def choices(text: str) -> list[Choice]:
        return [Choice(value, line) for value, line in options.items() if text.strip().lower() in value.lower()]

    return ask(browser, title, "Type to narrow. Enter chooses.", accept, choices=choices)
