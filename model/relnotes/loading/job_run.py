"""Run one job: gather its sources, complete them from their tags, and build their catalogs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from relnotes.documents.document import Document
from relnotes.documents.excerpt import ReleaseWindow
from relnotes.loading.documents import Built, Found, in_reading_order
from relnotes.loading.jobs import Job
from relnotes.loading.messages import Progress
from relnotes.projects.naming import name_of_source
from relnotes.projects.project import Identity, Loaded
from relnotes.sources.ends import Completion
from relnotes.sources.gathered import Gathered
from relnotes.sources.gathering import gather
from relnotes.storage import cache

if TYPE_CHECKING:
    from relnotes.loading.pool import Pool
    from relnotes.sources.tags.outline import ListedRelease

Show = Callable[[tuple[Loaded, ...]], None]


class JobRun:
    def __init__(self, job: Job, pool: "Callable[[], Pool]", report: Callable[[Progress], None]) -> None:
        self._job = job
        self._pool = pool
        self._report = report
        self._origins = job.identity.sources
        self._sources: list[Gathered] = []
        self._completions: dict[int, Completion] = {}

    def run(self, show: Show | None) -> tuple[Loaded, ...]:
        """`show` is given ever larger snapshots meanwhile, starting with the newest notes."""
        for source in self._job.request.sources:
            size = sum(document.size for one in self._sources for document in one.documents)
            self._sources.append(gather(source, self._job.request, lambda label: self._report(Progress(label)), size))
        found = in_reading_order(self._sources, self._origins)
        opened = {number: one.opened for number, one in enumerate(self._sources) if one.opened}
        request = self._job.request
        # Without a range, the files show while the tags are fetched. With one, only its releases are parsed, and once.
        is_early = not (opened and (request.from_version or request.to_version))
        if not opened or (show and is_early):
            built = self._build(found, show)
            if not opened:
                return self._projects(found, built, complete=True)
            if show and built:
                show(self._projects(found, built, complete=False))
        from relnotes.sources.tags.completing import complete  # a file needs none of it

        for number, repository in opened.items():
            self._completions[number] = complete(
                repository, request, self._sources[number], self._outline, self._others(number)
            )
        found = in_reading_order(self._sources, self._origins)
        return self._projects(found, self._build(found, None if is_early else show), complete=True)

    def _others(self, number: int) -> list[Document]:
        """The documents of the other sources that were given the same name."""
        others = [one for one in self._sources if one is not self._sources[number] and self._job.identity.name]
        return [document for one in others for document in one.documents]

    def _outline(self, documents: Sequence[Document], window: ReleaseWindow | None) -> "list[list[ListedRelease]]":
        request = self._job.request

        def read() -> "list[list[ListedRelease]]":
            from relnotes.loading.outlining import outline  # a cached load never needs the readers

            self._report(Progress(f"Reading {documents[0].name}"))
            return outline(documents, window, request.encoding, self._pool())

        slot = cache.slot("outline", [one.key for one in documents], window, request.encoding)
        return cache.cached(slot, read, refresh=request.refresh, keep_if=all) if documents else []

    def _build(self, found: list[Found], show: Show | None) -> list[Built]:
        """A load whose documents are all as they were parses nothing, not even to group them."""
        request, as_one = self._job.request, bool(self._job.identity.name)
        keys = [(one.document.key, one.document.incidental, one.document.is_guide, *one[1:]) for one in found]
        slot = cache.slot("projects", keys, as_one, request.encoding)

        def build() -> list[Built]:
            from relnotes.loading.building import Build  # a cached load never needs the readers

            snapshot = (lambda built: show(self._projects(found, built, complete=False))) if show else None
            return Build(found, as_one, request, self._pool(), self._report).run(slot.name, snapshot)

        return (
            cache.cached(slot, build, refresh=request.refresh, use_if=are_intact, keep_if=_are_final) if found else []
        )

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
        completions = [self._completions[number] for number in numbers if number in self._completions]
        placed = next((one for one in completions if one.ends or one.placement), Completion())
        tags = tuple(tag for one in completions for tag in one.tags)
        return Loaded(
            key=key,
            stored=built.stored,
            complete=complete,
            identity=_identity(self._job.identity, built.identity, sources, origins),
            warnings=tuple(dict.fromkeys(text for one in sources for text in one.warnings)),
            gaps=tuple(dict.fromkeys([*(gap for one in sources for gap in one.gaps), *built.gaps])),
            tags=tags,
            fetched=(request.from_version, request.to_version) if any(one.range_only for one in sources) else None,
            locked=self._job.locked,
            ends=placed.ends,
            placement=placed.placement,
            window=next((one.window for one in completions if one.window), None),
            only_in_guides=built.only_in_guides,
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


def _are_final(projects: Sequence[Built]) -> bool:
    """A file that could not be read is tried again next time, and so is a catalog that the cache did not take."""
    is_in_memory = any(one.stored and isinstance(one.stored, bytes) for one in projects)
    return not is_in_memory and not any(gap.is_failure for one in projects for gap in one.gaps)


def _sources_of(built: Built, found: list[Found]) -> list[int]:
    return sorted({found[index].source for index in built.members})
