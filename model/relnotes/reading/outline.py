"""Decide, for every syntax alike, which blocks form a note and which release and section it is in."""

import re
from dataclasses import dataclass, field

from relnotes.facts.kinds import section_kind
from relnotes.facts.trailers import Credits, take_trailer
from relnotes.reading import boilerplate
from relnotes.reading.blocks import LABEL_LEVEL, Block, Shape, indent_of
from relnotes.reading.headings import inline_notes
from relnotes.reading.headings.choosing import Pattern
from relnotes.reading.headings.dates import WrittenDate
from relnotes.reading.headings.titles import (
    Title,
    date_line,
    is_pending_line,
    named_predecessor,
    opening_date,
    plain_title,
)
from relnotes.reading.syntax import tables

_ADVISORY = re.compile(r"\W*(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})", re.IGNORECASE)
_AFFECTED = re.compile(r"\W*(?:affected|fixed|patched) versions", re.IGNORECASE)
_BOLD_LINE = re.compile(r"(\*\*|__)[^*]+\1:?")
_YANKED_LINE = re.compile(r"\W*(?:note\W*)?(?:this (?:release|version) (?:has been|was|is) )?yanked\b", re.IGNORECASE)


@dataclass(slots=True)
class Passage:
    """The lines of one note."""

    start: int
    end: int
    shape: Shape
    section: tuple[str, ...]
    lead_in: "Passage | None" = None  # the sentence that introduces its list
    item: str = ""  # what its first line stands for, if that holds more than the note


@dataclass(slots=True)
class Chapter:
    """What stands under one release heading. Without a title it is an overview, perhaps of a series."""

    title: Title | None
    series: str | None = None
    since: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)


class Outline:
    """Walks the blocks once, keeping the open release and sections."""

    def __init__(self, lines: list[str], blocks: list[Block], pattern: Pattern, literal: bool) -> None:
        self.chapters = [Chapter(None, pattern.subject)]
        self._lines = lines
        self._blocks = blocks
        self._pattern = pattern
        self._literal = literal
        self._sections: list[tuple[int, str]] = []
        self._open: Passage | None = None
        self._date_line = -1  # read ahead as the release's date, so no note
        index = 0
        while index < len(blocks):
            following = self._take(index) or index + 1
            is_heading = blocks[index].shape is Shape.HEADING or blocks[index].start in pattern.releases
            index = self._take_headline(index, following) if is_heading else following

    @property
    def _section(self) -> tuple[str, ...]:
        return tuple(title for _, title in self._sections)

    def _take(self, index: int) -> int | None:
        """Place one block. Returns the next block's index if it took several."""
        block = self._blocks[index]
        if block.start in self._pattern.releases or block.start in self._pattern.overviews:
            return self._start_chapter(index)
        if block.start == self._date_line:
            return None
        if block.shape is Shape.HEADING:
            return self._heading(index, plain_title(block.title), block.level)
        if block.shape is Shape.PROSE and (label := self._label(index)):
            return self._heading(index, label, LABEL_LEVEL)
        if block.shape is Shape.TABLE and boilerplate.is_download_table(self._lines[block.start : block.end]):
            self._drop_download_introduction()
        elif block.shape is Shape.TABLE and (rows := self._changes_in(block)):
            self._add_rows(rows, block.start + 2)
        elif block.shape is Shape.ITEM and boilerplate.is_contents(self._lines[block.start : block.end]):
            self._open = None
        elif self._open and self._continues(self._open, block):
            self._open.end = block.end
        else:
            self._add(block)
        return None

    def _take_headline(self, index: int, following: int) -> int:
        """Keep a note on a heading's own line, with the rest of its sentence. Returns the next block's index."""
        block, chapter = self._blocks[index], self.chapters[-1]
        line, title = self._lines[block.start], self._pattern.releases.get(block.start)
        if chapter.passages and chapter.passages[-1].start == block.start:  # the whole heading is a note
            return following
        below = self._blocks[following] if following < len(self._blocks) else None
        is_alone = not chapter.passages and (not below or below.start in self._pattern.releases)
        words = inline_notes.behind_html_heading(line) or (title and inline_notes.beside_version(line, title, is_alone))
        if title and words and (date := date_line(plain_title(words))):
            chapter.title, words = title._replace(date=title.date or date), ""
        if not words:
            return following
        passage = Passage(block.start, block.start + 1, Shape.ITEM, self._section, item=f"- {words}")
        chapter.passages.insert(0 if title else len(chapter.passages), passage)
        is_next = below and below.shape is Shape.PROSE and below.start == passage.end
        if below and is_next and self._lines[below.start].lstrip()[:1].islower():
            passage.end = below.end
            return following + 1
        return following

    def _start_chapter(self, index: int) -> int | None:
        start = self._blocks[index].start
        title = self._pattern.releases.get(start)
        chapter = Chapter(title, self._pattern.overviews.get(start))
        self.chapters.append(chapter)
        self._sections, self._open = [], None
        if not title:
            return None
        above = self._blocks[index - 1]
        if not title.date and index and above.shape is Shape.HEADING and above.level < self._blocks[index].level:
            chapter.title = title = title._replace(date=date_line(plain_title(above.title)))
        below = self._blocks[index + 1] if index + 1 < len(self._blocks) else None
        if not below or below.start in self._pattern.releases or below.shape in (Shape.CODE, Shape.TABLE):
            return None
        text = plain_title(below.title or self._lines[below.start]).lstrip("->+ ")
        if _YANKED_LINE.match(text):
            chapter.title = title._replace(yanked=True)
            return None
        date = None if title.date else date_line(text)
        if not date and not is_pending_line(text):
            if not title.date and below.shape is Shape.PROSE:
                chapter.title = title._replace(date=self._date_in_preamble(index + 1))
            return None
        chapter.title = title._replace(date=date or title.date, pending=not date)
        if below.shape is not Shape.HEADING and below.end - below.start > 1:
            self._add(below._replace(start=below.start + 1))
        return index + 2

    def _date_in_preamble(self, index: int) -> WrittenDate | None:
        """A date that shares the first lines of a release with a link, a name or a summary."""
        for block in self._blocks[index : index + 2]:
            if block.shape is not Shape.PROSE:
                break
            for line in self._lines[block.start : min(block.end, block.start + 2)]:
                text = plain_title(line)
                if (date := date_line(text)) and block.end - block.start == 1:
                    self._date_line = block.start
                if date := date or opening_date(text):
                    return date
        return None

    def _heading(self, index: int, title: str, level: int) -> int | None:
        self._open = None
        while self._sections and self._sections[-1][0] >= level:
            self._sections.pop()
        block = self._blocks[index]
        if since := named_predecessor(title):
            self.chapters[-1].since.append(since)
        elif end := self._advisory_end(index, title, level):
            self._add(Block(Shape.PROSE, block.start, self._blocks[end - 1].end))
            self._open = None
            return end
        elif self._is_note_itself(index, title, level):
            self._add(block._replace(shape=Shape.PROSE, end=block.start + 1))
        elif title and not boilerplate.is_wrapper_heading(title) and not self._is_document_title(index, title):
            self._sections.append((level, title))
        return None

    def _is_document_title(self, index: int, title: str) -> bool:
        says_so = re.search(r"change ?log|release notes", title, re.IGNORECASE)
        return index == 0 and bool(says_so or (self._pattern.releases and not section_kind(title)))

    def _is_note_itself(self, index: int, title: str, level: int) -> bool:
        """A heading that is a sentence, with nothing under it."""
        following = self._blocks[index + 1] if index + 1 < len(self._blocks) else None
        is_empty = not following or (following.shape is Shape.HEADING and following.level <= level)
        if following and following.start in self._pattern.releases:
            is_empty = self.chapters[-1].title is not None and level > following.level
        return is_empty and index > 0 and len(title.split()) >= 4 and not title.startswith("(") and not _is_stock(title)

    def _advisory_end(self, index: int, title: str, level: int) -> int | None:
        """A security advisory runs from its heading to the next one of that rank, and is one note."""
        in_security = any(section_kind(name) == "security" for name in self._section)
        if level == LABEL_LEVEL or not (in_security or _ADVISORY.match(title)):
            return None
        end = index + 1
        while end < len(self._blocks) and self._blocks[end].start not in self._pattern.releases:
            block = self._blocks[end]
            if block.shape is Shape.HEADING and (block.level <= level or _ADVISORY.match(block.title)):
                break
            end += 1
        lists_versions = any(_AFFECTED.match(self._lines[block.start]) for block in self._blocks[index:end])
        return end if _ADVISORY.match(title) or lists_versions else None

    def _label(self, index: int) -> str | None:
        """The title of a line that acts as a heading: `**Fixed**`, `BUG FIXES:` or "Required Actions"."""
        block = self._blocks[index]
        line = self._lines[block.start].strip()
        if block.end - block.start > 1 or len(line) > 90 or (self._open and self._continues(self._open, block)):
            return None
        title = plain_title(line)
        if named_predecessor(title) and len(title.split()) <= 7:
            return title
        following = self._blocks[index + 1] if index + 1 < len(self._blocks) else None
        if not following or following.shape in (Shape.HEADING, Shape.CODE) or title.endswith((".", "!", "。")):
            return None
        words = len(title.split())
        if "://" in line or boilerplate.is_placeholder(title):
            return None
        if _BOLD_LINE.fullmatch(line):
            return title if words <= 6 else None
        heads_list = following.shape is Shape.ITEM
        if line.endswith((":", "：")):
            is_label = words <= 3 and (heads_list or line.isupper() or self._literal)
            return title if is_label or (words <= 7 and _is_stock(title, whole=not self._literal)) else None
        stands_apart = not self._lines[block.start - 1].strip() or block.start == 0
        alone = heads_list or not self._lines[block.end].strip() or indent_of(self._lines[block.end]) > 0
        return title if stands_apart and alone and words <= 4 and _is_stock(title, whole=True) else None

    def _continues(self, passage: Passage, block: Block) -> bool:
        if block.shape in (Shape.CODE, Shape.TABLE):
            return True
        depth = indent_of(self._lines[block.start]) - indent_of(self._lines[passage.start])
        if passage.shape is Shape.ITEM:
            return block.shape is Shape.PROSE and (depth > 0 or self._is_trailer_of(passage, block))
        if _AFFECTED.match(self._lines[block.start]):
            return True
        above = self._lines[passage.end - 1].rstrip()
        if block.shape is Shape.ITEM:
            return any(
                _AFFECTED.match(line) for line in self._lines[max(passage.start, passage.end - 40) : passage.end]
            )
        return depth >= 4 or (depth >= 2 and above.endswith(":") and block.start > passage.end)

    def _is_trailer_of(self, passage: Passage, block: Block) -> bool:
        """References alone on a line. Below a note that has its own, they are the debris of another."""
        line = self._lines[block.start]
        if block.end - block.start > 1 or not line.startswith("(") or take_trailer(line, Credits()):
            return False
        return not any(re.search(r"#\d", above) for above in self._lines[passage.start : passage.end])

    def _add(self, block: Block) -> None:
        lead_in = None
        if self._open and block.shape is Shape.ITEM:
            introduces = self._open.shape is Shape.PROSE and self._lines[self._open.end - 1].rstrip().endswith(":")
            lead_in = self._open if introduces else self._open.lead_in
        self._open = Passage(block.start, block.end, block.shape, self._section, lead_in)
        self.chapters[-1].passages.append(self._open)

    def _changes_in(self, table: Block) -> list[tables.Row]:
        """A table explains an item or a colon above it. So does one of versions, if the release is known."""
        rows, above = tables.rows_of(self._lines[table.start : table.end]), self._open
        if any(row.title for row in rows):
            return [] if self._pattern.releases or self._pattern.subject is not None else rows
        explains = above and (above.shape is Shape.ITEM or self._lines[above.end - 1].rstrip().endswith(":"))
        return [] if explains else rows

    def _add_rows(self, rows: list[tables.Row], start: int) -> None:
        outer = self.chapters[-1]
        for line, row in enumerate(rows, start):
            if row.title:
                self.chapters.append(Chapter(row.title))
            self.chapters[-1].passages.append(Passage(line, line + 1, Shape.ITEM, self._section, item=row.item))
        if self.chapters[-1] is not outer:
            self.chapters.append(Chapter(None))
        self._open = None

    def _drop_download_introduction(self) -> None:
        passage, self._open = self._open, None
        if passage and passage.shape is Shape.PROSE:
            text = " ".join(self._lines[max(0, passage.start - 2) : passage.end])
            if boilerplate.introduces_downloads(text):
                self.chapters[-1].passages.pop()


_STOCK_LABEL = re.compile(
    r"(?:(?:new|bug|bugs|breaking|security|significant|notable|other|known|required|major|minor|api|important|"
    r"internal|general|misc|miscellaneous|and|&|upgrade|urgent|performance|incompatible|backwards?|implemented|"
    r"merged|closed|pull) )*"
    r"(?:changes?|changed|features?|fix(?:es|ed)?|bug ?fix(?:es)?|bugs|issues|actions?|improvements?|enhancements?|"
    r"added|removed|removals|deprecated|deprecations|"
    r"security|notes|documentation|highlights|dependencies|performance|requests)",
    re.IGNORECASE,
)


def _is_stock(title: str, whole: bool = False) -> bool:
    """Whether a title is, or ends in, the usual name of a section."""
    words = " ".join(re.findall(r"[\w&]+", title))
    return bool(_STOCK_LABEL.fullmatch(words if whole else words.rpartition(" ")[2]))
