"""Carry out the effects that commands return."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, assert_never

from textual.app import App

from relnotes.loading.opening import Opening
from relnotes_tui.commands.effects import (
    Copy,
    Effect,
    LoadSources,
    MovePage,
    Notice,
    OpenInEditor,
    OpenLink,
    Outcome,
    Perform,
    Question,
    ScrollDetail,
    SetTheme,
    Show,
    ShowText,
    Suspend,
)
from relnotes_tui.commands.palette import choose_action, choose_theme
from relnotes_tui.render.help import help_text, warnings_text
from relnotes_tui.screens import desktop
from relnotes_tui.screens.panes import Panes
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.widgets.dialogs import Dialog, Prompt, TextDialog


class Host(Protocol):
    """What effects need of the screen that they happen on."""

    keymap: Keymap
    panes: Panes
    next_action: str | None

    @property
    def app(self) -> App[Any]: ...

    @property
    def warnings(self) -> list[str]: ...

    def say(self, notice: str) -> None: ...

    def library(self) -> Dialog: ...

    def load_more(self, opening: Opening) -> None: ...

    def call_after_refresh(self, callback: Callable[[], object]) -> bool: ...


def carry_out(effect: Effect | None, host: Host) -> Dialog | None:
    """Returns the dialog to open, if the effect calls for one."""
    if isinstance(effect, Question):
        return _prompt(effect, host)
    if isinstance(effect, Show):
        return _show(effect, host)
    if isinstance(effect, ShowText):
        return TextDialog(
            effect.title, effect.sheet, host.keymap, effect.action, lambda one: _finish(Perform(one), host)
        )
    _finish(effect, host)
    return None


def _finish(outcome: Outcome | None, host: Host) -> None:
    match outcome:
        case None:
            pass
        case Notice(text):
            host.say(text)
        case ScrollDetail(move):
            host.panes.detail.move(move)
        case MovePage(move):
            host.panes.reader.move(move)
        case Suspend():
            desktop.suspend(host.app)
        case OpenLink(url):
            desktop.open_link(host.app, url)
            host.say(f"Opening {url}")
        case Copy(text, what):
            desktop.copy(host.app, text, partial(_report_copy, host, what))
        case OpenInEditor(file, line):
            desktop.edit(host.app, file, line)
        case LoadSources(opening):
            host.load_more(opening)
        case Perform(action):
            host.next_action = action
        case SetTheme(name):
            host.app.theme = name
        case _:
            assert_never(outcome)


def _prompt(question: Question, host: Host) -> Dialog:
    def accept(answer: str) -> None:
        _finish(question.accept(answer), host)

    if question.meanwhile:
        host.call_after_refresh(question.meanwhile)
    return Prompt(question.title, question.hint, accept, text=question.text, choices=question.choices)


def _show(effect: Show, host: Host) -> Dialog:
    if effect.what == "help":
        return TextDialog("Help", help_text(host.keymap), host.keymap)
    if effect.what == "warnings":
        return TextDialog("Warnings", warnings_text(host.warnings), host.keymap)
    if effect.what == "library":
        return host.library()
    is_theme = effect.what == "theme"
    return _prompt(choose_theme(host.app.available_themes) if is_theme else choose_action(host.keymap), host)


def _report_copy(host: Host, what: str, is_certain: bool) -> None:
    host.say(f"Copied {what}." if is_certain else f"Asked the terminal to copy {what}. Some ignore that.")
