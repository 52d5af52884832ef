"""A `FileTree` over git's listing of a commit, which both git and GitHub's API give."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from relnotes.documents.document import Document
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.git.listing import Kind, TreeItem
from relnotes.text.cleaning import one_line


class ListedTree(ABC):
    """`address` is what the locations of its files start with."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._fetched: dict[str, bytes | SourceError] = {}

    @abstractmethod
    def _items(self, folder: str) -> Mapping[str, TreeItem]: ...

    @abstractmethod
    def _fetch(self, ids: Sequence[str]) -> Mapping[str, bytes | SourceError]: ...

    def listing(self, folder: str) -> Mapping[str, Kind]:
        return {name: item.kind for name, item in self._items(folder).items()}

    def link_target(self, path: str) -> str:
        link = self.documents([path])[path]
        if isinstance(link, SourceError):
            raise link
        return os.fsdecode(link.read())

    def documents(self, paths: Sequence[str]) -> Mapping[str, Document | SourceError]:
        ids = {path: item.object_id for path in paths if (item := self._item(path)) and item.kind in ("file", "link")}
        if unfetched := [one for one in dict.fromkeys(ids.values()) if one not in self._fetched]:
            self._fetched.update(self._fetch(unfetched))
        return {path: self._document(path, ids.get(path)) for path in paths}

    def _item(self, path: str) -> TreeItem | None:
        folder, _, name = path.rpartition("/")
        return self._items(folder).get(name)

    def _document(self, path: str, object_id: str | None) -> Document | SourceError:
        if not object_id:
            return SourceError(f"{self._address} has no file {one_line(path)}. Check the link to it.")
        data = self._fetched[object_id]
        if isinstance(data, TooLargeError):
            raise data
        if isinstance(data, SourceError):
            return data
        return Document(one_line(path), f"{self._address}/{quote(os.fsencode(path))}", len(data), object_id, data)
