"""The reader's page. The note being read has a bar in the margin."""

from collections.abc import Callable

from textual import events

from relnotes_tui.render.page import WIDEST, Page
from relnotes_tui.render.pieces import SPACE, Piece, StyledLine, fitted
from relnotes_tui.render.viewport import Place, Viewport
from relnotes_tui.widgets.scroller import Scroller

_CURSOR, _SELECTED = Piece("▌", "accent"), Piece("▏", "accent")


class PageView(Scroller):
    """Only it knows which notes are in sight, so it moves the cursor itself and tells `on_move` at once."""

    def __init__(self, id: str, on_move: Callable[[int], None]) -> None:
        super().__init__(id)
        self._viewport = Viewport()
        self._on_move = on_move
        self._selected = range(0)
        self._fitted: dict[Place, StyledLine] = {}

    def show(self, page: Page, cursor: int, selected: range, from_top: bool) -> None:
        viewport, before = self._viewport, self._looks
        if is_new := page != viewport.page:
            self._fitted.clear()
            is_search = page.spellings != viewport.page.spellings
            viewport.show(page, from_top)
            if from_top or is_search:
                viewport.go_to(cursor)
        viewport.keep_to(cursor)
        self._selected = selected
        if is_new or self._looks != before:
            self.refresh()

    def move(self, move: str) -> None:
        self._viewport.move(move)
        self._moved()

    def roll(self, lines: int) -> None:
        self._viewport.scroll(lines)
        self._moved()

    def drag_to(self, fraction: float) -> None:
        self._viewport.jump(fraction)
        self._moved()

    def resized(self) -> None:
        self._fitted.clear()
        self._viewport.resize(min(WIDEST, self.text_width), self.page)

    def lines_of_thumb(self) -> range:
        """By notes, since the lines are not counted."""
        places, count = self._viewport.places, len(self._viewport.page.rows)
        if not places:
            return range(0)
        first, end = (
            self._notes_before(index, line) for index, line in (places[0], (places[-1][0], places[-1][1] + 1))
        )
        if end - first >= count:
            return range(0)
        size = max(1, int(self.page * (end - first) / count))
        start = round((self.page - size) * first / (count - (end - first)))
        return range(start, start + size)

    def content(self, index: int) -> StyledLine:
        places, note = self._viewport.places, self._note_on(index)
        if index >= len(places):
            return [Piece(" " * (self.text_width + 2))]
        indent = max(0, self.text_width - WIDEST) // 2
        if len(self._fitted) > 500:
            self._fitted.clear()
        if (place := places[index]) not in self._fitted:
            self._fitted[place] = fitted(self._viewport.passage(place[0]).lines[place[1]], self.text_width - indent + 1)
        gutter = _CURSOR if note == self._viewport.cursor else _SELECTED if note in self._selected else SPACE
        return [Piece(" " * indent), gutter, *self._fitted[place]]

    def ground(self, y: int) -> str:
        note = self._note_on(y - 1)
        return "selected" if note == self._viewport.cursor or note in self._selected else ""

    def on_click(self, event: events.Click) -> None:
        if (note := self._note_on(event.y - 1)) >= 0 and event.x <= self.text_width + 2:
            self._viewport.cursor = note
            self._moved()

    @property
    def _looks(self) -> object:
        return self._viewport.places[:1], self._viewport.cursor, self._selected

    def _notes_before(self, index: int, line: int) -> float:
        return index + line / len(self._viewport.passage(index).lines)

    def _note_on(self, line: int) -> int:
        """The note that a line of the screen belongs to, or -1."""
        if not 0 <= line < len(self._viewport.places):
            return -1
        index, number = self._viewport.places[line]
        return index if number in self._viewport.passage(index).own else -1

    def _moved(self) -> None:
        self.refresh()
        self._on_move(self._viewport.cursor)
