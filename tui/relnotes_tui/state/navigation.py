"""Find the way to a note or a release that the view may not show."""

from collections.abc import Iterator

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.views.selection import Selection
from relnotes.workspace.rows import RowId
from relnotes.workspace.tree import ALL, release_path
from relnotes_tui.state.hits import PageHits
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.session import Session


def reveal(session: Session, entry: RowId) -> bool:
    """Put the cursor on a note, widening the view as little as will show it. Returns whether there is such a note."""
    if session.move_to_entry(entry):
        return True
    if not (row := session.row_of(entry)):
        return False
    selection, position = row
    session.shows_chores |= selection.viewer.matches_is(position, "chore")
    start, role = session.view, session.tree.node.role
    is_narrow = role in ("series", "release", "section") and row.note.origin == "note"
    path = release_path(entry.project, selection.catalog.release_at(position)) if is_narrow else ALL.path
    for view in _wider_views(start._replace(node=path, entry=entry)):
        session.go_to(view)
        if session.move_to_entry(entry):
            break
    if session.focus.query != start.focus.query or session.focus.ignores_ranges != start.focus.ignores_ranges:
        session.trail.append(start)
    return True


def _wider_views(view: SavedView) -> Iterator[SavedView]:
    yield view
    yield view._replace(focus=view.focus._replace(query=""))
    yield view._replace(focus=view.focus._replace(query="", show_hidden=True))
    yield view._replace(focus=view.focus._replace(query="", ignores_ranges=True))


def release_beside(session: Session, direction: int) -> tuple[Selection, ReleaseSpan] | None:
    """The release after or before the one that is chosen, passing over those with nothing to show.

    After a project's last release comes the first of the next project.
    """
    node, selections = session.tree.node, session.overview.selections
    if node.project is None or not node.releases:
        return None
    keys = list(selections)[::direction]
    for key in keys[keys.index(node.project) :]:
        releases, hits = list(selections[key].catalog.releases)[::direction], PageHits(selections[key])
        onward = releases[releases.index(node.releases[0]) + 1 :] if key == node.project else releases
        if release := next((release for release in onward if hits.any_in((release.span,))), None):
            return selections[key], release
    return None
