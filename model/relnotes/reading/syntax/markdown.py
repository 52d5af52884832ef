"""Markdown's blocks, through markdown-it-py, which is given a skeleton of the text."""

from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from relnotes.reading.blocks import Block, Reading, Shape, indent_of
from relnotes.reading.syntax.markdown_skeleton import PLAIN_ITEM, Skeleton
from relnotes.text.commonmark import lenient_parser
from relnotes.text.patterns import regex

_CLOSING_MARKS = regex(r"(?<= )#+$")  # those of "## Fixed ##", and not that of "C#"
_MARGIN_HEADINGS = frozenset(f"{'#' * level} heading" for level in range(1, 7))  # as the skeleton has them
_TOP_BULLET = regex(r"[-*+] {1,4}(?![-*_ ]*$)\S")


class _Parsed(NamedTuple):
    """An outermost block or list item, as the parser sees it."""

    tag: str
    start: int
    end: int
    marks: str  # such as "##", or the "=" of an underline


def read(lines: list[str], forced: Collection[int]) -> Reading:
    """A heading at the margin ends every block above it, so the stretches between headings are read one by one."""
    skeleton = Skeleton(lines, forced)
    headings = [number for number, line in enumerate(skeleton.lines) if line in _MARGIN_HEADINGS]
    blocks: list[Block] = []
    for heading, end in pairwise([-1, *headings, len(lines)]):
        if heading >= 0:
            marks = skeleton.lines[heading].partition(" ")[0]
            blocks += _blocks(_Parsed("h", 0, 1, marks), [heading], skeleton)
        blocks += _blocks_between(heading + 1, end, skeleton)
    return Reading(blocks, skeleton.definitions)


def _blocks_between(start: int, end: int, skeleton: Skeleton) -> list[Block]:
    blocks, others = _plain_items(skeleton.lines, start, end)
    text = "\n".join([skeleton.lines[number] for number in others])
    if not text.strip():
        return blocks
    for parsed in (_parse_short if len(text) < 200 else _parse)(text):
        blocks += _blocks(parsed, others[parsed.start : parsed.end], skeleton)
    return sorted(blocks, key=attrgetter("start"))


def _plain_items(lines: list[str], first: int, last: int) -> tuple[list[Block], list[int]]:
    """The items that need no parser, and the numbers of all other lines.

    Such an item, as most are, has its bullet at the margin and only indented lines up to the next bullet or heading.
    """
    items: list[Block] = []
    others: list[int] = []
    taken = start = end = first  # lines above `taken` are in one of the two lists
    margin, item = "", Shape.ITEM
    for number, line in enumerate([*lines[first:last], PLAIN_ITEM], first):
        if not line:
            continue
        if margin and line.startswith(margin):
            end = number + 1 if line.strip() else end
            continue
        indent = "  " if line == PLAIN_ITEM else _text_indent(line)
        if indent and margin:
            items.append(Block(item, start, end))
            if taken < start:
                others += range(taken, start)
            taken = end
        start, end, margin = number, number + 1, indent
    return items, [*others, *range(taken, last)]


def _text_indent(line: str) -> str:
    """The spaces up to the text of a bullet at the margin; none for another line."""
    bullet = _TOP_BULLET.match(line)
    return " " * (bullet.end() - 1) if bullet else ""


@cache
def _parser() -> MarkdownIt:
    return lenient_parser()


def _parse(text: str) -> list[_Parsed]:
    tokens: list[Token] = []
    _parser().block.parse(text, _parser(), {}, tokens)
    return [
        _Parsed(token.tag, token.map[0], token.map[1], token.markup)
        for token in tokens
        if token.map and _is_outer(token)
    ]


_parse_short = lru_cache(maxsize=256)(_parse)  # a lone table or code block has the same skeleton in every release


def _is_outer(token: Token) -> bool:
    return token.tag == "li" if token.level == 1 else token.level == 0 and token.tag not in ("ul", "ol", "hr")


def _blocks(parsed: _Parsed, own_lines: list[int], skeleton: Skeleton) -> Iterator[Block]:
    start = own_lines[0]
    end = next((number for number in reversed(own_lines) if skeleton.lines[number].strip()), start) + 1
    line = skeleton.source[start]
    if parsed.tag == "li":
        yield Block(Shape.ITEM, start, end)
    elif start in skeleton.tables:
        yield Block(Shape.TABLE, start, skeleton.tables[start])
    elif start in skeleton.headings:
        yield Block(Shape.HEADING, start, end, *skeleton.headings[start])
    elif parsed.tag == "code":
        yield Block(Shape.CODE, start, end)
    elif not parsed.tag.startswith("h") or indent_of(line) >= 4:
        yield Block(Shape.PROSE, start, end)
    elif parsed.marks.startswith("#"):
        yield Block(Shape.HEADING, start, end, len(parsed.marks), _CLOSING_MARKS.sub("", line.strip().lstrip("#")))
    else:
        if end - start > 2:  # only the line right above an underline is a heading
            yield Block(Shape.PROSE, start, end - 2)
        is_sentence = skeleton.source[end - 2].rstrip().endswith(".")
        shape = Shape.PROSE if is_sentence else Shape.HEADING
        yield Block(shape, end - 2, end - is_sentence, int(parsed.tag[1]), skeleton.source[end - 2])
