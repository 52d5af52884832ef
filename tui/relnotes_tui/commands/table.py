"""The command behind each action of the key table."""

from collections.abc import Callable
from functools import partial

from relnotes_tui.commands import find, help, mark, move, share
from relnotes_tui.screens.browser import Browser, Command
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.dialogs import Dialog


def _once_loaded(command: Callable[[Browser, Session], Dialog | None]) -> Command:
    return lambda browser: command(browser, browser.session) if browser.session else None


_ON_NOTES: dict[str, Callable[[Browser, Session], Dialog | None]] = {
    **{name: partial(move.step, action=name) for name in ("down", "up", "top", "bottom", "page_down", "page_up")},
    "left": move.left,
    "right": move.right,
    "next_release": partial(move.to_release, direction=1),
    "previous_release": partial(move.to_release, direction=-1),
    "next_untriaged": partial(move.to_untriaged, direction=1),
    "previous_untriaged": partial(move.to_untriaged, direction=-1),
    "filter": find.choose_filter,
    "range": find.choose_range,
    "trace": find.trace,
    "hidden": find.toggle_hidden,
    "sort": find.next_sort,
    "attention": find.toggle_attention,
    "bookmarks": find.toggle_bookmarks,
    "bookmark": mark.bookmark,
    **{status: partial(mark.set_status, status=status) for status in ("todo", "done", "skip")},
    "clear": mark.clear,
    "comment": mark.comment,
    "select": mark.select,
    "undo": mark.undo,
    "open": share.open_link,
    "copy": share.copy,
    "edit": share.edit,
    "export": share.export,
}
COMMANDS: dict[str, Command] = {
    **{name: _once_loaded(command) for name, command in _ON_NOTES.items()},
    "enter": move.enter,
    "next_pane": partial(move.to_pane, direction=1),
    "previous_pane": partial(move.to_pane, direction=-1),
    "zoom": move.zoom,
    "search": find.search,
    "back": find.back,
    "help": help.show_help,
    "warnings": help.show_warnings,
    "palette": help.show_palette,
}
