"""The version tree: all notes, packages, series, releases and sections."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from relnotes.catalog.catalog import Catalog, ReleaseSpan
from relnotes.values import version_label
from relnotes.views.selection import Scope, Selection


@dataclass(frozen=True, slots=True)
class Node:
    """`path` names a node in every snapshot of a catalog, though positions change between them."""

    path: tuple[str, ...]
    label: str
    scope: Scope
    releases: tuple[ReleaseSpan, ...] = ()
    role: str = "fixed"  # or "package", "series", "release", "section"

    @property
    def full_label(self) -> str:
        return f"{self.releases[0].label}, {self.label}" if self.role == "section" else self.label

    @property
    def has_children(self) -> bool:
        return bool(self.releases) and self.role != "section"


ALL = Node(("all",), "All notes", Scope())
ATTENTION = Node(("attention",), "Needs attention", Scope(alerts_only=True))
ORPHANS = Node(("orphans",), "Orphaned marks", Scope(spans=()))


def branches(selection: Selection) -> list[Node]:
    """The top nodes that stand for releases: packages in a monorepo, and series otherwise."""
    series = list(_series(selection))
    if len({node.releases[0].package for node in series}) < 2:
        return series
    nodes = []
    for package, members in groupby(series, lambda node: node.releases[0].package):
        run = list(members)
        shelves = tuple(shelf for node in run for shelf in node.releases)
        nodes += [Node(("package", package), package, _scope(shelves), shelves, "package")] if package else run
    return nodes


def children(node: Node, selection: Selection) -> list[Node]:
    if node.role == "package":
        return [one for one in _series(selection) if one.releases[0].package == node.label]
    if node.role == "series":
        return list(map(_release, node.releases))
    return _sections(node, selection.catalog) if node.role == "release" else []


def _series(selection: Selection) -> Iterator[Node]:
    """A series of one release is just that release."""
    upgrade, releases = selection.upgrade, iter(selection.catalog.releases)
    for name, count in selection.catalog.series:
        shelves = tuple(islice(releases, count))
        if upgrade:
            shelves = tuple(shelf for shelf in shelves if selection.has_in_range(shelf.span))
        if len(shelves) == 1:
            yield _release(shelves[0])
        elif shelves:
            yield Node(("series", shelves[0].package or "", name), name, _scope(shelves), shelves, "series")


def _release(shelf: ReleaseSpan) -> Node:
    path = ("release", shelf.package or "", shelf.version)
    return Node(path, version_label(shelf.version or None), _scope((shelf,)), (shelf,), "release")


def _sections(release: Node, catalog: Catalog) -> list[Node]:
    shelf = release.releases[0]
    spans: dict[str, list[range]] = {}
    for title, run in groupby(shelf.span, lambda position: next(iter(catalog.note(position).section), "")):
        positions = list(run)
        spans.setdefault(title, []).append(range(positions[0], positions[-1] + 1))
    return [
        Node((*release.path, title), title or "No section", Scope(tuple(runs)), (shelf,), "section")
        for title, runs in spans.items()
    ]


def _scope(shelves: tuple[ReleaseSpan, ...]) -> Scope:
    return Scope((range(shelves[0].start, shelves[-1].stop),))
