"""What the library lists: the projects that were opened, and their bookmarks and to-dos. No notes are loaded for it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from relnotes.errors import SourceError
from relnotes.loading.jobs import split_name
from relnotes.marks.folder import MarkFolder
from relnotes.marks.library import KeptNote, MarkedProject, marked_projects
from relnotes.sources.spelling import is_remote
from relnotes.text.cleaning import one_line
from relnotes_tui.settings.options import DEMO_BUMP, DEMOS, Options
from relnotes_tui.state.landing import Landing
from relnotes_tui.state.memory import records, strings
from relnotes_tui.state.visits import Visit, all_visits


class KnownProject(NamedTuple):
    name: str
    visit: Visit  # what opens it; made up from its marks if no visit is remembered
    sources: tuple[str, ...]  # its own, of those of the visit
    range: str = ""
    progress: tuple[int, int] | None = None  # how many notes were triaged, and of how many
    gaps: int = 0

    @property
    def places(self) -> tuple[str, ...]:
        """The sources of its visit that it comes from, such as the folder of its files. Empty if it was piped in."""
        if diff := self.visit.subject.diff:
            return diff.paths
        given = _unnamed(self.visit.subject.sources)
        return tuple(one for one in given if any(Path(own).is_relative_to(one) for own in self.sources)) or given

    @property
    def beside(self) -> list[str]:
        """The other sources of its visit."""
        return [one for one in _unnamed(self.visit.subject.sources) if one not in self.places]

    @property
    def missing(self) -> list[str]:
        return _missing(self.places)

    def options(self, base: Options) -> Options:
        """Raises if it cannot be opened. Sources of other projects of its visit that have gone are left out."""
        if not self.places:
            raise SourceError(f"{self.name} was piped in, so it cannot be opened from here. Pipe it in again.")
        if self.missing:
            gone = one_line(self.missing[0])
            raise SourceError(f"{gone} is gone. If it has moved, type its new path: the marks will follow.")
        options = self.visit.reopened(base)
        there = tuple(one for one in options.opening.sources if not _missing(_unnamed((one,))))
        return options._replace(opening=options.opening._replace(sources=there))

    @property
    def landing(self) -> Landing:
        return Landing(self.name, self.sources)


class Kept(NamedTuple):
    """A bookmark or a to-do."""

    project: KnownProject
    note: KeptNote

    @property
    def landing(self) -> Landing:
        landing = self.project.landing
        return landing if self.note.is_upgrade else landing._replace(entry=self.note.id, text=self.note.text)


class Library(NamedTuple):
    projects: list[KnownProject]
    kept: list[Kept]
    problems: list[str]  # marks that could not be read


def read_library(team_folder: Path | None) -> Library:
    """Marks are read from the user's own folder, this run's team folder, and those of the visits."""
    visits = all_visits()
    opened = [project for visit in visits for project in _projects_of(visit)]
    teams = [team_folder and Path(os.path.realpath(team_folder)), *(visit.team_folder for visit in visits)]
    kept, problems = [], list[str]()
    for team in (None, *dict.fromkeys(filter(None, teams))):
        folder = MarkFolder(team)
        problems += filter(None, [folder.error, *(file.problem for file in folder.files.values())])
        for marked in marked_projects(folder):
            project = _include(marked, team, opened)
            kept += [Kept(project, note) for note in marked.notes]
    newest: dict[object, KnownProject] = {}
    for project in opened:
        newest.setdefault((project.name, project.places), project)
    return Library(list(newest.values()), kept, problems)


def _include(marked: MarkedProject, team: Path | None, opened: list[KnownProject]) -> KnownProject:
    """See that a project with marks has a line among the others. Returns what opens its notes."""
    project = _opener(marked, team, opened)
    if bump := _bump_with(marked, opened):
        # The diff may be empty by now, so its package opens alone. Those of the demo exist nowhere else.
        return bump._replace(name=marked.name) if DEMO_BUMP in bump.places else project
    # A visit of the earliest version has no name, so the marks give it theirs.
    opened[:] = [one if one.progress or one.places != project.places else project for one in opened]
    opened.append(project)
    return project


def _projects_of(visit: Visit) -> Iterator[KnownProject]:
    """The earliest version remembered only the sources."""
    if not (summaries := records(visit.stored.get("projects"))):
        sources = _unnamed(visit.subject.sources)
        yield KnownProject(", ".join(map(_name_of, sources)) or "A diff", visit, sources, _early_range(visit))
    for one in summaries:
        name, span = (one_line("".join(strings(one.get(key)))) for key in ("name", "range"))
        progress = _number(one, "triaged"), _number(one, "total")
        yield KnownProject(name, visit, strings(one.get("sources")), span, progress, _number(one, "gaps"))


def _opener(marked: MarkedProject, team: Path | None, opened: list[KnownProject]) -> KnownProject:
    """The project as it was last opened with these marks, so that its range and --match come back too."""
    marks = {"project": marked.mark_set, "state": team and str(team)}
    candidates = [one for one in opened if not one.visit.subject.diff and _is_same(marked, team, one)]
    if not candidates:
        return KnownProject(marked.name, Visit({"sources": list(marked.sources), **marks}), marked.sources)
    best = max(candidates, key=lambda one: (not one.missing, one.name == marked.name, bool(one.progress)))
    return best._replace(name=best.name if best.progress else marked.name, visit=Visit(best.visit.stored | marks))


def _bump_with(marked: MarkedProject, opened: list[KnownProject]) -> KnownProject | None:
    """The diff whose line stands for this package too."""
    bumps = (one for one in opened if one.visit.subject.diff or DEMO_BUMP in one.places)
    return next((one for one in bumps if marked.sources and set(marked.sources) <= set(one.sources)), None)


def _is_same(marked: MarkedProject, team: Path | None, project: KnownProject) -> bool:
    if marked.sources and set(marked.sources) in (set(project.sources), set(project.places)):
        return True
    # A team's files hold no paths, and a project that has moved keeps its name. A file's name alone proves nothing.
    has_no_place = not marked.sources or _missing(marked.sources)
    is_named_alike = marked.name == project.name and (team is not None or "/" in marked.name)
    return bool(has_no_place) and is_named_alike and project.visit.team_folder == team


def _unnamed(sources: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(split_name(source)[1] for source in sources)


def _missing(places: tuple[str, ...]) -> list[str]:
    return [place for place in places if not is_remote(place) and not os.path.lexists(place)]


def _name_of(source: str) -> str:
    if source in DEMOS:
        return DEMOS[source]
    return one_line(source if is_remote(source) else "/".join(Path(source).parts[-2:]))


def _early_range(visit: Visit) -> str:
    start, target = visit.text("from_version"), visit.text("to_version")
    return one_line(f"{start} → {target or 'newest'}") if start or target else ""


def _number(record: dict[str, Any], name: str) -> int:
    return max(0, value) if isinstance(value := record.get(name), int) else 0
