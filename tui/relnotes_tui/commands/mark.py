"""Bookmark, triage and comment on the entry at the cursor, or on those selected."""

from relnotes.text.cleaning import one_line, plural
from relnotes.workspace.rows import OrphanRow, Row
from relnotes_tui.commands import projects, read
from relnotes_tui.commands.effects import Effect, Notice, Question
from relnotes_tui.state.session import Session


def bookmark(session: Session) -> Effect | None:
    if not (rows := session.selected_rows()):
        return None
    is_on = not all(row.mark.bookmarked for row in rows)
    session.set_marks([row.id for row in rows], bookmarked=is_on)
    return Notice("Bookmark saved." if is_on else "Bookmark removed.")


def set_status(session: Session, status: str) -> Effect | None:
    """Set the status, and move on to the next entry."""
    if standing := projects.project_at_cursor(session):
        return projects.set_status(session, standing, status)
    if not (rows := session.selected_rows()):
        return None
    after = session.selected.stop
    following = session.rows[after].id if after < len(session.rows) else None
    ids = [row.id for row in rows]
    session.set_marks(ids, status=status)
    session.move_to_entry(following)
    if not any(map(_own_comment, rows)):  # else the user comments first and marks after
        session.just_marked = ids
    return Notice(f"Marked {plural(len(rows), 'note')}.") if len(rows) > 1 else None


def clear(session: Session) -> Effect:
    if standing := projects.project_at_cursor(session):
        return projects.clear(session, standing)
    rows = session.selected_rows()
    if rows and isinstance(rows[0], OrphanRow):
        session.set_marks([row.id for row in rows], status=None, bookmarked=False, comment=None)
        is_left = any(row.selection.viewer.store.mark_of(row.id.entry).is_set for row in rows)
        return Notice("Cleared, except for the comments of others." if is_left else "Cleared.")
    if triaged := [row for row in rows if row.mark.status]:
        session.set_marks([row.id for row in triaged], status=None)
        return Notice("Status cleared.")
    return Notice("There is no status to clear.")


def comment(session: Session) -> Effect | None:
    """Right after a status, on what was just marked, although the cursor has moved on."""
    marked, session.just_marked = session.just_marked, ()
    standing = (
        session.overview.standings.get(marked) if isinstance(marked, str) else projects.project_at_cursor(session)
    )
    if standing:
        return projects.comment(session, standing)
    before = [] if isinstance(marked, str) else list(filter(None, map(session.row_of, marked)))
    if not (rows := before or session.selected_rows()):
        return None
    ids = [row.id for row in rows]
    earlier = list(filter(None, map(_own_comment, rows)))

    def accept(text: str) -> None:
        anchor, length = session.cursor.anchor, len(session.rows)
        session.set_marks(ids, comment=one_line(text) or None)
        if len(session.rows) == length:
            session.cursor.anchor = anchor  # keep the selection, because a status often follows

    subject = plural(len(rows), "note") if len(rows) > 1 else "the note"
    title = f"Comment on {subject}{' that you just marked' * bool(before)}"
    hint = "Enter saves. An empty comment is removed." if earlier else "Enter saves."
    if len(rows) > 1 and earlier:
        hint = f"Enter saves, and replaces {plural(len(earlier), 'comment')} of yours."
    if before and session.entry_id not in (None, *ids):
        hint += f" For the note at the cursor, press Esc and then {session.keymap.label('comment')}."
    if len(rows) == 1:
        hint = f"“{one_line(rows[0].orphan.text if isinstance(rows[0], OrphanRow) else rows[0].note.text, 70)}”\n{hint}"
    return Question(title, hint, accept, text=earlier[0] if len(set(earlier)) == 1 else "")


def _own_comment(row: Row) -> str | None:
    return row.mark.comments.get(row.selection.viewer.store.person)


def select(session: Session) -> None:
    cursor = session.cursor
    cursor.anchor = cursor.index if session.rows and not cursor.is_selecting else None
    session.layout.activate("entries")


def undo(session: Session) -> Effect:
    if not session.history:
        return Notice("There is nothing to undo.")
    undone = session.undo_marks()
    if not undone.first_id:
        return Notice("Undid the last mark on a project.")
    if session.reading:
        read.follow(session, undone.first_id)
    is_among_projects = session.layout.is_board
    where = "" if is_among_projects or session.move_to_entry(undone.first_id) else " outside this view"
    sentences = []
    if undone.restored:
        sentences.append(f"Undid the last mark on {plural(undone.restored, 'note')}{where}.")
    if undone.changed_since:
        sentences.append(f"Left {plural(undone.changed_since, 'note')} marked again since.")
    return Notice(" ".join(sentences))
