"""The headings and lines that might head a release."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.reading.blocks import BULLET, Block, Shape, indent_of
from relnotes.reading.boilerplate import is_contents
from relnotes.reading.headings.titles import Title, date_line, plain_title, read_title
from relnotes.text.versions import Version, parse_version
from relnotes.values import UNRELEASED

LINE_LEVEL = 10
_MAY_NAME_RELEASE = re.compile(r"\d|\?\.\?|unreleased|upcoming|next|未", re.IGNORECASE)
_BEFORE_WORDS = re.compile(r"(.{3,50}?)(?::| [-–—]+) +(?=.{0,40}[^\W\d]{2})")
_ABOUT_A_RELEASE = frozenset(
    {"download", "downloads", "introduction", "upgrade", "upgrading", "migrating", "migration", "older", "earlier"}
)
MAKES_A_SENTENCE = frozenset(
    {"to", "update", "updated", "bump", "bumped", "add", "added", "fix", "fixed", "see", "use"}
)


class Candidate(NamedTuple):
    line: int
    level: int
    title: Title
    form: str  # "heading", or the indent and bullet that the line starts with
    dated: bool
    stands_apart: bool = True

    @property
    def version(self) -> Version | None:
        return parse_version(self.title.version)

    @property
    def is_heading(self) -> bool:
        return self.form == "heading"

    @property
    def is_bare(self) -> bool:
        """Nothing but stock words comes before the version."""
        return not self.title.before and not self.title.weak


def heading_candidates(lines: list[str], blocks: list[Block]) -> Iterator[Candidate]:
    for block in blocks:
        if block.shape is Shape.HEADING and (title := read_title(plain_title(block.title))):
            dated = bool(title.date) or _date_follows(lines, block.end)
            if not _ABOUT_A_RELEASE.intersection(title.before) and ",v " not in block.title:  # an RCS stamp
                yield Candidate(block.start, block.level, title, "heading", dated)


def line_candidates(lines: list[str], blocks: list[Block], settled_from: int) -> Iterator[Candidate]:
    """Lines that could be headings without markup. Below real headings, only lone lines are tried."""
    for block in blocks:
        settled = block.start > settled_from
        is_item = block.shape is Shape.ITEM and not settled and not is_contents(lines[block.start : block.end])
        if block.shape is Shape.PROSE or is_item:
            for number in range(block.start, block.start + 1 if settled else block.end):
                line = lines[number]
                if len(line) < 300 and indent_of(line) < 4 and _MAY_NAME_RELEASE.search(line):
                    yield from _line_candidate(lines, number)


def centred_candidates(lines: list[str], blocks: list[Block]) -> Iterator[Candidate]:
    """Lines of a title block, at any indent, that end in their version: the last resort of a file with no headings."""
    for number in _outside_code(blocks):
        line = lines[number].strip()
        if len(line) < 80 and "version" in line.lower() and not BULLET.match(line) and not line.endswith("."):
            title = read_title(plain_title(line))
            near_gap = number < 2 or not all(map(str.strip, lines[number - 2 : number]))
            if title and near_gap and not title.after and (title.since or not title.before):
                yield Candidate(number, LINE_LEVEL, title, "", bool(title.date))


def listed_candidates(lines: list[str], blocks: list[Block]) -> Iterator[Candidate]:
    """Lines such as `1.2.0: Fix the horn`, which in a file with other headings are only notes."""
    for number in _outside_code(blocks):
        line = lines[number]
        bullet = BULLET.match(line)
        head = _BEFORE_WORDS.match(plain_title(line[bullet.end() if bullet else 0 :])) if indent_of(line) < 4 else None
        if head and (title := read_title(head[1])) and not (title.before or title.after or title.weak):
            yield Candidate(number, LINE_LEVEL, title, bullet[0].rstrip() if bullet else "", bool(title.date))


def _outside_code(blocks: list[Block]) -> Iterator[int]:
    return (number for block in blocks if block.shape is not Shape.CODE for number in range(block.start, block.end))


def _line_candidate(lines: list[str], number: int) -> Iterator[Candidate]:
    line = lines[number]
    bullet = BULLET.match(line)
    text = plain_title(line[bullet.end() if bullet else 0 :])
    title = read_title(text) if len(text) <= 120 else None
    if not title or len(title.before) > 3 or MAKES_A_SENTENCE.intersection(title.before):
        return
    has_words = bool(title.after or (title.before and not title.lead.startswith("changes in")))
    is_sentence = len(title.after) > 8 or (has_words and text.endswith((".", ",")))
    if (is_sentence and not title.date) or re.search(r"#\d+\W*$|,v \d", text):
        return
    dated = bool(title.date) or (not bullet and _date_follows(lines, number + 1))
    following = next((other for other in lines[number + 1 : number + 4] if other.strip()), "")
    is_outline = line.startswith("* ") and following.startswith(("** ", "- "))
    is_deeper = indent_of(following) > indent_of(line) or is_outline
    opens_body = is_deeper or (not bullet and bool(BULLET.match(following)))
    after_gap = number == 0 or not any(character.isalnum() for character in lines[number - 1][:200])
    if dated or opens_body or (after_gap and (not bullet or title.version == UNRELEASED)):
        form = line[: bullet.end()].rstrip() if bullet else " " * indent_of(line)
        yield Candidate(number, LINE_LEVEL, title, form, dated, after_gap or opens_body)


def _date_follows(lines: list[str], number: int) -> bool:
    following = next((line for line in lines[number : number + 3] if line.strip()), "")
    return len(following) < 100 and date_line(plain_title(following)) is not None
