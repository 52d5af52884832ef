"""Blocks by indentation: plain text, and the markups that only add their own headings and comments to it."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from relnotes.reading.blocks import BULLET, FENCE, RULE, Block, Reading, Shape, front_matter_end, indent_of
from relnotes.reading.phrasing import is_short_label
from relnotes.text.patterns import regex

_OUTLINE = regex(r"(\*{2,4}) +(\S.*)")  # ** Bug fixes
_BANNER_HEADING = regex(r"([-=*#~])\1{1,40} *(\w.{0,100}?) *\1{2,} *$")  # === Bug fixes ===
_RARE_UNDERLINE = regex(r"([`\"'.:])\1{3,} *$")
_NUMBERED_LINK = regex(r" *\[(\d+)\]:? *=? *(https?://\S+) *$")  # [3] = https://example.org/3
_ENDS_A_NOTE = regex(r"(?:#\d+|@[\w-]+|/pull/\d+)\)?$")
# A commit's hash, "[Fixed] The…" or "fix(horn): ".
_STARTS_A_NOTE = regex(r"[0-9a-f]{7,40} |\[[A-Za-z ]{3,15}\] [A-Z]|[A-Za-z]+(?:\([\w-]+\))?!?: ")
_OLD_QUOTES = regex(r"``([^`'\n]{1,80})``|`([^`'\n]{1,80})'")  # ``name`` and `name'


class Dialect(NamedTuple):
    """What a markup adds to plain text.

    `special` is asked about each line. It gives the block that starts there, the line to skip to, or None for
    ordinary prose and bullets.
    """

    special: Callable[["Scanner", int], Block | int | None]
    one_note_a_line: bool = False
    continues_item: Callable[[str], bool] = lambda line: False
    is_wrapped_dash: Callable[[list[str], int], bool] = lambda lines, number: False  # looks like a bullet, but is none


class Scanner:
    """Reads the lines of one document from top to bottom."""

    def __init__(self, lines: list[str], forced: Collection[int], dialect: Dialect) -> None:
        self.lines = lines
        self.definitions: dict[str, str] = {}
        self._forced = forced
        self._dialect = dialect
        self._underlines: list[tuple[str, bool]] = []

    def read(self) -> Reading:
        blocks: list[Block] = []
        number = front_matter_end(self.lines)
        while number < len(self.lines):
            found = self._blocks_at(number)
            if isinstance(found, int):
                number = found
            else:
                blocks += found
                number = found[-1].end
        return Reading(blocks, self.definitions)

    def line(self, number: int) -> str:
        return self.lines[number] if 0 <= number < len(self.lines) else ""

    def underlined_heading(self, number: int) -> Block | None:
        """Levels go by the order in which the file introduces each kind of underline."""
        title, under, above = self.line(number), self.line(number + 1), self.line(number - 1)
        is_underline = RULE.match(under) or (len(under) >= len(title) and _RARE_UNDERLINE.match(under))
        if not is_underline or indent_of(under) > 1 or RULE.match(title) or BULLET.match(title):
            return None
        if title.rstrip().endswith(".") and title.count(" ") >= 3:  # a sentence above a dividing line
            return None
        overlined = above.strip() == under.strip() and not self.line(number - 2).strip()
        if above.strip() and not RULE.match(above) and abs(len(under.strip()) - len(title.strip())) > 3:
            return None
        style = (under.strip()[0], overlined)
        if style not in self._underlines:
            self._underlines.append(style)
        return Block(Shape.HEADING, number, number + 2, self._underlines.index(style) + 1, title)

    def delimited(self, start: int, closer: str) -> Block | None:
        for number in range(start + 1, min(len(self.lines), start + 500)):
            if self.lines[number].strip() == closer:
                return Block(Shape.CODE, start, number + 1)
        return None

    def _blocks_at(self, number: int) -> list[Block] | int:
        line = self.lines[number]
        if number in self._forced:
            return [Block(Shape.HEADING, number, number + 1, 1, line)]
        if not line.strip():
            return number + 1
        if (special := self._dialect.special(self, number)) is not None:
            return special if isinstance(special, int) else [special]
        if RULE.match(line):
            return number + 1
        if (fence := FENCE.match(line)) and (code := self.delimited(number, fence[2])):
            return [code]
        if BULLET.match(line):
            return [Block(Shape.ITEM, number, self._item_end(number))]
        end = number + 1
        while self.line(end).strip() and not self._interrupts(end) and not self._starts_list(end, number):
            end += 1
        if self._dialect.one_note_a_line:
            return split_passage(self.lines, number, end)
        return [Block(Shape.PROSE, number, end)]

    def _starts_list(self, number: int, passage: int) -> bool:
        """Bullets right under an indented note are its details; under a label, or at the margin, they are notes."""
        if not BULLET.match(self.lines[number]) or self._dialect.is_wrapped_dash(self.lines, number):
            return False
        first = self.lines[passage]
        is_label = number == passage + 1 and first.rstrip().endswith(":") and is_short_label(first)
        return is_label or not 0 < indent_of(first) < indent_of(self.lines[number])

    def _interrupts(self, number: int) -> bool:
        line = self.lines[number]
        return number in self._forced or bool(RULE.match(line)) or self._dialect.special(self, number) is not None

    def _item_end(self, start: int) -> int:
        margin, end = indent_of(self.lines[start]), start + 1
        for number in range(start + 1, len(self.lines)):
            line = self.lines[number]
            if not line.strip():
                continue
            depth = indent_of(line) - margin
            if number in self._forced:
                break
            if depth < 2 and not self._dialect.continues_item(line):
                wrapped = number == end and not BULLET.match(line) and not self._interrupts(number)
                if not wrapped or depth < 0 < margin - 1 or (depth <= 0 and line.rstrip().endswith(":")):
                    break
            end = number + 1
        return end


def split_passage(lines: list[str], start: int, end: int) -> list[Block]:
    """One block for wrapped prose, or one for each line of a list that has no bullets."""
    margin = indent_of(lines[start])
    width = max(66, *(len(line.rstrip()) for line in lines[start:end]))
    flush = [number for number in range(start + 1, end) if indent_of(lines[number]) <= margin]
    hanging = len(flush) < end - start - 1
    breaks = [number for number in flush if not _wraps(lines[number - 1], lines[number], width, margin, hanging)]
    is_prose = not hanging and 2 * len(breaks) <= len(flush)
    if is_prose and not any(_ENDS_A_NOTE.search(lines[number - 1].rstrip()[-60:]) for number in breaks):
        breaks = []
    starts = [start, *breaks]
    return [Block(Shape.PROSE, first, last) for first, last in zip(starts, [*breaks, end], strict=True)]


def _wraps(above: str, line: str, width: int, margin: int, hanging: bool) -> bool:
    """Whether `line` goes on with the sentence above, in a passage of this width and margin."""
    above, text = above.rstrip(), line.strip()
    if _ENDS_A_NOTE.search(above[-60:]) or _STARTS_A_NOTE.match(text) or indent_of(above) > margin:
        return False
    if text[0] in "[(" or above.endswith(","):
        return True
    if hanging and (above.endswith(".") or text[0].isupper()):
        return False
    is_full = len(above) + len(text.split()[0]) >= width - 8
    return is_full and (width <= 100 or text[0].islower())


def _plain_special(scanner: Scanner, number: int) -> Block | int | None:
    line = scanner.lines[number]
    banner, outline = _BANNER_HEADING.match(line), _OUTLINE.match(line)
    if outline and not banner and (note := _outline_note(scanner, number, outline)):
        return note
    if heading := banner or outline:
        return Block(
            Shape.HEADING, number, number + 1, max(2, len(heading[1])) + 2 * (heading[1][0] == "*"), heading[2]
        )
    if link := _NUMBERED_LINK.match(line):
        scanner.definitions[link[1]] = link[2]
        return number + 1
    return scanner.underlined_heading(number)


def _outline_note(scanner: Scanner, start: int, outline: re.Match[str]) -> Block | None:
    """GNU NEWS files put `**` before their headings, or before their notes. This gives the block if it is a note."""
    end = start + 1
    while (line := scanner.line(end)).strip() and not (line[0] == "*" or BULLET.match(line) or RULE.match(line)):
        end += 1
    stars, text = outline[1], outline[2].rstrip()
    if end > start + 1:
        is_note = scanner.line(start + 1).lstrip()[0].islower() and text.count(" ") >= 5  # a wrapped sentence
    else:
        following = scanner.line(end) or scanner.line(end + 1)
        if following.startswith(f"{stars}* "):
            return None
        is_note = following.startswith(f"{stars} ") and text.count(" ") >= 2  # it has nothing under it
    return Block(Shape.ITEM, start, end) if is_note or _reads_as_sentence(text) else None


def _reads_as_sentence(text: str) -> bool:
    return len(text) > 61 or (text.endswith(".") and text.count(" ") >= 3)


PLAIN = Dialect(_plain_special, one_note_a_line=True)


def read(lines: list[str], forced: Collection[int]) -> Reading:
    return Scanner(lines, forced, PLAIN).read()


def to_markdown(markup: str, definitions: Mapping[str, str]) -> str:
    """Plain text stays as it is, but for old-fashioned quotes and the links of its footnotes."""
    if outline := _OUTLINE.match(markup):
        markup = "- " + markup[outline.start(2) :]
    if "`" in markup:
        markup = _OLD_QUOTES.sub(r"`\1\2`", markup)
    if definitions:
        markup = re.sub(r"\[(\d+)\]", lambda note: definitions.get(note[1], note[0]), markup)
    return markup
