"""Take an entry out of the browser."""

from relnotes.errors import UsageError
from relnotes.text.cleaning import one_line, plural
from relnotes.values import version_label
from relnotes.workspace.rows import NoteRow, OrphanRow, Row
from relnotes_tui.commands.effects import Copy, Effect, Notice, OpenInEditor, OpenLink, Outcome, choose
from relnotes_tui.render.details import links_of_refs, place_of
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.session import Session


def open_link(session: Session) -> Effect | None:
    links = session.note_row.note.links if session.note_row else ()
    if not links:
        return Notice("This entry has no link.")
    return choose("Open a link", {url: [Piece(one_line(url), "link")] for url in links}, OpenLink)


def copy(session: Session) -> Effect | None:
    if not (rows := session.selected_rows()):
        return None
    session.cursor.anchor = None
    return Copy("\n\n".join(_as_text(session, row) for row in rows), plural(len(rows), "note"))


def copy_link(session: Session) -> Effect | None:
    if not (rows := [row for row in session.selected_rows() if isinstance(row, NoteRow)]):
        return None
    if not (links := list(dict.fromkeys(filter(None, map(_link_of, rows))))):
        raise UsageError("This note has no link, and was piped in.")
    session.cursor.anchor = None
    return Copy("\n".join(links), one_line(links[0], 200) if len(links) == 1 else plural(len(links), "link"))


def _link_of(row: NoteRow) -> str | None:
    """Its pull request or issue, else its first link, else its place in its source."""
    note, source = row.selection.catalog.located(row.position)
    of_refs = links_of_refs((*note.pulls, *note.refs), note.links)
    place = _address(source.location, note.lines[0]) if source.location else None
    return next(iter((*of_refs.values(), *note.links)), place)


def _address(location: str, line: int) -> str:
    """GitHub can show a line of a file's plain view."""
    if "://" not in location:
        return f"{location}:{line}"
    return f"{location}?plain=1#L{line}" if "/blob/" in location else location


def edit(session: Session) -> Effect | None:
    if not (row := session.note_row):
        return None
    entry, source = row.entry, row.selection.catalog.located(row.position)[1]
    in_files = (one for one in entry.mentions if one.file)
    places = {f"{one.file}:{one.line}": [Piece(place_of(one)), Piece(f"  {one.name}", "code")] for one in in_files}
    if source.location:
        places[f"{source.location}:{entry.lines[0]}"] = [
            Piece(f"{source.name}:{entry.lines[0]}"),
            Piece("  the note itself", "muted"),
        ]
    if not places:
        raise UsageError("These notes were piped in, so there is no file to open.")
    return choose("Open in the editor", places, _open_place)


def _open_place(place: str) -> Outcome:
    """`place` is FILE:LINE, or URL:LINE."""
    file, _, line = place.rpartition(":")
    if "://" not in file:
        return OpenInEditor(file, int(line))
    return OpenLink(_address(file, int(line)))


def _as_text(session: Session, row: Row) -> str:
    if isinstance(row, OrphanRow):
        return row.orphan.text
    entry = row.entry
    project = f"{entry.project} " if session.workspace.has_several else ""
    return "\n".join([f"{project}{version_label(entry.version, entry.package)}: {entry.text}", *entry.links])
