"""The lines of one note, and whether the next block still belongs to them."""

import re
from dataclasses import dataclass

from relnotes.facts.trailers import Credits, take_trailer
from relnotes.reading.blocks import Block, Shape, indent_of

# An advisory's "Affected versions:", which keeps its list.
VERSIONS_CAPTION = re.compile(r"\W*(?:affected|fixed|patched) versions", re.IGNORECASE)


@dataclass(slots=True)
class Passage:
    """The lines of one note."""

    start: int
    end: int
    shape: Shape
    section: tuple[str, ...]
    lead_in: "Passage | None" = None  # the sentence that introduces its list
    item: str = ""  # what its first line stands for, if that holds more than the note


def ends_in_colon(passage: Passage, lines: list[str]) -> bool:
    return lines[passage.end - 1].rstrip().endswith(":")


def continues(passage: Passage, block: Block, lines: list[str]) -> bool:
    """Whether the block is more of the note right above it."""
    if block.shape in (Shape.CODE, Shape.TABLE):
        return True
    if block.shape is Shape.ITEM and passage.shape is Shape.ITEM:
        return False
    depth = indent_of(lines[block.start]) - indent_of(lines[passage.start])
    if passage.shape is Shape.ITEM:
        return block.shape is Shape.PROSE and (depth > 0 or _is_trailer_of(passage, block, lines))
    if VERSIONS_CAPTION.match(lines[block.start]):
        return True
    if block.shape is Shape.ITEM:
        return any(map(VERSIONS_CAPTION.match, lines[max(passage.start, passage.end - 40) : passage.end]))
    return depth >= 4 or (depth >= 2 and ends_in_colon(passage, lines) and block.start > passage.end)


def _is_trailer_of(passage: Passage, block: Block, lines: list[str]) -> bool:
    """References alone on a line, such as "(#12)". A note that has its own does not take them."""
    line = lines[block.start]
    if block.end - block.start > 1 or not line.startswith("(") or take_trailer(line, Credits()):
        return False
    return not any(re.search(r"#\d", above) for above in lines[passage.start : passage.end])
