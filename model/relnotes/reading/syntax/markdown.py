"""Markdown's blocks, through markdown-it-py, which is given a skeleton of the text."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from relnotes.reading.blocks import Block, Reading, Shape, indent_of
from relnotes.reading.syntax.markdown_skeleton import Skeleton
from relnotes.text.commonmark import lenient_parser

_CLOSING_MARKS = re.compile(r"(?<= )#+$")  # those of "## Fixed ##", and not that of "C#"
_TOP_BULLET = re.compile(r"[-*+] {1,4}(?![-*_ ]*$)\S")


def read(lines: list[str], forced: Collection[int]) -> Reading:
    skeleton = Skeleton(lines, forced)
    items = list(_plain_items(skeleton.lines))
    numbers = sorted(set(range(len(lines))).difference(*items))
    tokens: list[Token] = []
    _parser().block.parse("\n".join([skeleton.lines[number] for number in numbers]), _parser(), {}, tokens)
    blocks = [Block(Shape.ITEM, item.start, item.stop) for item in items]
    for token in tokens:
        is_outer = token.tag == "li" if token.level == 1 else token.level == 0 and token.tag not in ("ul", "ol", "hr")
        if is_outer and token.map:
            blocks += _blocks(token, numbers[token.map[0] : token.map[1]], skeleton)
    return Reading(sorted(blocks, key=lambda block: block.start), skeleton.definitions)


def _plain_items(lines: list[str]) -> Iterator[range]:
    """A bullet at the margin with only indented lines up to the next is a whole item. Most are, and skip the parser."""
    start, end, margin = 0, 0, ""
    for number, line in enumerate(lines):
        if margin and line.startswith(margin):
            end = number + 1 if line.strip() else end
        elif line:
            bullet = _TOP_BULLET.match(line)
            if bullet and margin:
                yield range(start, end)
            start, end, margin = number, number + 1, " " * (bullet.end() - 1) if bullet else ""


@cache
def _parser() -> MarkdownIt:
    return lenient_parser()


def _blocks(token: Token, own_lines: list[int], skeleton: Skeleton) -> Iterator[Block]:
    start = own_lines[0]
    end = next((number for number in reversed(own_lines) if skeleton.lines[number].strip()), start) + 1
    line = skeleton.source[start]
    if token.tag == "li":
        yield Block(Shape.ITEM, start, end)
    elif start in skeleton.tables:
        yield Block(Shape.TABLE, start, skeleton.tables[start])
    elif start in skeleton.headings:
        yield Block(Shape.HEADING, start, end, *skeleton.headings[start])
    elif token.type == "fence":
        yield Block(Shape.CODE, start, end)
    elif token.type != "heading_open" or indent_of(line) >= 4:
        yield Block(Shape.PROSE, start, end)
    elif token.markup.startswith("#"):
        yield Block(Shape.HEADING, start, end, len(token.markup), _CLOSING_MARKS.sub("", line.strip().lstrip("#")))
    else:
        if end - start > 2:  # only the line right above an underline is a heading
            yield Block(Shape.PROSE, start, end - 2)
        is_sentence = skeleton.source[end - 2].rstrip().endswith(".")
        shape = Shape.PROSE if is_sentence else Shape.HEADING
        yield Block(shape, end - 2, end - is_sentence, int(token.tag[1]), skeleton.source[end - 2])
