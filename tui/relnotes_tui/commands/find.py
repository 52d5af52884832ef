"""Search, sort, trace a name, and go back."""

from relnotes.errors import UsageError
from relnotes.text import note_body
from relnotes.text.names import traceable_names
from relnotes.views.state import SORTS
from relnotes.workspace.tree import ALL, ATTENTION
from relnotes_tui.commands import read
from relnotes_tui.commands.effects import Effect, Notice, Outcome, choose
from relnotes_tui.commands.ranges import fetch_all
from relnotes_tui.render.bars import SORT_NAMES
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.session import Session

_BOOKMARKS = "is:bookmarked"


def search(layout: Layout) -> None:
    layout.activate("entries")
    layout.is_searching = True


def type_search(session: Session, text: str) -> None:
    if session.reading:
        read.set_search(session, text)
    else:
        session.set_query(text)


def back(session: Session) -> None:
    """Undo the innermost thing that narrows the screen."""
    layout = session.layout
    if layout.is_searching:
        back_to_list(layout)
        session.set_query("")
    elif session.cursor.is_selecting:
        session.cursor.anchor = None
    elif layout.is_zoomed or layout.active == "detail":
        back_to_list(layout)
    elif session.trail:
        session.wanted = session.trail.pop()  # its findings may have to be loaded again
        session.go_to(session.wanted)
    elif session.focus.query:
        session.set_query("")
    elif session.tree.node.project and layout.has_projects and layout.active == "entries":
        layout.activate("tree")
    elif session.tree.node is not (home := ATTENTION if session.is_review else ALL):
        session.show_node(home)


def back_to_list(layout: Layout) -> None:
    """Leave the search field if it is active, and else the zoom."""
    if layout.is_searching:
        layout.early_query = ""
    else:
        layout.is_zoomed = False
    layout.activate("entries")


def toggle_bookmarks(session: Session) -> None:
    """Show all bookmarks, whatever was being looked at. Pressing the key again goes back there."""
    if session.focus.query != _BOOKMARKS:
        session.visit(SavedView(session.focus._replace(query=_BOOKMARKS), entry=session.entry_id))
    elif session.trail:
        session.go_to(session.trail.pop())
    else:
        session.change(query="")


def toggle_attention(session: Session) -> None:
    session.show_node(ALL if session.tree.node is ATTENTION else ATTENTION)


def toggle_chores(session: Session) -> Effect:
    session.shows_chores = not session.shows_chores
    session.change()
    return Notice(
        f"{'Showing' if session.shows_chores else 'Folding'} chores: builds, tests, docs and dependency updates."
    )


def next_sort(session: Session) -> Effect:
    if session.tree.node is ATTENTION:
        return Notice("The short list always has the most pressing first.")
    session.change(sort=SORTS[(SORTS.index(session.focus.sort) + 1) % len(SORTS)], stay=False)
    return Notice(f"Sorted {SORT_NAMES[session.focus.sort]}.")


def trace(session: Session) -> Effect | None:
    """Show every note, in all releases, that holds a name from the note at the cursor."""
    if not (row := session.note_row):
        return None
    note = row.note
    lines = note_body.render(note.body[:20_000], note.literal)
    names = traceable_names(note.text, [span.text for line in lines for span in line.spans if "code" in span.styles])
    if not names:
        raise UsageError("This note holds no name to trace. Search for name:SOMETHING instead.")

    def accept(name: str) -> Outcome | None:
        focus = session.focus._replace(query=f"name:{name}", sort="oldest", ignores_ranges=True)
        session.visit(SavedView(focus, entry=session.entry_id))
        return fetch_all(session, row.selection.project)

    return choose("Trace a name", {name: [Piece(name, "code")] for name in names}, accept)
