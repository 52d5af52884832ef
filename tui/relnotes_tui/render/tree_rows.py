"""One line for a node of the tree. A project's line is a row of a table, with as many columns as fit."""

from functools import cached_property

from relnotes.export.phrases import range_name
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview
from relnotes.workspace.tree import ALL, ATTENTION, ORPHANS, Node
from relnotes_tui.render.pieces import Piece, StyledLine, fitted, width_of
from relnotes_tui.render.rows import short_name, short_version
from relnotes_tui.render.signs import ALERT_SIGN, GAP_SIGN, MENTION_SIGN, STATUS_SIGNS
from relnotes_tui.state.tree import TreeRow

_SHORT_LABELS = {ATTENTION.path: "Attention", ORPHANS.path: "Orphans"}
_SIZE_STYLES = {"major": "error", "downgrade": "error", "minor": "warning"}
_LEAST_NAME, _WIDEST_NAME, _WIDEST_RANGE = 9, 30, 22
_DROPPED_FIRST = ("size", "range", "progress")  # as the pane narrows


class TreeRows:
    def __init__(self, overview: Overview, rows: list[TreeRow]) -> None:
        self._overview = overview
        self._rows = rows

    def __call__(self, index: int, width: int) -> StyledLine:
        row = self._rows[index]
        node, arrow = row.node, Piece(" " * row.depth + _arrow(row), "muted")
        if node.role == "project":
            return [arrow, *self._project(node.path[1], width - len(arrow.text))]
        label, count = self._label_and_count(node)
        number = Piece(f"{count:,}".rjust(4), "muted")
        room = width - width_of([arrow, label, number]) - 1
        label = label._replace(text=_label_for_room(node, label.text, room))
        right = [*_remark(node, room), number]
        return [*fitted([arrow, label], width - width_of(right)), *right]

    @cached_property
    def table_width(self) -> int:
        """What a project's line takes with all its columns: its arrow, its status and its name come first."""
        return 2 + 3 + self._name_width + sum(self._widths.values()) if self._overview.standings else 0

    def _label_and_count(self, node: Node) -> tuple[Piece, int]:
        if node is ORPHANS:
            is_expected = any(row.orphan.expected for row in self._overview.orphans)
            # Otherwise they are on notes in files that are not open.
            return Piece(node.label, "warning") if is_expected else Piece("Other marks", "muted"), len(
                self._overview.orphans
            )
        if node.role == "gaps":
            standing = self._overview.standings[node.path[1]]
            return Piece(f"{GAP_SIGN} {node.label}", "error strong" if standing.open_gaps else "muted"), len(
                standing.gaps
            )
        count = self._overview.count_in(node.project, node.scope)
        return Piece(node.label, "muted" if not count else "warning" if node is ATTENTION else ""), count

    def _project(self, key: str, width: int) -> StyledLine:
        standing, widths = self._overview.standings[key], dict(self._widths)
        for column in _DROPPED_FIRST:
            if width - sum(widths.values()) < min(self._name_width, _LEAST_NAME if column != "size" else 14) + 2:
                del widths[column]
        cells, room = self._cells[key], width - sum(widths.values())
        status = standing.mark.status
        sign = (
            Piece(f"{STATUS_SIGNS.get(status or '', ' ')} ", f"{status} strong") if status or room > 12 else Piece("")
        )
        is_idle = status in ("done", "skip") or not (standing.note_count or standing.open_gaps)
        name = Piece(short_name(standing.project.name, room - len(sign.text)), "muted" if is_idle else "strong")
        line = fitted([sign, name], min(room, self._name_width + 3))
        for column, own in widths.items():
            padding = Piece(" " * (own - width_of(cells[column])))
            line += [padding, *cells[column]] if column == "progress" else fitted([Piece(" "), *cells[column]], own)
        return line

    @cached_property
    def _cells(self) -> dict[str, dict[str, StyledLine]]:
        return {key: self._cells_of(key, standing) for key, standing in self._overview.standings.items()}

    @cached_property
    def _widths(self) -> dict[str, int]:
        """Each with the space before it."""
        columns = next(iter(self._cells.values()))
        widest = {name: max(width_of(cells[name]) for cells in self._cells.values()) for name in columns}
        return {name: min(width, _WIDEST_RANGE) + bool(width) for name, width in widest.items()}

    @cached_property
    def _name_width(self) -> int:
        return min(_WIDEST_NAME, max(len(one.project.name) for one in self._overview.standings.values()))

    def _cells_of(self, key: str, standing: Standing) -> dict[str, StyledLine]:
        alerts, mentions = standing.alerts.bit_count(), standing.mentions.bit_count()
        return {
            "range": [Piece(short_version(range_name(standing)), "accent")],
            "size": [Piece(standing.size or "", _SIZE_STYLES.get(standing.size or "", "muted"))],
            "alerts": [Piece(f"{ALERT_SIGN}{alerts}" * bool(alerts), "warning")],
            "mentions": [Piece(f"{MENTION_SIGN}{mentions}" * bool(mentions), "accent strong")],
            "gaps": [Piece(GAP_SIGN * bool(standing.gaps), "error strong" if standing.open_gaps else "muted")],
            "progress": [Piece(self._progress(key, standing), "muted")],
        }

    def _progress(self, key: str, standing: Standing) -> str:
        if not standing.project.loaded.complete:
            return "…"
        if self._overview.focus.query.strip():
            return f"{self._overview.count_in(key, ALL.scope):,}"
        return f"{standing.triaged_count:,}/{standing.note_count:,}" if standing.note_count else ""


def _arrow(row: TreeRow) -> str:
    if row.node.has_children:
        return "▾ " if row.is_open else "▸ "
    return " " if row.node.role in ("all", "attention", "orphans", "gaps") else "  "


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
