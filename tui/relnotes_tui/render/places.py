"""The user's own lines that an entry concerns, each with its place."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from relnotes.export.phrases import short_path
from relnotes.text.cleaning import one_line, plural
from relnotes.values import Entry
from relnotes_tui.render.pieces import PLACE, Block, Paragraph, Piece, StyledLine, fitted

FIRST_FEW, MOST_PLACES = 3, 500
_LONGEST_LINE = 2000


class OwnLine(NamedTuple):
    """A line of the user's, and the names in it that an entry is about."""

    file: str
    line: int
    names: list[str]


class _PlaceLines(NamedTuple):
    """The code stands in a column beside the places."""

    places: Sequence[OwnLine]
    codes: Sequence[str]
    has_cursor: bool

    def lines(self, width: int) -> list[StyledLine]:
        names = [place_name(place, max(8, width * 2 // 5)) for place in self.places]
        column, lines = max(map(len, names)) + 3, []
        for number, (place, name, code) in enumerate(zip(self.places, names, self.codes, strict=True)):
            target = f"{PLACE}{number}" if self.has_cursor else None
            head = fitted([Piece(" ", "", target), Piece(name, "link", target)], column)
            lines.append(fitted([*head, *_marked(code or place.names[0], place.names, width - column)], width))
        return lines


def places_of(entry: Entry) -> list[OwnLine]:
    """A watched word has none."""
    names: dict[tuple[str, int], list[str]] = {}
    for mention in (one for one in entry.mentions if one.file):
        names.setdefault((mention.file, mention.line), []).append(one_line(mention.name))
    return [OwnLine(*place, own) for place, own in names.items()]


def own_lines(entry: Entry, most: int, way_to_more: str = "", has_cursor: bool = False) -> Iterator[Block]:
    places = places_of(entry)
    shown = places[: most + (len(places) == most + 1)]  # the count would take that line too
    if shown:
        yield _PlaceLines(shown, list(map(_code_at, shown)), has_cursor)
    if rest := places[len(shown) :]:
        files = plural(len({place.file for place in rest}), "file")
        yield Paragraph([Piece(f" and {plural(len(rest), 'more place')} in {files}. {way_to_more}", "muted", "enter")])
    if watched := [one.name for one in entry.mentions if not one.file]:
        yield Paragraph([Piece("You watch ", "muted"), Piece(one_line(", ".join(watched)), "match")])


def place_name(place: OwnLine, room: int = 40) -> str:
    """A long path keeps its end, which tells the most."""
    name = one_line(f"{short_path(place.file)}:{place.line}")
    if len(name) <= room:
        return name
    end = name[1 - room :]
    return "…" + end[max(0, end.find("/")) :]


def _marked(code: str, names: Sequence[str], room: int) -> StyledLine:
    """The line with the names highlighted, and the first of them in sight."""
    patterns = list(filter(None, (_pattern_in(code, name) for name in names)))
    parts = re.split(f"({'|'.join(patterns)})", code, flags=re.IGNORECASE) if patterns else [code]
    kept = max(room // 3, room - 1 - (len(code) - len(parts[0])))  # of what stands before the name
    if parts[1:] and len(parts[0]) + len(parts[1]) > room - (len(code) > room) and len(parts[0]) > kept:
        parts[0] = "…" + parts[0][len(parts[0]) - kept :]
    return [Piece(part, "match" * (odd % 2)) for odd, part in enumerate(parts)]


def _pattern_in(code: str, name: str) -> str | None:
    """Of `quill.Pen.dip()` the line may hold only `dip`."""
    patterns = (rf"(?<![\w$]){re.escape(part)}(?![\w$])" for part in (name, *reversed(re.findall(r"[\w$-]+", name))))
    return next((pattern for pattern in patterns if re.search(pattern, code, re.IGNORECASE)), None)


def _code_at(place: OwnLine) -> str:
    """Empty if the file or the line has gone since it was matched."""
    with suppress(OSError, IndexError):
        line = _lines_of(place.file, Path(place.file).stat().st_mtime_ns)[place.line - 1]
        return one_line(line[:_LONGEST_LINE].decode(errors="replace"))
    return ""


@lru_cache(maxsize=8)
def _lines_of(file: str, modified: int) -> list[bytes]:
    from relnotes.evidence.user_files import read_text  # few first frames need it

    return (read_text(file) or b"").split(b"\n")
