"""The library, which is also the start screen. It covers the browser as a dialog does."""

from collections.abc import Callable

from textual import on
from textual.app import ComposeResult

from relnotes.errors import DamagedCacheError, RelnotesError
from relnotes.text.cleaning import clean
from relnotes_tui.render.footer import fixed_hints
from relnotes_tui.render.library import PLACEHOLDER, LibraryRows, description
from relnotes_tui.render.pieces import Paragraph, Piece, Sheet
from relnotes_tui.state.checkout import read_checkout
from relnotes_tui.state.cursor import destination
from relnotes_tui.state.library import Library
from relnotes_tui.state.library_search import Item, LibraryHeading, LibrarySearch, Line
from relnotes_tui.widgets.canvas import Bar
from relnotes_tui.widgets.dialogs import LIST_KEYS, Dialog
from relnotes_tui.widgets.rows import RowList, RowSource
from relnotes_tui.widgets.scroller import TextPane
from relnotes_tui.widgets.text_field import Field


class LibraryScreen(Dialog):
    """Letters search. If `choose` raises, the library stays and shows why."""

    DEFAULT_CSS = "LibraryScreen { width: 100%; height: 100%; #about { height: 7; max-height: 30%; } }"

    def __init__(self, library: Library, choose: Callable[[Item], None], is_start: bool) -> None:
        self._field = Field(self._typed, placeholder=PLACEHOLDER)
        super().__init__(self._field)
        self._search, self._choose, self._is_start = LibrarySearch(library, read_checkout()), choose, is_start
        self._problems = library.problems
        self._rows, self._about = RowList(id="library"), TextPane(id="about")
        self._rows.can_focus = self._about.can_focus = False
        self._lines: list[Line] = []

    @property
    def typed(self) -> str:
        return self._field.value

    def compose(self) -> ComposeResult:
        header, footer = Bar(id="library-header"), Bar(id="library-footer")
        header.show([[Piece("relnotes-tui", "strong")], [Piece("Library", "muted")]], [])
        leaving = "quit" if self._is_start else "back"
        footer.show(fixed_hints(("↑↓", "move"), ("Enter", "open"), ("Tab", "next group"), ("Esc", leaving)), [])
        yield from (header, self._field, self._rows, self._about, footer)

    def on_mount(self) -> None:
        self._typed("")

    def report(self, error: str, typed: str) -> None:
        """Why the last choice could not be opened."""
        self._field.enter(typed)
        lines = [Paragraph([Piece(line, "error")]) for line in clean(error).split("\n")]
        self._about.show(Sheet(lines))

    async def press(self, key: str | None) -> None:
        if key in ("escape", "ctrl+c"):
            self.cancel()
        elif key == "enter":
            self._submit()
        elif key in LIST_KEYS:
            target = destination(LIST_KEYS[key], self._rows.cursor, len(self._lines), self._rows.page)
            self._move_to(target, 1 if target >= self._rows.cursor else -1)
        elif key == "tab":
            headings = [index for index, line in enumerate(self._lines) if isinstance(line, LibraryHeading)]
            self._move_to(next((index for index in headings if index > self._rows.cursor), 0))
        else:
            await self._field.press(key)

    def cancel(self) -> None:
        if self._is_start:
            self.app.exit()
        else:
            super().cancel()

    @on(RowList.Picked)
    def _picked(self, message: RowList.Picked) -> None:
        message.stop()
        if not isinstance(self._lines[message.index], LibraryHeading):
            self._move_to(message.index)
            self._submit()

    def _typed(self, text: str) -> None:
        self._lines = self._search.lines(text)
        self._move_to(0)

    def _move_to(self, index: int, direction: int = 1) -> None:
        """The cursor passes over headings."""
        lines = self._lines
        if lines and isinstance(lines[index], LibraryHeading):
            index += direction if index else 1
        self._rows.show(RowSource(len(lines), LibraryRows(lines, self.typed)), (lines, self.typed), index)
        warnings = [Paragraph([Piece(clean(problem), "warning")]) for problem in self._problems[:1]]
        self._about.show(Sheet([*warnings, *description(lines[index] if lines else None)]))

    def _submit(self) -> None:
        if not self._lines or isinstance(line := self._lines[self._rows.cursor], LibraryHeading):
            return
        try:
            self._choose(line)
        except DamagedCacheError:
            raise
        except RelnotesError as error:
            self.report(str(error), self.typed)
        else:
            self.on_closed()
