"""Move the cursor, and move between panes. A `direction` is 1 for down or onward, and -1 for up or back."""

from collections.abc import Callable

from relnotes.workspace.rows import NoteRow, Row
from relnotes.workspace.tree import release_path
from relnotes_tui.commands.effects import Effect, Notice, ScrollDetail
from relnotes_tui.state.cursor import destination
from relnotes_tui.state.layout import PANES, Layout
from relnotes_tui.state.navigation import release_beside
from relnotes_tui.state.session import Session


def step(session: Session, move: str) -> Effect | None:
    pane, tree, cursor = session.layout.active, session.tree, session.cursor
    page_size = session.layout.page_sizes[pane]
    if pane == "detail":
        return ScrollDetail(move)
    if pane == "tree":
        _choose_node(session, destination(move, tree.cursor, len(tree.rows), page_size))
    else:
        cursor.index = destination(move, cursor.index, len(session.rows), page_size)
    return None


def scroll_detail(session: Session, move: str) -> Effect:
    return ScrollDetail(move)


def left(session: Session) -> None:
    tree = session.tree
    if session.layout.active != "tree":
        to_pane(session.layout, -1)
    elif tree.row.is_open:
        tree.set_open(False)
    else:
        _choose_node(session, tree.parent_index())


def right(session: Session) -> None:
    tree = session.tree
    if session.layout.active == "tree" and tree.node.has_children and not tree.row.is_open:
        tree.set_open(True)
    else:
        enter(session.layout)


def enter(layout: Layout) -> None:
    if layout.active != "detail":
        to_pane(layout, 1)


def to_pane(layout: Layout, direction: int) -> None:
    layout.activate(PANES[(PANES.index(layout.active) + direction) % len(PANES)])


def zoom(layout: Layout) -> None:
    layout.is_zoomed = not layout.is_zoomed


def to_release(session: Session, direction: int) -> None:
    """Go to the first row of the next release in the list or, if the list shows only one, to the next in the tree."""
    node = session.tree.node
    if session.note_row and node.role not in ("release", "section"):
        session.cursor.index = _start_of_next_release(session) if direction > 0 else _start_of_release_above(session)
    elif node.releases:
        _to_release_in_tree(session, direction)


def _start_of_next_release(session: Session) -> int:
    rows, index = session.rows, session.cursor.index
    is_elsewhere = _is_outside_release_of(rows[index])
    return next((below for below in range(index + 1, len(rows)) if is_elsewhere(rows[below])), index)


def _start_of_release_above(session: Session) -> int:
    """The first row of the release that the row above the cursor is in."""
    rows, index = session.rows, max(0, session.cursor.index - 1)
    is_elsewhere = _is_outside_release_of(rows[index])
    return next((above + 1 for above in range(index, -1, -1) if is_elsewhere(rows[above])), 0)


def _is_outside_release_of(row: Row) -> Callable[[Row], bool]:
    assert isinstance(row, NoteRow)
    span = row.selection.catalog.release_at(row.position).span
    return lambda other: (
        not (isinstance(other, NoteRow) and other.selection is row.selection and other.position in span)
    )


def _to_release_in_tree(session: Session, direction: int) -> None:
    if beside := release_beside(session, direction):
        session.tree.rebuild(session.overview, release_path(beside[0].viewer.key, beside[1]))
        session.follow_tree()


def to_untriaged(session: Session, direction: int) -> Effect | None:
    """Wraps round at the ends of the list."""
    rows = session.rows
    for distance in range(1, len(rows) + 1):
        index = (session.cursor.index + direction * distance) % len(rows)
        if not rows[index].mark.status:
            session.cursor.index = index
            return None
    return Notice("Every entry in this view is triaged.")


def click_entry(session: Session, index: int) -> None:
    session.layout.activate("entries")
    session.cursor.move_to(index, len(session.rows))


def click_node(session: Session, index: int, column: int, is_double: bool) -> None:
    """Choose the node. A click on its arrow, or a double click, also opens or closes it."""
    session.layout.activate("tree")
    if index < len(session.tree.rows):
        _choose_node(session, index)
        row = session.tree.row
        if is_double or column <= row.depth + 3:
            session.tree.set_open(not row.is_open)


def _choose_node(session: Session, index: int) -> None:
    if index != session.tree.cursor:
        session.tree.cursor = index
        session.follow_tree()
