"""The files of one commit."""

from collections.abc import Mapping, Sequence

from relnotes.errors import SourceError
from relnotes.fetching.git.listing import TreeItem
from relnotes.fetching.git.local import LocalRepository
from relnotes.fetching.git.remote import Remote
from relnotes.sources.listed_tree import ListedTree


class CommitTree(ListedTree):
    def __init__(self, store: Remote | LocalRepository, commit: str, address: str) -> None:
        super().__init__(address)
        self._store = store
        self._folders = store.folders(commit)

    def _items(self, folder: str) -> Mapping[str, TreeItem]:
        return self._folders.get(folder, {})

    def _fetch(self, ids: Sequence[str]) -> Mapping[str, bytes | SourceError]:
        return self._store.blobs(ids, lambda _: None)

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        return {}
