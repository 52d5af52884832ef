"""Load all that was asked for. Jobs run side by side, and one that fails does not hold up the rest."""

import sys
import threading
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from relnotes.catalog.catalog import Catalog
from relnotes.documents.document import failure
from relnotes.errors import DamagedCacheError, SourceError, TooLargeError
from relnotes.fetching.sharing import one_load
from relnotes.loading.job_run import JobRun, are_intact
from relnotes.loading.jobs import Job, plan_jobs
from relnotes.loading.messages import Arrived, Matched, Message, Progress
from relnotes.loading.opening import Opening
from relnotes.projects.project import Loaded, Project
from relnotes.storage import cache
from relnotes.text.versions import parse_version

if TYPE_CHECKING:
    from relnotes.loading.pool import Pool

_JOBS_AT_ONCE = 16
_SECONDS_A_BUMP_IS_KEPT = 24 * 3600


def load(opening: Opening, send: Callable[[Message], None], with_snapshots: bool = False) -> None:
    """Send the projects as they arrive, and then their mentions. Raises `SourceError` if nothing could be read."""
    plan = plan_jobs(opening)
    if opening.diff or sum(bool(job.identity.name) for job in plan.jobs) > 1:
        send(Arrived({number: (_listed(job),) for number, job in enumerate(plan.jobs) if job.identity.name}))
    projects = _Load(opening, plan.jobs, send, with_snapshots).run()
    if plan.repository_root or opening.match or opening.watch or opening.advisories:
        from relnotes.loading.reviewing import review  # browsing alone needs none of it

        send(review(opening, list(map(Project, projects)), plan.repository_root, send))


def load_all(opening: Opening, report: Callable[[Progress], None] = lambda _: None) -> list[Arrived | Matched]:
    """Load in this process, and return the results once all is done."""
    results: list[Arrived | Matched] = []

    def take(message: Message) -> None:
        if isinstance(message, Progress):
            report(message)
        elif isinstance(message, Arrived | Matched):
            results.append(message)

    try:
        load(opening, take)
    except DamagedCacheError:  # it has been removed, so this time the sources are read
        load(opening, take)
    return results


def stop_commands() -> None:
    """Stop every git or package client that is still running. For a process that is about to end."""
    if running := sys.modules.get("relnotes.fetching.programs"):
        running.stop_all()


class _Load:
    def __init__(
        self, opening: Opening, jobs: list[Job], send: Callable[[Message], None], with_snapshots: bool
    ) -> None:
        self._opening = opening
        self._jobs = jobs
        self._send = send
        self._with_snapshots = with_snapshots
        self._results: dict[int, tuple[Loaded, ...]] = {}
        self._lock = threading.Lock()
        self._started_pool: Pool | None = None

    def run(self) -> list[Loaded]:
        try:
            with one_load():
                self._run_jobs()
        finally:
            if self._started_pool:
                self._started_pool.close()
        projects = [project for _, own in sorted(self._results.items()) for project in own]
        if not self._opening.diff and not any(map(_has_something_to_show, projects)):
            problems = "\n".join(dict.fromkeys(gap.text for project in projects for gap in project.gaps))
            raise SourceError(problems or "The folder holds only empty or binary files. Pass a changelog.")
        if len(self._jobs) == 1:
            self._send(Arrived(self._results))
        cache.prune_if_written()
        return projects

    def _run_jobs(self) -> None:
        if len(self._jobs) == 1 and not self._opening.diff:
            self._results[0] = self._projects_of(0, self._send)
            return
        from concurrent.futures import ThreadPoolExecutor, as_completed  # slow to import

        threads = ThreadPoolExecutor(_JOBS_AT_ONCE)
        try:
            futures = {threads.submit(self._projects_or_gap, number): number for number in range(len(self._jobs))}
            self._send(Progress(f"Loading {len(futures)} projects", 0))
            for done, future in enumerate(as_completed(futures), 1):
                projects = self._results[futures[future]] = future.result()
                self._send(Arrived({futures[future]: projects}))
                self._send(Progress(f"Loaded {done} of {len(futures)} projects", done / len(futures)))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _projects_or_gap(self, number: int) -> tuple[Loaded, ...]:
        job = self._jobs[number]
        try:
            return self._package_of_diff(number) if job.locked else self._projects_of(number, self._report_of(job))
        except (SourceError, TooLargeError) as error:
            gap = failure(SourceError(str(error)))._replace(is_failure=not job.locked)
            return (_listed(job)._replace(complete=True, gaps=(gap,)),)

    def _projects_of(self, number: int, report: Callable[[Progress], None]) -> tuple[Loaded, ...]:
        job = self._jobs[number]
        is_shown = self._with_snapshots and not job.locked  # a package's few notes are not worth showing twice
        show = (lambda projects: self._send(Arrived({number: projects}))) if is_shown else None
        return JobRun(job, self._pool, report).run(show)

    def _package_of_diff(self, number: int) -> tuple[Loaded, ...]:
        """The notes between two published versions seldom change, so a whole result is kept for a day."""
        job = self._jobs[number]
        if not job.request.sources:
            return (_listed(job),)
        slot = cache.slot("bump", job._replace(request=job.request._replace(offline=False, refresh=False)))
        project = cache.cached(
            slot,
            lambda: self._projects_of(number, self._report_of(job))[0],
            refresh=job.request.refresh,
            max_age=_SECONDS_A_BUMP_IS_KEPT,
            use_if=lambda kept: are_intact([kept]),
            keep_if=lambda made: not job.request.offline and _is_whole(made, job),
        )
        return (project._replace(gaps=tuple(gap._replace(is_failure=False) for gap in project.gaps)),)

    def _report_of(self, job: Job) -> Callable[[Progress], None]:
        """Among a few jobs each tells what it is doing; among many, only their count is worth reading."""

        def report(progress: Progress) -> None:
            if len(self._jobs) - len(self._results) <= 3:
                self._send(
                    progress._replace(fraction=(len(self._results) + (progress.fraction or 0)) / len(self._jobs))
                )

        return report

    def _pool(self) -> "Pool":
        from relnotes.loading.pool import Pool  # a cached load never needs the readers

        with self._lock:
            self._started_pool = self._started_pool or Pool(self._opening.encoding)
            return self._started_pool


def _listed(job: Job) -> Loaded:
    """A project before its notes arrive. A package that was added or removed has none to wait for."""
    identity = job.identity._replace(name=job.identity.name or "other sources")
    return Loaded(job.key, b"", not job.request.sources, identity, locked=job.locked)


def _has_something_to_show(project: Loaded) -> bool:
    """A package whose notes cannot be found has its gap to show, unless looking for them failed."""
    return bool(project.stored or (project.identity.ecosystem and not any(gap.is_failure for gap in project.gaps)))


def _is_whole(project: Loaded, job: Job) -> bool:
    """Whether a result is worth keeping. Notes that lack the new version may be there in an hour."""
    if not project.stored or not all(gap.is_acceptable for gap in project.gaps):
        return False
    if project.ends:
        return True
    target = parse_version(job.request.to_version or "")
    with closing(Catalog(project.stored)) as catalog:
        return any(parse_version(release.version) == target for release in catalog.releases)
