"""Keep a catalog for each project up to date while documents arrive, and with them evidence of whose they are."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from relnotes.catalog.builder import Builder
from relnotes.catalog.stored import ParsedDocument
from relnotes.loading.documents import Built, Found
from relnotes.loading.pieces import DocumentPiece
from relnotes.projects.grouping import Candidate, group, packages_of
from relnotes.projects.naming import identify
from relnotes.reading.evidence import Provenance
from relnotes.storage import cache
from relnotes.text.versions import parse_version
from relnotes.values import Gap

_WORTH_A_FILE = 2000  # notes; a smaller snapshot travels as bytes

_Addition = tuple[int, int, str | None]  # a document's index, the number of a piece of it, and its package


class Catalogs:
    def __init__(self, found: Sequence[Found], as_one: bool, reread: Callable[[DocumentPiece], ParsedDocument]) -> None:
        self.size = 0
        self._found = found
        self._as_one = as_one
        self._reread = reread
        self._candidates: dict[int, Candidate] = {}
        self._pieces: dict[int, list[DocumentPiece]] = {}
        self._releases: dict[int, set[tuple[str | None, str]]] = {}
        self._gaps: dict[int, Gap] = {}
        self._unfiled: dict[tuple[int, int], ParsedDocument] = {}
        self._builders: dict[int, tuple[Builder, list[_Addition]]] = {}  # by the first document of each project
        self._groups: list[list[int]] = []

    def add(self, index: int, piece: DocumentPiece, parsed: ParsedDocument) -> None:
        self._know(index, Provenance(*parsed.evidence))
        self._unfiled[index, len(self._pieces[index])] = parsed
        self._pieces[index].append(piece)
        package = self._found[index].document.package
        self._releases.setdefault(index, set()).update((one[1] or package, one[0]) for one, _ in parsed.runs if one)
        self.size += len(parsed.texts)

    def add_gap(self, index: int, gap: Gap) -> None:
        self._know(index, Provenance())
        self._gaps[index] = gap

    def file(self) -> None:
        """Put what was added into its project's catalog. One whose documents have changed begins anew."""
        indexes = list(self._candidates)
        numbers = [list(range(len(indexes)))] if self._as_one else group(list(self._candidates.values()))
        self._groups = [[indexes[number] for number in own] for own in numbers if own]
        builders = {}
        for members in self._groups:
            wanted = self._additions(members)
            builder, added = self._builders.get(members[0], (None, []))
            if builder and wanted[: len(added)] == added:
                del self._builders[members[0]]
            else:
                builder, added = Builder(), []
            for index, number, package in wanted[len(added) :]:
                parsed = self._unfiled.get((index, number)) or self._reread(self._pieces[index][number])
                builder.add(replace(self._found[index].document, package=package), parsed)
            builders[members[0]] = builder, wanted
        self.close()
        self._builders, self._unfiled = builders, {}

    def built(self, slot_key: object | None = None) -> list[Built]:
        """The projects so far. With a key they are final, and are kept in the cache under it."""
        self.file()
        candidates = [[self._candidates[index] for index in members] for members in self._groups]
        users = Counter(folder for own in candidates for folder in {one.folder for one in own})
        return [
            Built(
                tuple(members),
                self._stored(members, slot_key),
                identify(own, self._found[members[0]].root, shares_folder=users[own[0].folder] > 1),
                tuple(self._gaps[index] for index in members if index in self._gaps),
                self._only_in_guides(members),
            )
            for members, own in zip(self._groups, candidates, strict=True)
        ]

    def close(self) -> None:
        for builder, _ in self._builders.values():
            builder.close()

    def _know(self, index: int, evidence: Provenance) -> None:
        """A document's first piece says whose it is. Later ones only show how far its releases reach."""
        document, source, root, repository = self._found[index]
        if known := self._candidates.get(index):
            versions = known.evidence.versions + evidence.versions
            dates = sorted(known.evidence.dates + evidence.dates)
            evidence = known.evidence._replace(versions=versions[:1] + versions[-1:], dates=(*dates[:1], *dates[-1:]))
        self._candidates[index] = Candidate(
            document.location, evidence, source if root else None, repository, document.package
        )
        self._pieces.setdefault(index, [])

    def _only_in_guides(self, members: list[int]) -> frozenset[tuple[str | None, str]]:
        guides = {index for index in members if self._found[index].document.is_guide}
        if not guides:
            return frozenset()
        listed = (self._releases.get(index, ()) for index in members if index not in guides)
        written = {(package, parse_version(version)) for own in listed for package, version in own}
        named = (release for index in guides for release in self._releases.get(index, ()))
        return frozenset(one for one in named if (one[0], parse_version(one[1])) not in written)

    def _additions(self, members: list[int]) -> list[_Addition]:
        packages = packages_of([self._candidates[index] for index in members])
        return [
            (index, number, package)
            for index, package in zip(members, packages, strict=True)
            for number in range(len(self._pieces[index]))
        ]

    def _stored(self, members: list[int], slot_key: object | None) -> Path | bytes:
        builder, added = self._builders[members[0]]
        if not added:
            return b""
        builder.finish()
        slot = cache.slot("catalog", slot_key, members[0]) if slot_key else cache.slot("snapshot", os.urandom(8))
        return (
            slot if (slot_key or builder.size > _WORTH_A_FILE) and cache.fill(slot, builder.save) else builder.image()
        )
