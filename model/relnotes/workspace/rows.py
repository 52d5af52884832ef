"""One list of the notes of several projects."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from relnotes.marks.records import Mark
from relnotes.marks.store import Orphan
from relnotes.values import Entry, Note
from relnotes.views.selection import Selection

ANY_PROJECT = "*"  # in place of a key, where only the entry is known


class RowId(NamedTuple):
    """Names a row in every snapshot. Two projects may have the same entry id."""

    project: str  # its key
    entry: str


class NoteRow(NamedTuple):
    selection: Selection
    position: int

    @property
    def id(self) -> RowId:
        return RowId(self.selection.viewer.key, self.selection.catalog.id(self.position))

    @property
    def note(self) -> Note:
        return self.selection.catalog.note(self.position)

    @property
    def entry(self) -> Entry:
        return self.selection.viewer.entry(self.position)

    @property
    def mark(self) -> Mark:
        return self.selection.viewer.mark(self.position)


class OrphanRow(NamedTuple):
    selection: Selection
    orphan: Orphan

    @property
    def id(self) -> RowId:
        return RowId(self.selection.viewer.key, self.orphan.id)

    @property
    def mark(self) -> Mark:
        return self.orphan.mark


Row = NoteRow | OrphanRow


class Rows(Sequence[NoteRow]):
    """The best tier of every project, then the next. Only the rows that are asked for are looked up."""

    def __init__(self, selections: Sequence[Selection], left_out: Mapping[Selection, set[int]]) -> None:
        self._runs: list[tuple[Selection, Sequence[int]]] = []
        for rank in sorted({rank for selection in selections for rank in selection.tiers}):
            for selection in (one for one in selections if rank in one.tiers):
                positions, repeats = selection.tiers[rank], left_out.get(selection)
                self._runs.append(
                    (selection, [one for one in positions if one not in repeats] if repeats else positions)
                )
        self._starts = [0, *accumulate(len(positions) for _, positions in self._runs)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        run = bisect_right(self._starts, index) - 1
        selection, positions = self._runs[run]
        return NoteRow(selection, positions[index - self._starts[run]])

    def __iter__(self) -> Iterator[NoteRow]:
        return (NoteRow(selection, position) for selection, positions in self._runs for position in positions)

    def index_of(self, row_id: RowId) -> int | None:
        """The row that shows this note, or a copy of it."""
        for start, (selection, positions) in zip(self._starts, self._runs, strict=False):
            is_own = row_id.project in (selection.viewer.key, ANY_PROJECT)
            position = selection.catalog.find_id(row_id.entry) if is_own else None
            if position is not None:
                for copy in selection.catalog.copies(position) if selection.viewer.fold else [position]:
                    if copy in positions:
                        return start + positions.index(copy)
        return None
