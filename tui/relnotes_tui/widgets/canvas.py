"""Widgets that draw lines of pieces. Text reaches the terminal as Rich segments, and never meets markup."""

from typing import Any, Self

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from relnotes_tui.render.pieces import Piece, StyledLine, fitted, target_at, width_of
from relnotes_tui.widgets.palette import ink_for
from relnotes_tui.widgets.textual_compat import QuietWidget


class Canvas(QuietWidget):
    """Draws its whole area, frame included. Textual's own styling of each line would take half of a key's time."""

    ALLOW_SELECT = False

    class Clicked(Message):
        """The piece under the pointer names an action, a URL, or a key as in "key:enter"."""

        def __init__(self, target: str) -> None:
            super().__init__()
            self.target = target

    class Answered(Message):
        """A click has answered a dialog."""

    def __init__(self, id: str) -> None:
        self._painted: dict[int, Strip] = {}  # by line, until it is refreshed
        super().__init__(id=id)
        self._painted_size = self.outer_size
        self._is_dim = False
        self._strips: dict[tuple[object, ...], Strip] = {}

    def line(self, y: int) -> StyledLine:
        """Exactly as wide as the widget."""
        raise NotImplementedError

    def ground(self, y: int) -> str:
        """The name of a line's background."""
        return ""

    def dim(self, is_dim: bool) -> None:
        """Fade behind a dialog."""
        if is_dim != self._is_dim:
            self._is_dim = is_dim
            self.refresh()

    def redraw(self) -> None:
        self._strips.clear()
        self.refresh()

    def refresh(self, *regions: Region, **options: Any) -> Self:
        for y in [y for region in regions for y in region.line_range] if regions else list(self._painted):
            self._painted.pop(y, None)
        return super().refresh(*regions, **options)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual asks for all that lies between the changes of a frame, so unchanged lines are kept."""
        if len(self._strips) > 2 * self.outer_size.height:
            self._strips.clear()
        if self._painted_size != (size := self.outer_size):
            self._painted, self._painted_size = {}, size
        for y in (y for y in crop.line_range if y not in self._painted):
            self._painted[y] = self._strip(self.line(y), self.ground(y), size.width)
        strips = [self._painted[y] for y in crop.line_range]
        return strips if crop.width == size.width else [strip.crop(crop.x, crop.right) for strip in strips]

    def on_click(self, event: events.Click) -> None:
        if target := target_at(self.line(event.y), event.x):
            self.post_message(self.Clicked(target))

    def _strip(self, line: StyledLine, ground: str, width: int) -> Strip:
        if (strip := self._strips.get(key := (ground, self._is_dim, *line))) is None:
            ink = ink_for(self.app)
            strip = Strip(ink.faded(line, ground) if self._is_dim else ink.segments(line, ground), width)
            for line_filter in self.get_line_filters() if ink.is_plain else ():
                strip = strip.apply_filter(line_filter, self.background_colors[1])
            self._strips[key] = strip
        return strip


class Bar(Canvas):
    """One line. Groups on the left drop out from the end when there is no room for them."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, id: str, ground: str = "bar") -> None:
        super().__init__(id)
        self._ground = ground
        self._content: tuple[list[StyledLine], StyledLine] = ([], [])

    def show(self, groups: list[StyledLine], right: StyledLine) -> None:
        if (groups, right) != self._content:
            self._content = (groups, right)
            self.refresh()

    def ground(self, y: int) -> str:
        return self._ground

    def line(self, y: int) -> StyledLine:
        (groups, right), width = self._content, self.size.width
        right = right if width_of(right) < width * 0.6 else []
        room = width - width_of(right) - 1
        left = [Piece(" "), *(groups[0] if groups else [])]
        for group in groups[1:]:
            if width_of(left) + 2 + width_of(group) >= room:
                break
            left += [Piece("  "), *group]
        return [*fitted(left, room), *right, Piece(" ")]
