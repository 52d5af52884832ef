"""The text of a note as paragraphs, code and tables, for the detail pane and the reader."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from relnotes.text import note_body
from relnotes.text.note_body import BodyLine, Span
from relnotes.values import Note
from relnotes_tui.render.pieces import Block, Paragraph, Piece, StyledLine, fitted, highlighted, wrapped

_LONGEST_BODY = 100_000
_BETWEEN_CELLS = re.compile(" +│ ")  # as `note_body` joins the cells of a row


Colouring = Callable[[str, list[str]], list[StyledLine]]  # from a note's body and some lines of code in it


class _Code(NamedTuple):
    """Lines on a ground of their own, right of their lead."""

    paragraphs: list[Paragraph]

    def lines(self, width: int) -> list[StyledLine]:
        lines = (fitted(line, width) for line in wrapped(self.paragraphs, width))
        return [[*line[:1], *(one._replace(style=f"{one.style} panel") for one in line[1:])] for line in lines]


def _in_one_colour(body: str, lines: list[str]) -> list[StyledLine]:
    return [[Piece(line.expandtabs(4), "code")] for line in lines]


def blocks_of(note: Note, spellings: tuple[str, ...], colouring: Colouring = _in_one_colour) -> list[Block]:
    body = note.body[:_LONGEST_BODY]
    lines = note_body.render(body, note.literal)
    blocks: list[Block] = []
    for role, run in groupby(lines, lambda line: line.role):
        if role == "code":
            blocks.append(_Code(list(_code(list(run), partial(colouring, body), spellings))))
        elif role == "row":
            blocks.append(_table(list(run), spellings))
        else:
            blocks += (Paragraph(_pieces(line.spans, spellings), Piece(line.lead, "muted")) for line in run)
    if len(note.body) > _LONGEST_BODY:
        blocks.append(Paragraph([Piece("The note goes on. Open its source to read the rest.", "warning", "edit")]))
    return blocks


def _pieces(spans: tuple[Span, ...], spellings: tuple[str, ...]) -> StyledLine:
    pieces: StyledLine = []
    for span in spans:
        style = " ".join((*span.styles, "link") if span.url else span.styles)
        pieces += highlighted(Piece(span.text.expandtabs(4), style, span.url), spellings)
    return pieces


def _code(
    lines: list[BodyLine], colour: Callable[[list[str]], list[StyledLine]], spellings: tuple[str, ...]
) -> Iterator[Paragraph]:
    texts = ["".join(span.text for span in line.spans) for line in lines]
    for line, pieces in zip(lines, colour(texts), strict=True):
        marked = [part for piece in pieces for part in highlighted(piece, spellings)]
        yield Paragraph(marked, Piece(f"{line.lead}│ ", "muted"))


def _table(lines: list[BodyLine], spellings: tuple[str, ...]) -> Block:
    from relnotes_tui.render.tables import Table  # few first frames have one

    rows = []
    for line in lines:
        cells: list[StyledLine] = [[]]
        for span in line.spans:
            if not span.styles and _BETWEEN_CELLS.fullmatch(span.text):
                cells.append([])
            else:
                cells[-1] += _pieces((span,), spellings)
        rows.append(cells)
    return Table(rows, Piece(lines[-1].lead, "muted"))
