"""Bookmark, triage and comment on the entry at the cursor, or on those selected."""

from relnotes.text.cleaning import one_line, plural
from relnotes.workspace.rows import OrphanRow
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
    session.set_marks([row.id for row in rows], status=status)
    session.move_to_entry(following)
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
    if standing := projects.project_at_cursor(session):
        return projects.comment(session, standing)
    if not (rows := session.selected_rows()):
        return None
    ids = [row.id for row in rows]
    earlier = [text for row in rows if (text := row.mark.comments.get(row.selection.viewer.store.person))]

    def accept(text: str) -> None:
        anchor, length = session.cursor.anchor, len(session.rows)
        session.set_marks(ids, comment=one_line(text) or None)
        if len(session.rows) == length:
            session.cursor.anchor = anchor  # keep the selection, because a status often follows

    title, hint = "Comment", "Enter saves. An empty comment is removed."
    if len(rows) > 1:
        title = f"Comment on {plural(len(rows), 'note')}"
        hint = f"Enter saves, and replaces {plural(len(earlier), 'comment')} of yours." if earlier else "Enter saves."
    return Question(title, hint, accept, text=earlier[0] if len(set(earlier)) == 1 else "")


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
