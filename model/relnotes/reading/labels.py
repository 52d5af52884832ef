"""Lines that act as headings without being marked up as one: `**Fixed**`, `BUG FIXES:` or "Required Actions"."""

import re

from relnotes.reading import boilerplate, phrasing
from relnotes.reading.blocks import LABEL_LEVEL, Block, Shape, indent_of
from relnotes.reading.headings.titles import named_predecessor, plain_title
from relnotes.text.patterns import regex

LONGEST_LABEL = 90

_BOLD_LINE = regex(r"(\*\*|__)[^*]+\1:?")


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
        is_apart = _stands_apart(lines, block, heads_list) or (heads_list and phrasing.is_stock_name(title))
        is_label = is_apart and _is_bare_label(title, heads_list)
    return title if is_label else None


def level_of(line: str, title: str) -> int:
    """A bare name such as "Parser" ranks below "Breaking changes:", so that its notes stay breaking."""
    line = line.strip()
    is_marked = line.endswith((":", "：")) or _BOLD_LINE.fullmatch(line) or named_predecessor(title)
    return LABEL_LEVEL if is_marked or phrasing.ends_in_stock_name(title) else LABEL_LEVEL + 1


def _is_a_statement(line: str, title: str) -> bool:
    return title.removesuffix(" etc.").endswith((".", "!", "。")) or "://" in line or boilerplate.is_placeholder(title)


def _is_label_before_colon(title: str, looks_like_heading: bool, literal: bool) -> bool:
    """Plain text has no other way to write a heading, so more of its lines count."""
    if looks_like_heading and phrasing.names_a_group(title):
        return True
    words = len(title.split())
    if (words <= 3 or (literal and phrasing.is_short_label(title))) and (looks_like_heading or literal):
        return True
    return words <= 7 and (phrasing.ends_in_stock_name(title) if literal else phrasing.is_stock_name(title))


def _is_bare_label(title: str, heads_list: bool) -> bool:
    """A stock name is a label anywhere; another, such as "Command Line", only above a list."""
    words = len(title.split())
    if words <= 4 and phrasing.is_stock_name(title):
        return True
    is_name = words <= 7 and phrasing.is_title_case(title) and not phrasing.has_verb(title)
    return heads_list and is_name and not re.search(r"[\d:@]", title)


def _stands_apart(lines: list[str], block: Block, heads_list: bool) -> bool:
    if block.start > 0 and lines[block.start - 1].strip():
        return False
    return heads_list or not lines[block.end].strip() or indent_of(lines[block.end]) > 0
