"""Bookmark, triage and comment on the entry at the cursor, or on those selected."""

from relnotes.marks.store import Orphan
from relnotes.text.cleaning import one_line, plural
from relnotes_tui.commands.effects import Effect, Notice, Question
from relnotes_tui.state.session import Session


def bookmark(session: Session) -> Effect | None:
    if not (rows := session.selected_rows()):
        return None
    is_on = not all(session.mark_of(row).bookmarked for row in rows)
    session.set_marks(rows, bookmarked=is_on)
    return Notice("Bookmark saved." if is_on else "Bookmark removed.")


def set_status(session: Session, status: str) -> Effect | None:
    """Set the status, and move on to the next entry."""
    if not (rows := session.selected_rows()):
        return None
    after = session.selected.stop
    following = session.id_of(session.rows[after]) if after < len(session.rows) else None
    session.set_marks(rows, status=status)
    session.move_to_entry(following)
    return Notice(f"Marked {plural(len(rows), 'note')}.") if len(rows) > 1 else None


def clear(session: Session) -> Effect:
    rows = session.selected_rows()
    if rows and isinstance(rows[0], Orphan):
        session.set_marks(rows, status=None, bookmarked=False, comment=None)
        is_left = any(session.store.mark_of(session.id_of(row)).is_set for row in rows)
        return Notice("Cleared, except for the comments of others." if is_left else "Cleared.")
    if triaged := [row for row in rows if session.mark_of(row).status]:
        session.set_marks(triaged, status=None)
        return Notice("Status cleared.")
    return Notice("There is no status to clear.")


def comment(session: Session) -> Effect | None:
    if not (rows := session.selected_rows()):
        return None
    by_id = {session.id_of(row): row for row in rows}
    earlier = [text for row in rows if (text := session.mark_of(row).comments.get(session.store.person))]

    def accept(text: str) -> None:
        # A newer snapshot may have moved the notes while the user was typing.
        find_id = session.project.catalog.find_id
        now = [row if isinstance(row, Orphan) else find_id(entry) for entry, row in by_id.items()]
        anchor, length = session.cursor.anchor, len(session.rows)
        session.set_marks([row for row in now if row is not None], comment=one_line(text) or None)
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
    where = "" if session.move_to_entry(undone.first_id) else " outside this view"
    sentences = []
    if undone.restored:
        sentences.append(f"Undid the last mark on {plural(undone.restored, 'note')}{where}.")
    if undone.changed_since:
        sentences.append(f"Left {plural(undone.changed_since, 'note')} marked again since.")
    return Notice(" ".join(sentences))
