"""The reader: open a release as a page, turn to others, search, and leave. A `direction` is 1 for onward, or -1."""

from collections.abc import Iterator

from relnotes.text.cleaning import one_line
from relnotes.views.selection import Selection
from relnotes.workspace.rows import NoteRow, RowId
from relnotes.workspace.tree import release_path
from relnotes_tui.commands import move
from relnotes_tui.commands.effects import Effect, MovePage, Notice
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.navigation import release_beside, reveal
from relnotes_tui.state.reading import ReaderPosition, hit_flags, searched
from relnotes_tui.state.session import Session
from relnotes_tui.state.tree import TreeState


def enter(session: Session) -> Effect | None:
    node, row, origin = session.tree.node, session.note_row, session.view
    is_chosen = node.role in ("release", "section")
    if row and row.note.origin != "note":
        return Notice("A finding comes from no release's notes, so it has no page.")
    if row and not is_chosen:
        path = _path_of(row.selection, row.position)
    elif is_chosen:
        path = node.path
    else:
        return Notice("There is no note here to read.")
    entry = None if is_chosen and session.layout.active == "tree" else origin.entry
    page = SavedView(origin.focus._replace(query="", sort="release"), path, entry)
    session.reading = ReaderPosition(origin, session.tree, origin.focus.query, page)
    session.tree = TreeState()
    session.layout.is_reading = True
    session.layout.activate("entries")
    session.go_to(page)
    return None


def leave(session: Session) -> Effect | None:
    """Go back to the view that the reader was opened from, on the note being read."""
    assert session.reading
    origin, entry = session.view_outside_reader, session.entry_id
    session.tree, session.reading = session.reading.origin_tree, None
    session.layout.is_reading = False
    session.layout.activate("entries")
    session.go_to(origin)
    if entry and reveal(session, entry) and session.focus.query != origin.focus.query:
        return Notice(f"This note is outside your search. {session.keymap.label('back')} goes back to it.")
    return None


def back(session: Session) -> Effect | None:
    assert session.reading
    if session.layout.is_searching:
        set_search(session, "")
        session.layout.activate("entries")
    elif session.cursor.is_selecting:
        session.cursor.anchor = None
    else:
        return leave(session)
    return None


def step(session: Session, move: str) -> Effect:
    return MovePage(move)


def to_release(session: Session, direction: int) -> Effect | None:
    if not (beside := release_beside(session, direction)):
        return Notice(f"This is the {'last' if direction > 0 else 'first'} release.")
    session.go_to(SavedView(session.focus, release_path(beside[0].viewer.key, beside[1])))
    return None


def begin_search(session: Session) -> None:
    assert session.reading
    session.reading.search, session.reading.search_start = "", session.view
    session.layout.is_searching = True


def set_search(session: Session, search: str) -> None:
    """As the user types: go to the first hit from where typing began, on this page if it has one."""
    assert session.reading
    session.reading.search = search
    if session.view != session.reading.search_start:
        session.go_to(session.reading.search_start)
    if search.strip() and (row := session.note_row):
        on_page = hit_flags(searched(row.selection, search), session.focus.scope.spans)
        if (position := on_page.find(1, row.position)) >= 0 or (position := on_page.find(1)) >= 0:
            _go_to_note(session, NoteRow(row.selection, position))
        else:
            to_next(session, 1)


def to_next(session: Session, direction: int) -> Effect | None:
    """The next hit, through all releases and round the end. Without a search, the next untriaged note."""
    assert session.reading
    search, row = session.reading.search, session.note_row
    if not search.strip() or not row:
        return move.to_untriaged(session, direction)
    if not (hit := next(_hits_from(session, row, search, direction), None)):
        return Notice(f"Nothing matches {one_line(search, 60)}.")
    _go_to_note(session, hit)
    has_wrapped = hit.selection.viewer is row.selection.viewer and (hit.position - row.position) * direction <= 0
    return Notice(f"The search went on from the {'top' if direction > 0 else 'end'}.") if has_wrapped else None


def _hits_from(session: Session, row: NoteRow, search: str, direction: int) -> Iterator[NoteRow]:
    """The nearest hit of each stretch: the rest of this project, each other project, and this one's beginning."""

    def nearest(selection: Selection, flags: bytes, start: int = 0, stop: int | None = None) -> list[NoteRow]:
        position = flags.find(1, start, stop) if direction > 0 else flags.rfind(1, start, stop)
        return [NoteRow(selection, position)] if position >= 0 else []

    own, hits = row.selection, searched(row.selection, search)
    ahead = (row.position + 1, None) if direction > 0 else (0, row.position)
    everywhere = hit_flags(hits)
    # A change that several releases repeat is a hit in the newest, and on this page.
    candidates = nearest(own, everywhere, *ahead) + nearest(own, hit_flags(hits, session.focus.scope.spans), *ahead)
    yield from sorted(candidates, key=lambda hit: hit.position * direction)
    others = list(session.overview.selections.values())[::direction]
    for selection in others[others.index(own) + 1 :] + others[: others.index(own)]:
        yield from nearest(selection, hit_flags(searched(selection, search)))
    yield from nearest(own, everywhere)


def _go_to_note(session: Session, row: NoteRow) -> None:
    spans = session.focus.scope.spans or ()
    is_on_page = row.id.project == session.focus.project and any(row.position in span for span in spans)
    if not (is_on_page and session.move_to_entry(row.id)):
        session.go_to(SavedView(session.focus, _path_of(row.selection, row.position), row.id))


def follow(session: Session, entry: RowId) -> None:
    """Turn to the page of a note, as after an undo."""
    row = session.row_of(entry)
    if row and row.note.origin == "note" and row.selection.has_in_range(range(row.position, row.position + 1)):
        _go_to_note(session, row)


def _path_of(selection: Selection, position: int) -> tuple[str, ...]:
    return release_path(selection.viewer.key, selection.catalog.release_at(position))
