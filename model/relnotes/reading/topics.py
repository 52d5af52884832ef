"""A topic is a heading that names one change. With the prose, code and lists under it, it is one note.

Any other heading is a section, whose paragraphs and bullets are notes each. When in doubt a heading is a section,
because a change that is one row among its neighbours is easier to see than one inside another's text.
"""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import pairwise

from relnotes.facts.section_names import section_kind
from relnotes.reading import boilerplate, phrasing
from relnotes.reading.blocks import BULLET, Block, Shape, block_at, indent_of
from relnotes.reading.headings.titles import plain_title
from relnotes.reading.passages import LONE_REFERENCE, VERSIONS_CAPTION
from relnotes.reading.syntax import tables
from relnotes.text.patterns import regex

# A heading over more bullets than these is a section.
_MOST_BULLETS_OF_A_STATEMENT = 12
_MOST_BULLETS_OF_A_SUBJECT = 8

_ADVISORY = regex(r"\W*(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})", re.IGNORECASE)
_WHOLE_RELEASE = r".*\b(?:release notes|change ?log)\b|what.s (?:new|changed)|welcome to|introduction|new in|sig[ -]"
_OVERVIEW = r"notes for .*\d.*|details|(?:release )?summary|overview"
_CATCH_ALL = rf"(?:others?|misc\w*|general|various|internals?|{_OVERVIEW}|important|notes?|unstable)\W*$"
_PLURAL_KIND = r"(?:(?:bug|new|breaking|notable|other|known|major|minor) ?)+(?:fixes|features|changes|issues|themes)\b"
_TO_THE_READER = r"no, really|.*\bbefore (?:you )?upgrad"
_SECTION_TITLE = regex(rf"[\W\d]*(?:{_WHOLE_RELEASE}|{_CATCH_ALL}|{_PLURAL_KIND}|{_TO_THE_READER})", re.IGNORECASE)
_GUIDE_TITLE = regex(r"\W*(?:upgrad|migrat|updat)(?:e|ing) (?:from|to|guide)\b", re.IGNORECASE)
_ONE_OF_A_KIND = regex(r".* (?:deprecation|removal|fix)$|(?:deprecation|removal) of ", re.IGNORECASE)
_CODE_NAME = regex(r"[a-z][._][a-z]|\(\)", re.IGNORECASE)  # "New function deck.load"

_SAMPLE = r"(?:usage |code )?examples?|usage|before|after|(?:old|new|previous) behaviou?r|input|output"
_EXPLANATION = r"why|rationale|reason(?: for change)?|motivation|background|description|impact|details|caveats?"
_REMEDY = r"migration(?: path| steps)?|how to \w+|what should I do|workarounds?|recommended action|solution"
_PART_OF_A_TOPIC = regex(rf"(?:{_SAMPLE}|{_EXPLANATION}|{_REMEDY})\W*", re.IGNORECASE)


class TopicFinder:
    """`boundaries` are the lines at which a release or an overview starts."""

    def __init__(self, lines: list[str], blocks: list[Block], boundaries: Container[int], literal: bool) -> None:
        self._lines = lines
        self._blocks = blocks
        self._boundaries = boundaries
        self._literal = literal

    def advisory_end(self, index: int, title: str, section: tuple[str, ...]) -> int | None:
        """A security advisory runs from its heading to the next one of that rank."""
        if not _ADVISORY.match(title) and not any(section_kind(name) == "security" for name in section):
            return None
        end, level = index + 1, self._blocks[index].level
        while block := self._in_release(end):
            if block.shape is Shape.HEADING and (block.level <= level or _ADVISORY.match(block.title)):
                break
            end += 1
        lists_versions = any(VERSIONS_CAPTION.match(self._lines[block.start]) for block in self._blocks[index:end])
        return end if _ADVISORY.match(title) or lists_versions else None

    def topic_end(self, index: int, title: str) -> int | None:
        """The index after the last block of the topic that `blocks[index]` heads, if it heads one."""
        if _names_a_section(title):
            return None
        heading, end = self._blocks[index], self._body_end(index)
        body = self._blocks[index + 1 : end]
        if not body or not self._says_something(body):
            return None
        if phrasing.has_reference(heading.title) and len(title.split()) > 2:
            is_topic = self._count_referenced(body) < 2
        elif self._literal and indent_of(self._lines[body[0].start]):
            is_topic = False  # a NEWS file indents the notes of a section
        elif sum(bool(LONE_REFERENCE.match(self._lines[block.start])) for block in body) == 1 < len(body):
            is_topic = index > 0 and body[0].shape is not Shape.ITEM and not self._lists_changes(body)
        elif states_a_change(title):
            is_topic = self._explains_statement(body, title)
        else:
            is_topic = index > 0 and self._explains_subject(body, self.has_subheadings(index, end))
        return end if is_topic else None

    def has_subheadings(self, index: int, end: int) -> bool:
        following = self._in_release(end)
        return bool(following and following.shape is Shape.HEADING and following.level > self._blocks[index].level)

    def _in_release(self, index: int) -> Block | None:
        block = block_at(self._blocks, index)
        return block if block and block.start not in self._boundaries else None

    def _body_end(self, index: int) -> int:
        """The body runs to the next heading, except one such as "Example", and less the release's closing links."""
        end, level = index + 1, self._blocks[index].level
        while block := self._in_release(end):
            if block.shape is Shape.HEADING and not (block.level > level and _is_part(block)):
                break
            end += 1
        while end > index + 1 and boilerplate.is_comparison_link(self._text(self._blocks[end - 1])):
            end -= 1
        return end

    def _text(self, block: Block) -> str:
        return "\n".join(self._lines[block.start : block.end]).strip()

    def _says_something(self, body: list[Block]) -> bool:
        """Not a placeholder or a bare link, nor a table with rules of its own."""
        if len(body) == 1 and (
            boilerplate.is_placeholder(text := self._text(body[0])) or boilerplate.is_navigation(text)
        ):
            return False
        own_tables = (self._lines[block.start : block.end] for block in body if block.shape is Shape.TABLE)
        return not any(boilerplate.is_download_table(table) or tables.rows_of(table) for table in own_tables)

    def _explains_statement(self, body: list[Block], title: str) -> bool:
        """Under "The log has moved", a list is a detail unless its bullets look like changes of their own."""
        bullets = self._bullets(body)
        if body[0].shape is Shape.ITEM:
            is_sentence = len(title.split()) >= 4 and phrasing.has_verb(title)  # and not "Renamed commands"
            if not is_sentence or self._count_referenced(body) or sum(map(phrasing.opens_with_verb, bullets)) > 1:
                return False
        sentences = sum(len(text.split()) > 2 for text in bullets)
        return sentences <= _MOST_BULLETS_OF_A_STATEMENT and not self._lists_changes(body)

    def _explains_subject(self, body: list[Block], has_subheadings: bool) -> bool:
        """A subject such as "Seed orders" may have many changes, so what is under it must read as one text."""
        bullets = self._bullets(body)
        if self._literal or body[0].shape is Shape.ITEM or len(bullets) > _MOST_BULLETS_OF_A_SUBJECT:
            return False
        if self._lists_changes(body) or self._are_paragraphs_changes(body):
            return False
        if has_subheadings and not any(block.shape is Shape.CODE for block in body):
            return False  # the introduction to a section
        if body[-1].shape is Shape.ITEM:  # a closing list must be one of terms: "grams, for kitchen scales"
            return not any(text.endswith(".") or len(text.split()) > 8 or phrasing.has_verb(text) for text in bullets)
        return not any(map(phrasing.opens_with_verb, bullets))

    def _bullets(self, body: list[Block]) -> list[str]:
        """The text of each bullet. Numbered steps are not counted."""
        items = (self._text(block) for block in body if block.shape is Shape.ITEM)
        return [BULLET.sub("", text, count=1) for text in items if not text[:1].isdigit()]

    def _lists_changes(self, body: list[Block]) -> bool:
        """Several bullets have a reference, or a line such as "Bug fixes:" heads a list."""
        return self._count_referenced(body) > 1 or any(
            above.shape is Shape.PROSE and below.shape is Shape.ITEM and phrasing.is_stock_name(self._text(above)[:99])
            for above, below in pairwise(body)
        )

    def _are_paragraphs_changes(self, body: list[Block]) -> bool:
        """Some authors write each change as a paragraph, without a bullet."""
        paragraphs = [self._text(block) for block in body if block.shape is Shape.PROSE]
        changes = sum(phrasing.opens_with_verb(text) or _ends_in_reference(text) for text in paragraphs)
        return changes > 1 and 2 * changes > len(paragraphs)

    def _count_referenced(self, body: list[Block]) -> int:
        return sum(phrasing.has_reference(self._text(block)) for block in body if block.shape is Shape.ITEM)


@lru_cache(maxsize=1024)
def states_a_change(title: str) -> bool:
    """As "The log has moved" does. "Seed orders" only names a subject."""
    if _names_a_section(title) or _GUIDE_TITLE.match(title):
        return False
    return phrasing.has_verb(title) or (len(title.split()) >= 5 and not phrasing.is_title_case(title))


@lru_cache(maxsize=1024)
def _names_a_section(title: str) -> bool:
    if (
        not re.search(r"[^\W\d_]{2}", title)
        or _SECTION_TITLE.match(title[:200])
        or boilerplate.is_wrapper_heading(title)
    ):
        return True
    words = len(title.split())
    if phrasing.ends_in_stock_name(title) and not _ONE_OF_A_KIND.match(title):
        return phrasing.is_stock_name(title) or not phrasing.has_verb(title) or (words < 3 and title.endswith("s"))
    if (
        words > 3
        or ": " in title
        or phrasing.has_verb(title)
        or _ONE_OF_A_KIND.match(title)
        or _CODE_NAME.search(title)
    ):
        return False
    return section_kind(title) is not None


def _is_part(heading: Block) -> bool:
    return bool(_PART_OF_A_TOPIC.fullmatch(plain_title(heading.title)))


def _ends_in_reference(text: str) -> bool:
    return text.rstrip(".").endswith((")", "]", "`")) and phrasing.has_reference(text[-120:]) and text[0] != "("
