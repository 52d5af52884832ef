"""The command behind each action of `settings/keymap.py`."""

from collections.abc import Callable
from functools import partial

from relnotes.values import STATUSES
from relnotes_tui.commands import export, filters, find, jump, mark, move, ranges, read, share
from relnotes_tui.commands.effects import Effect, LoadSources, Notice, Show, Suspend
from relnotes_tui.state.cursor import MOVES
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.session import Session

Command = Callable[[Session], Effect | None]


def _reload(session: Session) -> Effect:
    session.begin_reload(was_asked=True)
    return LoadSources(session.opening)


COMMANDS: dict[str, Command] = {
    **{name: partial(move.step, move=name) for name in MOVES},
    "left": move.left,
    "right": move.right,
    "next_release": partial(move.to_release, direction=1),
    "previous_release": partial(move.to_release, direction=-1),
    "next_untriaged": partial(move.to_untriaged, direction=1),
    "previous_untriaged": partial(move.to_untriaged, direction=-1),
    "go_to": jump.go_to_release,
    "read": read.enter,
    "detail_down": partial(move.scroll_detail, move="down"),
    "detail_up": partial(move.scroll_detail, move="up"),
    "filter": filters.choose_filter,
    "range": ranges.choose_range,
    "trace": find.trace,
    "hidden": ranges.toggle_hidden,
    "chores": find.toggle_chores,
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
    "copy_link": share.copy_link,
    "edit": share.edit,
    "export": export.export,
    "reload": _reload,
}
# In the reader these come first. It has no panes, so left and right turn the page.
READER_COMMANDS: dict[str, Command] = {
    **{name: partial(read.step, move=name) for name in MOVES},
    "enter": partial(read.step, move="down"),
    "detail_down": partial(read.step, move="line_down"),
    "detail_up": partial(read.step, move="line_up"),
    **dict.fromkeys(("next_release", "right"), partial(read.to_release, direction=1)),
    **dict.fromkeys(("previous_release", "left"), partial(read.to_release, direction=-1)),
    "next_untriaged": partial(read.to_next, direction=1),
    "previous_untriaged": partial(read.to_next, direction=-1),
    **dict.fromkeys(("next_pane", "previous_pane", "zoom"), lambda _: None),
    "search": read.begin_search,
    "back": read.back,
    "read": read.leave,
}
# These are about the list, so the reader closes first.
_OUTSIDE_READER = ("filter", "range", "trace", "chores", "sort", "attention", "bookmarks", "export")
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
    "theme": lambda _: Show("theme"),
    "library": lambda _: Show("library"),
    "suspend": lambda _: Suspend(),
}


# These say nothing of where the user wants to be, so the cursor may still go to the top of the finished list.
PASSIVE_ACTIONS = ("help", "warnings", "palette", "theme", "library", "suspend", "zoom")
_MARKING = (*STATUSES, "bookmark", "clear", "comment")


def run(action: str, session: Session | None, layout: Layout) -> Effect | None:
    if not session:
        return LAYOUT_COMMANDS[action](layout) if action in LAYOUT_COMMANDS else None
    was_settling = session.is_settling and layout.active != "tree"
    _end_what_lasts_until(action, session)
    if was_settling and action in _MARKING:
        return Notice("Nothing was marked, as no entry was chosen yet.")
    if was_settling and action in ("down", "up"):
        return None  # the cursor shows now, on the first row
    if session.reading and action in READER_COMMANDS:
        return READER_COMMANDS[action](session)
    if session.reading and action in _OUTSIDE_READER:
        read.leave(session)
    return COMMANDS[action](session) if action in COMMANDS else LAYOUT_COMMANDS[action](layout)


def _end_what_lasts_until(action: str, session: Session) -> None:
    if action not in PASSIVE_ACTIONS:
        session.wanted = None
    if action not in (*MOVES, "help", "palette", "theme"):
        session.shows_offer = False
    if action != "comment":
        session.just_marked = ()
