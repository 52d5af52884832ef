"""The browser's widgets: how they are arranged, and what each shows of the session."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.geometry import Size
from textual.widget import Widget

from relnotes.errors import RelnotesError
from relnotes.loading.messages import Progress
from relnotes.text.cleaning import clean, one_line
from relnotes.workspace.tree import ATTENTION
from relnotes_tui.render import banner, bars, details, rows, short_list, summaries
from relnotes_tui.render.footer import footer
from relnotes_tui.render.pieces import BLANK, Sheet
from relnotes_tui.render.tree_rows import TreeRows
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.layout import Layout, Pane
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.canvas import Bar
from relnotes_tui.widgets.rows import RowList, RowSource
from relnotes_tui.widgets.scroller import Scroller, TextPane
from relnotes_tui.widgets.text_field import Field
from relnotes_tui.widgets.textual_compat import QuietContainer

if TYPE_CHECKING:
    from relnotes_tui.screens.reader import Reader

_NARROWEST_TABLE, _WIDEST_TABLE = 32, 80


class Grid(QuietContainer):
    DEFAULT_CSS = """
    Grid {
        visibility: hidden;  /* the panes cover it, so drawing it is waste */
        & > * { visibility: visible; }
        layout: grid;
        grid-size: 2 2;
        grid-columns: 32 1fr;
        grid-rows: 3fr 2fr;
        #tree { row-span: 2; }
        &.compact { grid-size: 1 2; grid-columns: 1fr; grid-rows: 2fr 1fr; }
        &.compact.review { grid-rows: 6fr 5fr; }
        &.compact.in-detail { grid-rows: 1fr 2fr; }
        &.compact.in-tree { grid-size: 2 2; grid-columns: 26 1fr; grid-rows: 1fr 1fr; }
        &.wide { grid-size: 3 1; grid-columns: 32 3fr 2fr; grid-rows: 1fr; }
        &.wide #tree { row-span: 1; }
        &.board.medium { grid-rows: 1fr 1fr; }
        &.board.compact.in-tree { grid-size: 1 2; grid-columns: 1fr; }
        &.board.compact #tree { row-span: 1; }
        &.narrow, &.zoomed { layout: vertical; }
    }
    """


class Panes:
    """The widgets follow the layout and the session. Only sizes and clicks flow the other way."""

    def __init__(self, layout: Layout, keymap: Keymap, on_query: Callable[[str], None]) -> None:
        self.search = Field(on_query, placeholder=bars.search_placeholder(keymap, False))
        self.tree = RowList(id="tree")
        self.entries = RowList(id="entries")
        self.detail = TextPane(id="detail")
        self._panes: dict[Pane, Scroller] = {"tree": self.tree, "entries": self.entries, "detail": self.detail}
        self._layout = layout
        self._keymap = keymap
        self._header, self._banner, self._footer = Bar(id="header"), Bar(id="banner", ground="banner"), Bar(id="footer")
        self._offer = Bar(id="offer", ground="cursor")
        self._grid = Grid(*self._panes.values())
        self._reader: Reader | None = None
        self._tree_rows: tuple[object, TreeRows] | None = None  # with what they were made from
        self._table_room: tuple[str | None, str | None] = (None, None)
        self._arrivals = 0  # as the list last saw them
        self._drawn: tuple[object, ...] = ()  # what the detail pane was made from; its subject is last

    def compose(self) -> ComposeResult:
        self.arrange()
        self._banner.display = self._offer.display = False
        yield from (self._header, self.search, self._grid, self._banner, self._offer, self._footer)

    @property
    def reader(self) -> "Reader":
        assert self._reader
        return self._reader

    async def add_reader(self, on_move: Callable[[int], None]) -> None:
        """When it is first wanted, since the first frame has no use for it."""
        if not self._reader:
            from relnotes_tui.screens.reader import Reader

            self._reader = Reader(on_move)
            self._reader.display = False
            await self._grid.screen.mount(self._reader, before=self._banner)

    def arrange(self) -> None:
        layout = self._layout
        if self._reader and (self._reader.display, self._grid.display) != (layout.is_reading, not layout.is_reading):
            # Keys may come before Textual has laid the page out.
            self._reader.take_room(self._room_between_bars())
            self._reader.display, self._grid.display = layout.is_reading, not layout.is_reading
        if layout.is_reading:
            return
        states = {
            "zoomed": layout.is_zoomed,
            "board": layout.is_board,
            "review": layout.is_review and layout.active == "entries",
        }
        classes = {layout.arrangement, *(name for name, is_on in states.items() if is_on)}
        if layout.arrangement == "compact":
            classes.add(f"in-{layout.active}")
        if classes != self._grid.classes:
            self._grid.set_classes(classes)
        for name, pane in self._panes.items():
            if pane.display != layout.shows(name):
                pane.display = layout.shows(name)

    def dim(self, is_dim: bool) -> None:
        """The footer stays bright, since it serves the dialog."""
        for canvas in filter(None, (self._header, self._banner, self._offer, self._reader, *self._panes.values())):
            canvas.dim(is_dim)

    def _room_between_bars(self) -> Size:
        bars_shown = sum(bar.display for bar in (self._header, self._banner, self._offer, self.search, self._footer))
        return self._grid.screen.size - (0, bars_shown)

    def measure(self) -> None:
        self._layout.page_sizes = {name: pane.stride for name, pane in self._panes.items()}
        self._layout.place = self.detail.place
        self._layout.detail_width, self._layout.detail_top = self.detail.text_width, self.detail.top

    def focus_active(self) -> None:
        """Give Textual's focus to the widget that the layout names."""
        pane = self._reader if self._reader and self._layout.is_reading else self._panes[self._layout.active]
        widget = self.search if self._layout.is_searching else pane
        if widget.screen.focused is not widget:
            if widget is self.search:
                self.search.cursor_position = len(self.search.value)
            widget.screen.set_focus(widget, scroll_visible=False)

    def follow_focus(self, widget: Widget | None) -> None:
        """A click moves Textual's focus. No focus at all, as when the terminal has lost it, changes nothing."""
        if widget is self.search:
            self._layout.is_searching = True
        elif widget is not None and widget is self._reader:
            self._layout.activate("entries")
        for name, pane in self._panes.items():
            if widget is pane:
                self._layout.activate(name)

    def report(self, error: RelnotesError) -> None:
        self.search.app.clear_notifications()
        self.search.notify(clean(str(error)), severity="error", timeout=10, markup=False)

    def show_bars(
        self,
        session: Session | None,
        progress: Progress | None,
        warnings: int,
        problem: str,
        notice: str,
        in_dialog: bool,
    ) -> None:
        """`problem` says why loading has failed."""
        self._header.show(*bars.header(session, progress, warnings))
        warning = one_line(problem.partition("\n")[0], 300) or (banner.warning(session) if session else "")
        self._banner.show(*bars.banner(warning, self._keymap))
        self._offer.show([offered := banner.offer(session) if session else []], [])
        for bar, is_shown in ((self._banner, bool(warning)), (self._offer, bool(offered))):
            if bar.display != is_shown:
                bar.display = is_shown
        self.search.placeholder = bars.search_placeholder(self._keymap, self._layout.is_searching)
        focus = "dialog" if in_dialog else "search" if self._layout.is_searching else self._layout.active
        self._footer.show(*footer(session, focus, self._keymap, notice))

    def show_notes(self, session: Session | None, progress: Progress | None, only_list: bool = False) -> None:
        query = session.search if session else self._layout.early_query
        if self.search.value != query:
            self.search.enter(query)
        if not session:
            self._show_nothing(progress)
        elif not session.reading:
            self._show_entries(session, is_loading=progress is not None)
            if not only_list:
                self._show_tree(session)
                self._show_detail(session)
        elif self._reader:
            self._reader.follow(session)

    def _show_nothing(self, progress: Progress | None) -> None:
        self.tree.show_text([BLANK])
        self.entries.set_title("")
        self.entries.show_text(summaries.waiting(progress))
        self.detail.show(Sheet(()))
        self._drawn, self._arrivals = (), 0

    def _show_tree(self, session: Session) -> None:
        tree, focus, workspace = session.tree, session.focus, session.workspace
        self.tree.set_title(bars.tree_title(session))
        counted = (
            workspace,
            session.revision,
            focus.query,
            focus.starts,
            focus.targets,
            focus.ignores_ranges,
            focus.show_hidden,
        )
        if not self._tree_rows or self._tree_rows[0] != (counted, tree.rows):
            self._tree_rows = (counted, tree.rows), TreeRows(session.overview, tree.rows, tree.families)
        made_from, draw = self._tree_rows
        self.tree.show(RowSource(len(tree.rows), draw, draw.heading), made_from, tree.cursor)
        self._fit_table(draw, len(tree.rows))

    def _fit_table(self, table: TreeRows, length: int) -> None:
        """The table of projects gets the room that it needs, up to a share that is larger while the user is in it."""
        layout, columns, lines = self._layout, None, None
        if layout.is_board and layout.arrangement == "compact":
            lines = f"{min(length + 3, self._grid.screen.size.height // 2 + 1)} 1fr"
        elif layout.has_projects and layout.arrangement != "compact":
            most = layout.width * 3 // 5 if layout.is_board else layout.width // 3
            width = max(_NARROWEST_TABLE, table.width_within(min(most, _WIDEST_TABLE) - 4) + 4)
            columns = f"{width} {'3fr 2fr' if layout.arrangement == 'wide' else '1fr'}"
        if (columns, lines) != self._table_room:
            self._table_room = self._grid.styles.grid_columns, self._grid.styles.grid_rows = columns, lines
            self._grid.refresh(layout=True)

    def _show_entries(self, session: Session, is_loading: bool) -> None:
        self.entries.set_title(*bars.list_titles(session, is_loading))
        if not session.rows:
            self.entries.show_text(summaries.empty_list(session, self._keymap, is_loading))
            return
        selected = session.selected if session.cursor.is_selecting else range(0)
        # While snapshots arrive, the entry at the cursor stays on its line of the screen.
        holds_still, self._arrivals = 0 < self._arrivals != session.arrivals and not session.wanted, session.arrivals
        draw = rows.EntryRows(session.overview, session.rows, session.grouping)
        source = RowSource(len(session.rows), draw, draw.heading if session.grouping else None)
        if session.tree.node is ATTENTION:
            ending = list(short_list.ending(session))
            source = source._replace(ending=ending, ending_in_short=short_list.rest_in_short(session))
        self.entries.hide_cursor(session.is_settling)
        self.entries.show(source, (session.overview, source.length), session.cursor.index, selected, holds_still)

    def _show_detail(self, session: Session) -> None:
        if session.is_settling and self._layout.active != "tree":
            self.detail.set_title("Loading")
            self.detail.show(Sheet(summaries.while_settling(session)))
            self._drawn = ()
            return
        row = None if self._layout.active == "tree" else session.row
        subject = session.tree.node.path if row is None else row.id
        drawn = (session.arrivals, session.overview, self._layout.active, session.load_status.is_loading, subject)
        if drawn == self._drawn:
            return
        if row is None:
            title, sheet = "Summary", Sheet(summaries.of_node(session))
        else:
            title, sheet = details.title(row, session), details.of_row(row, session)
        self.detail.set_title(title)
        self.detail.show(sheet, from_top=drawn[-1:] != self._drawn[-1:])
        self._drawn = drawn
