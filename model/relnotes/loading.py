"""From a request to a catalog, by way of the cache, with snapshots on the way for those who cannot wait."""

import marshal
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from relnotes import cache
from relnotes.catalog.catalog import Catalog
from relnotes.errors import DamagedCacheError, SourceError, TooLargeError
from relnotes.sources import decoding
from relnotes.sources.document import Document, Gathered, Request
from relnotes.sources.gathering import gather, origin_of

if TYPE_CHECKING:
    from relnotes.catalog.builder import Builder
    from relnotes.catalog.part import Part

_PREVIEW_LENGTH = 60_000
_SNAPSHOT_GROWTH = 4


@dataclass(frozen=True, slots=True)
class Progress:
    label: str
    fraction: float | None = None


@dataclass(frozen=True, slots=True)
class Loaded:
    """A catalog that any process can open: a file in the cache or, failing that, its bytes."""

    stored: Path | bytes
    complete: bool
    origin: str
    repository: str | None
    warnings: tuple[str, ...]
    failures: tuple[str, ...]
    range_only: bool


class Project:
    """The release notes of one project, ready to be viewed. Its attributes are internal."""

    def __init__(self, loaded: Loaded, name: str | None = None) -> None:
        self.catalog = Catalog(loaded.stored)
        self.loaded = replace(loaded, stored=b"")
        self.is_named = name is not None
        self.repository = loaded.repository or self.catalog.repository
        self.name = name or self.repository or loaded.origin
        if isinstance(loaded.stored, Path) and not loaded.complete:
            cache.discard(loaded.stored)  # the open file stays readable

    @property
    def warnings(self) -> list[str]:
        found = [*self.loaded.failures, *self.loaded.warnings, *self.catalog.warnings]
        if self.loaded.complete and not self.catalog.size:
            found.append("The sources hold no notes.")
        elif self.loaded.complete and not any(shelf.version for shelf in self.catalog.releases):
            found.append('No release was found, so all notes are under "No version".')
        return found


def load_project(
    request: Request, name: str | None = None, report: Callable[[Progress], None] | None = None
) -> Project:
    report = report or (lambda progress: None)
    try:
        return Project(load(request, report), name)
    except DamagedCacheError:
        return Project(load(request, report), name)


def load(request: Request, report: Callable[[Progress], None], show: Callable[[Loaded], None] | None = None) -> Loaded:
    """Load everything. `show` is given ever larger snapshots meanwhile, starting with the newest notes."""
    gathered = gather(request, lambda label: report(Progress(label)))
    job = _Job(request, gathered)
    slot = cache.slot("catalog", [job.key(document) for document in gathered.documents])
    if gathered.documents and not request.refresh and cache.is_intact(slot):
        return job.loaded(slot, complete=True)
    return job.build(slot, report, show)


class _Job:
    def __init__(self, request: Request, gathered: Gathered) -> None:
        self._request = request
        self._gathered = gathered
        self._unread: list[str] = []

    def key(self, document: Document) -> tuple[object, ...]:
        return document.name, document.location, document.stamp, document.package, self._request.encoding

    def loaded(self, stored: Path | bytes, complete: bool) -> Loaded:
        gathered = self._gathered
        origin = ", ".join(sorted(set(map(origin_of, self._request.sources))))
        failures = tuple(dict.fromkeys([*gathered.failures, *self._unread]))
        return Loaded(
            stored, complete, origin, gathered.repository, tuple(gathered.warnings), failures, gathered.range_only
        )

    def build(self, slot: Path, report: Callable[[Progress], None], show: Callable[[Loaded], None] | None) -> Loaded:
        from relnotes.catalog.builder import Builder  # a cached load never needs the readers

        builder = Builder()
        documents = self._gathered.documents
        total, done, shown, read = sum(document.size + 1 for document in documents), 0, 0, 0
        for document in documents:
            report(Progress(f"Reading {document.name}", done / total))
            if part := self._part(document, show if not builder.size else None):
                builder.add(document, part)
                read += 1
            done += document.size + 1
            # Snapshots grow by a factor, so all of them together cost less than the last.
            if show and builder.size > _SNAPSHOT_GROWTH * shown and done < (0.5 * total if shown else total):
                shown = builder.size
                show(self._snapshot(builder))
        if not read:
            builder.close()
            failures = dict.fromkeys([*self._gathered.failures, *self._unread])
            raise SourceError("\n".join(failures) or "The folder holds only empty or binary files. Pass a changelog.")
        report(Progress("Indexing", 1))
        builder.finish()
        cache.prune()
        # A catalog that lacks a file is not kept, so that the failure is met and reported again.
        stored = slot if not self._unread and cache.fill(slot, builder.save) else builder.image()
        builder.close()
        return self.loaded(stored, complete=True)

    def _snapshot(self, builder: "Builder") -> Loaded:
        builder.finish()
        slot = cache.slot("snapshot", os.urandom(8))
        return self.loaded(
            slot if builder.size > 2000 and cache.fill(slot, builder.save) else builder.image(), complete=False
        )

    def _part(self, document: Document, show: Callable[[Loaded], None] | None) -> "Part | None":
        from relnotes.catalog.part import Part, make_part

        slot = cache.slot("part", self.key(document))
        if not self._request.refresh and (stored := cache.read(slot)):
            try:
                return Part(*marshal.loads(zlib.decompress(stored)))
            except zlib.error:
                cache.discard(slot)
        try:
            text = decoding.decode(
                decoding.unpacked(document.read(), document.name), document.name, self._request.encoding
            )
            if show and len(text) > 2 * _PREVIEW_LENGTH and text.lstrip()[0] not in "[{":
                self._preview(document, text, show)
            part = make_part(text, document.name)
        except TooLargeError:
            raise
        except SourceError as error:
            if not (document.incidental and isinstance(error, decoding.NotNotesError)):
                self._unread.append(str(error))
            return None
        cache.write(slot, zlib.compress(marshal.dumps(tuple(part)), 1))
        return part

    def _preview(self, document: Document, text: str, show: Callable[[Loaded], None]) -> None:
        """Show the top of a long first document before reading all of it."""
        from relnotes.catalog.builder import Builder
        from relnotes.catalog.part import make_part

        builder = Builder()
        builder.add(document, make_part(text[: text.rfind("\n\n", 0, _PREVIEW_LENGTH) + 1], document.name))
        if builder.size:
            show(self._snapshot(builder))
        builder.close()
