"""The two functions of the Python API."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from relnotes.export.json_csv import hidden_of, releases_of
from relnotes.loading.load import load_project
from relnotes.marks.store import MarkStore
from relnotes.mentions.matching import find_mentions
from relnotes.projects.project import Project
from relnotes.search.query import check
from relnotes.sources.request import Request
from relnotes.values import Entry, Hidden, Mentions, Release
from relnotes.views.selection import Selection, State, Viewer

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class View:
    """What `--format json` prints, as values."""

    project: str
    releases: tuple[Release, ...]
    entries: tuple[Entry, ...]
    hidden: Hidden
    warnings: tuple[str, ...]


def load(
    source: PathLike,
    *more: PathLike,
    project: str | None = None,
    encoding: str | None = None,
    offline: bool = False,
    refresh: bool = False,
) -> Project:
    """Read files, folders, URLs or `github:OWNER/REPO` as one project. Raises `SourceError` if none can be read."""
    sources = tuple(os.fspath(one) for one in (source, *more))
    return load_project(Request(sources, encoding=encoding, offline=offline, refresh=refresh), project)


def view(
    project: Project,
    query: str = "",
    *,
    from_version: str | None = None,
    to_version: str | None = None,
    show_hidden: bool = False,
    fold: bool = True,
    match: Iterable[PathLike] = (),
    state: PathLike | None = None,
) -> View:
    """The entries for a query and a range, with their marks. Raises `UsageError` if either makes no sense."""
    check(query)
    paths = [match] if isinstance(match, str | os.PathLike) else match
    viewer = open_viewer(project, fold, tuple(os.fspath(path) for path in paths), Path(state) if state else None)
    selection = Selection(viewer, State(query, from_version, to_version, show_hidden))
    releases, entries = tuple(releases_of(selection)), tuple(selection.entries())
    return View(project.name, releases, entries, hidden_of(selection), tuple(selection.warnings))


def open_viewer(project: Project, fold: bool, match: tuple[str, ...], team_folder: Path | None) -> Viewer:
    """A viewer with the marks and mentions of this moment."""
    viewer = Viewer(project, fold)
    viewer.use(MarkStore(project, team_folder).marks, find_mentions(project.catalog, match) if match else Mentions({}))
    return viewer
