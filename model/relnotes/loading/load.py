"""From a request to a catalog: out of the cache if it is there, and built otherwise."""

from collections.abc import Callable
from pathlib import Path

from relnotes.errors import DamagedCacheError
from relnotes.loading.messages import Loaded, Progress, Request
from relnotes.projects.project import Project
from relnotes.sources.gathering import gather
from relnotes.sources.spelling import origin_of
from relnotes.storage import cache


def load_project(
    request: Request, name: str | None = None, report: Callable[[Progress], None] = lambda _: None
) -> Project:
    try:
        return Project(load(request, report), name)
    except DamagedCacheError:
        return Project(load(request, report), name)


def load(request: Request, report: Callable[[Progress], None], show: Callable[[Loaded], None] | None = None) -> Loaded:
    """Load everything. `show` is given ever larger snapshots meanwhile, starting with the newest notes."""
    gathered = gather(request, lambda label: report(Progress(label)))
    origin = ", ".join(sorted(set(map(origin_of, request.sources))))

    def loaded(stored: Path | bytes, complete: bool) -> Loaded:
        warnings, failures = tuple(gathered.warnings), tuple(dict.fromkeys(gathered.failures))
        return Loaded(stored, complete, origin, gathered.repository, warnings, failures, gathered.range_only)

    slot = cache.slot("catalog", [document.key for document in gathered.documents], request.encoding)
    if gathered.documents and not request.refresh and cache.is_intact(slot):
        return loaded(slot, complete=True)
    from relnotes.loading.building import build  # a cached load never needs the readers

    snapshot = (lambda stored: show(loaded(stored, complete=False))) if show else None
    return loaded(build(request, gathered, slot, report, snapshot), complete=True)
