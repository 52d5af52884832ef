"""Notes as a page, with headings and with the signs in the margin. A note is laid out when it comes into sight."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from relnotes.text.cleaning import one_line
from relnotes.values import Note
from relnotes.workspace.rows import NoteRow
from relnotes_tui.render import body, code, details
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece, StyledLine, highlighted, wrapped
from relnotes_tui.render.rows import label_of, status_sign
from relnotes_tui.render.signs import BOOKMARK_SIGN

WIDEST = 108  # longer lines are hard to follow
_MARGIN = Piece("    ")
_BULLET, _INDENT = Piece("• ", "muted"), Piece("  ")
_HEADING_STYLES = ("primary strong", "accent strong", "strong")
_MOST_REFS = 6


class PagePassage(NamedTuple):
    """One note with the headings and the space before it."""

    lines: list[StyledLine]
    own: range  # the lines of the note itself

    @property
    def first_match(self) -> int | None:
        return next((number for number in self.own if any("match" in one.style for one in self.lines[number])), None)


class Page(NamedTuple):
    """`ending` stands under the last note."""

    rows: Sequence[NoteRow]
    spellings: tuple[str, ...] = ()
    ending: tuple[Paragraph, ...] = ()

    def passage(self, index: int, width: int) -> PagePassage:
        room = max(4, width - len(_MARGIN.text))
        if not self.rows:
            return PagePassage(_in_margin(wrapped(self.ending, room)), range(0))
        row, before = self.rows[index], self.rows[index - 1] if index else None
        above = wrapped(list(_headings(row, before, room)), room)
        first, *rest = _text(row.note, self.spellings, room, _alert_label(row))
        rest += [[_INDENT, *line] for line in wrapped(list(details.remarks(row)), room - 2)]
        below = wrapped(self.ending, room) if index == len(self.rows) - 1 else []
        lines = [*_in_margin(above), [*_signs(row), *first], *_in_margin([*rest, *below])]
        return PagePassage(lines, range(len(above), len(lines) - len(below)))


def _signs(row: NoteRow) -> StyledLine:
    return [status_sign(row.mark.status), Piece(f"{BOOKMARK_SIGN if row.mark.bookmarked else ' '} ", "warning")]


def _alert_label(row: NoteRow) -> Piece | None:
    label = label_of(row) if row.selection.viewer.alert(row.position) else None
    return label and Piece(f"[{label.text.strip()}] ", label.style)


def _in_margin(lines: list[StyledLine]) -> list[StyledLine]:
    return [[_MARGIN, *line] for line in lines]


def _headings(row: NoteRow, before: NoteRow | None, room: int) -> Iterator[Paragraph]:
    """What has begun since the note before."""
    release = row.selection.catalog.release_at(row.position)
    if before and before.selection is row.selection and before.position in release.span:
        yield from _between(before.note, row.note)
        return
    name, date = Piece(f"{one_line(row.selection.project.name)} "), Piece(f"  {release.date or ''}", "muted")
    yield from [BLANK] if before else []
    yield Paragraph([name, Piece(release.label, "strong"), date, Piece("  yanked" * release.yanked, "error strong")])
    yield Paragraph([Piece("━" * room, "track")])
    yield from (*_section_titles(row.note.section, 0), BLANK)


def _between(before: Note, note: Note) -> list[Paragraph]:
    """Notes of one paragraph stand close together, as in a list."""
    if before.section == note.section:
        return [BLANK] if "\n" in before.body or "\n" in note.body else []
    shared = len(list(takewhile(bool, map(eq, before.section, note.section))))
    if shared == len(note.section):  # back from a subsection
        return [*_section_titles(note.section, shared - 1), BLANK]
    is_titled = before.text.startswith(f"{note.section[shared]}\n")  # the note before is this section's heading
    return [*_section_titles(note.section, shared + is_titled), BLANK]


def _section_titles(section: tuple[str, ...], first: int) -> Iterator[Paragraph]:
    for depth in range(max(0, first), len(section)):
        yield from (BLANK, Paragraph([Piece(one_line(section[depth]), _heading_style(depth))]))


def _heading_style(depth: int) -> str:
    return _HEADING_STYLES[min(depth, len(_HEADING_STYLES) - 1)]


@lru_cache(maxsize=256)
def _text(note: Note, spellings: tuple[str, ...], room: int, label: Piece | None) -> list[StyledLine]:
    """Kept, because a mark changes only the margin."""
    blocks = body.blocks_of(note, spellings, code.coloured) or [BLANK]
    if note.body.startswith("### ") and isinstance(title := blocks[0], Paragraph):
        style = _heading_style(len(note.section))
        blocks[0] = title._replace(pieces=[one._replace(style=f"{style} {one.style}") for one in title.pieces])
    if label and isinstance(first := blocks[0], Paragraph):
        blocks[0] = first._replace(pieces=[label, *first.pieces])
    elif label:
        blocks.insert(0, Paragraph([label]))
    if credit := [part for piece in _credit(note) for part in highlighted(piece, spellings)]:
        if len(blocks) == 1 and isinstance(only := blocks[0], Paragraph):
            blocks = [only._replace(pieces=[*only.pieces, Piece(" "), *credit])]
        else:
            blocks.append(Paragraph(credit))
    return [[_INDENT if number else _BULLET, *line] for number, line in enumerate(wrapped(blocks, room - 2))]


def _credit(note: Note) -> StyledLine:
    """The references and authors that reading took out of the text."""
    urls = details.links_of_refs(note.refs[:_MOST_REFS], note.links)
    refs = [Piece(f"#{ref}", "muted link" if ref in urls else "muted", urls.get(ref)) for ref in note.refs[:_MOST_REFS]]
    authors = [Piece(details.handle(author), "muted") for author in note.authors[:_MOST_REFS]]
    return [part for piece in (*refs, *authors) if piece.text not in note.text for part in (Piece(" "), piece)][1:]
