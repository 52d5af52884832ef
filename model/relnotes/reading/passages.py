"""The lines of one note, and whether the next block still belongs to them."""

import re
from dataclasses import dataclass
from enum import Enum

from relnotes.facts.kinds import Label
from relnotes.facts.trailers import Credits, take_trailer
from relnotes.reading.blocks import BULLET, Block, Shape, indent_of
from relnotes.reading.phrasing import has_reference
from relnotes.text.patterns import regex

# An advisory's "Affected versions:", which keeps its list.
VERSIONS_CAPTION = regex(r"\W*(?:affected|fixed|patched) versions", re.IGNORECASE)
_LONGEST_WITH_TRAILER = 200  # lines; it keeps a run of trailers from being searched again and again
LONE_REFERENCE = regex(r"\([`\[]?(?:gh-|#|:\w+:`)\d\S*(?: <\S*)?\)\.? *$")  # a line such as "(gh-12)"
# A paragraph that starts with one of these goes on with the one above.
_SAMPLE = r"(?:before|after|(?:for )?example|example usage|usage|old|new|becomes|or)\W*:\W*$"
_POINTER = r"see|for more (?:information|details)|contributed by|thanks to .{1,60} for (?:this|the|reporting)"
_CONTRAST = r"however|otherwise|previously|now(?=,)|instead(?=,)|before this change"
_CONSEQUENCE = r"as a result|therefore|this (?:means|is because|(?:only |also )?affects|is not)"
_DETAIL = r"in other words|in particular|as a start|for (?:example|instance)|note that|additionally(?=,)"
_CONNECTIVE = rf"{_CONTRAST}|{_CONSEQUENCE}|{_DETAIL}"
_REMEDY = r"there is no (?:known )?(?:mitigation|workaround)|as a workaround"
_FOLLOWS_ON = regex(rf"\W*(?:{_SAMPLE}|(?:{_POINTER}|{_CONNECTIVE}|{_REMEDY})\b)", re.IGNORECASE)


class Aside(Enum):
    """What a heading sets apart from the changes."""

    CREDITS = "credits"
    LINKS = "links"  # downloads, checksums and other releases


@dataclass(slots=True)
class Passage:
    """The lines of one note."""

    start: int
    end: int
    shape: Shape
    section: tuple[str, ...]
    lead_in: "Passage | None" = None  # the sentence that introduces its list
    item: str = ""  # the bullet to read in place of the first line, if that is a table's row or a heading
    headings: tuple[Block, ...] = ()  # those of a topic, its own first
    label: Label | None = None  # of the bullet above it, if that is only a label
    aside: Aside | None = None


def completed(label: Label, outer: Label | None) -> Label:
    """A label, with the kind and scopes of the label bullet above it where it has none."""
    return label._replace(kind=label.kind or outer.kind, scopes=label.scopes or outer.scopes) if outer else label


def ends_in_colon(passage: Passage, lines: list[str]) -> bool:
    return lines[passage.end - 1].rstrip().endswith(":")


def continues(passage: Passage, block: Block, lines: list[str]) -> bool:
    """Whether the block is more of the note right above it."""
    if block.shape in (Shape.CODE, Shape.TABLE):
        return True
    if block.shape is Shape.ITEM and passage.shape is Shape.ITEM:
        return _is_ragged_detail(passage, block, lines)
    depth = indent_of(lines[block.start]) - indent_of(lines[passage.start])
    if passage.shape is Shape.ITEM:
        return block.shape is Shape.PROSE and (depth > 0 or _is_trailer_of(passage, block, lines))
    if VERSIONS_CAPTION.match(lines[block.start]):
        return True
    if block.shape is Shape.PROSE and (_follows_on(passage, block, lines) or _is_trailer_of(passage, block, lines)):
        return True
    if block.shape is Shape.ITEM:
        return any(map(VERSIONS_CAPTION.match, lines[max(passage.start, passage.end - 40) : passage.end]))
    return depth >= 4 or (depth >= 2 and ends_in_colon(passage, lines) and block.start > passage.end)


def _is_ragged_detail(passage: Passage, block: Block, lines: list[str]) -> bool:
    """A list in line with a bullet's own later lines is part of it, even if Markdown asks for one more space.

    One of those lines must introduce the list, and the note ends with its references.
    """
    indent = indent_of(lines[block.start])
    if indent <= indent_of(lines[passage.start]) or passage.end - passage.start > _LONGEST_WITH_TRAILER:
        return False
    own = [line for line in lines[passage.start + 1 : passage.end] if line.strip() and indent_of(line) == indent]
    prose = [line for line in own if not BULLET.match(line)]
    return bool(prose) and prose[-1].rstrip().endswith(":") and not any(has_reference(line) for line in own[-1:])


def _follows_on(passage: Passage, block: Block, lines: list[str]) -> bool:
    """Whether the paragraph goes on from the one above. That must be a sentence, not a date, a badge or links."""
    return bool(_FOLLOWS_ON.match(lines[block.start][:200])) and lines[passage.start].lstrip(" *`:|")[:1].isalpha()


def _is_trailer_of(passage: Passage, block: Block, lines: list[str]) -> bool:
    """References alone on a line, such as "(#12)". A note that has its own does not take them."""
    line = lines[block.start]
    if block.end - block.start > 1 or not line.startswith("("):
        return False
    if not LONE_REFERENCE.match(line) and take_trailer(line, Credits()):
        return False
    is_short = passage.end - passage.start < _LONGEST_WITH_TRAILER
    return is_short and not any(re.search(r"#\d", above) for above in lines[passage.start : passage.end])
