"""From a request to a catalog: out of the cache if it is there, and built otherwise."""

from collections.abc import Callable
from pathlib import Path

from relnotes.catalog.catalog import Catalog
from relnotes.errors import DamagedCacheError
from relnotes.loading.documents import in_reading_order
from relnotes.loading.messages import Progress
from relnotes.projects.project import Identity, Loaded, Project
from relnotes.sources.document import Gathered
from relnotes.sources.gathering import gather
from relnotes.sources.request import Request
from relnotes.sources.spelling import origin_of
from relnotes.storage import cache


def load_project(
    request: Request, name: str | None = None, report: Callable[[Progress], None] = lambda _: None
) -> Project:
    try:
        return Project(load(request, name, report))
    except DamagedCacheError:
        return Project(load(request, name, report))


def load(
    request: Request, name: str | None, report: Callable[[Progress], None], show: Callable[[Loaded], None] | None = None
) -> Loaded:
    """Load everything. `show` is given ever larger snapshots meanwhile, starting with the newest notes."""
    found: list[Gathered] = []
    for source in dict.fromkeys(request.sources):
        size = sum(document.size for one in found for document in one.documents)
        found.append(gather(source, request, lambda label: report(Progress(label)), size))
    sources = tuple(sorted(set(map(origin_of, request.sources))))
    fetched_from = next((one.repository for one in found if one.repository), None)
    whole = Gathered(lambda label: None)

    def loaded(stored: Path | bytes, complete: bool) -> Loaded:
        repository, origin = fetched_from or Catalog(stored).repository, ", ".join(sources)
        identity = Identity(
            name or repository or origin, "", repository, bool(fetched_from), "", None, name, sources, origin
        )
        warnings = tuple(text for one in found for text in one.warnings)
        tags = tuple(tag for one in found for tag in one.tags)
        gaps = tuple(dict.fromkeys(whole.gaps))
        return Loaded(stored, complete, identity, warnings, gaps, tags, any(one.range_only for one in found))

    def catalog() -> Path | bytes:
        whole.documents = in_reading_order([document for one in found for document in one.documents])
        whole.gaps = [gap for one in found for gap in one.gaps]
        slot = cache.slot("catalog", [document.key for document in whole.documents], request.encoding)
        if whole.documents and not request.refresh and cache.is_intact(slot):
            return slot
        from relnotes.loading.building import build  # a cached load never needs the readers

        snapshot = (lambda stored: show(loaded(stored, complete=False))) if show else None
        return build(request, whole, slot, report, snapshot)

    if fills := [one.fill for one in found if one.fill]:
        releases = Catalog(catalog()).releases if any(one.documents for one in found) else []
        for fill in fills:
            fill(frozenset((one.package, one.version) for one in releases if one.span))
    return loaded(catalog(), complete=True)
