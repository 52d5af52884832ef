"""Change marks, and take the changes back."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from relnotes.marks.records import Setting, UpgradeKey, Value
from relnotes.marks.store import Key
from relnotes.views.viewer import Viewer
from relnotes.workspace.rows import RowId
from relnotes.workspace.workspace import Workspace


class UndoStep(NamedTuple):
    """Values such as `{"status": "done"}` for one thing. It holds no position, since those change between snapshots."""

    project: str  # its key
    subject: str | UpgradeKey  # the id of an entry or an orphaned mark, or the project's upgrade
    values: Mapping[str, Value]


class Undone(NamedTuple):
    restored: int
    changed_since: int
    first_id: RowId | None  # None if the step marked no note


_Step = list[tuple[UndoStep, dict[str, Setting]]]  # each edit, with the user's own settings before it


class UndoHistory:
    """The marks set in this run. Only what was saved is recorded."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []

    def __bool__(self) -> bool:
        return bool(self._steps)

    def save(self, workspace: Workspace, edits: Sequence[UndoStep]) -> None:
        step: _Step = []
        for project, own in groupby(sorted(edits, key=lambda edit: edit.project), lambda edit: edit.project):
            if not (viewer := _current(workspace, project)):
                continue
            keys = {_key(viewer, edit): edit for edit in own}
            before = [{name: viewer.store.own_setting(key, name) for name in edit.values} for key, edit in keys.items()]
            viewer.store.save({key: edit.values for key, edit in keys.items()})
            if not step:
                self._steps.append(step)
            step += zip(keys.values(), before, strict=True)

    def undo(self, workspace: Workspace) -> Undone:
        """Take back the last step. What a colleague or another window has set since then stays."""
        step, restored = self._steps[-1], 0
        for project, own in groupby(step, lambda pair: pair[0].project):
            if viewer := _current(workspace, project):
                restored += _restore(viewer, list(own))
        self._steps.pop()
        ids = [RowId(edit.project, edit.subject) for edit, _ in step if isinstance(edit.subject, str)]
        return Undone(restored, len(ids) - restored, ids[0] if ids else None)


def _restore(viewer: Viewer, step: _Step) -> int:
    """Returns how many notes now show what they did before."""
    store, changes, restored = viewer.store, {}, 0
    for edit, before in step:
        key = _key(viewer, edit)
        if all(
            store.own_setting(key, name).value == value for name, value in edit.values.items() if name != "accepted"
        ):
            changes[key] = before
            is_overridden = "status" in edit.values and store.mark_of(key).status != edit.values["status"]
            restored += isinstance(edit.subject, str) and not is_overridden
    if changes:
        store.save(changes)
    return restored


def _current(workspace: Workspace, project: str) -> Viewer | None:
    """The project's viewer, with its store up to date."""
    if viewer := workspace.viewer(project):
        viewer.store.refresh()
    return viewer


def _key(viewer: Viewer, edit: UndoStep) -> Key:
    position = viewer.project.catalog.find_id(edit.subject) if isinstance(edit.subject, str) else None
    return edit.subject if position is None else position
