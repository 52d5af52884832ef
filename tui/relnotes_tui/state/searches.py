"""Earlier searches, which the arrow keys bring back as a shell brings back commands."""

from relnotes.text.cleaning import one_line
from relnotes_tui.state import memory

_MOST_SEARCHES = 100


class Searches:
    def __init__(self) -> None:
        self._choices: list[str] = []  # what was being typed, and then the earlier ones, the last first
        self._index = 0

    def add(self, search: str) -> None:
        self._index = 0
        if (search := one_line(search)) and (earlier := _stored())[:1] != [search]:
            memory.update(searches=[search, *(one for one in earlier if one != search)][:_MOST_SEARCHES])

    def is_recalled(self, text: str) -> bool:
        """Whether the field holds an earlier search that has not been edited."""
        return self._index > 0 and self._choices[self._index] == text

    def recall(self, text: str, steps_back: int) -> str:
        if not self.is_recalled(text):
            self._choices, self._index = [text, *(one for one in _stored() if one != text)], 0
        self._index = max(0, min(self._index + steps_back, len(self._choices) - 1))
        return self._choices[self._index]


def _stored() -> list[str]:
    return [one_line(search) for search in memory.strings(memory.read().get("searches"))]
