"""The tables of reStructuredText as rows of cells, and those as a Markdown table."""

import csv
import re
from itertools import pairwise

from relnotes.reading.blocks import indent_of
from relnotes.text.patterns import regex

BORDER = regex(r" *(?:=+(?: +=+)+|\+(?:[-=]+\+)+) *$")  # "===  ===" or "+---+---+"
_LIST_CELL = regex(r" *(?:(?P<row>[*-]) +)?[*-](?: +|$)")
_SPAN_LINE = regex(r"[- ]+$")
_LONGEST_TABLE = 500

Rows = list[list[str]]


def drawn_end(lines: list[str], start: int) -> int:
    """A table ends at a border with a blank line below it. One that is never closed ends with its paragraph."""
    first_blank = None
    for number in range(start + 1, min(len(lines), start + _LONGEST_TABLE)):
        if lines[number].strip():
            continue
        if number > start + 1 and BORDER.match(lines[number - 1]):
            return number if first_blank is None or lines[number - 1].strip() == lines[start].strip() else first_blank
        first_blank = first_blank or number
    is_closed = len(lines) - start <= _LONGEST_TABLE and lines[-1].strip() == lines[start].strip()
    return len(lines) if is_closed else first_blank or min(len(lines), start + _LONGEST_TABLE)


def drawn_rows(lines: list[str]) -> Rows:
    return _grid_rows(lines) if lines[0].lstrip().startswith("+") else _simple_rows(lines)


def _simple_rows(lines: list[str]) -> Rows:
    """The border gives the columns. A line whose first cell is empty continues the row above."""
    starts = [column.start() for column in re.finditer("=+", lines[0])]
    rows: Rows = []
    for line in lines:
        if line.strip() and not BORDER.match(line) and not _SPAN_LINE.match(line):
            cells = [line[start:end].strip() for start, end in pairwise([0, *starts[1:], None])]
            _add(rows, cells, is_new=bool(cells[0]))
    return rows


def _grid_rows(lines: list[str]) -> Rows:
    rows: Rows = []
    for above, line in pairwise(lines):
        if not BORDER.match(line):
            cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
            _add(rows, cells, is_new=bool(BORDER.match(above)))
    return rows


def _add(rows: Rows, cells: list[str], is_new: bool) -> None:
    if is_new or not rows or len(cells) != len(rows[-1]):
        rows.append(cells)
    else:
        rows[-1] = [f"{above} {cell}".strip() for above, cell in zip(rows[-1], cells, strict=True)]


def list_rows(lines: list[str]) -> Rows:
    """The body of a `list-table`: each outer bullet is a row, and each inner one a cell."""
    rows: Rows = []
    margin = min((indent_of(line) for line in lines if line.strip()), default=0)
    for line in lines:
        bullet = _LIST_CELL.match(line)
        if bullet and (indent_of(line) == margin or not rows):
            rows.append([line[bullet.end() :]] if bullet["row"] else [])
        elif bullet:
            rows[-1].append(line[bullet.end() :])
        elif rows and rows[-1]:
            rows[-1][-1] += f" {line.strip()}"
        elif line.strip():
            rows.append([line.strip()])
    return rows


def csv_rows(lines: list[str]) -> Rows:
    return [row for line in lines for row in csv.reader([line.strip()[:9999]], skipinitialspace=True) if row]


def as_markdown(rows: Rows, margin: int) -> str:
    """The first row is the header."""
    if not (width := max(map(len, rows), default=0)):
        return ""
    header = rows[0] + [""] * (width - len(rows[0]))
    table = [header, ["---"] * width, *rows[1:]]
    lines = ("| " + " | ".join(cell.strip().replace("|", "\\|") for cell in row) + " |" for row in table)
    return "\n" + "".join(f"{' ' * margin}{line}\n" for line in lines)
