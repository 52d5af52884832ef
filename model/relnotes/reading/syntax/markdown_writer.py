"""Write the elements of a page as Markdown, and remember which source lines each line came from.

Each method that starts an element returns the function that ends it, if one is needed.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from relnotes.text.cleaning import clean
from relnotes.text.patterns import regex

End = Callable[[], None] | None
Lines = tuple[int, int]

_DEEPEST_MARGIN = 12
_RELEASE_LEVEL = 2
_TERM_LEVEL = 6
_WOULD_BE_MARKUP = regex(r"[\\`]|(?<!\s)\*|\*(?!\s)|(?<![^\W_])_|_(?![^\W_])|(?<=\])\(|~(?=~)")
_WOULD_BE_HTML = regex(r"&(?=#?\w+;|$)|<(?=[\w/!?]|$)")  # the parser hands over an escaped sign by itself
_WOULD_START_BLOCK = regex(r"#+(?: |$)|>|[-=]+$")
_RELEASE_COLUMNS = r"(?i)(?:version|release)(?: (?:release )?date)? (?:changes|(?:release )?notes|description)"
_LOCAL_LINK = regex(r"\[[^\[\]]*\]\((?!https?:)[^()]*\)")


class Translation(NamedTuple):
    """A document in a syntax that we read."""

    text: str
    source_lines: list[Lines] | None = None  # for each line; None if every line kept its number
    is_markdown: bool = True  # otherwise the text must show its syntax itself

    def in_source(self, lines: Lines) -> Lines:
        """The lines of the source that these lines of the text came from."""
        if self.source_lines is None:
            return lines
        return self.source_lines[lines[0] - 1][0], self.source_lines[lines[1] - 1][1]


@dataclass(slots=True)
class _List:
    margin: int  # of its bullets
    is_numbered: bool = False
    count: int = 0
    width: int = 0  # of the last bullet


class MarkdownWriter:
    def __init__(self) -> None:
        self.is_preformatted = False
        self._lines: list[tuple[str, Lines]] = []
        self._bare_text: list[tuple[str, Lines]] = []  # the page again, with no fences around what may be prose
        self._bare_size = 0
        self._has_release = self._follows_item = False
        # The block that is being written:
        self._parts: list[str] = []
        self._source: Lines | None = None
        self._open_marks: set[str] = set()
        self._level = 0
        self._bullet = ""
        self._call_out = ""
        self._is_code = False
        self._lists: list[_List] = []
        self._cells: list[str] | None = None
        self._row_count = 0
        self._title_cells = 0  # in a table with a row for each release, how many cells make up its heading

    def finish(self) -> Translation:
        """A page that is mostly preformatted is a text file in a frame, and is read as that text."""
        self._flush()
        is_text_file = self._bare_size > 0.6 * sum(len(line) for line, _ in self._lines)
        lines = self._bare_text if is_text_file else self._lines
        return Translation("\n".join(line for line, _ in lines), [source for _, source in lines], not is_text_file)

    def write(self, text: str, line: int) -> None:
        """Add text that ends on this line of the source."""
        if start := text.lstrip():
            first = self._source[0] if self._source else max(1, line - start.count("\n"))
            self._source = first, max(first, line - text.count("\n", len(text.rstrip())))
        text = clean(text)
        if not self.is_preformatted:
            text = text.replace("\n", " ") if "`" in self._open_marks else _escaped(text.replace("\n", " "))
        self._parts.append(text)

    # Blocks

    def paragraph(self) -> End:
        self._break_paragraph()
        return self._break_paragraph

    def line_break(self) -> End:
        self._parts.append(" " if self._level or self._cells is not None else "\n")
        return None

    def heading(self, level: int) -> End:
        """A list or a table around a heading only lays the page out."""
        self._leave_table()
        self._lists, self._bullet, self._level = [], "", level
        return self._end_heading

    def term(self) -> End:
        """What a definition or a folded part is about."""
        return self.paragraph() if self._lists or self._level or self._cells is not None else self.heading(_TERM_LEVEL)

    def call_out_title(self) -> End:
        """`Warning` opens the paragraph that follows."""

        def end() -> None:
            title = " ".join("".join(self._parts).split()).strip("*:")
            self._call_out = f"**{title.capitalize()}:** " if title else ""
            self._parts = []

        self._break_paragraph()
        return end

    def listing(self, is_numbered: bool) -> End:
        self._leave_table()
        lists = self._lists
        lists.append(_List(min(self._margin, _DEEPEST_MARGIN), is_numbered))

        def end() -> None:
            self._flush()
            self._bullet = ""
            lists.pop()

        return end

    def item(self) -> End:
        end_list = None if self._lists else self.listing(is_numbered=False)
        self._flush()
        own = self._lists[-1]
        own.count += 1
        self._bullet = f"{min(own.count, 999)}. " if own.is_numbered else "- "
        own.width = len(self._bullet)
        return end_list or self._flush

    def preformatted(self, is_code: bool) -> End:
        if self.is_preformatted:
            return None
        self._leave_table()
        self.is_preformatted, self._is_code = True, is_code or bool(self._lists)
        return self._end_preformatted

    def inside_preformatted(self, is_code: bool, is_break: bool) -> End:
        self._is_code = self._is_code or is_code
        if is_break:
            self._parts.append("\0")  # no clean text holds it
        return None

    def table(self) -> End:
        self._leave_table()
        self._row_count = self._title_cells = 0
        return self._leave_table

    def row(self) -> End:
        self._leave_table()
        self._cells = []
        return self._end_row

    def cell(self) -> End:
        return self._end_cell

    # Inside a block

    def emphasis(self, mark: str) -> End:
        return None if "`" in self._open_marks else self._inline(mark, lambda text: f"{mark}{text}{mark}")

    def code(self) -> End:
        return self._inline("`", lambda text: f"`` {text} ``" if "`" in text else f"`{text}`")

    def link(self, address: str) -> End:
        def linked(text: str) -> str:
            if address.startswith("#") and not any(map(str.isalnum, text)):  # the ¶ beside a heading
                return ""
            return text if self._level or not target else f"[{text}]({target})"

        target = re.sub(r"[\s()<>]", lambda sign: f"%{ord(sign[0]) % 256:02X}", clean(address).strip())
        return None if "`" in self._open_marks else self._inline("[", linked)

    def span(self) -> End:
        """In a heading, only the style sheet may set a version apart from its date."""
        if not self._level or self._open_marks:
            return None
        self._parts.append(" ")
        return lambda: self._parts.append(" ")

    def _inline(self, mark: str, wrap: Callable[[str], str]) -> End:
        if mark in self._open_marks:
            return None
        self._open_marks.add(mark)
        parts, start = self._parts, len(self._parts)

        def end() -> None:
            self._open_marks.discard(mark)
            text = "".join(parts[start:])
            if parts is self._parts and (words := text.strip()):  # unless its block has ended
                before, _, after = text.partition(words)
                parts[start:] = [before, wrap(words), after]

        return end

    # Writing lines

    @property
    def _margin(self) -> int:
        return self._lists[-1].margin + self._lists[-1].width if self._lists else 0

    def _take_text(self) -> str:
        text, self._parts = "".join(self._parts), []
        return text

    def _break_paragraph(self) -> None:
        if self._level or self._cells is not None:
            self._parts.append(" ")
        else:
            self._flush()

    def _flush(self) -> None:
        """End the paragraph or heading."""
        lines = [" ".join(line.split()) for line in self._take_text().strip().split("\n")]
        if not lines[0] or (not self._has_release and not self._level and _is_menu(lines)):
            self._source = self._source if self._call_out else None
        elif self._level:
            self._has_release = self._has_release or any(map(str.isdigit, lines[0]))
            self._add([f"{'#' * self._level} {' '.join(lines)}"])
        else:
            lines[0], self._call_out = self._call_out + lines[0], ""
            self._add(["\\" + line if _WOULD_START_BLOCK.match(line) else line for line in lines])

    def _add(self, lines: list[str], is_apart: bool = True) -> None:
        """Add a block at the margin of the open item. Its first block bears its bullet."""
        source, self._source = self._source or (self._lines[-1][1] if self._lines else (1, 1)), None
        margin = " " * self._margin
        opening, self._bullet = self._bullet.rjust(len(margin)), ""
        gap = [""] if is_apart and self._lines and not (opening.strip() and self._follows_item) else []
        self._follows_item = bool(margin)
        added = [(line, source) for line in (*gap, opening + lines[0], *(margin + line for line in lines[1:]))]
        self._lines += added
        self._bare_text += added

    def _end_heading(self) -> None:
        self._flush()
        self._level = 0

    def _end_preformatted(self) -> None:
        self.is_preformatted = False
        text = self._take_text().replace("\0\n", "\n").replace("\0", "\n").strip("\n").rstrip()
        if not text or not self._source:
            return
        lines, (first, last), mark = text.split("\n"), self._source, len(self._bare_text)
        fence = "`" * max(3, *(len(run) + 1 for run in ["", *re.findall("`+", text)]))
        self._add([fence, *lines, fence])
        if not self._is_code:
            self._bare_size += len(text)
            numbered = [(line, (min(number, last),) * 2) for number, line in enumerate(lines, first)]
            self._bare_text[mark:] = [("", (first, first)), *numbered]

    def _end_cell(self) -> None:
        if self._cells is None:
            self._flush()
        else:
            self._cells.append(" ".join(self._take_text().split()))
            if len(self._cells) == self._title_cells:  # the last cell follows as ordinary paragraphs and lists
                self._add([f"{'#' * _RELEASE_LEVEL} {' - '.join(self._cells)}"])
                self._cells, self._has_release = None, True

    def _end_row(self) -> None:
        if not self._cells or len(self._cells) < 2:
            self._leave_table()
            return
        cells, self._cells = self._cells, None
        if not (self._row_count or self._has_release) and re.fullmatch(_RELEASE_COLUMNS, " ".join(cells)):
            self._title_cells, self._source = len(cells) - 1, None
            return
        row = "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        self._add([row] if self._row_count else [row, "|" + " --- |" * len(cells)], is_apart=not self._row_count)
        self._row_count += 1

    def _leave_table(self) -> None:
        """End the block. A row that holds blocks, or one cell, only lays the page out, so its cells are prose."""
        if self._cells is not None:
            self._parts = [" ".join(self._cells), " ", *self._parts]
            self._cells, self._row_count = None, 0
        self._flush()


def _escaped(text: str) -> str:
    text = _WOULD_BE_MARKUP.sub(r"\\\g<0>", text)
    return _WOULD_BE_HTML.sub(lambda sign: "&amp;" if sign[0] == "&" else "&lt;", text)


def _is_menu(lines: list[str]) -> bool:
    """Above the first heading with a number, links within the site are its menu, whatever their markup."""
    rest, count = _LOCAL_LINK.subn("", " ".join(lines))
    return count > 0 and not any(map(str.isalnum, rest))
