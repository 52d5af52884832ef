"""Bookmark, triage and comment on the entry at the cursor, or on those selected."""

from relnotes.errors import UsageError
from relnotes.marks.store import Orphan
from relnotes.text.cleaning import one_line, plural
from relnotes_tui.commands.effects import ask
from relnotes_tui.screens.browser import Browser
from relnotes_tui.state.session import Row, Session
from relnotes_tui.widgets.dialogs import Dialog

_MOST_AT_ONCE = 5000


def bookmark(browser: Browser, session: Session) -> None:
    if rows := selected_rows(browser, session):
        is_on = not all(session.mark_of(row).bookmarked for row in rows)
        browser.history.set(session, rows, bookmarked=is_on)
        browser.panes.notice = "Bookmark saved." if is_on else "Bookmark removed."


def set_status(browser: Browser, session: Session, status: str) -> None:
    """Set the status and move on."""
    rows, after = selected_rows(browser, session), session.selected.stop
    if not rows:
        return
    following = session.id_of(session.rows[after]) if after < len(session.rows) else None
    browser.history.set(session, rows, status=status)
    if (index := session.index_of(following)) is not None:
        session.cursor = index
    if len(rows) > 1:
        browser.panes.notice = f"Marked {plural(len(rows), 'note')}."


def clear(browser: Browser, session: Session) -> None:
    rows = selected_rows(browser, session)
    if rows and isinstance(rows[0], Orphan):
        browser.history.set(session, rows, status=None, bookmarked=False, comment=None)
        is_left = any(session.store.mark_of(session.id_of(row)).is_set for row in rows)
        browser.panes.notice = "Cleared, except for the comments of others." if is_left else "Cleared."
    elif rows := [row for row in rows if session.mark_of(row).status]:
        browser.history.set(session, rows, status=None)
        browser.panes.notice = "Status cleared."
    else:
        browser.panes.notice = "There is no status to clear."


def comment(browser: Browser, session: Session) -> Dialog | None:
    rows = selected_rows(browser, session)
    if not rows:
        return None
    ids = [session.id_of(row) for row in rows]
    earlier = [text for row in rows if (text := session.mark_of(row).comments.get(session.store.person))]

    def accept(text: str) -> None:
        # A newer snapshot may have arrived while the user was typing.
        now = [
            session.project.catalog.find_id(entry) if isinstance(row, int) else row
            for row, entry in zip(rows, ids, strict=True)
        ]
        anchor, length = session.anchor, len(session.rows)
        browser.history.set(session, [row for row in now if row is not None], comment=one_line(text) or None)
        session.anchor = anchor if len(session.rows) == length else None  # a status often follows

    title, hint = "Comment", "Enter saves. An empty comment is removed."
    if len(rows) > 1:
        title = f"Comment on {plural(len(rows), 'note')}"
        hint = f"Enter saves, and replaces {plural(len(earlier), 'comment')} of yours." if earlier else "Enter saves."
    return ask(browser, title, hint, accept, text=earlier[0] if len(set(earlier)) == 1 else "")


def select(browser: Browser, session: Session) -> None:
    session.anchor = session.cursor if session.anchor is None and session.rows else None
    browser.panes.activate(browser.panes.entries)


def undo(browser: Browser, session: Session) -> None:
    if not browser.history:
        browser.panes.notice = "There is nothing to undo."
        return
    restored, changed_since, is_in_view = browser.history.undo(session)
    where = "" if is_in_view else " outside this view"
    undid = f"Undid the last mark on {plural(restored, 'note')}{where}. " if restored else ""
    browser.panes.notice = undid + f"Left {plural(changed_since, 'note')} marked again since." * bool(changed_since)


def selected_rows(browser: Browser, session: Session) -> list[Row]:
    if not (browser.panes.entries.display or browser.panes.detail.display):
        raise UsageError(f"No note is in sight. Press {browser.keymap.label('enter')} to go to the list.")
    if len(session.selected) > _MOST_AT_ONCE:
        raise UsageError(f"At most {_MOST_AT_ONCE:,} entries can be changed or copied at once. Select fewer.")
    return [session.rows[index] for index in session.selected]
