"""Rows with a cursor, under headings. Their number is free: each is drawn when it comes into sight."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import events
from textual.message import Message

from relnotes_tui.render.pieces import SPACE, Paragraph, Piece, StyledLine, fitted, target_at, width_of, wrapped
from relnotes_tui.widgets.scroller import CURSOR, Scroller

_CONTEXT_ROWS = 2
_LEAST_LINES_FOR_HEADINGS = 4
_ROWS_KEPT = 500
_SELECTED = Piece("▏", "accent")

Draw = Callable[[int, int], StyledLine]  # takes a row's index and the width


class RowSource(NamedTuple):
    """A heading stands above each run of rows that have it, and above the first row in sight."""

    length: int = 0
    draw: Draw = lambda index, width: []
    heading: Draw | None = None
    ending: Sequence[Paragraph] = ()  # stands under the last row, or alone
    ending_in_short: str = ""  # stands in the frame while the ending is out of sight


class RowList(Scroller):
    """`top` is the first row in sight."""

    class Picked(Message):
        def __init__(self, pane: "RowList", index: int, column: int, twice: bool) -> None:
            super().__init__()
            self.pane, self.index, self.column, self.twice = pane, index, column, twice

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.cursor = 0
        self._is_cursor_hidden = False
        self._source = RowSource()
        self._drawing: object = None
        self._selected = range(0)
        self._last_top: int | None = None
        self._forget()

    @property
    def length(self) -> int:
        return self._source.length

    @property
    def last_top(self) -> int:
        if self._last_top is None:
            self._last_top = self._top_for(self.length - 1, self.page - 1 - len(self._ending))
        return self._last_top

    @property
    def stride(self) -> int:
        return max(1, sum(isinstance(line, int) for line in self._lines))

    @property
    def subtitle(self) -> str:
        return " · ".join(filter(None, (self._source.ending_in_short * (self.top < self.last_top), super().subtitle)))

    def show(
        self, source: RowSource, drawing: object, cursor: int, selected: range = range(0), holds_still: bool = False
    ) -> None:
        """While `drawing` stays equal, rows are not drawn again. `holds_still` keeps the cursor on its line."""
        old_cursor, old_line = self.cursor, self._line_of(self.cursor)
        is_new = drawing != self._drawing or source.ending != self._source.ending
        self._drawing, self.cursor = drawing, cursor
        if is_new:
            self._source = source
            self._forget()
            self.scroll_to_line(self._top_for(cursor, old_line) if holds_still and old_line is not None else self.top)
        if is_new or selected != self._selected:
            self._selected = selected
            self.refresh()
        if (cursor != old_cursor or is_new) and not (is_new and holds_still and old_line is not None):
            self._follow_cursor()
            self.refresh_lines(*(line for line in (old_line, self._line_of(cursor)) if line is not None))

    def hide_cursor(self, is_hidden: bool) -> None:
        if is_hidden != self._is_cursor_hidden:
            self._is_cursor_hidden = is_hidden
            self.refresh()

    def show_text(self, paragraphs: list[Paragraph]) -> None:
        """Say why there are no rows."""
        self.show(RowSource(ending=paragraphs), None, 0)

    def resized(self) -> None:
        self._forget()
        self._follow_cursor()

    def content(self, index: int) -> StyledLine:
        line = self._at(index - self.top)
        if not isinstance(line, int):
            return [SPACE, *fitted(line, self.text_width), SPACE]
        if line not in self._drawn:
            self._drawn[line] = fitted(self._source.draw(line, self.text_width), self.text_width)
        gutter = CURSOR if self._is_at_cursor(line) else _SELECTED if line in self._selected else SPACE
        return [gutter, *self._drawn[line], SPACE]

    def ground(self, y: int) -> str:
        if not isinstance(index := self._at(y - 1), int):
            return ""
        if self._is_at_cursor(index):
            return "cursor" if self.has_focus or not self.can_focus else "selected"
        return "selected" if index in self._selected else ""

    def on_click(self, event: events.Click) -> None:
        index = self._at(event.y - 1)
        if isinstance(index, int) and event.x <= self.text_width + 2 and not target_at(self.line(event.y), event.x):
            self.post_message(self.Picked(self, index, event.x - 1, event.chain == 2))

    def _is_at_cursor(self, index: int) -> bool:
        return index == self.cursor and not self._is_cursor_hidden

    def _forget(self) -> None:
        self._drawn: dict[int, StyledLine] = {}
        self._headings: dict[int, StyledLine] = {}
        self._ending = wrapped(self._source.ending, self.text_width) if self.page else []
        self._last_top = None
        self._in_sight: tuple[int, list[int | StyledLine]] = (-1, [])  # with the top that they were listed for

    @property
    def _lines(self) -> list[int | StyledLine]:
        """What is in sight: the index of each row, and the text of all else."""
        if self._in_sight[0] != self.top:
            if len(self._drawn) > _ROWS_KEPT:
                self._drawn, self._headings = {}, {}
            lines: list[int | StyledLine] = []
            for index in range(self.top, min(self.length, self.top + self.page)):
                if self._heading(index) and (index == self.top or self._starts_run(index)):
                    lines.append(self._ruled(self._heading(index)))
                lines.append(index)
            self._in_sight = self.top, [*lines, *self._ending][: self.page]
        return self._in_sight[1]

    def _at(self, line: int) -> int | StyledLine:
        return self._lines[line] if 0 <= line < len(self._lines) else []

    def _line_of(self, index: int) -> int | None:
        return self._lines.index(index) if index in self._lines else None

    def _heading(self, index: int) -> StyledLine:
        if not self._source.heading or self.page < _LEAST_LINES_FOR_HEADINGS:
            return []
        if index not in self._headings:
            self._headings[index] = self._source.heading(index, self.text_width)
        return self._headings[index]

    def _starts_run(self, index: int) -> bool:
        return bool(self._heading(index)) and (not index or self._heading(index) != self._heading(index - 1))

    def _ruled(self, heading: StyledLine) -> StyledLine:
        spare = self.text_width - width_of(heading) - 1
        return [*heading, Piece(f" {'─' * spare}", "track")] if spare > 0 else heading

    def _top_for(self, index: int, line: int) -> int:
        """The top that puts this row on this line, or as little above it as can be."""
        top, above = max(0, index), 0
        while top and (above := above + self._starts_run(top) + 1) + bool(self._heading(top - 1)) <= line:
            top -= 1
        return top

    def _follow_cursor(self) -> None:
        if self.page and self.length:
            margin = min(_CONTEXT_ROWS, (self.page - 1) // (4 if self._source.heading else 2))
            below = min(self.cursor + margin, self.length - 1)
            lowest = self.last_top if below == self.length - 1 else self._top_for(below, self.page - 1)
            self.scroll_to_line(min(self.cursor, max(min(self.top, self.cursor - margin), lowest)))
