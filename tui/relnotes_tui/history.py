"""Change marks, and take the changes back."""

from collections.abc import Sequence

from relnotes.marks.records import Value
from relnotes.marks.store import Orphan
from relnotes_tui.session import Row, Session


class History:
    """Steps hold entry ids, which outlast snapshots. A step that was not saved is never recorded or dropped."""

    def __init__(self) -> None:
        self._steps: list[tuple[str, dict[str, Value]]] = []

    def __bool__(self) -> bool:
        return bool(self._steps)

    def set(self, session: Session, rows: Sequence[Row], field: str, value: Value) -> None:
        before = {session.id_of(row): getattr(session.mark_of(row), field) for row in rows}
        session.store.save({row.id if isinstance(row, Orphan) else row: {field: value} for row in rows})
        self._steps.append((field, before))
        session.use_marks()

    def undo(self, session: Session) -> int:
        """Returns how many entries changed back. The cursor goes to the first."""
        field, before = self._steps[-1]
        places = {entry: session.project.catalog.find_id(entry) for entry in before}
        session.store.save(
            {entry if place is None else place: {field: before[entry]} for entry, place in places.items()}
        )
        self._steps.pop()
        session.use_marks()
        if (index := session.index_of(next(iter(before)))) is not None:
            session.cursor = index
        return len(before)
