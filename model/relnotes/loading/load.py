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
from relnotes.loading.jobs import JOBS_AT_ONCE, SECONDS_A_BUMP_IS_KEPT, Job, jobs_of_sources
from relnotes.loading.messages import Arrived, Matched, Message, Progress
from relnotes.loading.opening import Opening
from relnotes.projects.project import Loaded, ProjectNotes
from relnotes.storage import cache
from relnotes.text.versions import parse_version

if TYPE_CHECKING:
    from relnotes.loading.pool import Pool


def load(opening: Opening, send: Callable[[Message], None], with_snapshots: bool = False) -> None:
    """Send the projects as they arrive, and then their mentions. Raises `SourceError` if nothing could be read."""
    loading = _Load(opening, send, with_snapshots)
    projects = loading.run()
    if loading.root or opening.match or opening.watch or opening.advisories:
        from relnotes.loading.reviewing import review  # browsing alone needs none of it

        send(review(opening, list(map(ProjectNotes, projects)), loading.root, send))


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
    def __init__(self, opening: Opening, send: Callable[[Message], None], with_snapshots: bool) -> None:
        self.root: str | None = None  # of the repository whose lockfiles were read
        self._opening = opening
        self._jobs: list[Job] = []
        self._send = send
        self._with_snapshots = with_snapshots
        self._results: dict[int, tuple[Loaded, ...]] = {}
        self._lock = threading.Lock()
        self._started_pool: Pool | None = None

    def run(self) -> list[Loaded]:
        try:
            with one_load():
                self._run_bump() if self._opening.diff else self._run_sources()
        finally:
            if self._started_pool:
                self._started_pool.close()
        projects = [project for _, own in sorted(self._results.items()) for project in own]
        if not self._opening.diff and not any(map(_has_something_to_show, projects)):
            problems = "\n".join(dict.fromkeys(gap.text for project in projects for gap in project.gaps))
            raise SourceError(problems or "The folder holds only empty or binary files. Pass a changelog.")
        if len(self._jobs) == 1 and not self._opening.diff:
            self._send(Arrived(self._results))
        cache.prune_if_written()
        return projects

    def _run_sources(self) -> None:
        jobs = jobs_of_sources(self._opening)
        if len(jobs) == 1:
            self._jobs = jobs
            self._results[0] = self._projects_of(0, self._send)
        else:
            self._run_side_by_side(jobs, lambda number: self._projects_of(number, self._report_of(jobs[number])))

    def _run_bump(self) -> None:
        """The packages that move, and then those that move along with them."""
        from relnotes.loading.bump_jobs import BumpJobs

        bump = BumpJobs(self._opening, self._send)
        self.root = bump.root

        def load_package(number: int) -> tuple[Loaded, ...]:
            job = self._jobs[number]
            project = self._package_of_diff(number) if job.request.sources else _listed(job)
            gaps = dict.fromkeys((*job.gaps, *project.gaps, *bump.note_companion(job, project)))
            return (project._replace(gaps=tuple(gap._replace(is_failure=False) for gap in gaps)),)

        self._run_side_by_side(bump.packages(), load_package)
        if companions := bump.companions():
            self._run_side_by_side(companions, load_package)

    def _run_side_by_side(self, jobs: list[Job], load_job: Callable[[int], tuple[Loaded, ...]]) -> None:
        from concurrent.futures import ThreadPoolExecutor, as_completed  # slow to import

        numbered = dict(enumerate(jobs, len(self._jobs)))
        self._jobs += jobs
        listed: dict[int, tuple[Loaded, ...]] = {
            number: (_listed(job),) for number, job in numbered.items() if job.identity.name
        }
        if self._opening.diff or len(listed) > 1:
            self._send(Arrived(listed))
        threads, count = ThreadPoolExecutor(JOBS_AT_ONCE), len(self._jobs)
        try:
            futures = {threads.submit(load_job, number): number for number in numbered}
            self._send(Progress(f"Loading {count} projects", len(self._results) / max(count, 1)))
            for future in as_completed(futures):
                number = futures[future]
                try:
                    self._results[number] = future.result()
                except (SourceError, TooLargeError) as error:
                    self._results[number] = (_failed(numbered[number], error),)
                self._send(Arrived({number: self._results[number]}))
                self._send(Progress(f"Loaded {len(self._results)} of {count} projects", len(self._results) / count))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _projects_of(self, number: int, report: Callable[[Progress], None]) -> tuple[Loaded, ...]:
        job = self._jobs[number]
        is_shown = self._with_snapshots and not job.locked  # a package's few notes are not worth showing twice
        show = (lambda projects: self._send(Arrived({number: projects}))) if is_shown else None
        return JobRun(job, self._pool, report).run(show)

    def _package_of_diff(self, number: int) -> Loaded:
        """The notes between two published versions seldom change, so a whole result is kept for a day."""
        job = self._jobs[number]
        slot = cache.slot("bump", job._replace(request=job.request._replace(offline=False, refresh=False)))
        return cache.cached(
            slot,
            lambda: self._projects_of(number, self._report_of(job))[0],
            refresh=job.request.refresh,
            max_age=SECONDS_A_BUMP_IS_KEPT,
            use_if=lambda kept: are_intact([kept]),
            keep_if=lambda made: not job.request.offline and _is_whole(made, job),
        )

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
    return Loaded(job.key, b"", not job.request.sources, identity, gaps=job.gaps, locked=job.locked)


def _failed(job: Job, error: Exception) -> Loaded:
    gap = failure(SourceError(str(error)))._replace(is_failure=not job.locked)
    return _listed(job)._replace(complete=True, gaps=(*job.gaps, gap))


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
