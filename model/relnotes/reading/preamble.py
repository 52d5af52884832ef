"""What the lines around a release heading add to it: a date, or that it is yanked or still to come.

A document's title can add something to all its releases: that their notes are breaking changes.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from relnotes.facts.alerts import calls_for_action
from relnotes.reading.blocks import Block, Shape, block_at, front_matter_end
from relnotes.reading.headings.titles import Title, date_line, is_pending_line, opening_date, plain_title
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version

# "Note: This release has been yanked."
_YANKED_LINE = regex(r"\W*(?:note\W*)?(?:this (?:release|version) (?:has been|was|is) )?yanked\b", re.IGNORECASE)
# Under a heading that is only a date: "Ferry 2.1 is out!"
_ANNOUNCED = regex(r"(?:\S+ ){1,2}v?(\d+\.\d[\w.-]*) (?:is out|(?:has been |is )?released|is (?:now )?available)\W*")
_NOT_RELEASED = r"\W*(?:\S+ ){0,2}v?(\d[\d.]*) (?:has not(?: yet)? been|is not(?: yet)?) released(?: yet)?\W*"
_TITLE_FIELD = regex(r"title *[:=] *[\"']?([^\"']{1,200})")
_SAYS_CHANGELOG = regex(r"change.?log|release|history|news", re.IGNORECASE)


class Preamble(NamedTuple):
    title: Title
    used_line: int | None = None  # it holds only the date or the status, so it is no note


def read_preamble(
    title: Title, lines: list[str], blocks: list[Block], index: int, releases: Container[int]
) -> Preamble:
    """Complete the title of the release that `blocks[index]` heads."""
    above, below = block_at(blocks, index - 1), block_at(blocks, index + 1)
    if not title.date and above and above.shape is Shape.HEADING and above.level < blocks[index].level:
        title = title._replace(date=date_line(plain_title(above.title)))
    if not below or below.start in releases or below.shape in (Shape.CODE, Shape.TABLE):
        return Preamble(title)
    return _from_first_line(title, below, lines) or _from_opening_prose(title, blocks[index + 1 : index + 3], lines)


def warning_title(lines: list[str], blocks: list[Block], has_releases: bool) -> tuple[str, ...]:
    """The document's title, as the section of all its notes, if it is one such as "Breaking changes"."""
    titles = [field[1] for line in lines[: front_matter_end(lines)] if (field := _TITLE_FIELD.match(line))]
    if blocks and blocks[0].shape is Shape.HEADING and has_releases and _outranks_the_rest(blocks):
        titles.insert(0, blocks[0].title)
    warnings = (title for title in map(plain_title, titles) if calls_for_action(title))
    return next(((title,) for title in warnings if not _SAYS_CHANGELOG.search(title)), ())


def says_not_released(text: str, version: str) -> bool:
    """Whether the text is only a notice such as "Ferry 2.1 has not been released yet!" about this version."""
    notice = " released" in text and len(text) < 100 and re.fullmatch(_NOT_RELEASED, text)
    return bool(notice and version in (notice[1], f"{notice[1]}.0"))


def _outranks_the_rest(blocks: list[Block]) -> bool:
    """Otherwise the first heading is only a section above the first release."""
    first, *others = blocks
    return first.level == 1 and not any(block.level == 1 for block in others)


def _from_first_line(title: Title, block: Block, lines: list[str]) -> Preamble | None:
    """A line such as "Released on 2024-03-20", "Not yet released" or "Yanked"."""
    text = plain_title(block.title or lines[block.start]).lstrip("->+ ")
    if _YANKED_LINE.match(text):
        return Preamble(title._replace(yanked=True))
    if title.lead == "date" and (announced := _ANNOUNCED.fullmatch(text)) and parse_version(announced[1]):
        return Preamble(title._replace(version=announced[1], lead="", weak=False), block.start)
    if not title.date and (date := date_line(text)):
        return Preamble(title._replace(date=date, pending=False), block.start)
    if is_pending_line(text):
        return Preamble(title._replace(pending=True), block.start)
    return None


def _from_opening_prose(title: Title, blocks: list[Block], lines: list[str]) -> Preamble:
    """A date that shares the first lines of a release with a link, a name or a summary."""
    for block in blocks:
        if title.date or block.shape is not Shape.PROSE:
            break
        for line in lines[block.start : min(block.end, block.start + 2)]:
            text = plain_title(line)
            if date := date_line(text):
                return Preamble(title._replace(date=date), block.start if block.end - block.start == 1 else None)
            if date := opening_date(text):
                return Preamble(title._replace(date=date))
    return Preamble(title)
