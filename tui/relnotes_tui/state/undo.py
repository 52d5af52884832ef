"""Change marks, and take the changes back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from relnotes.marks.records import Setting, Value
from relnotes.marks.store import Orphan
from relnotes_tui.state.session import Row, Session


class _Step(NamedTuple):
    values: Mapping[str, Value]
    before: dict[str, dict[str, Setting]]  # the user's own, by entry id, which outlasts snapshots


class Undone(NamedTuple):
    restored: int
    changed_since: int
    is_in_view: bool


class History:
    """A step that was not saved is never recorded or dropped."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []

    def __bool__(self) -> bool:
        return bool(self._steps)

    def set(self, session: Session, rows: Sequence[Row], **values: Value) -> None:
        store, keys = session.store, {session.id_of(row): row.id if isinstance(row, Orphan) else row for row in rows}
        store.refresh()
        before = {entry: {name: store.own_setting(key, name) for name in values} for entry, key in keys.items()}
        store.save(dict.fromkeys(keys.values(), values))
        self._steps.append(_Step(values, before))
        session.use_marks()

    def undo(self, session: Session) -> Undone:
        """What a colleague or another window has set since stays. The cursor goes to the step's first entry."""
        (values, before), store = self._steps[-1], session.store
        store.refresh()
        changes: dict[int | str, dict[str, Setting]] = {}
        for entry, settings in before.items():
            position = session.project.catalog.find_id(entry)
            key = entry if position is None else position
            if all(store.own_setting(key, name).value == value for name, value in values.items()):
                changes[key] = settings
        overridden = sum("status" in values and store.mark_of(key).status != values["status"] for key in changes)
        if changes:
            store.save(changes)
        self._steps.pop()
        session.use_marks()
        if (index := session.index_of(next(iter(before)))) is not None:
            session.cursor = index
        return Undone(len(changes) - overridden, len(before) - len(changes) + overridden, index is not None)
