"""The browser's state, apart from its widgets: the open project, the view of it, and the cursor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from relnotes.errors import UsageError
from relnotes.marks.records import Mark
from relnotes.marks.store import MarkStore, Orphan
from relnotes.projects.project import Loaded, Project
from relnotes.values import Mentions
from relnotes.views.selection import SORTS, Selection, State, Viewer
from relnotes.workspace.tree import ALL, ORPHANS, Node
from relnotes_tui.settings.options import Options
from relnotes_tui.state.last_visit import Place
from relnotes_tui.state.tree import TreeState

Row = int | Orphan


class Session:
    """Exists from the first snapshot on, and outlives each."""

    def __init__(self, options: Options, loaded: Loaded, place: Place) -> None:
        self.options = options
        self.tree = TreeState()
        self.cursor = 0
        self.anchor: int | None = None  # where a selection of several rows began
        self.trail: list[Place] = []  # the way back from traces and the list of bookmarks
        self.wanted: Place | None = place  # where to go once it has loaded, unless the user moves first
        self._awaited: tuple[str | None, str | None] | None = None  # a range that may fit a later snapshot
        self.state = State(show_hidden=options.show_hidden)
        self._open(loaded)
        self.go_to(place)

    @property
    def project(self) -> Project:
        return self.viewer.project

    @property
    def rows(self) -> Sequence[Row]:
        return self.viewer.marks.orphans if self.tree.node is ORPHANS else self.selection.rows

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def selected(self) -> range:
        anchor = self.cursor if self.anchor is None else self.anchor
        return range(min(anchor, self.cursor), min(max(anchor, self.cursor) + 1, len(self.rows)))

    @property
    def place(self) -> Place:
        state, entry = self.state, None if self.row is None else self.id_of(self.row)
        start, target = self._awaited or (state.from_version, state.to_version)
        return Place(state.query, start, target, state.sort, self.tree.node.path, entry)

    @property
    def place_to_return_to(self) -> Place:
        return self.wanted or (self.trail[0] if self.trail else self.place)

    @property
    def _anchor_id(self) -> str | None:
        return self.id_of(self.rows[self.anchor]) if self.anchor is not None and self.selected else None

    def id_of(self, row: Row) -> str:
        return row.id if isinstance(row, Orphan) else self.project.catalog.id(row)

    def mark_of(self, row: Row) -> Mark:
        return row.mark if isinstance(row, Orphan) else self.viewer.mark(row)

    def adopt(self, loaded: Loaded) -> None:
        """Move to a newer snapshot, and stay on the same entry."""
        place, anchor = self.wanted or self.place, self._anchor_id
        self._open(loaded)
        self.go_to(place)
        self.anchor = self.index_of(anchor)

    def go_to(self, place: Place) -> None:
        sort = place.sort if place.sort in SORTS else SORTS[0]
        self.state = State(place.query, place.from_version, place.to_version, self.state.show_hidden, sort)
        self._awaited = None
        try:
            self.selection = Selection(self.viewer, self.state)
        except UsageError:
            asked = self.options.request
            if self.project.loaded.complete and (asked.from_version or asked.to_version):
                raise
            self._awaited = None if self.project.loaded.complete else (place.from_version, place.to_version)
            self.state = replace(self.state, from_version=None, to_version=None)
            self.selection = Selection(self.viewer, self.state)
        self.tree.rebuild(self.selection, place.node)
        self._select(place.entry, 0)

    def change(self, *, stay: bool = True, **changes: Any) -> None:
        """Change fields of the state. With `stay`, the cursor keeps to its entry if that is still there."""
        entry, state = self.place.entry if stay else None, replace(self.state, **changes)
        if changes.keys() & {"from_version", "to_version", "show_hidden"}:
            self.tree.rebuild(Selection(self.viewer, state), self.tree.node.path)
        if "from_version" in changes or not state.query.strip():
            self.trail.clear()  # the user has moved on from the trace
        if changes.get("query") and self.tree.node is ORPHANS:
            self.tree.go_to(ALL.path)
        self.state, self._awaited = state, None if "from_version" in changes else self._awaited
        self._select(entry, 0)

    def follow_tree(self) -> None:
        self._select(None, 0)

    def show_node(self, node: Node) -> None:
        entry = self.place.entry
        self.tree.go_to(node.path)
        self._select(entry if node is ALL else None, 0)

    def visit(self, place: Place) -> None:
        """Go somewhere, with a way back."""
        self.trail.append(self.place)
        self.go_to(place)

    def use_marks(self, mentions: Mentions | None = None) -> None:
        """Take up the store's marks. If that hides the entry at the cursor, the next one takes its place."""
        entry, anchor = (self.wanted or self.place).entry, self._anchor_id if mentions else None
        self.viewer.use(self.store.marks, mentions or self.viewer.mentions)
        self.tree.show_orphans(bool(self.viewer.marks.orphans))
        self._select(entry, self.cursor)
        if anchor:  # mentions arrive unasked
            self.anchor = self.index_of(anchor)

    def leave_orphans(self) -> None:
        """Filters and exports work on notes."""
        if self.tree.node is ORPHANS:
            self.show_node(ALL)

    def index_of(self, entry_id: str | None) -> int | None:
        """The row that shows this entry, or a copy of it."""
        if self.tree.node is ORPHANS:
            return next((index for index, row in enumerate(self.rows) if self.id_of(row) == entry_id), None)
        catalog = self.project.catalog
        position = catalog.find_id(entry_id) if entry_id else None
        if position is None:
            return None
        return self.selection.index_of(position)

    def _open(self, loaded: Loaded) -> None:
        project = Project(loaded)
        self.store = MarkStore(project, self.options.team_folder)
        self.viewer = Viewer(project, self.options.fold)
        self.viewer.use(self.store.marks, Mentions({}))

    def _select(self, entry: str | None, otherwise: int) -> None:
        node = self.tree.node
        self.state = replace(self.state, scope=node.scope, scope_name="" if node is ALL else node.full_label)
        self.selection = Selection(self.viewer, self.state)
        index = self.index_of(entry)
        self.cursor = max(0, min(otherwise if index is None else index, len(self.rows) - 1))
        self.anchor = None
