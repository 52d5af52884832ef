"""Lines that act as headings without being marked up as one: `**Fixed**`, `BUG FIXES:` or "Required Actions"."""

import re

from relnotes.reading import boilerplate
from relnotes.reading.blocks import Block, Shape, indent_of
from relnotes.reading.headings.titles import named_predecessor, plain_title

LONGEST_LABEL = 90

_QUALIFIER = (
    r"new|bugs?|breaking|security|significant|notable|other|known|required|major|minor|api|important|internal|general|"
    r"misc|miscellaneous|and|&|upgrade|urgent|performance|incompatible|backwards?|implemented|merged|closed|pull"
)
_SECTION_NOUN = (
    r"changes?|changed|features?|fix(?:es|ed)?|bug ?fix(?:es)?|bugs|issues|actions?|improvements?|enhancements?|added|"
    r"removed|removals|deprecated|deprecations|security|notes|documentation|highlights|dependencies|performance|requests"
)
_STOCK_NAME = re.compile(rf"(?:(?:{_QUALIFIER}) )*(?:{_SECTION_NOUN})", re.IGNORECASE)  # "Other notable changes"
_BOLD_LINE = re.compile(r"(\*\*|__)[^*]+\1:?")
_WORD = re.compile(r"[\w&]+")


def is_stock_name(title: str) -> bool:
    """Whether the title is the usual name of a section, such as "Bug fixes"."""
    return bool(_STOCK_NAME.fullmatch(" ".join(_WORD.findall(title))))


def ends_in_stock_name(title: str) -> bool:
    """True of "Parser and printer fixes" too."""
    return any(_STOCK_NAME.fullmatch(word) for word in _WORD.findall(title)[-1:])


def line_label(lines: list[str], block: Block, following: Block | None, literal: bool) -> str | None:
    """The title of a one-line paragraph that heads what follows it."""
    line = lines[block.start].strip()
    if block.end - block.start > 1 or len(line) > LONGEST_LABEL:
        return None
    title = plain_title(line)
    if named_predecessor(title) and len(title.split()) <= 7:
        return title
    if not following or following.shape in (Shape.HEADING, Shape.CODE) or _is_a_statement(line, title):
        return None
    heads_list = following.shape is Shape.ITEM
    if _BOLD_LINE.fullmatch(line):
        is_label = len(title.split()) <= 6
    elif line.endswith((":", "：")):
        is_label = _is_label_before_colon(title, heads_list or line.isupper(), literal)
    else:
        is_label = _stands_apart(lines, block, heads_list) and len(title.split()) <= 4 and is_stock_name(title)
    return title if is_label else None


def _is_a_statement(line: str, title: str) -> bool:
    return title.endswith((".", "!", "。")) or "://" in line or boilerplate.is_placeholder(title)


def _is_label_before_colon(title: str, looks_like_heading: bool, literal: bool) -> bool:
    """Plain text has no other way to write a heading, so more of its lines count."""
    words = len(title.split())
    if words <= 3 and (looks_like_heading or literal):
        return True
    return words <= 7 and (ends_in_stock_name(title) if literal else is_stock_name(title))


def _stands_apart(lines: list[str], block: Block, heads_list: bool) -> bool:
    if block.start > 0 and lines[block.start - 1].strip():
        return False
    return heads_list or not lines[block.end].strip() or indent_of(lines[block.end]) > 0
