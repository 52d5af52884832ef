"""What every reader produces, whatever its syntax."""

import re
from collections.abc import Callable, Collection, Mapping
from enum import Enum
from typing import NamedTuple

from relnotes.text.patterns import regex

LABEL_LEVEL = 20  # below every real heading
BULLET = regex(r" *(?:[-*+•·‣▪◦–—]|\*\)|o(?= +\S)|\d{1,3}[.)])(?: +|$)| *・ *")
# A dividing line or an underline: "-----", "* * *".
RULE = regex(r" *([-=~^*_+#])(?: ?\1){2,} *$")
# The groups are what stands before the fence, such as a bullet, then its marks, then its language.
FENCE = regex(r"( *(?:[-*+] +|\d{1,9}[.)] +)?)(`{3,}(?!.*`)|~{3,}(?!.*~))(.*)")


class Shape(Enum):
    HEADING = "heading"
    ITEM = "item"
    PROSE = "prose"
    CODE = "code"
    TABLE = "table"


class Block(NamedTuple):
    """Lines `start` up to `end`, counted from 0. Only headings have a level and a title."""

    shape: Shape
    start: int
    end: int
    level: int = 0
    title: str = ""


class Reading(NamedTuple):
    """A document's blocks, and the link targets or attributes that it defines."""

    blocks: list[Block]
    definitions: Mapping[str, str]


class Syntax(NamedTuple):
    """A markup language.

    `read` takes the lines, and the numbers of those that are release headings whatever they look like.
    `to_markdown` takes one note's markup and the document's definitions.
    """

    name: str
    read: Callable[[list[str], Collection[int]], Reading]
    to_markdown: Callable[[str, Mapping[str, str]], str]
    literal: bool = False  # plain text, in which stars and underscores mean nothing


def block_at(blocks: list[Block], index: int) -> Block | None:
    return blocks[index] if 0 <= index < len(blocks) else None


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def front_matter_end(lines: list[str]) -> int:
    """The number of lines that YAML or TOML front matter takes, usually none."""
    first = next((number for number, line in enumerate(lines[:5]) if line.strip()), 0)
    opener = lines[first].strip() if lines else ""
    if opener in ("---", "+++") and re.match(r"[\w-]+ *[:=]", "".join(lines[first + 1 : first + 2])):
        for number in range(first + 1, min(len(lines), 200)):
            if lines[number].strip() in (opener, "..."):
                return number + 1
    return 0


def indented_end(lines: list[str], start: int, margin: int) -> int:
    """The end of the lines from `start` on that are indented past the margin, less blank lines at their end."""
    end = start
    for number in range(start, len(lines)):
        if lines[number].strip():
            if indent_of(lines[number]) <= margin:
                break
            end = number + 1
    return end
