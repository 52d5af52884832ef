"""Change marks, and take the changes back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from relnotes.marks.records import Mark, Setting, Value
from relnotes.marks.store import Orphan
from relnotes_tui.session import Row, Session


class _Step(NamedTuple):
    values: Mapping[str, Value]
    before: dict[str, Mark]  # by entry id, which outlasts snapshots


class Undone(NamedTuple):
    restored: int
    changed_since: int


class History:
    """A step that was not saved is never recorded or dropped."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []

    def __bool__(self) -> bool:
        return bool(self._steps)

    def set(self, session: Session, rows: Sequence[Row], **values: Value) -> None:
        before = {session.id_of(row): session.mark_of(row) for row in rows}
        session.store.save({row.id if isinstance(row, Orphan) else row: values for row in rows})
        self._steps.append(_Step(values, before))
        session.use_marks()

    def undo(self, session: Session) -> Undone:
        """Leaves what a colleague or another window has changed since. The cursor goes to the step's first entry."""
        (values, before), store = self._steps[-1], session.store
        store.refresh()
        changes: dict[int | str, dict[str, Setting]] = {}
        for entry, mark in before.items():
            position = session.project.catalog.find_id(entry)
            key = entry if position is None else position
            now = store.mark_of(key)
            if all(now.setting(name, store.person) == Setting(value) for name, value in values.items()):
                changes[key] = {name: mark.setting(name, store.person) for name in values}
        if changes:
            store.save(changes)
        self._steps.pop()
        session.use_marks()
        if (index := session.index_of(next(iter(before)))) is not None:
            session.cursor = index
        return Undone(len(changes), len(before) - len(changes))
