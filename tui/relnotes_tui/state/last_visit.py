"""The place in the notes where each visit ended."""

from typing import Any, NamedTuple

from relnotes.text.cleaning import clean, one_line
from relnotes.workspace.overview import Focus
from relnotes.workspace.rows import ANY_PROJECT, RowId
from relnotes.workspace.tree import ALL, ATTENTION
from relnotes_tui.settings.options import Options
from relnotes_tui.state import memory, visits


class SavedView(NamedTuple):
    """Enough to come back to a view: it holds ids and names, which outlast a snapshot, and no positions."""

    focus: Focus
    node: tuple[str, ...] = ALL.path
    entry: RowId | None = None

    @property
    def stored_form(self) -> dict[str, object]:
        focus = {name: getattr(self.focus, name) for name in ("query", "starts", "targets", "show_hidden", "sort")}
        return {**focus, "path": self.node, "row": self.entry, "node": None, "entry": None}


def first_view(options: Options, typed: str) -> SavedView:
    """Where the user left off, unless the command line or early typing asks for something else.

    A diff may hold other packages each time, so it starts afresh. Like a new range, it opens on what needs attention.
    """
    opening = options.opening
    view = (
        SavedView(Focus(sort="pressing"), ATTENTION.path)
        if opening.diff
        else _view_of(visits.last_visit(opening).stored)
    )
    asked = (opening.starts, opening.targets)
    if any(asked) and asked != (view.focus.starts, view.focus.targets):
        view = SavedView(Focus("", *asked, sort=view.focus.sort), ATTENTION.path)
    if (query := typed or one_line(options.query)) and query != view.focus.query:
        view = SavedView(view.focus._replace(query=query))
    return view._replace(focus=view.focus._replace(show_hidden=True)) if options.show_hidden else view


def _view_of(visit: dict[str, Any]) -> SavedView:
    """A visit from before there were several projects has `from_version`, `to_version`, `node` and `entry`."""
    node, row = _texts(visit.get("node")), _texts(visit.get("row")) or (ANY_PROJECT, *_texts(visit.get("entry")))
    if len(node) > 1:
        node = ("section" if len(node) > 3 else node[0], ANY_PROJECT, *node[1:])
    focus = Focus(
        query="".join(_texts(visit.get("query"))),
        starts=_texts(visit.get("starts", visit.get("from_version"))),
        targets=_texts(visit.get("targets", visit.get("to_version"))),
        show_hidden=visit.get("show_hidden") is True,
        sort="".join(_texts(visit.get("sort"))),
    )
    return SavedView(focus, _texts(visit.get("path")) or node or ALL.path, RowId(*row) if len(row) == 2 else None)


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(clean, memory.strings(value)))
