"""YAML as lists, mappings and text that knows its lines. No tag is acted on, so `1.10` and `no` stay text."""

import sys
from collections.abc import Iterator
from typing import Any, Self

from relnotes.errors import SourceError, TooLargeError
from relnotes.text.cleaning import clean

_DEEPEST = 50
_ALIAS_LIMIT = 4 * 1024 * 1024  # characters that aliases may add to a file
_NODE_SIZE = 32  # what a value counts for besides its text, so that many empty ones reach the limit too


class Text(str):
    """A scalar, with its first and last line counted from 1."""

    __slots__ = ("lines",)
    lines: tuple[int, int]

    @classmethod
    def at(cls, text: str, lines: tuple[int, int]) -> Self:
        scalar = cls(text)
        scalar.lines = lines
        return scalar


Node = Text | list["Node"] | dict[str, "Node"]


class InvalidYamlError(SourceError):
    """The text is not YAML."""


def load(text: str, name: str, first_line: int = 1, last_line: int = sys.maxsize) -> list[Node]:
    """The documents in the text, which may stand on the given lines of a larger file.

    They are built from the parser's events: PyYAML's own composer overflows the C stack on deep nesting.
    """
    import yaml

    events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    builder = _TreeBuilder(events, text.split("\n"), name, first_line, last_line)
    try:
        return [builder.node(next(events), 0) for event in events if isinstance(event, yaml.DocumentStartEvent)]
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "an unreadable character")
        raise builder.invalid(problem, mark.line if mark else 0) from None


class _TreeBuilder:
    def __init__(self, events: Iterator[Any], lines: list[str], name: str, first_line: int, last_line: int) -> None:
        self._events, self._lines, self._name = events, lines, name
        self._first_line, self._last_line = first_line, last_line
        self._anchors: dict[str, tuple[Node, int, int]] = {}  # each with its expanded size and the depth it reaches
        self._size = self._added_by_aliases = self._deepest = 0

    def node(self, event: Any, depth: int) -> Node:
        """The value that starts with this event."""
        kind, size_before, deepest_before = type(event).__name__, self._size, self._deepest
        if kind == "AliasEvent":
            return self._alias(event, depth)
        self._deepest = self._checked(depth, event)
        self._size += _NODE_SIZE
        node: Node
        if kind == "ScalarEvent":
            node = self._text(event)
        else:
            children = self._children(depth + 1)
            node = children if kind == "SequenceStartEvent" else _mapping(children)
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def invalid(self, problem: str, line: int) -> InvalidYamlError:
        return InvalidYamlError(f"{self._name} is not valid YAML (line {line + self._first_line}: {problem}). Mend it.")

    def _children(self, depth: int) -> list[Node]:
        children = []
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            children.append(self.node(event, depth))
        return children

    def _text(self, event: Any) -> Text:
        first, last = event.start_mark.line, event.end_mark.line
        if event.style in ("|", ">"):  # it starts below its sign, and ends on the line of the next value
            last -= last >= len(self._lines) or not self._lines[last][: event.end_mark.column].strip()
            while last > first and not self._lines[last].strip():
                last -= 1
        self._size += len(event.value)
        first, last = (min(line + self._first_line, self._last_line) for line in (first, max(first, last)))
        return Text.at(clean(event.value), (first, last))

    def _alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self._anchors:
            raise self.invalid("an alias names no finished value", event.start_mark.line)
        node, size, height = self._anchors[event.anchor]
        self._deepest = max(self._deepest, self._checked(depth + height, event))
        self._size += size
        self._added_by_aliases += size
        if self._added_by_aliases > _ALIAS_LIMIT:
            raise TooLargeError(
                f"The YAML aliases in {self._name} expand past the limit of {_ALIAS_LIMIT >> 20} MB. "
                "Write its notes out, or leave the file out."
            )
        return node

    def _checked(self, depth: int, event: Any) -> int:
        if depth > _DEEPEST:
            raise self.invalid(f"nested deeper than the limit of {_DEEPEST}", event.start_mark.line)
        return depth


def _mapping(children: list[Node]) -> dict[str, Node]:
    """Under a key that an author wrote twice, both values are kept, and `<<` merges in another mapping."""
    values: dict[str, list[Node]] = {}
    merged: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if key == "<<":
            merged.update(pair for other in as_list(value) if isinstance(other, dict) for pair in other.items())
        elif isinstance(key, Text):
            values.setdefault(key, []).append(value)
        elif key and isinstance(key, list) and isinstance(word := key[0], Text):  # "[Fixed]: the probe"
            values.setdefault(word, []).append(value)
    return merged | {key: _joined(repeats) for key, repeats in values.items()}


def _joined(values: list[Node]) -> Node:
    return values[0] if len(values) == 1 else [item for value in values for item in as_list(value)]


def as_list(node: Node | None) -> list[Node]:
    """People write a single value where a list belongs, or nothing."""
    if isinstance(node, list):
        return node
    return [] if not node or node in ("null", "~") else [node]
