"""The jobs of `--diff` and `--outdated`: one for each package that moves, and for each file that was not read."""

from collections.abc import Callable
from pathlib import Path

from relnotes.bump.changes import Change, listed
from relnotes.bump.comparing import Bump, read_bump
from relnotes.bump.locked import Locked
from relnotes.bump.moves import merged, size_of
from relnotes.bump.outdated import as_bump, read_locked, to_newest, with_unknown_newest
from relnotes.bump.requirements_pair import compare_requirements
from relnotes.documents.document import failure
from relnotes.ecosystems.scanning import Companion, HeldAt
from relnotes.ecosystems.table import RECORDS, record_of
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.request import Request
from relnotes.loading.jobs import JOBS_AT_ONCE, SECONDS_A_BUMP_IS_KEPT, Job, request_for, with_ranges
from relnotes.loading.messages import Progress
from relnotes.loading.opening import Opening
from relnotes.projects.project import Identity, Loaded
from relnotes.sources.ends import Ends, open_ends
from relnotes.storage import cache
from relnotes.values import Gap


class BumpJobs:
    def __init__(self, opening: Opening, report: Callable[[Progress], None]) -> None:
        self._opening = opening
        self._companions: list[Change] = []
        self._bump = _read(opening, report)
        self.root = self._bump.root

    def packages(self) -> list[Job]:
        return self._jobs(self._bump.changes)

    def note_companion(self, job: Job, project: Loaded) -> tuple[Gap, ...]:
        """Look for a package that moves along with a loaded one. Returns a gap if one may have been missed."""
        record, request = record_of(job.identity.ecosystem), job.request
        find = record and record.companion
        if not (find and job.locked and request.from_version and request.to_version):
            return ()
        name = job.identity.origin.partition(":")[2]
        ends = project.ends
        try:
            found: tuple[Companion | None] = cache.cached(
                cache.slot("companion", request._replace(offline=False, refresh=False), ends),
                lambda: (find(request, name, ends and _held_at(ends, request)),),
                refresh=request.refresh,
                max_age=SECONDS_A_BUMP_IS_KEPT,
                keep_if=lambda made: bool(made[0] or not project.gaps) and not request.offline,
            )
        except SourceError as error:
            return (failure(SourceError(f"The notes of its application may be missing. {error}")),)
        self._companions += [_as_change(one, name, job.locked) for one in found if one]
        return ()

    def companions(self) -> list[Job]:
        """Those that were noted, each once, unless the files move them in the same way."""
        own = set(map(_step, self._bump.changes))
        rows = listed([*self._bump.changes, *merged(sorted(self._companions, key=str))])
        return self._jobs([one for one in rows if _step(one) not in own])

    def _jobs(self, changes: list[Change]) -> list[Job]:
        return with_ranges([_job(change, self._opening, self._bump) for change in changes], self._opening)


def _read(opening: Opening, report: Callable[[Progress], None]) -> Bump:
    assert opening.diff
    revision, paths, requirements, is_outdated = opening.diff
    if not is_outdated:
        return compare_requirements(*requirements) if requirements else read_bump(revision, paths)
    from concurrent.futures import ThreadPoolExecutor  # slow to import

    bump = read_locked(paths)
    locked = list(dict.fromkeys(bump.changes))  # an action may be in many workflows
    changes: list[Change | None] = []
    threads = ThreadPoolExecutor(JOBS_AT_ONCE)
    try:
        for change in threads.map(lambda one: one if one.is_file else _at_newest(one, opening, bump), locked):
            changes.append(change)
            report(Progress(f"Checked {len(changes)} of {len(locked)} packages", len(changes) / len(locked)))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return as_bump(bump, list(filter(None, changes)))


def _at_newest(locked: Change, opening: Opening, bump: Bump) -> Change | None:
    """The bump to a package's newest release. None if it is up to date."""
    from relnotes.ecosystems.registry import UnknownPackageError
    from relnotes.sources.newest import newest_release

    source, ask_registry = f"{locked.ecosystem}:{locked.package}", RECORDS[locked.ecosystem].newest
    request = _job(locked, opening, bump).request._replace(sources=(source,), from_version=locked.old, from_commit=None)
    try:
        newest = ask_registry(request, locked.package) if ask_registry else newest_release(source, request)
    except UnknownPackageError as cause:
        return with_unknown_newest(locked, f"It cannot be looked up: {cause}.")
    except (SourceError, TooLargeError) as error:
        return with_unknown_newest(locked, str(error))
    if not newest and ask_registry:
        return with_unknown_newest(locked, "Its registry lists no release.")
    return to_newest(locked, newest) if newest else None


def _held_at(ends: Ends, request: Request) -> HeldAt:
    return HeldAt(ends.site, (ends.low.tag, ends.high.tag), open_ends(ends, request))


def _step(change: Change) -> tuple[str | None, ...]:
    return change.ecosystem, change.package, change.old, change.new


def _job(change: Change, opening: Opening, bump: Bump) -> Job:
    ecosystem = None if change.is_file else change.ecosystem
    source = f"{ecosystem or 'file'}:{change.package}"
    projects = dict.fromkeys(change.other_folders, False)
    projects |= dict.fromkeys((change.lockfile_folder, *change.more_folders), True)
    locked = Locked(
        *(change.old, change.new, None if change.old == change.new else change.size, change.direct),
        is_dev=change.is_dev,
        via=() if change.direct else change.via,
        folder=str(Path(bump.root, change.lockfile_folder)),
        source=change.locked_source,
        registry=change.locked_registry,
        has_range=change.has_notes and bool(change.old and change.new) and change.old != change.new,
        projects=tuple((str(Path(bump.root, folder)), moves) for folder, moves in projects.items()),
        aliases=change.aliases,
        more_starts=change.more_starts,
    )
    low, high = locked.range(ecosystem)
    commits = (change.old_commit, change.new_commit)[:: -1 if change.size == "downgrade" else 1]
    request = request_for(opening, (source,) if locked.has_range else ())._replace(
        from_version=low,
        to_version=high,
        from_commit=commits[0],
        to_commit=commits[1],
        lockfile_folder=locked.folder,
        locked_source=locked.source,
        locked_registry=locked.registry,
    )
    identity = Identity(
        change.name,
        "its name in the lockfile" if ecosystem else "its path",
        mark_set=opening.mark_set and f"{opening.mark_set} {source}",
        ecosystem=ecosystem,
        sources=(source,),
        origin=source,
    )
    return Job(f"{ecosystem or 'file'}:{change.name}", request, identity, locked, change.gaps)


def _as_change(companion: Companion, via: str, locked: Locked) -> Change:
    old, new = (companion.new, companion.old) if locked.size == "downgrade" else (companion.old, companion.new)
    size = size_of(RECORDS[companion.ecosystem], old, new)
    change = Change(companion.ecosystem, companion.name, companion.name, old, new, False, size, "", companion.source)
    return change._replace(lockfile_folder=locked.folder, via=(via,))
