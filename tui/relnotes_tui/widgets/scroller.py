"""A framed pane that draws only its visible lines.

It scrolls by itself: Textual's ScrollView lays out the whole screen whenever its length changes, which here is on
every key.
"""

from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip

from relnotes_tui.render.pieces import SPACE, Piece, Sheet, StyledLine, fitted, laid_out, place_in, width_of
from relnotes_tui.state.cursor import destination
from relnotes_tui.widgets.canvas import Canvas

CURSOR = Piece("▶", "accent")
_WHEEL_STEP = 3
# Corners from the top left, and the horizontal.
_FRAME, _FOCUSED_FRAME = "╭╮╰╯─", "┏┓┗┛━"
# The vertical, and the thumb of the scroll bar.
_SIDES, _FOCUSED_SIDES = (Piece("│", "frame"), Piece("┃", "thumb")), (Piece("┃", "focus"), Piece("█", "focus"))


class Scroller(Canvas, can_focus=True):
    DEFAULT_CSS = "Scroller { height: 1fr; }"

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.top = 0
        self.page = self.text_width = 0  # the room inside the frame and its margins
        self._titles = ("", "")
        self._side, self._grip = _SIDES
        self._thumb = range(0)
        self._is_dragging = False

    @property
    def length(self) -> int:
        raise NotImplementedError

    @property
    def stride(self) -> int:
        """How far a page key moves."""
        return self.page

    @property
    def last_top(self) -> int:
        return max(0, self.length - self.page)

    def content(self, index: int) -> StyledLine:
        """One line, margins included."""
        raise NotImplementedError

    @property
    def subtitle(self) -> str:
        return self._titles[1]

    def set_title(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._titles:
            self._titles = (title, subtitle)
            self.refresh_lines(-1, self.page)

    def refresh_lines(self, *lines: int) -> None:
        self.refresh(*(Region(0, line + 1, self.text_width + 4, 1) for line in lines))

    def scroll_to_line(self, top: int) -> None:
        top = max(0, min(top, self.last_top))
        if top != self.top:
            self.top = top
            self.refresh()

    def roll(self, lines: int) -> None:
        self.scroll_to_line(self.top + lines)

    def drag_to(self, fraction: float) -> None:
        self.scroll_to_line(round(fraction * self.last_top))

    def line(self, y: int) -> StyledLine:
        if 0 < y <= self.page:
            return [self._side, *self.content(self.top + y - 1), self._grip if y - 1 in self._thumb else self._side]
        signs, style = (_FOCUSED_FRAME, "focus") if self.has_focus else (_FRAME, "frame")
        if y == 0:
            return self._edge(self._titles[0], signs[0], signs[4], signs[1], style, is_top=True)
        return self._edge(self.subtitle, signs[2], signs[4], signs[3], style, is_top=False)

    def render_lines(self, crop: Region) -> list[Strip]:
        self.measure()
        self._side, self._grip = _FOCUSED_SIDES if self.has_focus else _SIDES
        self._thumb = self.lines_of_thumb()
        return super().render_lines(crop)

    def measure(self) -> None:
        self.take_room(self.outer_size)

    def take_room(self, size: Size) -> None:
        if (room := (max(0, size.height - 2), max(1, size.width - 4))) != (self.page, self.text_width):
            self.page, self.text_width = room
            self.resized()

    def resized(self) -> None:
        self.scroll_to_line(self.top)

    def on_mouse_scroll_down(self) -> None:
        self.roll(_WHEEL_STEP)

    def on_mouse_scroll_up(self) -> None:
        self.roll(-_WHEEL_STEP)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._thumb and event.x > self.text_width + 2:
            self._is_dragging = True
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._is_dragging:
            self.drag_to((event.y - 1) / max(1, self.page - 1))

    def on_mouse_up(self) -> None:
        self._is_dragging = False
        self.release_mouse()

    def lines_of_thumb(self) -> range:
        page, last = self.page, self.last_top
        if not last:
            return range(0)
        size = max(1, page * page // (last + page))
        start = round((page - size) * self.top / last)
        return range(start, start + size)

    def _edge(self, title: str, left: str, across: str, right: str, style: str, is_top: bool) -> StyledLine:
        label = [Piece(f" {title} " if title else "", "primary strong" if is_top and self.has_focus else "muted")]
        label = fitted(label, min(width_of(label), self.text_width))
        spare = self.text_width - width_of(label)
        before, after = (0, spare) if is_top else (spare, 0)
        return [Piece(left + across * (1 + before), style), *label, Piece(across * (1 + after) + right, style)]


class TextPane(Scroller):
    """Paragraphs, wrapped to the width. A cursor moves among the lines that are places in files, if there are any."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._place = 0  # the number of the place at the cursor
        self._sheet = Sheet(())
        self._lines: list[StyledLine] = []
        self._places: list[int] = []  # the line of each

    @property
    def length(self) -> int:
        return len(self._lines)

    @property
    def place(self) -> str | None:
        """The target of the place at the cursor."""
        return place_in(self._lines[self._places[self._place]]) if self._places else None

    def show(self, sheet: Sheet, from_top: bool = True) -> None:
        if sheet != self._sheet:
            self._sheet = sheet
            self.resized()
            self.refresh()
        if from_top:
            self._put_cursor(0)
            self.scroll_to_line(0)

    def move(self, move: str) -> None:
        """Up and down go from place to place while the next is in sight or nearly so, and scroll otherwise."""
        beside = self._place + {"down": 1, "up": -1}.get(move, len(self._places))
        if 0 <= beside < len(self._places) and self.top - 1 <= (line := self._places[beside]) <= self.top + self.page:
            self._put_cursor(beside)
            self.scroll_to_line(max(min(self.top, line), line + 1 - self.page))
        else:
            self.scroll_to_line(destination(move, self.top, self.length, self.page))

    def scroll_to_line(self, top: int) -> None:
        """The cursor comes along."""
        super().scroll_to_line(top)
        in_sight = [number for number, line in enumerate(self._places) if 0 <= line - self.top < self.page]
        if in_sight:
            self._put_cursor(max(in_sight[0], min(self._place, in_sight[-1])))

    def resized(self) -> None:
        self._lines = laid_out(self._sheet, self.text_width, self.page) if self.page else []
        self._places = [number for number, line in enumerate(self._lines) if place_in(line)]
        self._place = max(0, min(self._place, len(self._places) - 1))
        super().resized()

    def content(self, index: int) -> StyledLine:
        gutter = CURSOR if self._is_at_cursor(index) else SPACE
        return [gutter, *fitted(self._lines[index] if index < self.length else [], self.text_width + 1)]

    def ground(self, y: int) -> str:
        is_at_cursor = 0 < y <= self.page and self._is_at_cursor(self.top + y - 1)
        return "cursor" if is_at_cursor and self.has_focus else ""

    def _is_at_cursor(self, line: int) -> bool:
        return bool(self._places) and self._places[self._place] == line

    def _put_cursor(self, place: int) -> None:
        if place != self._place:
            self._place = place
            self.refresh()
