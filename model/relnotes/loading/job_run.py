"""Run one job: gather its sources, build their catalogs, and fill in the releases that the files lack."""

import pickle
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from relnotes.catalog.catalog import Catalog
from relnotes.documents.document import failure
from relnotes.errors import SourceError, TooLargeError
from relnotes.loading.documents import Built, Found, in_reading_order
from relnotes.loading.jobs import Job
from relnotes.loading.messages import Progress
from relnotes.projects.naming import name_of_source
from relnotes.projects.project import Identity, Loaded
from relnotes.sources.gathered import Gathered, Releases
from relnotes.sources.gathering import gather
from relnotes.storage import cache

if TYPE_CHECKING:
    from relnotes.loading.pool import Pool

Show = Callable[[tuple[Loaded, ...]], None]


class JobRun:
    def __init__(self, job: Job, pool: "Callable[[], Pool]", report: Callable[[Progress], None]) -> None:
        self._job = job
        self._pool = pool
        self._report = report
        self._origins = job.identity.sources
        self._sources: list[Gathered] = []

    def run(self, show: Show | None) -> tuple[Loaded, ...]:
        """`show` is given ever larger snapshots meanwhile, starting with the newest notes."""
        for source in self._job.request.sources:
            size = sum(document.size for one in self._sources for document in one.documents)
            self._sources.append(gather(source, self._job.request, lambda label: self._report(Progress(label)), size))
        found = in_reading_order(self._sources, self._origins)
        snapshot = (lambda built: show(self._projects(found, built, complete=False))) if show else None
        built = self._build(found, bool(self._job.identity.name), snapshot)
        if any(one.fill for one in self._sources):
            if snapshot and built:
                snapshot(built)
            found, built = self._filled(found, built)
        return self._projects(found, built, complete=True)

    def _build(self, found: list[Found], as_one: bool, show: Callable[[list[Built]], None] | None) -> list[Built]:
        """A load whose documents are all as they were parses nothing, not even to group them."""
        request = self._job.request
        keys = [(one.document.key, one.document.incidental, *one[1:]) for one in found]
        slot = cache.slot("projects", keys, as_one, request.encoding)
        if not found:
            return []
        if not request.refresh and (built := _kept(slot)) is not None:
            return built
        from relnotes.loading.building import Build  # a cached load never needs the readers

        built = Build(found, as_one, request, self._pool(), self._report).run(slot.name, show)
        # A file that could not be read is tried again next time.
        if not any(gap.is_failure for one in built for gap in one.gaps) and not any(_is_image(one) for one in built):
            cache.write(slot, pickle.dumps(built))
        return built

    def _filled(self, found: list[Found], built: list[Built]) -> tuple[list[Found], list[Built]]:
        for number, source in enumerate(self._sources):
            if not source.fill:
                continue
            own = next((one for one in built if self._job.identity.name or number in _sources_of(one, found)), None)
            before = len(source.documents)
            try:
                source.fill(_releases_with_notes(own, source))
            except TooLargeError:
                raise
            except SourceError as error:
                source.gaps.append(failure(error))
            if added := [
                Found(one, number, self._origins[number], source.repository) for one in source.documents[before:]
            ]:
                members = [*(own.members if own else ()), *range(len(found), len(found) + len(added))]
                found = [*found, *added]
                rebuilt = self._build([found[index] for index in members], True, None)
                built = [
                    *(one for one in built if one is not own),
                    *(one._replace(members=tuple(members)) for one in rebuilt),
                ]
        return found, built

    def _projects(self, found: list[Found], built: list[Built], complete: bool) -> tuple[Loaded, ...]:
        """In the order of their sources. A source that gave no document is a project too, to hold its gap."""
        everything = list(range(len(self._sources)))
        if self._job.identity.name:
            own = built[0] if built else Built((), b"", Identity(""), ())
            return (self._loaded(self._job.key, own, everything, self._origins, complete),)
        owners = [_sources_of(one, found) for one in built]
        projects = []
        for one, numbers in zip(built, owners, strict=True):
            key = f"\n{one.members[0]}"  # no name holds a line break, so no named job has this key
            projects.append(
                (numbers[0], self._loaded(key, one, numbers, self._reopening(one, found, owners), complete))
            )
        for number in everything if complete else ():
            if not any(number in numbers for numbers in owners):
                empty = Built((), b"", Identity(name_of_source(self._origins[number]), "the name of its source"), ())
                projects.append((number, self._loaded(f"\n{number}?", empty, [number], [self._origins[number]], True)))
        return tuple(project for _, project in sorted(projects, key=lambda pair: pair[0]))

    def _reopening(self, built: Built, found: list[Found], owners: list[list[int]]) -> list[str]:
        """Its sources or, of a folder that holds other projects too, its own files."""
        own = [found[index] for index in built.members]
        shared = {number for number in {one.source for one in own} if sum(number in numbers for numbers in owners) > 1}
        return [one.document.location if one.source in shared else self._origins[one.source] for one in own]

    def _loaded(self, key: str, built: Built, numbers: list[int], origins: Sequence[str], complete: bool) -> Loaded:
        request, sources = self._job.request, [self._sources[number] for number in numbers]
        return Loaded(
            key=key,
            stored=built.stored,
            complete=complete,
            identity=_identity(self._job.identity, built.identity, sources, origins),
            warnings=tuple(dict.fromkeys(text for one in sources for text in one.warnings)),
            gaps=tuple(dict.fromkeys([*(gap for one in sources for gap in one.gaps), *built.gaps])),
            tags=tuple(tag for one in sources for tag in one.tags),
            fetched=(request.from_version, request.to_version) if any(one.range_only for one in sources) else None,
            locked=self._job.locked,
            ends=next((one.ends for one in sources if one.ends), None),
        )


def are_intact(projects: Sequence[Built | Loaded]) -> bool:
    """Whether the cache still has their catalogs."""
    return all(cache.is_intact(one.stored) for one in projects if isinstance(one.stored, Path))


def _identity(known: Identity, found: Identity, sources: list[Gathered], origins: Sequence[str]) -> Identity:
    """What the user or the sources said goes before what was found in the documents."""
    fetched_from = next((one.repository for one in sources if one.repository), None)
    return known._replace(
        name=known.name or found.name,
        basis=known.basis or found.basis,
        repository=fetched_from or found.repository,
        is_certain=bool(fetched_from),
        folder=next((one.folder for one in sources if one.folder), ""),
        product=found.product,
        sources=tuple(sorted(set(origins))),
        import_names=tuple(name for one in sources for name in one.import_names),
    )


def _kept(slot: Path) -> list[Built] | None:
    with suppress(pickle.UnpicklingError, EOFError, ValueError):
        built: list[Built] = pickle.loads(cache.read(slot) or b"")
        return built if are_intact(built) else None
    return None


def _is_image(built: Built) -> bool:
    return isinstance(built.stored, bytes) and bool(built.stored)


def _sources_of(built: Built, found: list[Found]) -> list[int]:
    return sorted({found[index].source for index in built.members})


def _releases_with_notes(built: Built | None, source: Gathered) -> Releases:
    """An upgrade guide does not count: it tells only a part of what a release brought."""
    guides = {document.location for document in source.documents if document.is_guide}
    with closing(Catalog(built.stored if built else b"")) as catalog:
        from_guides = set(catalog.serials_from(lambda one: one.location in guides)) if guides else set()
        written = [one for one in catalog.releases if not from_guides.issuperset(catalog.serials[one.start : one.stop])]
    return frozenset((release.package, release.version) for release in written)
