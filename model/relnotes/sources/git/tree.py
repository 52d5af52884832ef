"""The files of one commit, as a `FileTree`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching.git.listing import Kind, TreeItem
from relnotes.text.cleaning import one_line

if TYPE_CHECKING:
    from relnotes.sources.git.repository import Repository


class CommitTree:
    """`label` is the ref that the locations of its files name."""

    def __init__(self, repository: "Repository", commit: str, label: str) -> None:
        self.commit = commit
        self.label = label
        self.folders = repository.store.folders(commit)
        self._repository = repository

    def listing(self, folder: str) -> Mapping[str, Kind]:
        return {name: item.kind for name, item in self.folders.get(folder, {}).items()}

    def item(self, path: str) -> TreeItem | None:
        folder, _, name = path.rpartition("/")
        return self.folders.get(folder, {}).get(name)

    def content_id(self, path: str) -> str | None:
        return item.object_id if (item := self.item(path)) else None

    def expect(self, paths: Iterable[str]) -> None:
        """Let these files, which are likely to be read, share the next round trip."""
        items = filter(None, map(self.item, paths))
        self._repository.store.expect([item.object_id for item in items if item.kind == "file"])

    def link_target(self, path: str) -> str:
        link = self.documents([path])[path]
        if isinstance(link, SourceError):
            raise link
        return os.fsdecode(link.read())

    def documents(self, paths: Sequence[str]) -> Mapping[str, Document | SourceError]:
        ids = {path: item.object_id for path in paths if (item := self.item(path)) and item.kind in ("file", "link")}
        blobs = self._repository.blobs(list(ids.values()))
        site = self._repository.site
        return {
            path: file_document(site, self.label, path, ids[path], blobs[ids[path]])
            if path in ids
            else SourceError(f"{site}/blob/{self.label} has no file {one_line(path)}. Check the link to it.")
            for path in paths
        }

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        return self._repository.first_releases(self.commit, paths)


def file_document(site: str, ref: str, path: str, object_id: str, data: bytes | SourceError) -> Document | SourceError:
    """Marks store the location, so its spelling must not change."""
    if isinstance(data, SourceError):
        return data
    return Document(one_line(path), f"{site}/blob/{ref}/{quote(os.fsencode(path))}", len(data), object_id, data)
