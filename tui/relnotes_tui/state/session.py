"""The browser's state, apart from its widgets: the open project, the view of it, and the cursor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from relnotes.errors import UsageError
from relnotes.marks.records import Mark, Value
from relnotes.marks.store import MarkStore, Orphan
from relnotes.projects.project import Loaded, Project
from relnotes.values import Mentions
from relnotes.views.selection import SORTS, Selection, State, Viewer
from relnotes.workspace.tree import ALL, ORPHANS, Node
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import Options
from relnotes_tui.state.cursor import Cursor
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.load_status import LoadStatus
from relnotes_tui.state.tree import TreeState
from relnotes_tui.state.undo import History, Undone

Row = int | Orphan  # a note's position in the catalog, or a mark whose note is gone

_MOST_AT_ONCE = 5000


class Session:
    """All that a command may read and change. It is made when the first snapshot arrives, and adopts later ones."""

    def __init__(
        self, options: Options, loaded: Loaded, view: SavedView, layout: Layout, load_status: LoadStatus, keymap: Keymap
    ) -> None:
        self.options = options
        self.request = options.request  # what the loader was last asked for
        self.layout = layout
        self.load_status = load_status
        self.keymap = keymap
        self.tree = TreeState()
        self.cursor = Cursor()
        self.history = History()
        self.trail: list[SavedView] = []  # the way back from traces and the list of bookmarks
        self.wanted: SavedView | None = view  # where to go once it has loaded, unless the user moves first
        self._awaited_range: tuple[str | None, str | None] | None = None  # it may fit a later snapshot
        self.state = State(show_hidden=options.show_hidden)
        self._open(loaded)
        self.go_to(view)

    @property
    def project(self) -> Project:
        return self.viewer.project

    @property
    def rows(self) -> Sequence[Row]:
        return self.viewer.marks.orphans if self.tree.node is ORPHANS else self.selection.rows

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor.index] if self.rows else None

    @property
    def entry_id(self) -> str | None:
        return None if self.row is None else self.id_of(self.row)

    @property
    def selected(self) -> range:
        return self.cursor.selected(len(self.rows))

    @property
    def view(self) -> SavedView:
        state = self.state
        start, target = self._awaited_range or (state.from_version, state.to_version)
        return SavedView(state.query, start, target, state.sort, self.tree.node.path, self.entry_id)

    @property
    def view_to_return_to(self) -> SavedView:
        return self.wanted or (self.trail[0] if self.trail else self.view)

    @property
    def _anchor_id(self) -> str | None:
        anchor = self.cursor.anchor
        return self.id_of(self.rows[anchor]) if anchor is not None and self.selected else None

    def id_of(self, row: Row) -> str:
        return row.id if isinstance(row, Orphan) else self.project.catalog.id(row)

    def mark_of(self, row: Row) -> Mark:
        return row.mark if isinstance(row, Orphan) else self.viewer.mark(row)

    def selected_rows(self) -> list[Row]:
        """The rows that a command should act on. Refuses if the user cannot see them, or they are too many."""
        if not (self.layout.shows("entries") or self.layout.shows("detail")):
            raise UsageError(f"No note is in sight. Press {self.keymap.label('enter')} to go to the list.")
        if len(self.selected) > _MOST_AT_ONCE:
            raise UsageError(f"At most {_MOST_AT_ONCE:,} entries can be changed or copied at once. Select fewer.")
        return [self.rows[index] for index in self.selected]

    def set_marks(self, rows: Sequence[Row], **values: Value) -> None:
        keys = {self.id_of(row): row.id if isinstance(row, Orphan) else row for row in rows}
        self.history.set(self.store, keys, values)
        self.use_marks()

    def undo_marks(self) -> Undone:
        undone = self.history.undo(self.store, self.project.catalog)
        self.use_marks()
        return undone

    def move_to_entry(self, entry_id: str | None) -> bool:
        """Returns whether the entry is in this view. If not, the cursor stays."""
        if (index := self.index_of(entry_id)) is not None:
            self.cursor.index = index
        return index is not None

    def adopt(self, loaded: Loaded) -> None:
        """Move to a newer snapshot, and stay on the same entry."""
        view, anchor = self.wanted or self.view, self._anchor_id
        self._open(loaded)
        self.go_to(view)
        self.cursor.anchor = self.index_of(anchor)

    def go_to(self, view: SavedView) -> None:
        """A range that does not fit waits for more notes. Once all are in, it is dropped or, from --from, raises."""
        sort = view.sort if view.sort in SORTS else SORTS[0]
        self.state = State(view.query, view.from_version, view.to_version, self.state.show_hidden, sort)
        self._awaited_range = None
        try:
            self.selection = Selection(self.viewer, self.state)
        except UsageError:
            asked = self.options.request
            if self.project.loaded.complete and (asked.from_version or asked.to_version):
                raise
            self._awaited_range = None if self.project.loaded.complete else (view.from_version, view.to_version)
            self.state = replace(self.state, from_version=None, to_version=None)
            self.selection = Selection(self.viewer, self.state)
        self.tree.rebuild(self.selection, view.node)
        self._select(view.entry, 0)

    def set_query(self, query: str) -> None:
        """As the user types. The cursor goes to the best hit, or stays on its entry when the query is cleared."""
        if query != self.state.query:
            self.wanted = None
            self.change(query=query, stay=not query.strip())

    def change(self, *, stay: bool = True, **changes: Any) -> None:
        """Change fields of the state. With `stay`, the cursor keeps to its entry if that is still there."""
        entry = self.entry_id if stay else None
        state = replace(self.state, **changes)
        if changes.keys() & {"from_version", "to_version", "show_hidden"}:
            self.tree.rebuild(Selection(self.viewer, state), self.tree.node.path)
        if "from_version" in changes or not state.query.strip():
            self.trail.clear()  # the user has moved on from the trace
        if changes.get("query") and self.tree.node is ORPHANS:
            self.tree.go_to(ALL.path)
        if "from_version" in changes:
            self._awaited_range = None
        self.state = state
        self._select(entry, 0)

    def follow_tree(self) -> None:
        self._select(None, 0)

    def show_node(self, node: Node) -> None:
        entry = self.entry_id
        self.tree.go_to(node.path)
        self._select(entry if node is ALL else None, 0)

    def visit(self, view: SavedView) -> None:
        """Go somewhere, with a way back."""
        self.trail.append(self.view)
        self.go_to(view)

    def use_marks(self, mentions: Mentions | None = None) -> None:
        """Take up the store's marks. If that hides the entry at the cursor, the next one takes its place."""
        entry, anchor = (self.wanted or self.view).entry, self._anchor_id if mentions else None
        self.viewer.use(self.store.marks, mentions or self.viewer.mentions)
        self.tree.show_orphans(bool(self.viewer.marks.orphans))
        self._select(entry, self.cursor.index)
        if anchor:  # mentions arrive by themselves, and must not end a selection
            self.cursor.anchor = self.index_of(anchor)

    def leave_orphans(self) -> None:
        """Go to all notes if the orphaned marks are shown, since filters and exports work on notes."""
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
        """Work out the rows again, and put the cursor on `entry` or, if that is not among them, on row `otherwise`."""
        node = self.tree.node
        self.state = replace(self.state, scope=node.scope, scope_name="" if node is ALL else node.full_label)
        self.selection = Selection(self.viewer, self.state)
        index = self.index_of(entry)
        self.cursor.move_to(otherwise if index is None else index, len(self.rows))
        self.cursor.anchor = None
