"""Take an entry, or the whole view, out of the browser."""

import os
from functools import partial

from relnotes.errors import UsageError
from relnotes.marks.store import Orphan
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line, plural
from relnotes.values import version_label
from relnotes_tui.commands.effects import Copy, Edit, Effect, Notice, OpenLink, Outcome, Question, choose
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.details import place_of
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.session import Row, Session

_EXPORTS = {
    ".md": "a checklist of the alerts and marks",
    ".csv": "a table",
    ".json": "for programs",
    ".txt": "plain text",
}


def open_link(session: Session) -> Effect | None:
    links = session.project.catalog.note(session.row).links if isinstance(session.row, int) else ()
    if not links:
        return Notice("This entry has no link.")
    return choose("Open a link", {url: [Piece(one_line(url), "link")] for url in links}, OpenLink)


def copy(session: Session) -> Effect | None:
    if not (rows := session.selected_rows()):
        return None
    session.cursor.anchor = None
    return Copy("\n\n".join(_as_text(session, row) for row in rows), plural(len(rows), "note"))


def edit(session: Session) -> Effect | None:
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
    return choose("Open in the editor", places, _open_place)


def _open_place(place: str) -> Outcome:
    """`place` is FILE:LINE, or URL:LINE. GitHub can show a line of a file's plain view."""
    file, _, line = place.rpartition(":")
    if "://" not in file:
        return Edit(file, int(line))
    return OpenLink(f"{file}?plain=1#L{line}" if "/blob/" in file else file)


def export(session: Session) -> Effect | None:
    from relnotes.export.formats import export_to, format_of

    if session.load_status.is_loading:
        raise UsageError("The notes are still loading, so the export would be partial. Try again in a moment.")
    session.leave_orphans()
    upgrade = session.selection.upgrade
    default = f"upgrade-{upgrade.target}.md" if upgrade else "release-notes-checklist.md"
    warned_of: set[str] = set()

    def accept(name: str) -> Outcome:
        if _exists(name) and name not in warned_of:
            warned_of.add(name)
            raise UsageError(f"{name} exists. Enter again replaces it.")
        path = typed_path(name)
        export_to(path, session.selection, format_of(path, "markdown"))
        return Notice(f"Wrote {name}.")

    count = len(session.selection.rows)
    hint = f"Writes the {plural(count, 'note')} of this view to a file."
    if left_out := session.selection.progress[1] - count:
        hint += f" The status: in your query leaves out {left_out:,} more."
    return Question("Export", hint, accept, default, partial(_file_choices, default))


def _file_choices(default: str, text: str) -> list[Choice]:
    """The typed name in each format, its own first. A folder gets the default name."""
    typed = text.strip()
    if typed.endswith(("/", os.sep)):
        typed += default
    typed_ending = next((ending for ending in _EXPORTS if typed.lower().endswith(ending)), "")
    if not (stem := typed[: len(typed) - len(typed_ending)]):
        return []
    choices = []
    for ending in sorted(_EXPORTS, key=lambda ending: ending != typed_ending):
        name = typed if ending == typed_ending else stem + ending
        exists = Piece("  exists" if _exists(name) else "", "warning")
        choices.append(Choice(name, [Piece(name), exists, Piece(f"  {_EXPORTS[ending]}", "muted")]))
    return choices


def _exists(name: str) -> bool:
    return os.path.lexists(typed_path(name))


def _as_text(session: Session, row: Row) -> str:
    if isinstance(row, Orphan):
        return row.text
    entry = session.viewer.entry(row)
    return "\n".join([f"{version_label(entry.version, entry.package)}: {entry.text}", *entry.links])
