"""What the tags' side needs to know of parsed documents. The loader, which parses, supplies it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from relnotes.documents.document import Document
from relnotes.documents.excerpt import ReleaseWindow


class NoteLines(NamedTuple):
    first: int  # counted from 1
    last: int
    text_hash: int  # the same for copies of a note, whatever their markup
    is_remark: bool  # prose without an alert


class ListedRelease(NamedTuple):
    """A release as one document has it."""

    package: str | None
    version: str | None
    notes: tuple[NoteLines, ...]  # only for the releases of the window that was asked for, and for no release


# The releases of each document. One that cannot be read has none.
Outliner = Callable[[Sequence[Document], ReleaseWindow | None], list[list[ListedRelease]]]
