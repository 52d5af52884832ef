"""One source's view of a remote repository, at its ref."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from relnotes.errors import SourceError
from relnotes.fetching.git.listing import TreeItem
from relnotes.fetching.git.objects import Git
from relnotes.fetching.git.remote import Told, remote_at
from relnotes.fetching.request import Request
from relnotes.fetching.urls import GitAddress
from relnotes.sources.gathered import Gathered, report_last_copy
from relnotes.sources.git import commits
from relnotes.sources.listed_tree import ListedTree
from relnotes.sources.tags.history import Additions, VersionTag
from relnotes.text.cleaning import one_line, plural

T = TypeVar("T")


class GitTree(ListedTree):
    """A `FileTree` and a `History`."""

    def __init__(self, address: GitAddress, request: Request, gathered: Gathered) -> None:
        super().__init__(f"{address.site}/blob/{address.ref or 'HEAD'}")
        self.address = address
        self._name = one_line(address.repository)
        self._request = request
        self._gathered = gathered
        self._remote = remote_at(address.url, request)
        self._tip = self._heeded(self._remote.tip(address.ref, self._announce(self._name)))
        self._folders = self._remote.folders(self._tip)

    def at(self, ref: str) -> "GitTree":
        return GitTree(self.address._replace(ref=ref), self._request, self._gathered)

    def _items(self, folder: str) -> Mapping[str, TreeItem]:
        return self._folders.get(folder, {})

    def _fetch(self, ids: Sequence[str]) -> Mapping[str, bytes | SourceError]:
        return self._remote.blobs(ids, self._announce(f"{plural(len(ids), 'file')} of {self._name}"))

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        if not paths or not (tags := self.tags()):
            return {}
        return commits.first_releases(self._history(with_trees=True, also=self._tip), tags, self._tip, paths)

    def tags(self) -> Mapping[str, str]:
        self._announce(f"the tags of {self._name}")
        return self._heeded(self._remote.tags())

    def leading_to_ref(self, tags: Sequence[VersionTag]) -> Collection[VersionTag]:
        leading = commits.tags_leading_to(self._history(also=self._tip), self._tip)
        return [tag for tag in tags if tag.name in leading]

    def leads_to(self, earlier: VersionTag, later: VersionTag) -> bool:
        return commits.is_ancestor(self._history(), earlier.object_id, later.object_id)

    def additions(self, line: Sequence[VersionTag], wanted: Sequence[VersionTag], folder: str) -> Additions:
        return commits.cached_additions(lambda: self._history(with_trees=bool(folder)), line, wanted, folder)

    def _history(self, with_trees: bool = False, also: str = "") -> Git:
        return self._remote.history(with_trees, self._announce(f"the history of {self._name}"), also)

    def _announce(self, what: str) -> Callable[[str], None]:
        """Say what is being fetched, and return a function that adds git's own progress."""
        self._gathered.report(f"Fetching {what}")
        return lambda progress: self._gathered.report(f"Fetching {what}: {progress}")

    def _heeded(self, told: Told[T]) -> T:
        if told.copied is not None:
            report_last_copy(self._gathered, self._name, told.copied, told.outage)
        return told.value
