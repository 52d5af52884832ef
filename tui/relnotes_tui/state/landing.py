"""Find, among projects that have just been opened, the project or the note that was chosen in the library."""

from typing import NamedTuple

from relnotes.views.viewer import Viewer
from relnotes.workspace.rows import RowId
from relnotes.workspace.tree import ORPHANS
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.navigation import reveal
from relnotes_tui.state.session import Session

_LEAST_LIKENESS = 50  # of 100


class Landing(NamedTuple):
    """A project and perhaps a note, as they were called when they were last seen."""

    project: str
    sources: tuple[str, ...] = ()
    entry: str | None = None
    text: str = ""


def land(session: Session, landing: Landing) -> str:
    """Returns what the user should be told."""
    viewers = _likeliest(session, landing)
    if not landing.entry:
        if len(viewers) == 1 and session.workspace.has_several and session.tree.node.project != viewers[0].key:
            session.go_to(SavedView(session.focus, ("project", viewers[0].key), session.entry_id))
        return ""
    session.layout.activate("entries")
    if any(reveal(session, RowId(viewer.key, landing.entry)) for viewer in viewers):
        return ""
    if orphan := next((row for row in session.overview.orphans if row.id.entry == landing.entry), None):
        session.go_to(SavedView(session.focus, ORPHANS.path, orphan.id))
        return "That note is no longer in these files. Its mark is kept here."
    if (reworded := _reworded(viewers, landing.text)) and reveal(session, reworded):
        return "The note has been reworded since you marked it."
    return "That note was not found in these files."


def is_open(session: Session, landing: Landing) -> bool:
    """Whether the note is among those on screen, with its mark."""
    viewers = [viewer for viewer in session.workspace.viewers if viewer.project.name == landing.project]
    found = ((viewer, viewer.project.catalog.find_id(landing.entry or "")) for viewer in viewers)
    return any(position is not None and viewer.mark(position).is_set for viewer, position in found)


def _likeliest(session: Session, landing: Landing) -> list[Viewer]:
    """Two projects may have a note with the same id, and a project's name may have changed."""
    viewers = session.workspace.viewers
    named = [one for one in viewers if one.project.name == landing.project]
    return named or [one for one in viewers if set(one.project.identity.sources) & set(landing.sources)] or viewers


def _reworded(viewers: list[Viewer], text: str) -> RowId | None:
    """A mark that is no orphan has followed its note, so that is the likest of the notes that are kept."""
    from rapidfuzz import fuzz, process

    kept = {
        RowId(viewer.key, viewer.project.catalog.id(position)): viewer.project.catalog.note(position).text[:2000]
        for viewer in viewers
        for position, mark in viewer.marks.of_change.items()
        if mark.bookmarked or mark.status == "todo"
    }
    best = process.extractOne(text, kept, scorer=fuzz.partial_ratio, score_cutoff=_LEAST_LIKENESS)
    return best[2] if best else None
