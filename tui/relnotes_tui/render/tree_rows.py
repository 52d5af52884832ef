"""One line for a node of the tree. A project's line is a row of a table, with as many columns as fit."""

from collections.abc import Mapping
from functools import cached_property

from relnotes.export.phrases import range_name
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview
from relnotes.workspace.tree import ALL, ATTENTION, ORPHANS, Node
from relnotes_tui.render.pieces import Piece, StyledLine, fitted, width_of
from relnotes_tui.render.rows import FINISHED, short_name, short_version, status_sign
from relnotes_tui.render.signs import GAP_SIGN
from relnotes_tui.state.tree import TreeRow

_SHORT_LABELS = {ATTENTION.path: "Attention", ORPHANS.path: "Orphans"}
_SIZE_STYLES = {"major": "strong", "downgrade": "error"}
_LEAST_NAME, _WIDEST_NAME, _WIDEST_RANGE = 12, 30, 20
_DROPPED_FIRST = ("Change", "Notes", "Upgrade")  # as the pane narrows
_SIGN_WIDTH = 2


class TreeRows:
    def __init__(self, overview: Overview, rows: list[TreeRow], families: Mapping[str, tuple[str, ...]]) -> None:
        self._overview = overview
        self._rows = rows
        self._families = families

    def __call__(self, index: int, width: int) -> StyledLine:
        row = self._rows[index]
        node = row.node
        if node.role == "project":
            return self._project(node.path[1], width)
        indent = " " * (row.depth + (bool(row.depth) and self._overview.workspace.has_several))
        arrow = Piece(indent + _arrow(row), "muted")
        label, count = self._label_and_count(node)
        number = Piece(f"{count:,}".rjust(4), "muted")
        room = width - width_of([arrow, label, number]) - 1
        label = label._replace(text=_label_for_room(node, label.text, room))
        right = [*_remark(node, room), number]
        return [*fitted([arrow, label], width - width_of(right)), *right]

    def heading(self, index: int, width: int) -> StyledLine:
        """The table's, over the projects and all that lies under them."""
        workspace = self._overview.workspace
        if not (workspace.has_several and self._rows[index].node.project):
            return []
        titles = {column: Piece(column, "heading") for column in self._widths}
        titles["Notes"] = Piece("Hits" if self._overview.focus.query.strip() else "Notes", "heading")
        name = Piece("Package" if workspace.is_bump else "Project", "heading")
        return self._in_columns([Piece("  "), name], titles, width)

    def width_within(self, most: int) -> int:
        """What a project's line takes, with the columns that fit."""
        if not self._overview.standings:
            return 0
        return min(most, _SIGN_WIDTH + self._name_width + sum(self._columns(most).values()))

    def _label_and_count(self, node: Node) -> tuple[Piece, int]:
        if node is ORPHANS:
            orphans = self._overview.orphans
            is_expected = any(row.orphan.expected for row in orphans)  # else their files are not open
            return Piece(node.label, "warning") if is_expected else Piece("Other marks", "muted"), len(orphans)
        if node.role == "gaps":
            standing = self._overview.standings[node.path[1]]
            style = "warning strong" if standing.open_gaps else "muted"
            return Piece(f"{GAP_SIGN} {node.label}", style), len(standing.gaps)
        count = self._overview.count_in(node.project, node.scope)
        return Piece(node.label, "muted" if not count else "strong" if node is ATTENTION else ""), count

    def _project(self, key: str, width: int) -> StyledLine:
        standing = self._overview.standings[key]
        status = standing.mark.status
        sign = Piece(f"{GAP_SIGN} ", "warning strong") if standing.open_gaps else status_sign(status)
        is_idle = not standing.open_gaps and (status in FINISHED or not standing.note_count)
        others = Piece(f" +{len(self._families[key])}" if key in self._families else "", "muted")
        room = width - _SIGN_WIDTH - sum(self._columns(width).values()) - len(others.text)
        name = Piece(short_name(standing.project.name, room), "muted" if is_idle else "")
        cut = fitted([name], min(room, width_of([name])))
        return self._in_columns([sign, *cut, others], self._cells[key], width)

    def _in_columns(self, first: StyledLine, cells: dict[str, Piece], width: int) -> StyledLine:
        columns = self._columns(width)
        line = fitted(first, width - sum(columns.values()))
        for column, own in columns.items():
            padding = own - len(cells[column].text) if column in ("Attention", "Notes") else 2
            line += fitted([Piece(" " * padding), cells[column]], own)
        return line

    def _columns(self, width: int) -> dict[str, int]:
        widths = dict(self._widths)
        for column in _DROPPED_FIRST:
            if width - sum(widths.values()) < _SIGN_WIDTH + min(self._name_width, _LEAST_NAME):
                widths.pop(column, None)
        return widths

    @cached_property
    def _cells(self) -> dict[str, dict[str, Piece]]:
        return {key: self._cells_of(key, standing) for key, standing in self._overview.standings.items()}

    @cached_property
    def _widths(self) -> dict[str, int]:
        """Each with the space before it. A column that no project fills is left out."""
        columns = next(iter(self._cells.values()))
        widest = {name: max(len(cells[name].text) for cells in self._cells.values()) for name in columns}
        return {name: 2 + min(max(width, len(name)), _WIDEST_RANGE) for name, width in widest.items() if width}

    @cached_property
    def _name_width(self) -> int:
        standings = self._overview.standings
        widths = (len(one.project.name) + len(" +9") * (key in self._families) for key, one in standings.items())
        return min(_WIDEST_NAME, max(len("Package"), *widths))

    def _cells_of(self, key: str, standing: Standing) -> dict[str, Piece]:
        has_query, is_loaded = self._overview.focus.query.strip(), standing.project.loaded.complete
        count = self._overview.count_in(key, ALL.scope) if has_query else standing.note_count
        if standing.size in ("added", "removed"):
            blanks = dict.fromkeys(("Change", "Attention", "Notes"), Piece(""))
            return {"Upgrade": Piece(f"{standing.size} {range_name(standing)}", "muted"), **blanks}
        return {
            "Upgrade": Piece(short_version(range_name(standing)) or "not read" * bool(standing.locked), "primary"),
            "Change": Piece(standing.size or "", _SIZE_STYLES.get(standing.size or "", "muted")),
            "Attention": _attention(standing) if is_loaded else Piece("…", "muted"),
            "Notes": Piece(f"{count:,}" if is_loaded else "…", "muted"),
        }


def _attention(standing: Standing) -> Piece:
    """How many entries of the short list are still open. An open gap never leaves the cell blank."""
    if left := standing.attention and standing.attention & standing.selection.open:
        return Piece(f"{left.bit_count():,}{' left' * (left != standing.attention)}", "strong")
    if standing.open_gaps:
        return Piece("gap" if standing.note_count else "unread", "warning")
    return Piece("done", "success") if standing.attention else Piece(" ")


def _arrow(row: TreeRow) -> str:
    return ("▾ " if row.is_open else "▸ ") if row.node.has_children else "  "


def _label_for_room(node: Node, label: str, room: int) -> str:
    """A shorter label if `room`, the cells to spare, is negative. Words may touch the count, but a version may not."""
    if node.role == "release":
        return short_version(label) if room < 0 else label
    return _SHORT_LABELS.get(node.path, label) if room < -1 else label


def _remark(node: Node, room: int) -> StyledLine:
    """What fits beside a release: "yanked", or else its date or its month."""
    if node.role != "release":
        return []
    release = node.releases[0]
    date = release.date or ""
    remarks = [Piece("yanked", "error")] if release.yanked else [Piece(date, "muted"), Piece(date[:7], "muted")]
    return [remark for remark in remarks if 0 < len(remark.text) <= room][:1]
