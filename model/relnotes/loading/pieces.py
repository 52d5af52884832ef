"""Cut a long document at its release headings, so that all cores can parse it and none holds all its notes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.documents.document import Document

WORTH_CUTTING = 2_000_000
_PIECE_LENGTH = 400_000
_DEFINITION = re.compile(r"^\[([^\]\n]{1,200})\]: .*", re.MULTILINE)  # "[#12]: https://example.org/pull/12"
_LABEL = re.compile(r"\[([^\[\]\n]{1,200})\]")


class DocumentPiece(NamedTuple):
    """A whole document if there is no `text`."""

    document: Document
    text: str | None = None
    lines_before: int = 0

    @property
    def size(self) -> int:
        return self.document.size if self.text is None else len(self.text)


def cut(document: Document, text: str, heading_start: str) -> Iterator[DocumentPiece]:
    """`heading_start` is what stands before the version in its release headings, such as "## v"."""
    heading = re.compile(rf"\n\n(?={re.escape(heading_start)}\d+\.\d)", re.IGNORECASE)
    definitions = {match[1].lower(): match[0] for match in reversed(list(_DEFINITION.finditer(text)))}
    start = lines_before = 0
    while start < len(text):
        end = _next_cut(text, start, heading)
        own = text[start:end]
        labels = dict.fromkeys(map(str.lower, _LABEL.findall(own))) if definitions else ()
        yield DocumentPiece(
            document, "\n".join([own, *(definitions[one] for one in labels if one in definitions)]), lines_before
        )
        start, lines_before = end, lines_before + own.count("\n")


def _next_cut(text: str, start: int, heading: re.Pattern[str]) -> int:
    """The first heading that is far enough on, and not in a block of code."""
    fences, counted = 0, start
    for match in heading.finditer(text, start + _PIECE_LENGTH):
        fences, counted = fences + text.count("\n```", counted, match.start()), match.start()
        if fences % 2 == 0:
            return match.end()
    return len(text)
