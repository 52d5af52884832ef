"""A table with ruled columns. Cells wrap, and are measured in terminal cells, so wide characters line up too."""

from itertools import zip_longest
from typing import NamedTuple

from relnotes_tui.render.pieces import Paragraph, Piece, StyledLine, fitted, width_of, wrapped

_NARROWEST_COLUMN = 8
_RULE = Piece(" │ ", "track")


class Table(NamedTuple):
    """The first row is the header."""

    rows: list[list[StyledLine]]
    lead: Piece

    def lines(self, width: int) -> list[StyledLine]:
        wanted = [max(1, *map(width_of, column)) for column in zip_longest(*self.rows, fillvalue=[])]
        room = width - width_of([self.lead]) - len(_RULE.text) * (len(wanted) - 1)
        if sum(min(one, _NARROWEST_COLUMN) for one in wanted) > room:
            return wrapped(self._as_records(), width)
        widths = _shared_out(wanted, room)
        header, *body = (_row_lines(row, widths) for row in self.rows)
        rule = [Piece("─┼─".join("─" * one for one in widths), "track")]
        between = [rule] if any(len(row) > 1 for row in body) else []  # or nobody could tell where a row ends
        lines = [*header, rule, *[line for row in body for line in (*between, *row)][len(between) :]]
        return [[self.lead, *line] for line in lines]

    def _as_records(self) -> list[Paragraph]:
        """Where the columns cannot fit, each cell gets a line under the name of its column."""
        header, *body = self.rows
        paragraphs = []
        for row in body or [[]]:
            pairs = zip_longest(header, row, fillvalue=StyledLine())
            paragraphs += [Paragraph([*name, Piece(": ", "muted"), *cell], self.lead) for name, cell in pairs]
            paragraphs.append(Paragraph([], self.lead))
        return paragraphs[:-1]


def _shared_out(wanted: list[int], room: int) -> list[int]:
    """Narrow columns get what they want, and the others equal shares of the rest."""
    widths = list(wanted)
    for done, column in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[column] = min(wanted[column], room // (len(wanted) - done))
        room -= widths[column]
    return widths


def _row_lines(row: list[StyledLine], widths: list[int]) -> list[StyledLine]:
    padded = [*row, *[[]] * (len(widths) - len(row))]
    cells = [wrapped([Paragraph(cell)], width) for cell, width in zip(padded, widths, strict=True)]
    return [
        [piece for part, width in zip(parts, widths, strict=True) for piece in (_RULE, *fitted(part, width))][1:]
        for parts in zip_longest(*cells, fillvalue=[])
    ]
