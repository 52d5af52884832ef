"""Panes that draw only their visible lines.

They scroll by themselves: Textual's ScrollView lays out the whole screen whenever its length changes, which here is
on every key.
"""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from relnotes_tui.drawing.pieces import Line, Paragraph, Piece, fitted, wrapped
from relnotes_tui.widgets.canvas import Canvas

_WHEEL_STEP = 3
_CONTEXT_ROWS = 2


class Scroller(Canvas, can_focus=True):
    DEFAULT_CSS = """
    Scroller {
        height: 1fr;
        border: round $foreground 25%;
        border-title-color: $foreground 75%;
        border-subtitle-color: $foreground 75%;
        background: $background;
        &:focus { border: round $primary; border-title-color: $text-primary; border-title-style: bold; }
    }
    """

    @dataclass
    class Picked(Message):
        pane: "Scroller"
        index: int
        column: int
        twice: bool

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.top = 0
        self._titles = ("", "")
        self._is_dragging = False

    @property
    def length(self) -> int:
        raise NotImplementedError

    @property
    def page(self) -> int:
        return max(1, self.size.height)

    @property
    def text_width(self) -> int:
        """The width without the margin on the left and the scroll bar on the right."""
        return max(1, self.size.width - 2)

    def set_title(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._titles:
            self._titles = (title, subtitle)
            self.border_title, self.border_subtitle = Content(title), Content(subtitle) if subtitle else None

    def destination(self, action: str, start: int) -> int:
        """The line that a moving action leads to."""
        steps = {
            "down": 1,
            "up": -1,
            "page_down": self.page,
            "page_up": -self.page,
            "bottom": self.length,
            "top": -start,
        }
        return max(0, min(start + steps.get(action, 0), self.length - 1))

    def scroll_to_line(self, top: int) -> None:
        top = max(0, min(top, self.length - self.page))
        if top != self.top:
            self.top = top
            self.refresh()

    def scroll_bar(self, y: int) -> Piece:
        length, page = self.length, self.page
        if length <= page:
            return Piece(" ")
        size = max(1, page * page // length)
        start = round((page - size) * self.top / (length - page))
        return Piece("▐", "muted") if start <= y < start + size else Piece(" ")

    def on_mouse_scroll_down(self) -> None:
        self.scroll_to_line(self.top + _WHEEL_STEP)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_to_line(self.top - _WHEEL_STEP)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._is_on_scroll_bar(event):
            self._is_dragging = True
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._is_dragging:
            fraction = event.get_content_offset_capture(self).y / max(1, self.page - 1)
            self.scroll_to_line(round(fraction * (self.length - self.page)))

    def on_mouse_up(self) -> None:
        self._is_dragging = False
        self.release_mouse()

    def _is_on_scroll_bar(self, event: events.MouseEvent) -> bool:
        return self.length > self.page and event.get_content_offset_capture(self).x > self.text_width


class Page(Scroller):
    """Paragraphs, wrapped to the width."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._paragraphs: list[Paragraph] = []
        self._lines: list[Line] = []
        self._wrapped_to = 0

    @property
    def length(self) -> int:
        if self._wrapped_to != self.text_width:
            self._lines, self._wrapped_to = wrapped(self._paragraphs, self.text_width), self.text_width
        return len(self._lines)

    def show(self, paragraphs: list[Paragraph], from_top: bool = True) -> None:
        if paragraphs != self._paragraphs:
            self._paragraphs, self._wrapped_to = paragraphs, 0
            self.refresh()
        if self.top:
            self.scroll_to_line(0 if from_top else self.top)

    def line(self, y: int) -> Line:
        line = self._lines[self.top + y] if self.top + y < self.length else []
        return [Piece(" "), *fitted(line, self.text_width), self.scroll_bar(y)]

    def render_line(self, y: int) -> Strip:
        return self.strip(self.line(y))

    def on_resize(self) -> None:
        self.scroll_to_line(self.top)


class Rows(Scroller):
    """Rows with a cursor. Their number is free: each is drawn when it comes into sight."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.cursor = 0
        self._length = 0
        self._draw: Callable[[int, int], Line] = lambda index, width: []
        self._drawing: object = None
        self._drawn: dict[int, Line] = {}
        self._selected = range(0)
        self._text: list[Paragraph] = []

    @property
    def length(self) -> int:
        return self._length

    def show(
        self,
        length: int,
        draw: Callable[[int, int], Line],
        drawing: object,
        cursor: int,
        selected: range = range(0),
        holds_still: bool = False,
    ) -> None:
        """`draw` takes a row's index and the width. While `drawing` stays equal, rows are not drawn again."""
        old_cursor, is_new = self.cursor, drawing != self._drawing or bool(self._text)
        self._length, self._draw, self._drawing, self._text, self.cursor = length, draw, drawing, [], cursor
        if is_new:
            self.redraw()
            self.scroll_to_line(self.top + (cursor - old_cursor) * holds_still)
        if selected != self._selected:
            self._selected = selected
            self.refresh()
        if cursor != old_cursor or (is_new and not holds_still):
            self._follow_cursor()
            self.refresh(*(Region(0, row - self.top, self.size.width, 1) for row in (old_cursor, cursor)))

    def show_text(self, paragraphs: list[Paragraph]) -> None:
        """Say why there are no rows."""
        if paragraphs != self._text:
            self._text, self._length, self.top, self.cursor = paragraphs, 0, 0, 0
            self.refresh()

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def line(self, y: int) -> Line:
        index = self.top + y
        if index >= self._length:
            lines = wrapped(self._text, self.text_width)
            return [Piece(" "), *fitted(lines[y] if y < len(lines) else [], self.text_width + 1)]
        if index not in self._drawn:
            if len(self._drawn) > 500:
                self._drawn.clear()
            self._drawn[index] = fitted(self._draw(index, self.text_width), self.text_width)
        gutter = "▶" if index == self.cursor else "┃" if index in self._selected else " "
        return [Piece(gutter, "accent"), *self._drawn[index], self.scroll_bar(y)]

    def render_line(self, y: int) -> Strip:
        index, is_active = self.top + y, self.has_focus or not self.can_focus
        if index == self.cursor and self._length:
            return self.strip(self.line(y), "cursor" if is_active else "selected")
        return self.strip(self.line(y), "selected" if index in self._selected else "")

    def on_resize(self) -> None:
        self.redraw()
        self._follow_cursor()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and self.top + offset.y < self._length and not self._is_on_scroll_bar(event):
            self.post_message(self.Picked(self, self.top + offset.y, offset.x, event.chain == 2))

    def _follow_cursor(self) -> None:
        if self.size.height:
            margin = min(_CONTEXT_ROWS, (self.page - 1) // 2)
            self.scroll_to_line(max(min(self.top, self.cursor - margin), self.cursor + margin + 1 - self.page))
