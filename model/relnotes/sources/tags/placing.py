"""Tell which notes a range adds, by whether the files at its target and at its start have their words."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching.unpacking import unpacked
from relnotes.sources.git.repository import Repository
from relnotes.sources.git.tree import CommitTree
from relnotes.sources.tags.outline import NoteLines

_ADDRESS = re.compile(rb"https?://[^\s)>]+")
_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_OTHER_SIGNS = re.compile(r"[^\x00-\x7f\w]+")  # curly quotes, dashes and the like
_NEIGHBOURS = 3  # lines on each side of a note


class EndFiles(NamedTuple):
    """The files at one end of the range."""

    tree: CommitTree
    all_notes: Callable[[], Sequence[Document]]  # searches the tree, which is needed only if a file has moved


def added_notes(
    repository: Repository, notes: Mapping[str, tuple[Document, Sequence[NoteLines]]], start: EndFiles, target: EndFiles
) -> set[tuple[str, int]]:
    """The location and first line of those of the notes, given by path, that the target has more often than the start.

    Comparing words spares parsing the start's files, and holds when lines are wrapped or marked up anew.
    """
    items = {path: [end.tree.item(path) for end in (start, target)] for path in notes}
    changed = [path for path, (old, new) in items.items() if notes[path][1] and (not old or old != new)]
    repository.blobs([item.object_id for path in changed for item in items[path] if item and item.kind == "file"])
    words_before, words_after = map(_words_by_path, (start, target))
    added: set[tuple[str, int]] = set()
    for path in changed:
        document, own = notes[path]
        lines, before, after = _content(document).splitlines(), words_before(path), words_after(path)
        added.update((document.location, note.first) for note in own if _is_new(note, lines, before, after))
    return added


def _is_new(note: NoteLines, lines: list[bytes], before: bytes, after: bytes) -> bool:
    """Words that have only become more frequent are old where they stand between the same lines as before."""
    start, end = note.first - 1, note.last
    above, words, below = (
        _words(b"\n".join(part))
        for part in (lines[max(0, start - _NEIGHBOURS) : start], lines[start:end], lines[end : end + _NEIGHBOURS])
    )
    return bool(words) and after.count(words) > before.count(words) and above + words + below not in before


def _words_by_path(end: EndFiles) -> Callable[[str], bytes]:
    everything = cache(lambda: _words_of(end.all_notes()))

    def words_at(path: str) -> bytes:
        item = end.tree.item(path)
        return _words_of(end.tree.documents([path]).values()) if item and item.kind == "file" else everything()

    return words_at


def _words_of(documents: Iterable[Document | SourceError]) -> bytes:
    return b"\n".join(_words(_content(document)) for document in documents)


def _content(document: Document | SourceError) -> bytes:
    if isinstance(document, SourceError):
        raise document
    return unpacked(document.read(), document.name)


def _words(text: bytes) -> bytes:
    letters = _ADDRESS.sub(b"", text).translate(None, _NO_LETTERS).lower()
    return letters if letters.isascii() else _OTHER_SIGNS.sub("", letters.decode(errors="replace")).encode()
