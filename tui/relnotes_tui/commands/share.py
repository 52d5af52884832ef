"""Take an entry out of the browser."""

from relnotes.errors import UsageError
from relnotes.text.cleaning import one_line, plural
from relnotes.values import version_label
from relnotes.workspace.rows import NoteRow, OrphanRow, Row
from relnotes_tui.commands.effects import Copy, Effect, Notice, OpenInEditor, OpenLink, Outcome, choose
from relnotes_tui.render.details import links_of_refs
from relnotes_tui.render.pieces import PLACE, Piece
from relnotes_tui.render.places import place_name, places_of
from relnotes_tui.state.session import Session


def open_link(session: Session) -> Effect | None:
    """Among projects, and for an entry without a link, the upstream comparison."""
    row, comparison = session.note_row, session.standing and session.standing.comparison
    links = row.note.links if row and not (comparison and session.layout.active == "tree") else ()
    if not links:
        return OpenLink(comparison) if comparison else Notice("This entry has no link.")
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


def edit(session: Session, target: str | None = None) -> Effect | None:
    """Open the place that was clicked, else the one at the detail's cursor. With no detail in sight, ask."""
    if not (row := session.note_row):
        return None
    entry, source = row.entry, row.selection.catalog.located(row.position)[1]
    places = {
        f"{PLACE}{number}": (f"{one.file}:{one.line}", [Piece(place_name(one)), Piece(f"  {one.names[0]}", "code")])
        for number, one in enumerate(places_of(entry))
    }
    if source.location:
        line = [Piece(f"{source.name}:{entry.lines[0]}"), Piece("  the note itself", "muted")]
        places[f"{PLACE}note"] = (f"{source.location}:{entry.lines[0]}", line)
    if session.layout.shows("detail") and session.layout.active != "tree":
        target = target or session.layout.place
    if target in places:
        return _open_place(places[target][0])
    if target or not places:
        raise UsageError("This entry comes from no file that could be opened.")
    return choose("Open in the editor", dict(places.values()), _open_place)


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
