"""What the reader sets aside while it is open, and its search."""

from dataclasses import dataclass
from functools import lru_cache

from relnotes.catalog import masks
from relnotes.views.selection import Selection
from relnotes.views.state import EVERYTHING
from relnotes.workspace.overview import Overview
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.tree import TreeState


@dataclass(slots=True, eq=False)
class ReaderPosition:
    """The page is an ordinary view of one release, so every command on notes works in the reader as it is.

    Its search is kept apart from that view's query, because it finds notes and hides none.
    """

    origin: SavedView
    origin_tree: TreeState
    search: str
    search_start: SavedView  # where the reader stood when typing began

    def hits(self, overview: Overview) -> Selection | None:
        return searched(overview.listed[0], self.search) if self.search.strip() and overview.listed else None


@lru_cache(maxsize=1)
def searched(page: Selection, search: str) -> Selection:
    """The hits in the whole range of the page's project."""
    return Selection(page.viewer, page.state._replace(query=search, scope=EVERYTHING))


def hit_flags(hits: Selection, spans: tuple[range, ...] | None = None) -> bytes:
    """A byte for each position: 1 for the hits that a page of these spans shows."""
    shown = hits.viewer.representatives(hits.state.ranges, hits.state.show_hidden, spans)
    return masks.flags(shown.notes_for(hits.changes), hits.catalog.size)[: hits.catalog.note_count]
