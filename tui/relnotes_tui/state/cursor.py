"""The cursor of a list, and where the moving keys take it."""

from dataclasses import dataclass

MOVES = ("down", "up", "top", "bottom", "page_down", "page_up")


@dataclass(slots=True)
class Cursor:
    index: int = 0
    anchor: int | None = None  # where a selection of several rows began

    @property
    def is_selecting(self) -> bool:
        return self.anchor is not None

    def selected(self, length: int) -> range:
        """The rows from the anchor to the cursor, in a list of this length. Without an anchor, the cursor's own."""
        anchor = self.index if self.anchor is None else self.anchor
        return range(min(anchor, self.index), min(max(anchor, self.index) + 1, length))

    def move_to(self, index: int, length: int) -> None:
        self.index = _within(index, length)


def destination(move: str, start: int, length: int, page_size: int) -> int:
    """The line that one of the MOVES leads to. Any other action stays at the start."""
    steps = {"down": 1, "up": -1, "page_down": page_size, "page_up": -page_size, "bottom": length, "top": -start}
    return _within(start + steps.get(move, 0), length)


def _within(index: int, length: int) -> int:
    return max(0, min(index, length - 1))
