"""The open projects, in order. Versions, ranges, folding and marks never cross from one to another."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from relnotes.loading.messages import Arrived, Matched
from relnotes.loading.opening import Diff
from relnotes.marks.folder import MarkFolder
from relnotes.projects.naming import made_unique
from relnotes.projects.project import Loaded, ProjectNotes
from relnotes.views.selection import Selection
from relnotes.views.standing import Standing
from relnotes.views.state import State
from relnotes.views.viewer import Viewer

_VIEWS_KEPT = 4


class Workspace:
    def __init__(self, fold: bool = True, team_folder: Path | None = None, diff: Diff | None = None) -> None:
        self.viewers: list[Viewer] = []
        self.is_bump = diff is not None  # the projects are the changed packages of lockfiles
        self._diff = diff
        self._fold = fold
        self._team_folder = team_folder
        self._by_job: dict[int, list[Viewer]] = {}
        self._views: dict[Viewer, dict[object, Any]] = {}

    @cached_property
    def marks_folder(self) -> MarkFolder:
        return MarkFolder(self._team_folder)

    @cached_property
    def nothing_moves(self) -> str:
        """What to say of a bump that has no projects."""
        return self._diff.nothing_moves() if self._diff else ""

    @property
    def is_complete(self) -> bool:
        return _are_whole(viewer.project.loaded for viewer in self.viewers)

    @property
    def has_unfinished_skips(self) -> bool:
        """Whether "does not apply" was set before the evidence arrived. Until it does, the mark covers no place."""
        return any(viewer.store.early_skips for viewer in self.viewers)

    @property
    def has_several(self) -> bool:
        """Whether rows and warnings must say whose they are."""
        return self.is_bump or len(self.viewers) > 1

    @property
    def projects(self) -> list[ProjectNotes]:
        return [viewer.project for viewer in self.viewers]

    def viewer(self, key: str | None) -> Viewer | None:
        return next((viewer for viewer in self.viewers if viewer.key == key), None)

    def take(self, messages: Iterable[Arrived | Matched]) -> None:
        """Take up the loader's news. Of several snapshots of one job, only the last is opened."""
        news = list(messages)
        arrived = {job: own for one in news if isinstance(one, Arrived) for job, own in one.projects.items()}
        latest = {job: own for job, own in arrived.items() if _are_whole(own) or not self._has_whole(job)}
        if latest:
            self.hold({job: list(map(ProjectNotes, own)) for job, own in latest.items()})
        for matched in (one for one in news if isinstance(one, Matched)):
            self._by_job = {job: [self._assessed(one, matched) for one in own] for job, own in self._by_job.items()}
            self.hold({})

    def hold(self, projects: dict[int, list[ProjectNotes]]) -> None:
        """Put these projects in place of those that their jobs had."""
        for job, own in projects.items():
            self._by_job[job] = [Viewer(project, self._fold, self.marks_folder) for project in own]
        self.viewers = [viewer for _, own in sorted(self._by_job.items()) for viewer in own]
        for project, name in zip(self.projects, made_unique([one.identity for one in self.projects]), strict=True):
            project.name = name
        self._views = {viewer: self._views[viewer] for viewer in self.viewers if viewer in self._views}

    def take_up_marks(self) -> bool:
        """Follow what this instance, others and colleagues wrote. Returns whether any project's marks changed."""
        self.marks_folder.refresh()
        changed = [viewer for viewer in self.viewers if viewer.take_up_marks()]
        for viewer in changed:
            self._views.pop(viewer, None)
        return bool(changed)

    def selection(self, viewer: Viewer, state: State) -> Selection:
        selection: Selection = self._remembered(viewer, state, lambda: Selection(viewer, state))
        return selection

    def standing(self, viewer: Viewer, state: State, is_locked_range: bool) -> Standing:
        whole = State(ranges=state.ranges)
        key = (whole, is_locked_range)
        standing: Standing = self._remembered(viewer, key, lambda: Standing(Selection(viewer, whole), is_locked_range))
        return standing

    def _assessed(self, viewer: Viewer, matched: Matched) -> Viewer:
        if viewer.key not in matched.assessments:
            return viewer
        assessed = Viewer(viewer.notes, self._fold, self.marks_folder, matched.assessments[viewer.key])
        assessed.store.finish_skips(viewer.store)
        assessed.take_up_marks()
        return assessed

    def _has_whole(self, job: int) -> bool:
        """When all is loaded again, the whole notes stay until the new ones are whole too."""
        return job in self._by_job and _are_whole(viewer.project.loaded for viewer in self._by_job[job])

    def _remembered(self, viewer: Viewer, key: object, make: Callable[[], object]) -> Any:
        """A key press changes one project at most, so the views of the others are used again."""
        views = self._views.setdefault(viewer, {})
        views[key] = views.pop(key, None) or make()
        if len(views) > _VIEWS_KEPT:
            del views[next(iter(views))]
        return views[key]


def _are_whole(projects: Iterable[Loaded]) -> bool:
    return all(project.complete for project in projects)
