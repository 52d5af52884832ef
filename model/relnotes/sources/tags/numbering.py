"""The releases of a package that has a folder but no tags of its own, by the version in its manifest at each tag."""

from collections.abc import Sequence
from typing import NamedTuple

from relnotes.discovery.files import Files
from relnotes.discovery.manifests import declared_version, manifests_in
from relnotes.documents.file_tree import FileTree
from relnotes.sources.git.repository import Repository
from relnotes.sources.tags.history import VersionTag
from relnotes.sources.tags.lines import Line
from relnotes.sources.tags.needs import TagSpan, ends_in
from relnotes.text.versions import Version

_MOST_TAGS = 60  # the tree of each is fetched and listed


class Numbering(NamedTuple):
    """How a package's versions relate to the repository's tags."""

    is_in_step: bool
    releases: Sequence[VersionTag] = ()  # if it is not in step, and its releases were found at other tags


def numbering_of(repository: Repository, tree: FileTree, folder: str, line: Line, span: TagSpan) -> Numbering:
    """`line` has the repository's tags, and `tree` is the default branch."""
    if not (current := _declared(tree, folder)):
        return Numbering(is_in_step=True)
    finals = [tag for tag in line.tags if not tag.version.is_prerelease] or line.tags
    low, high = ends_in(line, span) if span.is_range else (None, None)
    if high:
        repository.fetch([tag.object_id for tag in (low or high, high)])
    if high and (declared := versions_at(repository, [high], folder)[0]):
        # A manifest may be raised only after its tag, or never.
        before = max((tag for tag in finals if tag < high), default=high)
        if declared.series in (before.version.series, high.version.series):
            return Numbering(is_in_step=True)
        is_in_step = declared == current
    else:  # a branch may be one major version ahead of the tags, or behind a pre-release
        is_in_step = finals[-1].version.numbers[0] <= current.numbers[0] <= line.tags[-1].version.numbers[0] + 1
    releases = _releases(repository, finals[-_MOST_TAGS:], folder) if span.is_range else []
    is_found = bool(releases) and {tag.version for tag in releases}.issuperset(span.ends)
    return Numbering(False, releases) if is_found else Numbering(is_in_step)


def versions_at(repository: Repository, tags: Sequence[VersionTag], folder: str) -> list[Version | None]:
    """The version that the manifest in the folder declares at each tag."""
    trees = repository.trees_of([(tag.object_id, tag.name) for tag in tags])
    for tree in trees:
        tree.expect(manifests_in(Files(tree), folder, ""))
    return [_declared(tree, folder) for tree in trees]


def _declared(tree: FileTree, folder: str) -> Version | None:
    version = declared_version(Files(tree), folder)
    return version if version and any(version.numbers) else None  # 0.0.0 is replaced when it is published


def _releases(repository: Repository, tags: Sequence[VersionTag], folder: str) -> list[VersionTag]:
    """Each version at the first tag that declares it. They go by their commits, since those tags name the product."""
    first: dict[Version, str] = {}
    for tag, version in zip(tags, versions_at(repository, tags, folder), strict=True):
        if version and not version.is_prerelease:
            first.setdefault(version, tag.object_id)
    return sorted(VersionTag(version, written(version), commit, commit) for version, commit in first.items())


def written(version: Version) -> str:
    """A final release's numbers, as manifests write them."""
    return ".".join(map(str, (*version.numbers, 0)[: max(3, len(version.numbers))]))
