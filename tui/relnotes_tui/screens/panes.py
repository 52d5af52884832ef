"""The browser's widgets: how they are arranged, and what each shows of the session."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Size
from textual.reactive import Reactive

from relnotes.errors import RelnotesError
from relnotes.loading.messages import Progress
from relnotes.text.cleaning import clean
from relnotes_tui.render import bars, details, rows, summaries
from relnotes_tui.render.pieces import Sheet
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.canvas import Bar
from relnotes_tui.widgets.rows import Rows
from relnotes_tui.widgets.scroller import Page, Scroller
from relnotes_tui.widgets.text_field import Field

# The least width of each arrangement.
_ARRANGEMENTS = ((180, "wide"), (110, "medium"), (70, "compact"), (0, "narrow"))


class Grid(Container):
    DEFAULT_CSS = """
    Grid {
        visibility: hidden;  /* the panes cover it, so drawing it is waste */
        & > * { visibility: visible; }
        layout: grid;
        grid-size: 2 2;
        grid-columns: 32 1fr;
        grid-rows: 3fr 2fr;
        #tree { row-span: 2; }
        &.compact { grid-columns: 22 1fr; grid-rows: 1fr 1fr; }
        &.wide { grid-size: 3 1; grid-columns: 32 3fr 2fr; grid-rows: 1fr; }
        &.wide #tree { row-span: 1; }
        &.narrow, &.zoomed { layout: vertical; }
    }
    """
    virtual_size = Reactive(Size(0, 0), repaint=False)  # as in Canvas


class Panes:
    def __init__(self, keymap: Keymap, problems: list[str], on_query: Callable[[str], None]) -> None:
        self.search = Field(on_query, placeholder=bars.search_placeholder(keymap))
        self.tree = Rows(id="tree")
        self.entries = Rows(id="entries")
        self.detail = Page(id="detail")
        self.order: tuple[Scroller, ...] = (self.tree, self.entries, self.detail)
        self.active: Scroller = self.entries
        self.is_zoomed = False
        self.notice = ""  # stands in the footer until the next key
        self.warnings = problems
        self.problems = problems  # lasting warnings that are not about the notes
        self._keymap = keymap
        self._header, self._banner, self._footer = Bar(id="header"), Bar(id="banner", ground="banner"), Bar(id="footer")
        self._grid = Grid(*self.order)
        self._arrangement = ""
        self._drawn: tuple[object, ...] = ()

    def compose(self, width: int) -> ComposeResult:
        self.arrange(width)
        self._banner.display = False
        yield from (self._header, self._banner, self.search, self._grid, self._footer)

    def arrange(self, width: int | None = None) -> None:
        if width is not None:
            self._arrangement = next(name for least, name in _ARRANGEMENTS if width >= least)
        classes = {self._arrangement, "zoomed"} if self.is_zoomed else {self._arrangement}
        if classes != self._grid.classes:
            self._grid.set_classes(classes)
        shows_one = self.is_zoomed or self._arrangement == "narrow"
        for pane in self.order:
            if pane.display != (is_shown := pane is self.active or not shows_one):
                pane.display = is_shown

    def activate(self, pane: Scroller) -> None:
        self.active = pane
        self.arrange()
        pane.screen.set_focus(pane, scroll_visible=False)

    def report(self, error: RelnotesError) -> None:
        self.search.app.clear_notifications()
        self.search.notify(clean(str(error)), severity="error", timeout=10, markup=False)

    def show(self, session: Session | None, progress: Progress | None, can_undo: bool, in_dialog: bool) -> None:
        is_typing = self.search.screen.focused is self.search
        self.warnings = [*(session.selection.warnings if session else ()), *self.problems]
        self._header.show(*bars.header(session, progress))
        self._banner.show(*bars.banner(self.warnings, self._keymap))
        if self._banner.display != bool(self.warnings):
            self._banner.display = bool(self.warnings)
        focus = "dialog" if in_dialog else "search" if is_typing else str(self.active.id)
        self._footer.show(*bars.footer(session, focus, self._keymap, self.notice, can_undo))
        if not session:
            self.entries.show_text(summaries.waiting(progress))
            return
        if self.search.value != session.state.query:
            self.search.enter(session.state.query)
        self._show_tree(session)
        self._show_entries(session, is_loading=progress is not None)
        self._show_detail(session)

    def _show_tree(self, session: Session) -> None:
        tree, state = session.tree, session.state
        self.tree.set_title("Versions")
        drawing = (session.viewer, session.viewer.marks, id(session.viewer.mentions), state.query, tree.twigs)
        self.tree.show(len(tree.twigs), rows.TreeRows(session.selection, tree.twigs), drawing, tree.cursor)

    def _show_entries(self, session: Session, is_loading: bool) -> None:
        self.entries.set_title(*bars.list_titles(session, is_loading))
        if not session.rows:
            self.entries.show_text(summaries.empty_list(session, self._keymap, is_loading))
            return
        selected = session.selected if session.anchor is not None else range(0)
        # While snapshots arrive, the entry at the cursor stays on its line of the screen.
        holds_still = bool(self._drawn) and self._drawn[0] is not session.viewer
        draw = rows.EntryRows(session.selection, session.rows)
        self.entries.show(len(session.rows), draw, session.selection, session.cursor, selected, holds_still)

    def _show_detail(self, session: Session) -> None:
        is_summary = self.active is self.tree or session.row is None
        subject = session.tree.node.path if is_summary or session.row is None else session.id_of(session.row)
        drawn = (session.viewer, session.selection, subject)
        if drawn != self._drawn:
            sheet = (
                Sheet(summaries.of_node(session.selection, session.tree.node))
                if is_summary or session.row is None
                else details.of_row(session.selection, session.row)
            )
            self.detail.set_title("Summary" if is_summary else "Detail")
            self.detail.show(sheet, from_top=drawn[2:] != self._drawn[2:])
            self._drawn = drawn
