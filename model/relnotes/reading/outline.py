"""Decide, for every syntax alike, which blocks form a note and which release and section it is in."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from relnotes.facts.section_names import section_kind
from relnotes.reading import asides, boilerplate, labels, phrasing
from relnotes.reading.blocks import LABEL_LEVEL, Block, Shape, block_at
from relnotes.reading.headings import inline_notes
from relnotes.reading.headings.choosing import Pattern
from relnotes.reading.headings.titles import Title, date_line, named_predecessor, plain_title, section_title
from relnotes.reading.label_bullets import read_label_bullet
from relnotes.reading.passages import Aside, Passage, completed, continues, ends_in_colon
from relnotes.reading.preamble import read_preamble, warning_title
from relnotes.reading.syntax import tables
from relnotes.reading.topics import TopicFinder, states_a_change

_DEEPEST_LABEL = 6


@dataclass(slots=True)
class Chapter:
    """What stands under one release heading. Without a title it is an overview, perhaps of a series."""

    title: Title | None
    series: str | None = None
    since: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)


class _Section(NamedTuple):
    level: int
    titles: tuple[str, ...]  # from the outermost heading down to its own
    aside: Aside | None = None


class Outline:
    """Walks the blocks once, keeping the open release and sections."""

    def __init__(self, lines: list[str], blocks: list[Block], pattern: Pattern, literal: bool) -> None:
        self.chapters = [Chapter(None, pattern.subject)]
        self._lines = lines
        self._blocks = blocks
        self._pattern = pattern
        self._literal = literal
        self._boundaries = pattern.releases.keys() | pattern.overviews.keys()
        self._topics = TopicFinder(lines, blocks, self._boundaries, literal)
        self._release_level = _Section(-1, warning_title(lines, blocks, bool(pattern.releases)))
        self._sections = [self._release_level]  # those that are open, the innermost last
        self._open: Passage | None = None  # the note that the next block may continue
        self._used_line: int | None = None  # read ahead as the release's date or status
        self._next = 0  # a rule that takes several blocks moves this on
        while self._next < len(blocks):
            self._next += 1
            self._take(self._next - 1)
            if self._open and self._open.shape is Shape.ITEM:
                self._take_plain_bullets(self._open)

    @property
    def _section(self) -> tuple[str, ...]:
        return self._sections[-1].titles

    def _take(self, index: int) -> None:
        block = self._blocks[index]
        is_release = block.start in self._pattern.releases
        if is_release or block.start in self._pattern.overviews:
            self._start_chapter(index)
        elif block.start == self._used_line:
            self._take_rest_of_date_block(block)
        elif block.shape is Shape.HEADING:
            self._take_heading(index, section_title(block.title), block.level)
        elif block.shape is Shape.TABLE:
            self._take_table(block)
        else:
            self._take_text(index)
        if is_release or block.shape is Shape.HEADING:
            self._take_words_beside_heading(block)

    def _take_plain_bullets(self, above: Passage) -> None:
        """Most blocks are one-line bullets below another, and need none of the other rules."""
        section, passages, item = self._sections[-1], self.chapters[-1].passages, Shape.ITEM
        while not above.lead_in and self._next < len(self._blocks):
            shape, start, end, _, _ = self._blocks[self._next]
            if (
                shape is not item
                or end - start > 1
                or not self._lines[start][2:3].isalpha()
                or start in self._boundaries
            ):
                return
            self._open = Passage(start, end, item, section.titles, aside=section.aside)
            passages.append(self._open)
            self._next += 1

    def _start_chapter(self, index: int) -> None:
        start = self._blocks[index].start
        title = self._pattern.releases.get(start)
        if title:
            title, self._used_line = read_preamble(title, self._lines, self._blocks, index, self._pattern.releases)
        self.chapters.append(Chapter(title, self._pattern.overviews.get(start)))
        self._sections, self._open = [self._release_level], None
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
        while self._sections[-1].level >= level:
            self._sections.pop()
        if since := named_predecessor(title):
            self.chapters[-1].since.append(since)
        elif (aside := asides.aside_of(title)) or not self._take_as_note(index, title, level):
            is_named = title and not boilerplate.is_wrapper_heading(title) and not self._is_document_title(index, title)
            self._open_section(level, title if is_named else None, aside)

    def _take_as_note(self, index: int, title: str, level: int) -> bool:
        """Whether the heading names one change, and so has now been made a note."""
        if level < LABEL_LEVEL and self._take_topic(index, title):
            return True
        if is_note := self._is_note_itself(index, title, level):
            block = self._blocks[index]
            self._add(block._replace(shape=Shape.PROSE, end=block.start + 1))
        return is_note

    def _open_section(self, level: int, title: str | None, aside: Aside | None = None) -> None:
        if title or aside:
            self._sections.append(_Section(level, (*self._section, title) if title else self._section, aside))

    def _take_topic(self, index: int, title: str) -> bool:
        """Make one note of the heading and what is under it, if it names one change."""
        advisory_end = self._topics.advisory_end(index, title, self._section)
        if not (end := advisory_end or self._topics.topic_end(index, title)):
            return False
        heading, blocks = self._blocks[index], self._blocks[index:end]
        topic = self._add(Block(Shape.PROSE, heading.start, blocks[-1].end))
        topic.headings = tuple(block for block in blocks if block.shape is Shape.HEADING)
        if not advisory_end and self._topics.has_subheadings(index, end):
            self._open_section(heading.level, title)
        self._open, self._next = None, end
        return True

    def _is_document_title(self, index: int, title: str) -> bool:
        if index > 0:
            return False
        says_so = re.search(r"change ?log|release notes", title, re.IGNORECASE) or title in self._section
        return bool(says_so or (self._pattern.releases and not section_kind(title)))

    def _is_note_itself(self, index: int, title: str, level: int) -> bool:
        """A heading that is a sentence, with nothing under it."""
        following = block_at(self._blocks, index + 1)
        is_empty = not following or (following.shape is Shape.HEADING and following.level <= level)
        if following and following.start in self._pattern.releases:
            is_empty = self.chapters[-1].title is not None and level > following.level
        is_sentence = len(title.split()) >= 4 and not title.startswith("(") and not phrasing.ends_in_stock_name(title)
        return is_empty and index > 0 and (is_sentence or (states_a_change(title) and not title.endswith("s")))

    def _take_text(self, index: int) -> None:
        block = self._blocks[index]
        if block.shape is Shape.ITEM and boilerplate.is_contents(self._lines[block.start : block.end]):
            self._open = None
        elif self._open and continues(self._open, block, self._lines):
            self._open.end = block.end
        elif block.shape is Shape.PROSE and (label := self._label(index)):
            self._take_heading(index, label, labels.level_of(self._lines[block.start], label))
        else:
            self._add(block)

    def _label(self, index: int) -> str | None:
        return labels.line_label(self._lines, self._blocks[index], block_at(self._blocks, index + 1), self._literal)

    def _add(self, block: Block) -> Passage:
        """Start a note, or one for each child of a bullet that is only a label. Returns the last."""
        section, lead_in = self._sections[-1], self._lead_in() if block.shape is Shape.ITEM else None
        aside = section.aside
        if lead_in and asides.introduces_credits(self._lines[lead_in.start]):
            aside = Aside.CREDITS
        passage = Passage(block.start, block.end, block.shape, section.titles, lead_in, aside=aside)
        parts = self._split_at_labels(passage, _DEEPEST_LABEL) if block.end - block.start > 1 else [passage]
        self.chapters[-1].passages += parts
        self._open = parts[-1]
        return self._open

    def _lead_in(self) -> Passage | None:
        """The sentence that introduces the list whose bullet comes next."""
        if self._open and self._open.shape is Shape.PROSE and ends_in_colon(self._open, self._lines):
            return self._open
        return self._open and self._open.lead_in

    def _split_at_labels(self, passage: Passage, depth: int) -> list[Passage]:
        if passage.shape is not Shape.ITEM or passage.end - passage.start == 1 or not depth:
            return [passage]
        bullet = read_label_bullet(self._lines, Block(Shape.ITEM, passage.start, passage.end))
        if not bullet:
            return [passage]
        labelled = replace(
            passage,
            section=(*passage.section, bullet.title),
            label=completed(bullet.label, passage.label),
            aside=asides.aside_of(bullet.title) or passage.aside,
        )
        children = (replace(labelled, start=child.start, end=child.end) for child in bullet.children)
        return [part for child in children for part in self._split_at_labels(child, depth - 1)]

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
