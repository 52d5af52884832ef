"""Bookmark, triage and comment on the entry at the cursor, or on those selected."""

from relnotes.cleaning import one_line, plural
from relnotes.errors import UsageError
from relnotes_tui.browser import Browser
from relnotes_tui.commands.asking import ask
from relnotes_tui.session import Row, Session
from relnotes_tui.widgets.dialogs import Dialog

_MOST_AT_ONCE = 5000


def bookmark(browser: Browser, session: Session) -> None:
    if rows := selected_rows(session):
        is_on = not all(session.mark_of(row).bookmarked for row in rows)
        browser.history.set(session, rows, "bookmarked", is_on)
        browser.panes.notice = "Bookmark saved." if is_on else "Bookmark removed."


def set_status(browser: Browser, session: Session, status: str) -> None:
    """Set the status and move on. On entries that have it already, clear it and stay."""
    rows, after = selected_rows(session), session.selected.stop
    if not rows:
        return
    if all(session.mark_of(row).status == status for row in rows):
        browser.history.set(session, rows, "status", None)
        browser.panes.notice = "Status cleared."
        return
    following = session.id_of(session.rows[after]) if after < len(session.rows) else None
    browser.history.set(session, rows, "status", status)
    if (index := session.index_of(following)) is not None:
        session.cursor = index
    if len(rows) > 1:
        browser.panes.notice = f"Marked {plural(len(rows), 'note')}."


def comment(browser: Browser, session: Session) -> Dialog | None:
    rows = selected_rows(session)
    if not rows:
        return None
    ids = [session.id_of(row) for row in rows]

    def accept(text: str) -> None:
        # A newer snapshot may have arrived while the user was typing.
        now = [
            session.project.catalog.find_id(entry) if isinstance(row, int) else row
            for row, entry in zip(rows, ids, strict=True)
        ]
        browser.history.set(session, [row for row in now if row is not None], "comment", one_line(text) or None)

    title = "Comment" if len(rows) == 1 else f"Comment on {plural(len(rows), 'note')}"
    return ask(
        browser, title, "Enter saves. An empty comment is removed.", accept, text=session.mark_of(rows[0]).comment or ""
    )


def select(browser: Browser, session: Session) -> None:
    session.anchor = session.cursor if session.anchor is None and session.rows else None
    browser.panes.activate(browser.panes.entries)


def undo(browser: Browser, session: Session) -> None:
    if browser.history:
        browser.panes.notice = f"Undid the last mark on {plural(browser.history.undo(session), 'note')}."
    else:
        browser.panes.notice = "There is nothing to undo."


def selected_rows(session: Session) -> list[Row]:
    if len(session.selected) > _MOST_AT_ONCE:
        raise UsageError(f"At most {_MOST_AT_ONCE:,} entries can be changed or copied at once. Select fewer.")
    return [session.rows[index] for index in session.selected]
