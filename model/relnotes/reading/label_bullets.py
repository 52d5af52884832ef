"""A bullet that only labels its children, such as "- Breaking changes:" or "- **Parser**", is their section."""

import re
from typing import NamedTuple

from relnotes.facts.kinds import Label, read_label
from relnotes.reading import phrasing
from relnotes.reading.blocks import BULLET, FENCE, Block, Shape, indent_of
from relnotes.reading.headings.titles import plain_title
from relnotes.text.patterns import regex

_NESTED_STARS = regex(r" *(\*{2,5}) ")  # AsciiDoc shows depth by more stars
_CODE_NAMES = regex(r"`+[^`\s]+`+(?:(?:,| and|, and| &| /)? +(?:`+[^`\s]+`+|v?\d[\w.-]*))*:?")  # `hull`, `mast`
_EMPHASISED = regex(r"(\*\*|__|\*|_)[^*]+\1:?|<(?:b|strong)>.*")
# A label has no full stop, no words after a colon, no tag such as [beta], and no version or flag.
_SAYS_MORE = regex(r"[.!?。]$|[:：] *\S|^[\[(]|\d\.\d|(?:^| )--?\w")
_OPENS_WITH_PRAISE = regex(r"(?:new|better|faster|more|less|no|initial) ", re.IGNORECASE)  # "Faster Startup"


class LabelBullet(NamedTuple):
    title: str
    label: Label  # the kind of "remove:" or the scope of "**deck**:"
    children: list[Block]


def read_label_bullet(lines: list[str], item: Block) -> LabelBullet | None:
    """The label and its children, or None if the bullet has none or says something itself."""
    first = lines[item.start]
    bullet = _NESTED_STARS.match(first) or BULLET.match(first)
    if not bullet or len(first) > 4000:
        return None
    words = first[bullet.end() :].strip()
    if not words or not _is_label(words, is_step=bullet[0].strip()[0].isdigit()):
        return None
    children = _children(lines, item)
    if not children or _are_bare_names(lines, children, words):
        return None
    return LabelBullet(_title(words), read_label(words), children)


def _title(markup: str) -> str:
    """The label as people read it, less the brackets of "[Parser]"."""
    title = plain_title(markup)
    return title[1:-1] if title[:1] + title[-1:] == "[]" else title


def _is_label(markup: str, is_step: bool) -> bool:
    if _CODE_NAMES.fullmatch(markup):
        return True
    if markup.count(" ") > 8 or phrasing.has_reference(markup):
        return False
    title = _title(markup).rstrip("：")
    if not title or _SAYS_MORE.search(title):
        return False
    if phrasing.is_stock_name(title) or (markup.endswith(":") and _announces_list(title)):
        return True
    if phrasing.has_verb(title) or is_step:
        return False
    return _is_short_name(title, is_marked=markup.endswith((":", "：")) or bool(_EMPHASISED.fullmatch(markup)))


def _announces_list(title: str) -> bool:
    return phrasing.names_a_group(title) or (phrasing.is_caption(title) and not phrasing.opens_with_verb(title))


def _is_short_name(title: str, is_marked: bool) -> bool:
    """`is_marked` says that it is emphasised or ends in a colon, as a label often is."""
    unspaced = sum(letter >= "\u2e80" for letter in title)  # two Chinese characters count as a word
    words = max(len(title.split()), (unspaced + 1) // 2)
    if phrasing.ends_in_stock_name(title):
        return words <= 5
    if _OPENS_WITH_PRAISE.match(title):
        return False
    return words <= (2 if unspaced else 1) or (words <= 3 and (is_marked or phrasing.is_title_case(title)))


def _children(lines: list[str], item: Block) -> list[Block]:
    """The bullets one level down, or none if any text stands between them and the label."""
    children: list[Block] = []
    outer, inner, in_fence = _depth(lines[item.start]) or 0, 0, False
    for number in range(item.start + 1, item.end):
        line = lines[number]
        if not line.strip():
            continue
        depth = None if in_fence else _depth(line)
        in_fence ^= bool(FENCE.match(line))
        if depth is not None and depth > outer and (not children or depth <= inner + 1):
            children.append(Block(Shape.ITEM, number, number + 1))
            inner = depth
        elif children:
            children[-1] = children[-1]._replace(end=number + 1)
        else:
            break
    return children


def _depth(line: str) -> int | None:
    """How far in a bullet is; None for any other line."""
    if stars := _NESTED_STARS.match(line):
        return 100 * len(stars[1])
    return indent_of(line) if BULLET.match(line) else None


def _are_bare_names(lines: list[str], children: list[Block], label: str) -> bool:
    """Under "Platforms:", a list of single words means nothing without its label. Under "Removed:" it does."""
    are_bare = all(child.end - child.start == 1 and len(lines[child.start].split()) == 2 for child in children)
    is_ascii = all(lines[child.start].isascii() for child in children)
    return are_bare and is_ascii and not phrasing.is_stock_name(plain_title(label))
