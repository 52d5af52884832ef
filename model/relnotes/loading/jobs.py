"""Split what was asked for into jobs that can run side by side.

A job is a package, a repository, the sources that were given one name, or all other sources together. Only the last
can turn out to be several projects.
"""

import os
import re
from typing import NamedTuple

from relnotes.bump.locked import Locked
from relnotes.ecosystems.table import RECORDS
from relnotes.fetching.request import Request
from relnotes.loading.opening import Opening
from relnotes.projects.project import Identity, answers_to
from relnotes.sources.spelling import origin_of, package_of, repository_of
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes.text.ranges import split_bound
from relnotes.values import Gap

JOBS_AT_ONCE = 16
SECONDS_A_BUMP_IS_KEPT = 24 * 3600

_NAMED_SOURCE = re.compile(r"(?P<name>[^:?=]*[^:?=\s][^:?=]*)=(?P<source>.+)", re.DOTALL)


class Job(NamedTuple):
    key: str
    request: Request
    identity: Identity  # what is known before anything is read; no name if the documents must tell
    locked: Locked | None = None
    gaps: tuple[Gap, ...] = ()  # those that the lockfiles show


def jobs_of_sources(opening: Opening) -> list[Job]:
    named = [split_name(typed) for typed in dict.fromkeys(opening.sources)]
    origin = ", ".join(sorted({origin_of(source) for _, source in named}))
    groups: dict[str, tuple[Identity, list[str]]] = {}
    for name, source in named:
        identity = _known_identity(name, source, opening.mark_set)._replace(origin=origin)
        key = f"{identity.ecosystem}:{identity.name}" if identity.ecosystem else identity.name
        groups.setdefault(key, (identity, []))[1].append(source)
    jobs = [
        Job(key, request_for(opening, tuple(sources)), identity._replace(sources=tuple(map(origin_of, sources))))
        for key, (identity, sources) in groups.items()
    ]
    return with_ranges(jobs, opening)


def with_ranges(jobs: list[Job], opening: Opening) -> list[Job]:
    """Give each job its --from and --to. If they are ambiguous, it fetches everything."""
    names = [job.identity.name for job in jobs]
    return [_with_range(job, opening, names) for job in jobs]


def split_name(typed: str) -> tuple[str | None, str]:
    """`ferry=notes/` gives ("ferry", "notes/"), unless a path of that spelling exists."""
    match = _NAMED_SOURCE.fullmatch(typed)
    if not match or os.path.lexists(typed_path(typed)):
        return None, typed
    return one_line(match["name"]), match["source"]


def lasting_name(typed: str) -> str:
    """The same source, as it can be opened from any folder."""
    name, source = split_name(typed)
    return f"{name}={origin_of(source)}" if name else origin_of(source)


def request_for(opening: Opening, sources: tuple[str, ...]) -> Request:
    request = Request(sources, opening.piped, opening.encoding, opening.offline, opening.refresh)
    return request._replace(package_sources=opening.package_sources)


def _known_identity(name: str | None, source: str, mark_set: str | None) -> Identity:
    if name and name != mark_set:
        return Identity(name, "the name that you gave it")
    if mark_set:
        return Identity(one_line(mark_set), "the name that you gave it", mark_set=mark_set)
    if package := package_of(source):
        own_name, _ = RECORDS[package[0]].split_source(package[1])
        return Identity(one_line(own_name), "the name of its package", ecosystem=package[0])
    if repository := repository_of(source):
        return Identity(repository, "the repository that its notes come from")
    return Identity("")


def _with_range(job: Job, opening: Opening, names: list[str]) -> Job:
    widened = [wider for key, wider in (opening.widened or {}).items() if key.partition("\n")[0] == job.key]
    if widened:
        start, target = widened[0] if job.identity.name or len(job.request.sources) == 1 else (None, None)
    elif job.locked:
        start = _own_version(opening.starts, job, names, by_name_only=True) or job.request.from_version
        target = _own_version(opening.targets, job, names, by_name_only=True) or job.request.to_version
    else:
        start, target = (_own_version(words, job, names) for words in (opening.starts, opening.targets))
    request = job.request._replace(from_version=start, to_version=target)
    # The commits that a lockfile pins end only its own range.
    return job if request == job.request else job._replace(request=request._replace(from_commit=None, to_commit=None))


def _own_version(words: tuple[str, ...], job: Job, names: list[str], by_name_only: bool = False) -> str | None:
    """The version that names the job, else one that may be for a package of it, else a bare one."""
    versions = dict(map(split_bound, words))
    own = [version for name, version in versions.items() if name and answers_to(job.identity.name, name)]
    unknown = [name for name in versions if name and not any(answers_to(known, name) for known in names)]
    if own or by_name_only:
        return own[-1] if own else None
    if unknown:
        is_sure = len(unknown) == len(names) == 1 and job.identity.name
        return f"{unknown[0]}@{versions[unknown[0]]}" if is_sure else None
    return versions.get("")
