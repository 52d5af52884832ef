"""The two functions of the Python API."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from relnotes.errors import SourceError, TooLargeError
from relnotes.loading.load import load_all
from relnotes.loading.messages import Arrived
from relnotes.loading.opening import Opening
from relnotes.loading.reviewing import review
from relnotes.projects.naming import made_unique
from relnotes.projects.project import ProjectNotes
from relnotes.search.query import check
from relnotes.values import Entry, Hidden, ProjectSummary, Release
from relnotes.views.state import default_sort
from relnotes.workspace.checking import check_project_names
from relnotes.workspace.overview import Focus, Overview
from relnotes.workspace.workspace import Workspace

PathLike = str | os.PathLike[str]


class Project:
    """Loaded release notes, ready to be viewed. If they are of several projects, `name` is the first one's."""

    def __init__(self, opening: Opening) -> None:
        self._opening = opening
        self._projects = _loaded(opening)
        self.name = made_unique([project.identity for project in self._projects])[0]


@dataclass(frozen=True, slots=True)
class View:
    """What `--format json` prints, as values."""

    project: str
    releases: tuple[Release, ...]
    entries: tuple[Entry, ...]
    hidden: Hidden
    warnings: tuple[str, ...]
    projects: tuple[ProjectSummary, ...] = ()


def load(
    source: PathLike,
    *more: PathLike,
    project: str | None = None,
    encoding: str | None = None,
    offline: bool = False,
    refresh: bool = False,
) -> Project:
    """Read files, folders, URLs, repositories or packages. Raises `SourceError` if none can be read."""
    sources = tuple(os.fspath(one) for one in (source, *more))
    return Project(Opening(sources, encoding=encoding, offline=offline, refresh=refresh, mark_set=project))


def view(
    project: Project,
    query: str = "",
    *,
    from_version: str | Iterable[str] | None = None,
    to_version: str | Iterable[str] | None = None,
    show_hidden: bool = False,
    fold: bool = True,
    match: Iterable[PathLike] = (),
    state: PathLike | None = None,
    watch: Iterable[str] = (),
) -> View:
    """The entries for a query and a range, with their marks. Raises `UsageError` if either makes no sense."""
    check(query)
    workspace = Workspace(fold, Path(state) if state else None)
    starts, targets = _several(from_version), _several(to_version)
    opening = project._opening._replace(starts=starts, targets=targets, refresh=False)
    has_tags = any(one.loaded.tags for one in project._projects)  # then the range's two ends decide what is read
    workspace.hold({0: _loaded(opening) if has_tags and (starts or targets) else project._projects})
    check_project_names(query, workspace)
    opening = opening._replace(match=_several(match), watch=_several(watch))
    if opening.match or opening.watch:
        workspace.take([review(opening, workspace.projects)])
    overview = Overview(workspace, Focus(query, starts, targets, show_hidden=show_hidden, sort=default_sort(query)))
    summaries = tuple(standing.summary() for standing in overview.standings.values())
    releases, entries = tuple(overview.releases()), tuple(overview.entries())
    return View(project.name, releases, entries, overview.hidden, tuple(overview.warnings), summaries)


def _loaded(opening: Opening) -> list[ProjectNotes]:
    try:
        news = load_all(opening)
    except TooLargeError as error:
        raise SourceError(str(error)) from None
    by_job = {job: own for one in news if isinstance(one, Arrived) for job, own in one.projects.items()}
    return [ProjectNotes(loaded) for _, own in sorted(by_job.items()) for loaded in own]


def _several(values: PathLike | Iterable[PathLike] | None) -> tuple[str, ...]:
    """An argument that may be one value or many."""
    many = [values] if isinstance(values, str | os.PathLike) else values or ()
    return tuple(os.fspath(one) for one in many if one)
