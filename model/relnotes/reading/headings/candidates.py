"""Find the headings and lines that might head a release. `choosing` decides which of them do."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.reading.blocks import BULLET, Block, Shape, indent_of
from relnotes.reading.boilerplate import is_contents
from relnotes.reading.headings.titles import Title, date_line, plain_title, read_title
from relnotes.text.patterns import regex
from relnotes.text.versions import Version, parse_version
from relnotes.values import UNRELEASED

LINE_LEVEL = 10  # a line without heading markup ranks below every heading
# Before a version, these words make a sentence: "Updated to 1.2.0".
MAKES_A_SENTENCE = frozenset(
    {"to", "update", "updated", "bump", "bumped", "add", "added", "fix", "fixed", "see", "use"}
)
# Before a version, these make a heading about a release, not of it: "Downloads for 1.2.0".
_ABOUT_A_RELEASE = frozenset(
    {"download", "downloads", "introduction", "upgrade", "upgrading", "migrating", "migration", "older", "earlier"}
)
_MAY_NAME_RELEASE = regex(r"\d|\?\.\?|unreleased|upcoming|next|未", re.IGNORECASE)
_BEFORE_WORDS = regex(r"(.{3,50}?)(?::| [-–—]+) +(?=.{0,40}[^\W\d]{2})")  # "1.2.0" in "1.2.0: Fix the horn"
_NUMBERED_TOPIC = regex(r"\d+(?:\.\d+)+\. +[^\W\d]")
_ENDS_IN_REFERENCE = r"#\d+\W*$"  # "Ferry 1.2.0 (#12)" is a note
_RCS_STAMP = r",v \d"  # "$Id: NEWS,v 1.12" numbers the file, not the product
_NO_HEADING = regex(f"{_ENDS_IN_REFERENCE}|{_RCS_STAMP}")


class HeadingCandidate(NamedTuple):
    line: int
    level: int
    title: Title
    form: str  # "heading", or the indent and bullet that the line starts with
    dated: bool  # on the line itself or right below it
    stands_apart: bool = True  # it follows a gap, or has a list under it
    is_numbered_topic: bool = False  # it reads like "2.1. Building"

    @property
    def version(self) -> Version | None:
        return parse_version(self.title.version)

    @property
    def is_heading(self) -> bool:
        return self.form == "heading"

    @property
    def is_bare(self) -> bool:
        """Nothing but stock words comes before the version: `Release 1.2.0`, but not `Ferry 1.2.0`."""
        return not self.title.before and not self.title.weak

    @property
    def is_only_a_version(self) -> bool:
        """Nothing but stock words and a date stands on either side of the version."""
        return self.is_bare and not self.title.after


def heading_candidates(lines: list[str], blocks: list[Block]) -> Iterator[HeadingCandidate]:
    """Marked-up headings that hold a version."""
    heading = Shape.HEADING
    for block in blocks:
        if block.shape is heading and (title := read_title(text := plain_title(block.title))):
            dated = bool(title.date) or _date_follows(lines, block.end)
            if not _ABOUT_A_RELEASE.intersection(title.before) and not re.search(_RCS_STAMP, block.title):
                yield HeadingCandidate(
                    block.start, block.level, title, "heading", dated, True, _is_numbered(text, dated)
                )


def line_candidates(lines: list[str], blocks: list[Block], headings_from: int) -> Iterator[HeadingCandidate]:
    """Lines that could be headings without markup. Past line `headings_from`, only a paragraph's first is tried."""
    item = Shape.ITEM
    for block in [block for block in blocks if block.shape is not item or block.start <= headings_from]:
        for number in _lines_to_try(lines, block, block.start > headings_from):
            line = lines[number]
            is_worth_reading = len(line) < 300 and indent_of(line) < 4 and _MAY_NAME_RELEASE.search(line)
            if is_worth_reading and (candidate := _line_candidate(lines, number)):
                yield candidate


def centred_candidates(lines: list[str], blocks: list[Block]) -> Iterator[HeadingCandidate]:
    """Lines such as `Version 1.2` at any indent, as in a centred title: the last resort of a file with no headings."""
    for number in _outside_code(blocks):
        line = lines[number].strip()
        if len(line) < 80 and "version" in line.lower() and not BULLET.match(line) and not line.endswith("."):
            title = read_title(plain_title(line))
            near_gap = number < 2 or not all(map(str.strip, lines[number - 2 : number]))
            if title and near_gap and not title.after and (title.since or not title.before):
                yield HeadingCandidate(number, LINE_LEVEL, title, "", bool(title.date))


def listed_candidates(lines: list[str], blocks: list[Block]) -> Iterator[HeadingCandidate]:
    """Lines such as `1.2.0: Fix the horn`, which in a file with other headings are only notes."""
    for number in _outside_code(blocks):
        bullet, text = _split_bullet(lines[number])
        head = _BEFORE_WORDS.match(text) if indent_of(lines[number]) < 4 else None
        if head and (title := read_title(head[1])) and not (title.before or title.after or title.weak):
            yield HeadingCandidate(number, LINE_LEVEL, title, bullet, bool(title.date))


def _outside_code(blocks: list[Block]) -> Iterator[int]:
    return (number for block in blocks if block.shape is not Shape.CODE for number in range(block.start, block.end))


def _lines_to_try(lines: list[str], block: Block, is_below_headings: bool) -> range:
    if block.shape is Shape.PROSE:
        return range(block.start, block.start + 1 if is_below_headings else block.end)
    if block.shape is Shape.ITEM and not is_below_headings and not is_contents(lines[block.start : block.end]):
        return range(block.start, block.end)
    return range(0)


def _split_bullet(line: str) -> tuple[str, str]:
    """The line's bullet with its indent, if it has one, and the rest as people read it."""
    bullet = BULLET.match(line)
    return (bullet[0].rstrip(), plain_title(line[bullet.end() :])) if bullet else ("", plain_title(line))


def _line_candidate(lines: list[str], number: int) -> HeadingCandidate | None:
    """A line with a version is a candidate if it has a date, has notes under it, or follows a gap."""
    bullet, text = _split_bullet(lines[number])
    title = read_title(text) if len(text) <= 120 else None
    if not title or _is_sentence(text, title):
        return None
    dated = bool(title.date) or (not bullet and _date_follows(lines, number + 1))
    after_gap = number == 0 or not any(map(str.isalnum, lines[number - 1][:200]))
    has_notes = (after_gap or not _ends_a_note(lines[number], bullet, title)) and _has_notes_under_it(
        lines, number, bullet
    )
    if not (dated or has_notes or (after_gap and (not bullet or title.version == UNRELEASED))):
        return None
    form = bullet or " " * indent_of(lines[number])
    return HeadingCandidate(number, LINE_LEVEL, title, form, dated, after_gap or has_notes, _is_numbered(text, dated))


def _ends_a_note(line: str, bullet: str, title: Title) -> bool:
    """Indented words after a version, with no bullet, are the wrapped end of the note above."""
    return not bullet and line.startswith(" ") and bool(title.after)


def _is_numbered(text: str, dated: bool) -> bool:
    return not dated and _NUMBERED_TOPIC.match(text) is not None


def _is_sentence(text: str, title: Title) -> bool:
    if len(title.before) > 3 or MAKES_A_SENTENCE.intersection(title.before) or _NO_HEADING.search(text):
        return True
    has_words = bool(title.after or (title.before and not title.lead.startswith("changes in")))
    return not title.date and (len(title.after) > 8 or (has_words and text.endswith((".", ","))))


def _has_notes_under_it(lines: list[str], number: int, bullet: str) -> bool:
    line, following = lines[number], _next_text(lines, number + 1)
    is_emacs_outline = line.startswith("* ") and following.startswith(("** ", "- "))
    heads_list = not bullet and bool(BULLET.match(following))
    return indent_of(following) > indent_of(line) or is_emacs_outline or heads_list


def _date_follows(lines: list[str], number: int) -> bool:
    following = _next_text(lines, number)
    return len(following) < 100 and date_line(plain_title(following)) is not None


def _next_text(lines: list[str], number: int) -> str:
    """The first line with text among the three from this one."""
    return next((line for line in lines[number : number + 3] if line.strip()), "")
