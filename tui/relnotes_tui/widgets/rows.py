"""Rows with a cursor. Their number is free: each is drawn when it comes into sight."""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events
from textual.message import Message

from relnotes_tui.render.pieces import SPACE, Paragraph, Piece, StyledLine, fitted, wrapped
from relnotes_tui.widgets.scroller import Scroller

_CONTEXT_ROWS = 2
_CURSOR, _SELECTED = Piece("▶", "accent"), Piece("•", "accent")


class RowList(Scroller):
    @dataclass
    class Picked(Message):
        pane: "RowList"
        index: int
        column: int
        twice: bool

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.cursor = 0
        self._length = 0
        self._draw: Callable[[int, int], StyledLine] = lambda index, width: []
        self._drawing: object = None
        self._drawn: dict[int, StyledLine] = {}
        self._selected = range(0)
        self._text: list[Paragraph] = []

    @property
    def length(self) -> int:
        return self._length

    def show(
        self,
        length: int,
        draw: Callable[[int, int], StyledLine],
        drawing: object,
        cursor: int,
        selected: range = range(0),
        holds_still: bool = False,
    ) -> None:
        """`draw` takes a row's index and the width. While `drawing` stays equal, rows are not drawn again."""
        old_cursor, is_new = self.cursor, drawing != self._drawing or bool(self._text)
        self._length, self._drawing, self._text, self.cursor = length, drawing, [], cursor
        if is_new:
            self._draw = draw
            self._drawn.clear()
            self.scroll_to_line(self.top + (cursor - old_cursor) * holds_still)
        if is_new or selected != self._selected:
            self._selected = selected
            self.refresh()
        if cursor != old_cursor or (is_new and not holds_still):
            self._follow_cursor()
            self.refresh_lines(*(row - self.top for row in (old_cursor, cursor) if 0 <= row - self.top < self.page))

    def show_text(self, paragraphs: list[Paragraph]) -> None:
        """Say why there are no rows."""
        if paragraphs != self._text:
            self._text, self._length, self.top, self.cursor = paragraphs, 0, 0, 0
            self._selected = range(0)
            self._drawn.clear()
            self.refresh()

    def resized(self) -> None:
        self._drawn.clear()
        self._follow_cursor()

    def content(self, index: int) -> StyledLine:
        width = self.text_width
        if len(self._drawn) > 500:
            self._drawn.clear()
        if self._text and not self._drawn:
            self._drawn = {n: fitted(line, width) for n, line in enumerate(wrapped(self._text, width))}
        if index not in self._drawn:
            self._drawn[index] = fitted(self._draw(index, width) if index < self._length else [], width)
        gutter = _CURSOR if index == self.cursor and self._length else _SELECTED if index in self._selected else SPACE
        return [gutter, *self._drawn[index], SPACE]

    def ground(self, y: int) -> str:
        index = self.top + y - 1
        if not (0 < y <= self.page and index < self._length):
            return ""
        if index == self.cursor:
            return "cursor" if self.has_focus or not self.can_focus else "selected"
        return "selected" if index in self._selected else ""

    def on_click(self, event: events.Click) -> None:
        index = self.top + event.y - 1
        if 0 < event.y <= self.page and index < self._length and event.x <= self.text_width + 2:
            self.post_message(self.Picked(self, index, event.x - 1, event.chain == 2))

    def _follow_cursor(self) -> None:
        if self.page:
            margin = min(_CONTEXT_ROWS, (self.page - 1) // 2)
            self.scroll_to_line(max(min(self.top, self.cursor - margin), self.cursor + margin + 1 - self.page))
