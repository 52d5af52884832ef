"""Decide, for every syntax alike, which blocks form a note and which release and section it is in."""

import re
from dataclasses import dataclass, field

from relnotes.facts.kinds import section_kind
from relnotes.reading import boilerplate, labels
from relnotes.reading.blocks import LABEL_LEVEL, Block, Shape, block_at
from relnotes.reading.headings import inline_notes
from relnotes.reading.headings.choosing import Pattern
from relnotes.reading.headings.titles import Title, date_line, named_predecessor, plain_title
from relnotes.reading.passages import VERSIONS_CAPTION, Passage, continues, ends_in_colon
from relnotes.reading.preamble import read_preamble
from relnotes.reading.syntax import tables

__all__ = ["Chapter", "Outline", "Passage"]

_ADVISORY = re.compile(r"\W*(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})", re.IGNORECASE)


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
        self._section: tuple[str, ...] = ()
        self._levels: list[int] = []  # of the titles in `_section`
        self._open: Passage | None = None  # the note that the next block may continue
        self._used_line: int | None = None  # read ahead as the release's date or status
        self._next = 0  # a rule that takes several blocks moves this on
        while self._next < len(blocks):
            self._next += 1
            self._take(self._next - 1)

    def _take(self, index: int) -> None:
        block = self._blocks[index]
        is_release = block.start in self._pattern.releases
        if is_release or block.start in self._pattern.overviews:
            self._start_chapter(index)
        elif block.start == self._used_line:
            self._take_rest_of_date_block(block)
        elif block.shape is Shape.HEADING:
            self._take_heading(index, plain_title(block.title), block.level)
        elif block.shape is Shape.TABLE:
            self._take_table(block)
        else:
            self._take_text(index)
        if is_release or block.shape is Shape.HEADING:
            self._take_words_beside_heading(block)

    def _start_chapter(self, index: int) -> None:
        start = self._blocks[index].start
        title = self._pattern.releases.get(start)
        if title:
            title, self._used_line = read_preamble(title, self._lines, self._blocks, index, self._pattern.releases)
        self.chapters.append(Chapter(title, self._pattern.overviews.get(start)))
        self._section, self._levels, self._open = (), [], None
        below = block_at(self._blocks, self._next)
        if below and below.start == self._used_line:
            self._take_rest_of_date_block(below)
            self._next += 1

    def _take_rest_of_date_block(self, block: Block) -> None:
        if block.shape is not Shape.HEADING and block.end - block.start > 1:
            self._add(block._replace(start=block.start + 1))

    def _take_words_beside_heading(self, block: Block) -> None:
        """Keep a note that shares its line with a heading, as in "1.2.0: Fix the horn"."""
        chapter = self.chapters[-1]
        if chapter.passages and chapter.passages[-1].start == block.start:  # the whole heading is a note
            return
        line, title = self._lines[block.start], self._pattern.releases.get(block.start)
        words = inline_notes.behind_html_heading(line)
        if title:
            words = words or inline_notes.beside_version(line, title, self._is_release_empty())
            if words and (date := date_line(plain_title(words))):
                chapter.title, words = title._replace(date=title.date or date), ""
        if words:
            passage = Passage(block.start, block.start + 1, Shape.ITEM, self._section, item=f"- {words}")
            chapter.passages.insert(0 if title else len(chapter.passages), passage)
            self._take_rest_of_sentence(passage)

    def _is_release_empty(self) -> bool:
        below = block_at(self._blocks, self._next)
        return not self.chapters[-1].passages and (not below or below.start in self._pattern.releases)

    def _take_rest_of_sentence(self, passage: Passage) -> None:
        below = block_at(self._blocks, self._next)
        is_next = below and below.shape is Shape.PROSE and below.start == passage.end
        if below and is_next and self._lines[below.start].lstrip()[:1].islower():
            passage.end = below.end
            self._next += 1

    def _take_heading(self, index: int, title: str, level: int) -> None:
        self._open = None
        while self._levels and self._levels[-1] >= level:
            self._levels.pop()
        self._section = self._section[: len(self._levels)]
        block = self._blocks[index]
        if since := named_predecessor(title):
            self.chapters[-1].since.append(since)
        elif end := self._advisory_end(index, title, level):
            self._add(Block(Shape.PROSE, block.start, self._blocks[end - 1].end))
            self._open, self._next = None, end
        elif self._is_note_itself(index, title, level):
            self._add(block._replace(shape=Shape.PROSE, end=block.start + 1))
        elif title and not boilerplate.is_wrapper_heading(title) and not self._is_document_title(index, title):
            self._levels.append(level)
            self._section += (title,)

    def _is_document_title(self, index: int, title: str) -> bool:
        if index > 0:
            return False
        says_so = re.search(r"change ?log|release notes", title, re.IGNORECASE)
        return bool(says_so or (self._pattern.releases and not section_kind(title)))

    def _is_note_itself(self, index: int, title: str, level: int) -> bool:
        """A heading that is a sentence, with nothing under it."""
        following = block_at(self._blocks, index + 1)
        is_empty = not following or (following.shape is Shape.HEADING and following.level <= level)
        if following and following.start in self._pattern.releases:
            is_empty = self.chapters[-1].title is not None and level > following.level
        is_sentence = len(title.split()) >= 4 and not title.startswith("(") and not labels.ends_in_stock_name(title)
        return is_empty and index > 0 and is_sentence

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
        lists_versions = any(VERSIONS_CAPTION.match(self._lines[block.start]) for block in self._blocks[index:end])
        return end if _ADVISORY.match(title) or lists_versions else None

    def _take_text(self, index: int) -> None:
        block = self._blocks[index]
        if block.shape is Shape.ITEM and boilerplate.is_contents(self._lines[block.start : block.end]):
            self._open = None
        elif self._open and continues(self._open, block, self._lines):
            self._open.end = block.end
        elif block.shape is Shape.PROSE and (label := self._label(index)):
            self._take_heading(index, label, LABEL_LEVEL)
        else:
            self._add(block)

    def _label(self, index: int) -> str | None:
        return labels.line_label(self._lines, self._blocks[index], block_at(self._blocks, index + 1), self._literal)

    def _add(self, block: Block) -> None:
        lead_in = None
        if self._open and block.shape is Shape.ITEM:
            introduces = self._open.shape is Shape.PROSE and ends_in_colon(self._open, self._lines)
            lead_in = self._open if introduces else self._open.lead_in
        self._open = Passage(block.start, block.end, block.shape, self._section, lead_in)
        self.chapters[-1].passages.append(self._open)

    def _take_table(self, block: Block) -> None:
        if boilerplate.is_download_table(self._lines[block.start : block.end]):
            self._drop_download_introduction()
        elif rows := self._changes_in(block):
            self._add_rows(rows, block.start + 2)
        else:
            self._take_text(self._next - 1)

    def _changes_in(self, table: Block) -> list[tables.Row]:
        """The rows that are notes: none if the table explains the note above, or lists other software's versions."""
        rows, above = tables.rows_of(self._lines[table.start : table.end]), self._open
        if any(row.title for row in rows):
            return [] if self._pattern.releases or self._pattern.subject is not None else rows
        explains = above and (above.shape is Shape.ITEM or ends_in_colon(above, self._lines))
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
