"""Read the documents that are not cached, and merge all into a catalog."""

import marshal
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from relnotes.catalog.builder import Builder
from relnotes.catalog.parsed_document import Part, make_part
from relnotes.errors import SourceError, TooLargeError
from relnotes.loading import processes
from relnotes.loading.messages import Progress
from relnotes.sources.document import Document, Gathered, failure
from relnotes.sources.request import Request
from relnotes.storage import cache
from relnotes.text.decoding import NotNotesError, looks_garbled

Show = Callable[[Path | bytes], None]

_PREVIEW_LENGTH = 60_000
_SNAPSHOT_GROWTH = 4
_HEAD_START = 300_000
_WORTH_A_HELPER = 1_000_000


def build(
    request: Request, gathered: Gathered, slot: Path, report: Callable[[Progress], None], show: Show | None
) -> Path | bytes:
    """Documents that cannot be read are added to the failures of `gathered`."""
    documents, encoding = gathered.documents, request.encoding
    for document in documents if request.refresh else ():
        cache.discard(_slot_of(document, encoding))
    total, done, shown, is_whole, has_any = sum(document.size + 1 for document in documents), 0, 0, True, False
    with closing(Builder()) as builder, ExitStack() as helping:
        for number, document in enumerate(documents):
            # Not at once: the helper's start would take the processor from the browser's.
            if done - documents[number - 1].size - 1 < _HEAD_START <= done:
                helping.enter_context(_helper(documents[number:], encoding))
            report(Progress(f"Reading {document.name}", done / total))
            done += document.size + 1
            try:
                builder.add(document, _part(document, encoding, None if builder.size else show))
                has_any = True
            except TooLargeError:
                raise
            except SourceError as error:
                if not (document.incidental and isinstance(error, NotNotesError)):
                    gathered.gaps.append(failure(error))
                    is_whole = False
            # Snapshots grow by a factor, so all of them together cost less than the last.
            if show and builder.size > _SNAPSHOT_GROWTH * shown and done < (0.4 * total if shown else total):
                shown = builder.size
                show(_snapshot(builder))
        if not has_any:
            failures = "\n".join(dict.fromkeys(gap.text for gap in gathered.gaps))
            raise SourceError(failures or "The folder holds only empty or binary files. Pass a changelog.")
        report(Progress("Indexing", 1))
        builder.finish()
        cache.prune()
        # A catalog that lacks a file is not kept, so that the failure is met and reported again.
        return slot if is_whole and cache.fill(slot, builder.save) else builder.image()


def _slot_of(document: Document, encoding: str | None) -> Path:
    return cache.slot("part", document.key, encoding)


def _part(document: Document, encoding: str | None, show: Show | None) -> Part:
    slot = _slot_of(document, encoding)
    if stored := cache.read(slot):
        with suppress(ValueError, EOFError, TypeError):
            return Part(*marshal.loads(stored))
    text = document.text(encoding)
    if show and len(text) > 2 * _PREVIEW_LENGTH and not text[:99].lstrip().startswith(("{", "[\n", "[{")):
        with closing(Builder()) as preview:  # the top of a long first document, before reading all of it
            preview.add(document, make_part(text[: text.rfind("\n\n", 0, _PREVIEW_LENGTH) + 1], document.name))
            if preview.size:
                show(_snapshot(preview))
    part = make_part(text, document.name, document.version)
    if not encoding and looks_garbled(text):
        part.warnings.append(f"{document.name} looks garbled. Name its encoding, as in --encoding shift_jis.")
    cache.write(slot, marshal.dumps(tuple(part)))
    return part


def _snapshot(builder: Builder) -> Path | bytes:
    builder.finish()
    slot = cache.slot("snapshot", os.urandom(8))
    return slot if builder.size > 2000 and cache.fill(slot, builder.save) else builder.image()


@contextmanager
def _helper(documents: list[Document], encoding: str | None) -> Iterator[None]:
    """A second process fills the cache from the far end. Nothing depends on it; the two just meet sooner."""
    unread = [one for one in documents[:0:-1] if one.data is None and not cache.is_intact(_slot_of(one, encoding))]
    if sum(document.size for document in unread) < _WORTH_A_HELPER or (os.cpu_count() or 1) < 2:
        yield
        return
    with processes.start("relnotes.loading.building", "fill_cache") as helper:
        try:
            processes.send(helper, (unread, encoding))
            yield
        finally:
            helper.kill()


def fill_cache() -> None:
    """The helper's side."""
    documents, encoding = processes.receive()
    if hasattr(os, "nice"):
        os.nice(10)  # keys come first
    for document in documents:
        if cache.is_intact(_slot_of(document, encoding)):
            return
        with suppress(SourceError):
            _part(document, encoding, None)
