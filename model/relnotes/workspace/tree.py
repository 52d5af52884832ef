"""The version tree: all notes, projects, packages, series, releases and sections."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.values import version_label
from relnotes.views.selection import Selection
from relnotes.views.state import Scope
from relnotes.workspace.overview import Overview


class Node(NamedTuple):
    """`path` names a node in every snapshot: its role, its project's key, its package, its version, its title."""

    path: tuple[str, ...]
    label: str
    scope: Scope
    releases: tuple[ReleaseSpan, ...] = ()

    @property
    def role(self) -> str:
        return self.path[0]

    @property
    def project(self) -> str | None:
        """The key of its project; None for the nodes that cover all."""
        return self.path[1] if len(self.path) > 1 else None

    @property
    def full_label(self) -> str:
        return f"{self.releases[0].label}, {self.label}" if self.role == "section" else self.label

    @property
    def has_children(self) -> bool:
        return bool(self.releases) and self.role != "section"

    def leads_to(self, path: tuple[str, ...]) -> bool:
        """Whether the node with that path lies under this one."""
        if not self.has_children or path == self.path or len(path) <= len(self.path) - (self.role == "series"):
            return self.role == "project" and path == ("gaps", self.project)
        if self.role == "series":
            return path[1:3] == self.path[1:3] and any(release.version == path[3] for release in self.releases)
        return path[1 : len(self.path)] == self.path[1:]


ALL = Node(("all",), "All notes", Scope())
ATTENTION = Node(("attention",), "Needs attention", Scope(attention_only=True))
ORPHANS = Node(("orphans",), "Orphaned marks", Scope(spans=()))


def fixed_nodes(overview: Overview) -> list[Node]:
    """With several projects, each has its gaps under itself."""
    gaps = (
        [] if overview.workspace.has_several else [node for key in overview.standings for node in _gaps(overview, key)]
    )
    both = [ATTENTION, ALL] if overview.workspace.is_bump else [ALL, ATTENTION]
    return [*both, *gaps, *([ORPHANS] if overview.orphans else [])]


def branches(overview: Overview) -> list[Node]:
    """The top nodes below the fixed ones: the projects or, if there is only one, what lies under it."""
    selections = overview.selections.values()
    if not overview.workspace.has_several:
        return [node for selection in selections for node in _top_of_project(selection)]
    return [Node(("project", one.viewer.key), one.project.name, Scope(), tuple(one.releases)) for one in selections]


def children(node: Node, overview: Overview) -> list[Node]:
    selection = overview.selections[node.path[1]]
    if node.role == "project":
        nodes = _top_of_project(selection)
        is_one_series = [one.role for one in nodes] == ["series"]
        return [*_gaps(overview, node.path[1]), *(children(nodes[0], overview) if is_one_series else nodes)]
    if node.role == "package":
        return [one for one in _series(selection) if one.releases[0].package == node.label]
    if node.role == "series":
        return [_release(selection, release) for release in node.releases]
    return _sections(node, selection) if node.role == "release" else []


def release_path(project: str, release: ReleaseSpan) -> tuple[str, ...]:
    return "release", project, release.package or "", release.version


def _gaps(overview: Overview, key: str) -> list[Node]:
    return [Node(("gaps", key), "Gaps", Scope(spans=()))] if overview.standings[key].gaps else []


def _top_of_project(selection: Selection) -> list[Node]:
    """Packages in a monorepo, and series otherwise."""
    series = list(_series(selection))
    if len({node.releases[0].package for node in series}) < 2:
        return series
    nodes = []
    for package, members in groupby(series, lambda node: node.releases[0].package):
        run = list(members)
        releases = tuple(release for node in run for release in node.releases)
        nodes += (
            [Node(("package", selection.viewer.key, package), package, _scope(releases), releases)] if package else run
        )
    return nodes


def _series(selection: Selection) -> Iterator[Node]:
    """A series of one release is just that release."""
    remaining = iter(selection.catalog.releases)
    for name, count in selection.catalog.series:
        releases = tuple(islice(remaining, count))
        if selection.upgrade:
            releases = tuple(release for release in releases if selection.has_in_range(release.span))
        if len(releases) == 1:
            yield _release(selection, releases[0])
        elif releases:
            yield Node(
                ("series", selection.viewer.key, releases[0].package or "", name), name, _scope(releases), releases
            )


def _release(selection: Selection, release: ReleaseSpan) -> Node:
    path = release_path(selection.viewer.key, release)
    return Node(path, version_label(release.version or None), _scope((release,)), (release,))


def _sections(node: Node, selection: Selection) -> list[Node]:
    release, catalog = node.releases[0], selection.catalog
    spans: dict[str, list[range]] = {}
    for title, run in groupby(release.span, lambda position: next(iter(catalog.note(position).section), "")):
        positions = list(run)
        spans.setdefault(title, []).append(range(positions[0], positions[-1] + 1))
    return [
        Node(("section", *node.path[1:], title), title or "No section", Scope(tuple(runs)), (release,))
        for title, runs in spans.items()
    ]


def _scope(releases: tuple[ReleaseSpan, ...]) -> Scope:
    return Scope((range(releases[0].start, releases[-1].stop),))
