"""Which nodes of the version tree are open, and which is chosen."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from relnotes.workspace.overview import Overview
from relnotes.workspace.tree import ALL, Node, branches, children, fixed_nodes
from relnotes_tui.state.families import families
from relnotes_tui.state.hits import PageHits

Path = tuple[str, ...]


class TreeRow(NamedTuple):
    node: Node
    depth: int
    is_open: bool


class TreeState:
    """Children are made when their parent opens, so a thousand releases cost nothing until then."""

    def __init__(self) -> None:
        self.rows = [TreeRow(ALL, 0, False)]
        self.cursor = 0
        self.families: dict[str, tuple[str, ...]] = {}  # the packages that have no row, by the one that stands for them
        self._all_rows = self.rows  # with those that the query has emptied
        self._open: dict[Path, bool] = {}
        self._fixed: list[Node] = []
        self._branches: list[Node] = []

    @property
    def row(self) -> TreeRow:
        return self.rows[self.cursor]

    @property
    def node(self) -> Node:
        return self.row.node

    def rebuild(self, overview: Overview, path: Path) -> None:
        """Make the nodes anew, and choose the one at `path`. At first, a lone project's newest series is open."""
        self._overview = overview
        self._fixed, self._branches = fixed_nodes(overview), branches(overview)
        first = next((node for node in self._branches[:2] if node.role in ("series", "package")), None)
        if first and not self._open:
            self._open[first.path] = True
        self._reveal(self._branches, path)
        self.go_to(path)

    def show_fixed_nodes(self, overview: Overview) -> bool:
        """Marking can bring orphans, or clear the last. Returns whether the nodes changed."""
        if is_new := (fixed := fixed_nodes(overview)) != self._fixed:
            self._fixed = fixed
            self.go_to(self.node.path)
        return is_new

    def set_open(self, is_open: bool) -> None:
        self._open[self.node.path] = is_open
        self.go_to(self.node.path)
        self.hide_emptied(self._overview)

    def hide_emptied(self, overview: Overview) -> None:
        """Leave out the nodes with no hit, and the rest of each family. The chosen node stays."""
        chosen, self._overview = self.row, overview
        hits = cache(lambda key: PageHits(overview.selections[key]))

        self.families = families(overview)
        folded = {key for others in self.families.values() for key in others} - {chosen.node.project}

        def stays(node: Node) -> bool:
            if node.project is None or node.role == "gaps" or hits(node.project).any_in(node.scope.spans):
                return True
            may_be_in_gap = node.role == "project" and bool(overview.standings[node.project].open_gaps)
            return may_be_in_gap or node is chosen.node or node.leads_to(chosen.node.path)

        rows = _only(self._all_rows, stays) if overview.focus.query.strip() else self._all_rows
        rows = [row for row in rows if row.node.project not in folded] if folded else rows
        if rows is not self.rows:
            self.rows, self.cursor = rows, next((index for index, row in enumerate(rows) if row is chosen), 0)

    def go_to(self, path: Path) -> None:
        self.rows = self._all_rows = list(self._visible([*self._fixed, *self._branches], 0))
        self.cursor = next((index for index, row in enumerate(self.rows) if row.node.path == path), 0)

    def parent_index(self) -> int:
        depth = self.row.depth
        return next((index for index in range(self.cursor, -1, -1) if self.rows[index].depth < depth), self.cursor)

    def _visible(self, nodes: list[Node], depth: int) -> Iterator[TreeRow]:
        for node in nodes:
            is_open = node.has_children and self._open.get(node.path, False)
            yield TreeRow(node, depth, is_open)
            if is_open:
                yield from self._visible(children(node, self._overview), depth + 1)

    def _reveal(self, nodes: list[Node], path: Path) -> None:
        """Open the way down to a node."""
        for node in nodes:
            if node.leads_to(path):
                self._open[node.path] = True
                self._reveal(children(node, self._overview), path)


def _only(rows: list[TreeRow], stays: Callable[[Node], bool]) -> list[TreeRow]:
    """A row that goes takes its children along."""
    kept: list[TreeRow] = []
    gone: TreeRow | None = None
    for row in rows:
        if gone is None or row.depth <= gone.depth:
            gone = None if stays(row.node) else row
            kept += [] if gone else [row]
    return kept
