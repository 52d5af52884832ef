"""Which nodes of the version tree are open, and which is chosen."""

from collections.abc import Iterator
from typing import NamedTuple

from relnotes.views.selection import Selection
from relnotes.workspace.tree import ALL, ATTENTION, ORPHANS, Node, branches, children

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
        self._open: dict[Path, bool] = {}
        self._branches: list[Node] = []
        self._has_orphans = False

    @property
    def row(self) -> TreeRow:
        return self.rows[self.cursor]

    @property
    def node(self) -> Node:
        return self.row.node

    def rebuild(self, selection: Selection, path: Path) -> None:
        """Make the nodes anew, and choose the one at `path`. At first, the newest series is open."""
        self._selection = selection
        self._branches = branches(selection)
        self._has_orphans = bool(selection.viewer.marks.orphans)
        if not self._open and (first := next((node for node in self._branches[:2] if node.role != "release"), None)):
            self._open[first.path] = True
        self._reveal(self._branches, path)
        self.go_to(path)

    def show_orphans(self, any_orphans: bool) -> None:
        if any_orphans != self._has_orphans:
            self._has_orphans = any_orphans
            self.go_to(self.node.path)

    def set_open(self, is_open: bool) -> None:
        self._open[self.node.path] = is_open
        self.go_to(self.node.path)

    def go_to(self, path: Path) -> None:
        fixed = [ALL, ATTENTION, ORPHANS] if self._has_orphans else [ALL, ATTENTION]
        self.rows = list(self._visible([*fixed, *self._branches], 0))
        self.cursor = next((index for index, row in enumerate(self.rows) if row.node.path == path), 0)

    def parent_index(self) -> int:
        depth = self.row.depth
        return next((index for index in range(self.cursor, -1, -1) if self.rows[index].depth < depth), self.cursor)

    def _visible(self, nodes: list[Node], depth: int) -> Iterator[TreeRow]:
        for node in nodes:
            is_open = node.has_children and self._open.get(node.path, False)
            yield TreeRow(node, depth, is_open)
            if is_open:
                yield from self._visible(children(node, self._selection), depth + 1)

    def _reveal(self, nodes: list[Node], path: Path) -> None:
        """Open the way down to a node."""
        for node in nodes:
            if _leads_to(node, path):
                self._open[node.path] = True
                self._reveal(children(node, self._selection), path)


def _leads_to(node: Node, path: Path) -> bool:
    """Whether `path` lies below the node. A path is like ("release", PACKAGE, VERSION, SECTION), or a start of that."""
    if len(path) < 3 or not node.has_children or node.path == path:
        return False
    role, package, version = path[:3]
    if node.path[1] != package:
        return False
    return node.role == "package" or (role == "release" and any(one.version == version for one in node.releases))
