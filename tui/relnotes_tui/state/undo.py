"""Change marks, and take the changes back."""

from collections.abc import Mapping
from typing import NamedTuple

from relnotes.catalog.catalog import Catalog
from relnotes.marks.records import Setting, Value
from relnotes.marks.store import MarkStore

MarkKey = int | str  # a note's position, or the id of an orphaned mark


class _Step(NamedTuple):
    values: Mapping[str, Value]
    before: dict[str, dict[str, Setting]]  # the user's own settings, by entry id: positions change between snapshots


class Undone(NamedTuple):
    restored: int
    changed_since: int
    first_id: str


class History:
    """The marks set in this run. If saving fails, the history stays as it was."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []

    def __bool__(self) -> bool:
        return bool(self._steps)

    def set(self, store: MarkStore, keys: Mapping[str, MarkKey], values: Mapping[str, Value]) -> None:
        """Save values such as `{"status": "done"}` on entries. `keys` is by entry id."""
        store.refresh()
        before = {entry: {name: store.own_setting(key, name) for name in values} for entry, key in keys.items()}
        store.save(dict.fromkeys(keys.values(), values))
        self._steps.append(_Step(values, before))

    def undo(self, store: MarkStore, catalog: Catalog) -> Undone:
        """Take back the last step. What a colleague or another window has set since then stays."""
        values, before = self._steps[-1]
        store.refresh()
        changes: dict[MarkKey, dict[str, Setting]] = {}
        for entry, settings in before.items():
            position = catalog.find_id(entry)
            key = entry if position is None else position
            if all(store.own_setting(key, name).value == value for name, value in values.items()):
                changes[key] = settings
        overridden = sum("status" in values and store.mark_of(key).status != values["status"] for key in changes)
        if changes:
            store.save(changes)
        self._steps.pop()
        restored = len(changes) - overridden
        return Undone(restored, len(before) - restored, next(iter(before)))
