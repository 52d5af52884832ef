"""Which lines of a page are in sight, and which note is being read.

A place is a note and a line of it. Nothing counts the lines of the whole page, so its length costs nothing.
"""

from collections.abc import Iterator
from itertools import islice

from relnotes_tui.render.page import Page, PagePassage

Place = tuple[int, int]

_CONTEXT_LINES = 2
_PASSAGES_KEPT = 400


class Viewport:
    """Every move leaves the cursor's note in sight, because that is the one that keys mark."""

    def __init__(self) -> None:
        self.page = Page(())
        self.cursor = 0
        self.places: list[Place] = []  # those in sight
        self._width, self._height = 1, 1
        self._top: Place = (0, 0)
        self._passages: dict[int, PagePassage] = {}

    def passage(self, index: int) -> PagePassage:
        if index not in self._passages:
            if len(self._passages) > _PASSAGES_KEPT:
                self._passages.clear()
            self._passages[index] = self.page.passage(index, self._width)
        return self._passages[index]

    def show(self, page: Page, from_top: bool) -> None:
        self.page, self._passages = page, {}
        self.cursor = min(self.cursor, self._last)
        self._set_top((0, 0) if from_top else self._top)

    def resize(self, width: int, height: int) -> None:
        self._width, self._height, self._passages = width, max(1, height), {}
        self._set_top(self._top)
        self.keep_to(self.cursor)

    def go_to(self, index: int) -> None:
        """Bring a note into sight with its headings: whole if it fits, else its start or its first match."""
        self.cursor, passage = index, self.passage(index)
        own, room = passage.own, self._height - 2 * self._margin
        if len(own) <= room:
            self._reveal(index, max(0, own.stop - room), max(0, own.stop - 1))
        else:
            start = passage.first_match or own.start
            self._reveal(index, start, min(own.stop - 1, start + room // 2))

    def keep_to(self, index: int) -> None:
        """As `go_to`, but the page stays where it is if that note is already being read."""
        if index != self.cursor or index not in self._notes_in_sight():
            self.go_to(index)

    def move(self, move: str) -> None:
        """One of the MOVES, or "line_down" or "line_up"."""
        if move in ("down", "up"):
            self._step(1 if move == "down" else -1)
        elif move in ("top", "bottom"):
            self.jump(float(move == "bottom"))
        elif move in ("line_down", "line_up"):
            self.scroll(1 if move == "line_down" else -1)
        else:
            self._turn(1 if move == "page_down" else -1)

    def jump(self, fraction: float) -> None:
        self.cursor = round(max(0.0, min(fraction, 1.0)) * self._last)
        self._set_top((self.cursor, len(self.passage(self.cursor).lines) if fraction >= 1 else 0))
        self._pull_cursor_along()

    def scroll(self, lines: int) -> None:
        self._set_top(self._shifted(self._top, lines))
        while lines < 0 and self._top != (0, 0) and not self._notes_in_sight():  # a tiny screen, full of headings
            self._set_top(self._shifted(self._top, -1))
        self._pull_cursor_along()

    @property
    def _last(self) -> int:
        return max(0, len(self.page.rows) - 1)

    @property
    def _margin(self) -> int:
        return min(_CONTEXT_LINES, (self._height - 1) // 4)

    def _step(self, direction: int) -> None:
        """To the next note, unless this one goes on out of sight."""
        own, target = self.passage(self.cursor).own, self.cursor + direction
        edge = (self.cursor, own.stop - 1 if direction > 0 else own.start)
        if edge not in self.places or not 0 <= target <= self._last:
            self.scroll(direction)
        elif direction < 0 and len(above := self.passage(target).own) > self._height - 2 * self._margin:
            self.cursor = target
            self._reveal(target, above.stop - 1, above.stop - 1)
        else:
            self.go_to(target)

    def _turn(self, direction: int) -> None:
        """A page further. Where the page can move no more, the cursor goes to its end."""
        top = self._top
        self.scroll(direction * max(1, self._height - 1))
        if self._top == top:
            self.jump(float(direction > 0))

    def _reveal(self, index: int, first: int, last: int) -> None:
        """Scroll as little as will show these lines. After a leap they go to the top, where reading starts."""
        highest = self._shifted((index, first), -self._margin)
        lowest = self._shifted((index, last), self._margin + 1 - self._height)
        is_leap = not self.places or index > self.places[-1][0] + 1
        self._set_top(highest if is_leap else min(highest, max(self._top, lowest)))

    def _pull_cursor_along(self) -> None:
        """If its note has left the screen, to the nearest one that has not."""
        if not (in_sight := self._notes_in_sight()):
            self.go_to(self._top[0])
        elif self.cursor not in in_sight:
            self.cursor = in_sight[0 if self.cursor < in_sight[0] else -1]

    def _notes_in_sight(self) -> list[int]:
        return [index for index, line in self.places if line in self.passage(index).own]

    def _set_top(self, top: Place) -> None:
        index = min(top[0], self._last)
        top = (index, max(0, min(top[1], len(self.passage(index).lines) - 1)))
        self.places = list(islice(self._onward(top), self._height))
        if spare := self._height - len(self.places):
            top = self._shifted(top, -spare)
            self.places = list(islice(self._onward(top), self._height))
        self._top = top

    def _shifted(self, place: Place, lines: int) -> Place:
        """The place so many lines further, or the page's end."""
        places = self._onward(place) if lines > 0 else self._backward(place)
        return [place, *islice(places, abs(lines) + 1)][-1]

    def _onward(self, place: Place) -> Iterator[Place]:
        for index in range(place[0], self._last + 1):
            first = place[1] if index == place[0] else 0
            yield from ((index, line) for line in range(first, len(self.passage(index).lines)))

    def _backward(self, place: Place) -> Iterator[Place]:
        for index in range(place[0], -1, -1):
            last = place[1] if index == place[0] else len(self.passage(index).lines) - 1
            yield from ((index, line) for line in range(last, -1, -1))
