"""The command behind each action of `settings/keymap.py`."""

from collections.abc import Callable
from functools import partial

from relnotes.values import STATUSES
from relnotes_tui.commands import export, filters, find, mark, move, ranges, share
from relnotes_tui.commands.effects import Effect, Show
from relnotes_tui.state.cursor import MOVES
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.session import Session

COMMANDS: dict[str, Callable[[Session], Effect | None]] = {
    **{name: partial(move.step, move=name) for name in MOVES},
    "left": move.left,
    "right": move.right,
    "next_release": partial(move.to_release, direction=1),
    "previous_release": partial(move.to_release, direction=-1),
    "next_untriaged": partial(move.to_untriaged, direction=1),
    "previous_untriaged": partial(move.to_untriaged, direction=-1),
    "filter": filters.choose_filter,
    "range": ranges.choose_range,
    "trace": find.trace,
    "hidden": ranges.toggle_hidden,
    "sort": find.next_sort,
    "attention": find.toggle_attention,
    "back": find.back,
    "bookmarks": find.toggle_bookmarks,
    "bookmark": mark.bookmark,
    **{status: partial(mark.set_status, status=status) for status in STATUSES},
    "clear": mark.clear,
    "comment": mark.comment,
    "select": mark.select,
    "undo": mark.undo,
    "open": share.open_link,
    "copy": share.copy,
    "edit": share.edit,
    "export": export.export,
}
# These need no notes, so they work before the first have loaded. Once there is a session, COMMANDS comes first.
LAYOUT_COMMANDS: dict[str, Callable[[Layout], Effect | None]] = {
    "enter": move.enter,
    "next_pane": partial(move.to_pane, direction=1),
    "previous_pane": partial(move.to_pane, direction=-1),
    "zoom": move.zoom,
    "search": find.search,
    "back": find.back_to_list,
    "help": lambda _: Show("help"),
    "warnings": lambda _: Show("warnings"),
    "palette": lambda _: Show("palette"),
}


def run(action: str, session: Session | None, layout: Layout) -> Effect | None:
    if session and action in COMMANDS:
        return COMMANDS[action](session)
    return LAYOUT_COMMANDS[action](layout) if action in LAYOUT_COMMANDS else None
