"""Take an entry, or the whole view, out of the browser."""

import os

from relnotes.errors import UsageError
from relnotes.marks.store import Orphan
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line, plural
from relnotes.values import version_label
from relnotes_tui.commands.effects import ask, choose
from relnotes_tui.commands.mark import selected_rows
from relnotes_tui.render.details import place_of
from relnotes_tui.render.pieces import Piece
from relnotes_tui.screens import desktop
from relnotes_tui.screens.browser import Browser
from relnotes_tui.state.session import Row, Session
from relnotes_tui.widgets.dialogs import Choice, Dialog

_EXPORTS = {
    ".md": "a checklist of the alerts and marks",
    ".csv": "a table",
    ".json": "for programs",
    ".txt": "plain text",
}


def open_link(browser: Browser, session: Session) -> Dialog | None:
    links = session.project.catalog.note(session.row).links if isinstance(session.row, int) else ()
    if not links:
        browser.panes.notice = "This entry has no link."
        return None

    def accept(url: str) -> None:
        desktop.open_link(browser.app, url)
        browser.panes.notice = f"Opening {url}"

    return choose(browser, "Open a link", {url: [Piece(one_line(url), "link")] for url in links}, accept)


def copy(browser: Browser, session: Session) -> None:
    if rows := selected_rows(browser, session):
        desktop.copy(browser.app, "\n\n".join(_as_text(session, row) for row in rows))
        session.anchor = None
        browser.panes.notice = f"Copied {plural(len(rows), 'note')}."


def edit(browser: Browser, session: Session) -> Dialog | None:
    if not isinstance(session.row, int):
        return None
    entry, source = session.viewer.entry(session.row), session.project.catalog.located(session.row)[1]
    places = {
        f"{one.file}:{one.line}": [Piece(place_of(one)), Piece(f"  {one.name}", "code")] for one in entry.mentions
    }
    if source.location:
        places[f"{source.location}:{entry.lines[0]}"] = [
            Piece(f"{source.name}:{entry.lines[0]}"),
            Piece("  the note itself", "muted"),
        ]
    if not places:
        raise UsageError("These notes were piped in, so there is no file to open.")

    def accept(place: str) -> None:
        file, _, line = place.rpartition(":")
        if "://" in file:
            desktop.open_link(browser.app, f"{file}?plain=1#L{line}" if "/blob/" in file else file)
        else:
            desktop.edit(browser.app, file, int(line))

    return choose(browser, "Open in the editor", places, accept)


def export(browser: Browser, session: Session) -> Dialog | None:
    from relnotes.export.formats import export_to, format_of

    if browser.feed.progress:
        raise UsageError("The notes are still loading, so the export would be partial. Try again in a moment.")
    session.leave_orphans()
    upgrade = session.selection.upgrade
    default = f"upgrade-{upgrade.target}.md" if upgrade else "release-notes-checklist.md"
    warned_of: set[str] = set()

    def choices(text: str) -> list[Choice]:
        typed = text.strip() + default * text.strip().endswith(("/", os.sep))
        ending = next((ending for ending in _EXPORTS if typed.lower().endswith(ending)), "")
        stem = typed[: len(typed) - len(ending)]
        names = {
            typed if one == ending else stem + one: words
            for one, words in sorted(_EXPORTS.items(), key=lambda pair: pair[0] != ending)
        }
        return [
            Choice(name, [Piece(name), Piece("  exists" * _exists(name), "warning"), Piece(f"  {words}", "muted")])
            for name, words in names.items()
            if stem
        ]

    def accept(name: str) -> None:
        if _exists(name) and name not in warned_of:
            warned_of.add(name)
            raise UsageError(f"{name} exists. Enter again replaces it.")
        path = typed_path(name)
        export_to(path, session.selection, format_of(path, "markdown"))
        browser.panes.notice = f"Wrote {name}."

    count = len(session.selection.rows)
    hint = f"Writes the {plural(count, 'note')} of this view to a file."
    if left_out := session.selection.progress[1] - count:
        hint += f" The status: in your query leaves out {left_out:,} more."
    return ask(browser, "Export", hint, accept, text=default, choices=choices)


def _exists(name: str) -> bool:
    return os.path.lexists(typed_path(name))


def _as_text(session: Session, row: Row) -> str:
    if isinstance(row, Orphan):
        return row.text
    entry = session.viewer.entry(row)
    return "\n".join([f"{version_label(entry.version, entry.package)}: {entry.text}", *entry.links])
