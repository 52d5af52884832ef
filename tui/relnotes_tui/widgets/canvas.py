"""Widgets that draw lines of pieces. Text reaches the terminal as Rich segments, and never meets markup."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from relnotes_tui.drawing.ink import ink_for
from relnotes_tui.drawing.pieces import Line, Piece, fitted, target_at, width_of


class Canvas(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        """The piece under the pointer names an action or a URL."""

        target: str

    def line(self, y: int) -> Line:
        raise NotImplementedError

    def redraw(self) -> None:
        self.refresh()

    def strip(self, line: Line, base: str = "") -> Strip:
        ink = ink_for(self.app)
        return Strip(ink.segments(line, base), width_of(line))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (target := target_at(self.line(offset.y), offset.x)):
            self.post_message(self.Clicked(target))


class Bar(Canvas):
    """One line. Groups on the left drop out from the end when there is no room for them."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._content: tuple[list[Line], Line] = ([], [])

    def show(self, groups: list[Line], right: Line) -> None:
        if (groups, right) != self._content:
            self._content = (groups, right)
            self.refresh()

    def line(self, y: int) -> Line:
        (groups, right), width = self._content, self.size.width
        right = right if width_of(right) < width * 0.7 else []
        room = width - width_of(right) - 1
        left = [Piece(" "), *(groups[0] if groups else [])]
        for group in groups[1:]:
            if width_of(left) + 2 + width_of(group) >= room:
                break
            left += [Piece("  "), *group]
        return [*fitted(left, room), *right, Piece(" ")]

    def render_line(self, y: int) -> Strip:
        return self.strip(self.line(y), "banner" if self.id == "banner" else "bar")
