"""Lines of styled text, and how they are cut, wrapped and highlighted."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple, Protocol

from rich.cells import cell_len, chop_cells, set_cell_size


class Piece(NamedTuple):
    """`style` holds names from `widgets/palette.py`. A click performs `target`, or opens it if it is a URL."""

    text: str
    style: str = ""
    target: str | None = None


StyledLine = list[Piece]


class Paragraph(NamedTuple):
    """Wrapped lines continue under the end of `lead`."""

    pieces: StyledLine
    lead: Piece = Piece("")


class Figure(Protocol):
    """What lays itself out, such as a table."""

    def lines(self, width: int) -> list[StyledLine]: ...


Block = Paragraph | Figure


class OneLine(NamedTuple):
    """Cut where a paragraph would wrap."""

    pieces: StyledLine

    def lines(self, width: int) -> list[StyledLine]:
        return [fitted(self.pieces, width)]


class Sheet(NamedTuple):
    """A page in three parts. With `keeps_signals_in_sight`, a long text makes way for them and goes on below.

    With `has_columns`, the rest stands beside the text where there is room.
    """

    text: Sequence[Block]
    signals: Sequence[Block] = ()
    rest: Sequence[Block] = ()
    has_columns: bool = False
    keeps_signals_in_sight: bool = False


BLANK = Paragraph([])
SPACE = Piece(" ")
PLACE = "place:"  # starts the target of a place in a file; its number follows, or "note"
_NARROWEST_COLUMN = 56
_LEAST_SIGNALS = 3  # lines: why an entry is listed, and its first places
_LEAST_TEXT = 2
# Terminals disagree on the width of an emoji that has a variation selector, or is joined to another.
_EMOJI_MODIFIER = re.compile("\ufe0f|(?<=[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff])\u200d")
_MAY_NOT_BE_ONE_CELL = re.compile("[^ -~\xa1-\xac\xae-\u02ff–-…→─-▶▸▾■□○★✓✗▲]")
_WORD = re.compile(r" +|[^ ]+")


def width_of(line: StyledLine) -> int:
    return _cells("".join([piece.text for piece in line]))


def fitted(line: StyledLine, width: int) -> StyledLine:
    """Exactly this wide: padded, or cut with an ellipsis."""
    whole = "".join([piece.text for piece in line])
    is_even = _is_even(whole)
    cells = len if is_even else cell_len
    if (spare := width - cells(whole)) >= 0:
        return [*line, Piece(" " * spare)] if spare else line
    room = width
    for index, (text, style, target) in enumerate(line if width > 0 else ()):
        if cells(text) >= room:
            start = text[: room - 1] if is_even else set_cell_size(text, room - 1)
            return [*line[:index], Piece(start + "…", style, target)]
        room -= cells(text)
    return []


def wrapped(blocks: Sequence[Block], width: int) -> list[StyledLine]:
    lines: list[StyledLine] = []
    for block in blocks:
        if not isinstance(block, Paragraph):
            lines += block.lines(width)
            continue
        pieces, lead = block
        lead = lead._replace(text=lead.text[-max(1, width // 2) :])
        margin = _cells(lead.text)
        indent = Piece(re.sub("[^│]", " ", lead.text), lead.style)
        for number, line in enumerate(_broken(pieces, max(2, width - margin))):
            lines.append([indent if number else lead, *line])
    return lines


def laid_out(sheet: Sheet, width: int, height: int) -> list[StyledLine]:
    if sheet.has_columns and (column := width // 2 - 1) >= _NARROWEST_COLUMN:
        pairs = zip_longest(wrapped(sheet.text, column), wrapped(sheet.rest, column), fillvalue=[SPACE])
        return [[*fitted(left, column + 2), *right] for left, right in pairs]
    text, signals, rest = (wrapped(part, width) for part in (sheet.text, sheet.signals, sheet.rest))
    if not signals:
        return [*text, *rest]
    room = max(_LEAST_TEXT, height - min(len(signals), _LEAST_SIGNALS) - 1)
    if sheet.keeps_signals_in_sight and len(text) > room + 1:
        end = max((number for number in range(1, room + 1) if not width_of(text[number])), default=room)
        onward = text[end + (not width_of(text[end])) :]
        return [*text[:end], [], *signals, [Piece("The note goes on:", "muted em")], *onward, *rest]
    return [*text, *signals, [], *rest]


def place_in(line: StyledLine) -> str | None:
    """The target of a line that is a place in a file."""
    target = line[0].target if line else None
    return target if target and target.startswith(PLACE) else None


def target_at(line: StyledLine, x: int) -> str | None:
    for piece in line:
        if (x := x - _cells(piece.text)) < 0:
            return piece.target
    return None


def highlighted(piece: Piece, spellings: tuple[str, ...]) -> StyledLine:
    """A piece of a note as it is shown, with the query's words marked."""
    if not piece.text.isascii():
        piece = piece._replace(text=_EMOJI_MODIFIER.sub("", piece.text))
    if not spellings:
        return [piece]
    parts = matches_of(spellings).split(piece.text)
    return [
        Piece(part, f"{piece.style} match" if odd % 2 else piece.style, piece.target)
        for odd, part in enumerate(parts)
        if part
    ]


@lru_cache(maxsize=4)
def matches_of(spellings: tuple[str, ...]) -> re.Pattern[str]:
    """Finds a query's words at the start of a word or of a camelCase part, with any separators and accents."""
    patterns = [_spelling_pattern(spelling) for spelling in sorted(set(filter(None, spellings)), key=len, reverse=True)]
    return re.compile(f"({_WORD_START}(?i:{'|'.join(patterns) or _NOTHING}))")


_WORD_START = "(?:(?<![A-Za-z])|(?=[^a-z]))"  # before "pod" and before "Name" in "podName"
_NOTHING = "(?!)"
_ACCENTED = {"a": "àáâãäå", "c": "çč", "e": "èéêë", "i": "ìíîï", "n": "ñ", "o": "òóôõö", "s": "š", "u": "ùúûü"}


def _spelling_pattern(spelling: str) -> str:
    letters = [f"[{one}{_ACCENTED[one]}]" if one in _ACCENTED else re.escape(one) for one in spelling[:100]]
    return ("[-_]?" if len(spelling) > 7 else "").join(letters)


def _broken(pieces: StyledLine, width: int) -> list[StyledLine]:
    if width_of(pieces) <= width:
        return [pieces]
    lines: list[StyledLine] = [[]]
    room = width
    for word in _words(pieces):
        size = width_of(word)
        if size > room and word[0].text.isspace():
            room = 0
            continue
        if room < size <= width:
            lines.append([])
            room = width
        for piece in word:
            for chunk in [piece.text] if size <= width else _chunks(piece.text, room, width):
                if _cells(chunk) > room:
                    lines.append([])
                    room = width
                line = lines[-1]
                same_style = bool(line) and line[-1][1:] == piece[1:]
                line.append(Piece(line.pop().text + chunk if same_style else chunk, piece.style, piece.target))
                room -= _cells(chunk)
    return lines


def _words(pieces: StyledLine) -> list[StyledLine]:
    """Runs of spaces and runs of the rest. A word may change style on its way, as before a full stop."""
    words: list[StyledLine] = []
    for piece in pieces:
        for text in _WORD.findall(piece.text):
            if not words or text[0] == " " or words[-1][0].text[0] == " ":
                words.append([])
            words[-1].append(Piece(text, piece.style, piece.target))
    return words


def _chunks(text: str, first: int, width: int) -> list[str]:
    head = chop_cells(text[: 2 * first], first)[0] if first > 1 else ""
    return [head, *chop_cells(text[len(head) :], width)]


def _cells(text: str) -> int:
    return len(text) if _is_even(text) else cell_len(text)


def _is_even(text: str) -> bool:
    """Whether each character takes one cell."""
    return text.isascii() or not _MAY_NOT_BE_ONE_CELL.search(text)
