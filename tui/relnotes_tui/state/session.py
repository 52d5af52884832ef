"""The browser's state, apart from its widgets: the open projects, the view of them, and the cursor."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from relnotes.errors import UsageError
from relnotes.loading.messages import Arrived, Matched
from relnotes.loading.opening import Opening
from relnotes.marks.records import Value
from relnotes.search.query import wants_attention
from relnotes.views.standing import Standing
from relnotes.views.state import SORTS
from relnotes.workspace.overview import Focus, Overview
from relnotes.workspace.rows import ANY_PROJECT, NoteRow, Row, RowId
from relnotes.workspace.tree import ALL, ATTENTION, ORPHANS, Node
from relnotes.workspace.workspace import Workspace
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import Options
from relnotes_tui.state.checkout import Checkout
from relnotes_tui.state.cursor import Cursor
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.load_status import LoadStatus
from relnotes_tui.state.reading import ReaderPosition
from relnotes_tui.state.tree import TreeState
from relnotes_tui.state.undo import UndoHistory, Undone, UndoStep

News = Iterable[Arrived | Matched]

MOST_AT_ONCE = 5000


class Session:
    """All that a command may read and change. It is made when the first snapshot arrives, and adopts later ones."""

    def __init__(
        self, options: Options, news: News, view: SavedView, layout: Layout, load_status: LoadStatus, keymap: Keymap
    ) -> None:
        self.options = options
        self.opening = options.opening  # what the loader was last asked for
        self.layout = layout
        self.load_status = load_status
        self.keymap = keymap
        self.workspace = _workspace_for(options)
        self.tree = TreeState()
        self.cursor = Cursor()
        self.history = UndoHistory()
        self.reading: ReaderPosition | None = None
        self.trail: list[SavedView] = []  # the way back from traces and the list of bookmarks
        self.wanted: SavedView | None = view  # where to go once it has loaded, unless the user moves first
        self.seen_gaps: set[tuple[str, str]] = set()  # by project key and cause
        self.arrivals = 0  # counts the snapshots
        self.revision = 0  # counts all that can change the counts under one focus: snapshots, mentions and marks
        self.just_marked: Sequence[RowId] | str = ()  # the entries, or the key of the project, that the last key marked
        self.shows_chores = self.was_reload_asked = False
        self.checkout: Checkout | None = None  # the one in the current folder, once it has been looked at
        self.shows_offer = True  # what the checkout offers, until the user does more than move
        self._with_leaver: list[NoteRow] | None = None  # the rows, with the one that checking took from the cursor
        self._before_search: SavedView | None = None  # the short list, if the search began there
        self._is_matched = False
        self._reloaded: list[Arrived | Matched] | None = None  # held back until all has been read again
        self._take(news)
        self.go_to(view)
        self._hold_first_hit()

    @property
    def rows(self) -> Sequence[Row]:
        return self.overview.orphans if self.tree.node is ORPHANS else self._with_leaver or self.overview.rows

    @property
    def grouping(self) -> Literal["release", "concern"] | None:
        """What the headings of the list tell apart. Hits come from all over, so they have none."""
        if self.tree.node is ORPHANS:
            return None
        return "concern" if self.overview.focus.sort == "pressing" else None if self.focus.query.strip() else "release"

    @property
    def is_review(self) -> bool:
        """Whether this is a bump or a range, whose home is the short list."""
        return self.workspace.is_bump or bool(self.focus.starts or self.focus.targets)

    @property
    def is_empty_bump(self) -> bool:
        return self.workspace.is_bump and not self.workspace.viewers

    @property
    def is_settling(self) -> bool:
        """Whether what arrives may still move the cursor. Until the user takes it, it is hidden and marks nothing."""
        if not (self.wanted and self.load_status.is_loading):
            return False
        if self.wanted.entry:
            return self.index_of(self.wanted.entry) is None
        return self.grouping != "release" or self.workspace.has_several

    def family_of(self, standing: Standing) -> list[Standing]:
        """The other packages that this one's row stands for."""
        return [self.overview.standings[key] for key in self.tree.families.get(standing.selection.viewer.key, ())]

    def locked_version_of(self, standing: Standing) -> str | None:
        """The version at which the checkout locks a package that was opened by its name."""
        identity = standing.project.identity
        return self.checkout.locked.get((identity.ecosystem or "", identity.name)) if self.checkout else None

    @property
    def folded_count(self) -> int:
        """How many chores the list leaves out."""
        if not self.overview.focus.scope.without_chores:
            return 0
        return self.overview.count_in(self.focus.project, self.focus.scope) - len(self.overview.rows)

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor.index] if self.rows else None

    @property
    def note_row(self) -> NoteRow | None:
        """The row at the cursor, unless it is an orphaned mark."""
        return row if isinstance(row := self.row, NoteRow) else None

    @property
    def entry_id(self) -> RowId | None:
        return None if (row := self.row) is None else row.id

    @property
    def standing(self) -> Standing | None:
        """The project under the cursor: the tree's, else that of the note, else the only one."""
        key, row = self.tree.node.project, None if self.layout.active == "tree" else self.row
        if key is None and row:
            key = row.selection.viewer.key
        standings = self.overview.standings
        return next(iter(standings.values())) if len(standings) == 1 else None if key is None else standings[key]

    @property
    def selected(self) -> range:
        return self.cursor.selected(len(self.rows))

    @property
    def view(self) -> SavedView:
        return SavedView(self.focus, self.tree.node.path, self.entry_id)

    @property
    def view_to_return_to(self) -> SavedView:
        return self.wanted or (self.trail[0] if self.trail else self.view_outside_reader)

    @property
    def view_outside_reader(self) -> SavedView:
        if not self.reading:
            return self.view
        focus = self.reading.origin.focus._replace(show_hidden=self.focus.show_hidden)
        return SavedView(focus, self.reading.origin.node, self.entry_id or self.reading.origin.entry)

    @property
    def overview_with_chores(self) -> Overview:
        return self.overview_of(self.focus._replace(sort=self.overview.focus.sort))

    @property
    def overview_within_ranges(self) -> Overview:
        """Also during a trace."""
        return self.overview_of(self.focus._replace(ignores_ranges=False))

    @property
    def search(self) -> str:
        """What the search field holds."""
        return self.reading.search if self.reading else self.focus.query

    def selected_rows(self) -> list[Row]:
        """The rows that a command should act on. Refuses if the user cannot see them, or they are too many."""
        shows_note = self.layout.shows("entries") or (self.layout.shows("detail") and self.layout.active != "tree")
        if not shows_note:
            raise UsageError(f"No note is in sight. Press {self.keymap.label('enter')} to go to the list.")
        if len(self.selected) > MOST_AT_ONCE:
            raise UsageError(f"At most {MOST_AT_ONCE:,} entries can be changed or copied at once. Select fewer.")
        return [self.rows[index] for index in self.selected]

    def set_marks(self, ids: Iterable[RowId], **values: Value) -> None:
        self.save([UndoStep(project, entry, values) for project, entry in ids])

    def save(self, edits: Sequence[UndoStep]) -> None:
        """One step for undo. If only a part could be saved, that part shows."""
        try:
            self.history.save(self.workspace, edits)
        finally:
            self.use_marks()

    def undo_marks(self) -> Undone:
        try:
            return self.history.undo(self.workspace)
        finally:
            self.use_marks()

    def use_marks(self) -> None:
        """Show the marks as they are now. If that hides the entry at the cursor, the next one takes its place."""
        entry = (self.wanted or self.view).entry
        self.workspace.take_up_marks()
        self.revision += 1
        self._select(entry, self.cursor.index)
        if self.tree.show_fixed_nodes(self.overview):
            self._select(entry, self.cursor.index)

    def move_to_entry(self, entry_id: RowId | None) -> bool:
        """Returns whether the entry is in this view. If not, the cursor stays."""
        if (index := self.index_of(entry_id)) is not None:
            self.cursor.index = index
        return index is not None

    def begin_new_review(self) -> Opening | None:
        """What to load, if the ranges have changed and the tags, the files to fetch or the findings depend on them."""
        if self.focus.ignores_ranges or self.load_status.is_loading:
            return None
        wanted = self.opening._replace(starts=self.focus.starts, targets=self.focus.targets, widened=None)
        if wanted == self.opening:
            return None
        is_partial = any(one.loaded.tags or one.loaded.fetched for one in self.workspace.projects)
        if not (is_partial or wanted.match or self._is_matched or self.opening.widened):
            return None
        self.opening = wanted
        self.begin_reload()
        return wanted

    def adopt(self, news: News) -> None:
        """Take up the loader's news, and stay on the same entry."""
        if self._reloaded is not None:
            self._reloaded += news
            return
        self._adopt(news, self.workspace)

    def begin_reload(self, was_asked: bool = False) -> None:
        self._reloaded, self.was_reload_asked = [], was_asked

    def end_reload(self, has_failed: bool) -> bool:
        """The new notes replace the old all at once, since projects may have come or gone. Returns whether they did."""
        news, self._reloaded = self._reloaded, None
        if news and not has_failed:
            self._adopt(news, _workspace_for(self.options))
        return bool(news) and not has_failed

    def _adopt(self, news: News, workspace: Workspace) -> None:
        view, index, selected = self.wanted or self.view, self.cursor.index, self._selected_ids()
        anchor = selected[0 if self.cursor.anchor == self.selected.start else -1] if selected else None
        self.workspace = workspace
        self._take(news)
        self.go_to(view)
        if view.entry and not self.wanted and self.index_of(view.entry) is None:
            self._keep_in_list(view.entry, index)
        self.cursor.anchor = self.index_of(anchor)
        if set(self._selected_ids()) != set(selected):  # other entries lie between its ends now
            self.cursor.anchor = None
        self._hold_first_hit()

    def _selected_ids(self) -> list[RowId]:
        is_markable = self.cursor.is_selecting and len(self.selected) <= MOST_AT_ONCE
        return [self.rows[index].id for index in self.selected] if is_markable else []

    def _hold_first_hit(self) -> None:
        """A user who started with a search has come for its hit, so the cursor shows on it at once and stays."""
        query = self.focus.query
        if self.wanted and not self.wanted.entry and query.strip() and not wants_attention(query):
            self.wanted = self.wanted._replace(entry=self.entry_id)

    def _keep_in_list(self, entry: RowId, index: int) -> None:
        """An entry that checking has cleared stays until the next change, or the next key would mark another."""
        rows, is_list = self.overview.rows, not self.reading and self.tree.node is not ORPHANS
        if is_list and len(rows) <= MOST_AT_ONCE and (row := self.row_of(entry)):
            self._with_leaver = list(rows)
            self._with_leaver.insert(index, row)
        self.cursor.move_to(index, len(self.rows))

    def go_to(self, view: SavedView) -> None:
        """A remembered range that no longer fits is dropped; one from the command line raises."""
        self.focus = view.focus._replace(sort=view.focus.sort if view.focus.sort in SORTS else SORTS[0])
        try:
            overview = self.overview_of(self.focus)
        except UsageError:
            if self.options.opening.starts or self.options.opening.targets:
                raise
            self.focus = self.focus._replace(starts=(), targets=())
            overview = self.overview_of(self.focus)
        first = next(iter(overview.standings), "")
        self.tree.rebuild(overview, tuple(first if part == ANY_PROJECT else part for part in view.node))
        self._select(view.entry, 0)

    def set_query(self, query: str) -> None:
        """As the user types. A search from the short list covers all notes, and an emptied one returns to it."""
        if query == self.focus.query:
            return
        self.wanted, was_empty = None, not self.focus.query.strip()
        if was_empty:
            self._before_search = self.view if self.tree.node is ATTENTION and self.is_review else None
        if self._before_search and not query.strip() and self.tree.node is ALL:
            self.go_to(self._before_search._replace(focus=self.focus._replace(query=query, ignores_ranges=False)))
            self._before_search = None
            return
        if self._before_search and was_empty:
            self.tree.go_to(ALL.path)
        self.change(query=query, stay=not query.strip())

    def change(self, *, stay: bool = True, **changes: Any) -> None:
        """Change fields of the focus. With `stay`, the cursor keeps to its entry if that is still there."""
        entry = self.entry_id if stay else None
        if "starts" in changes or (self.focus.ignores_ranges and not changes.get("query", "?").strip()):
            changes["ignores_ranges"] = False
        focus = self.focus._replace(**changes)
        if changes.keys() & {"ignores_ranges", "show_hidden"}:
            self.tree.rebuild(self.overview_of(focus), self.tree.node.path)
        if "starts" in changes or not focus.query.strip():
            self.trail.clear()  # the user has moved on from the trace
            self._before_search = None
        if changes.get("query") and self.tree.node is ORPHANS:
            self.tree.go_to(ALL.path)
        self.focus = focus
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

    def leave_orphans(self) -> None:
        """Go to all notes if the orphaned marks are shown, since filters and exports work on notes."""
        if self.tree.node is ORPHANS:
            self.show_node(ALL)

    def overview_to_export(self) -> Overview:
        """With its chores. A review is exported whole, unless the user has gone into a part of it."""
        node = self.tree.node
        if node.role in ("orphans", "gaps") or self.layout.is_board or (node is ATTENTION and self.is_review):
            return self.overview_of(self.focus._replace(project=None, scope=ALL.scope, scope_name=""))
        return self.overview_with_chores

    def row_of(self, entry: RowId) -> NoteRow | None:
        """The entry, whether or not the list shows it."""
        selection = self.overview.selections.get(entry.project)
        position = selection.catalog.find_id(entry.entry) if selection else None
        return NoteRow(selection, position) if selection and position is not None else None

    def index_of(self, entry_id: RowId | None) -> int | None:
        """The row that shows this entry, or a copy of it."""
        if self._with_leaver:
            return next((index for index, row in enumerate(self._with_leaver) if row.id == entry_id), None)
        if entry_id and self.tree.node is ORPHANS:
            return next((index for index, row in enumerate(self.rows) if row.id.entry == entry_id.entry), None)
        return self.overview.rows.index_of(entry_id) if entry_id else None

    def _take(self, news: News) -> None:
        messages = list(news)
        self.workspace.take(messages)
        self._is_matched |= any(isinstance(message, Matched) for message in messages)
        self.arrivals, self.revision = self.arrivals + 1, self.revision + 1
        self.layout.has_projects = self.workspace.has_several

    def overview_of(self, focus: Focus) -> Overview:
        """Packages are put in order of urgency only once, when all is known, so that the list does not keep moving."""
        return Overview(self.workspace, focus, by_urgency=self.workspace.is_bump and self._is_matched)

    def _listed_overview(self) -> Overview:
        """The short list has one order. Chores fold away, unless they are searched, read, or all there is."""
        node, focus = self.tree.node, self.focus
        if node is ATTENTION:
            return self.overview_of(focus._replace(sort="pressing"))
        if not (self.shows_chores or self.reading or focus.query.strip() or node.role == "section"):
            folded = self.overview_of(focus._replace(scope=focus.scope._replace(without_chores=True)))
            if folded.rows:
                return folded
        return self.overview_of(focus)

    def _select(self, entry: RowId | None, otherwise: int) -> None:
        """Work out the rows again, and put the cursor on `entry` or, if that is not among them, on row `otherwise`."""
        node = self.tree.node
        name = "" if node is ALL or node.role == "gaps" else node.full_label
        self.focus = self.focus._replace(project=node.project, scope=node.scope, scope_name=name)
        self.overview, self._with_leaver = self._listed_overview(), None
        self.tree.hide_emptied(self.overview)
        index = self.index_of(entry)
        self.cursor.move_to(otherwise if index is None else index, len(self.rows))
        self.cursor.anchor = None


def _workspace_for(options: Options) -> Workspace:
    return Workspace(options.fold, options.team_folder, options.opening.diff)
