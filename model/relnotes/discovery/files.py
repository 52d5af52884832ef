"""A tree of files as the rules see it: links resolved, and nothing listed or read twice."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from relnotes.documents.document import Document
from relnotes.documents.file_tree import FileTree
from relnotes.errors import SourceError
from relnotes.fetching.git.listing import Kind
from relnotes.storage import cache

Answer = TypeVar("Answer")

_MOST_LINKS = 8  # more than this in one path run in a circle


class Item(NamedTuple):
    name: str
    path: str
    kind: Kind  # a link has the kind of what it leads to once `Files.followed` has seen it

    @property
    def folder_name(self) -> str:
        return self.path.rpartition("/")[0].rpartition("/")[2]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


class Files:
    def __init__(self, tree: FileTree, encoding: str | None = None) -> None:
        self._tree = tree
        self.encoding = encoding
        self._listings: dict[str, Mapping[str, Kind]] = {}
        self._documents: dict[str, Document | SourceError] = {}
        self._waiting: list[str] = []

    def names(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._listings:
            self._listings[folder] = self._tree.listing(folder)
        return self._listings[folder]

    def items(self, folder: str) -> list[Item]:
        return [Item(name, join(folder, name), kind) for name, kind in sorted(self.names(folder).items())]

    def followed(self, item: Item) -> Item:
        """The item under its own name, with the path and kind of its target. A link that leads outside stays one."""
        target = self.resolve(item.path) if item.kind == "link" else None
        return target._replace(name=item.name) if target else item

    def resolve(self, path: str, links_left: int = _MOST_LINKS) -> Item | None:
        """What a path such as "docs/../NEWS" leads to inside the tree. A path into a submodule gives the submodule."""
        path = posixpath.normpath(path)
        if path == ".." or path.startswith(("/", "../")):
            return None
        item = Item("", "", "folder")
        parts = [] if path == "." else path.split("/")
        for index, name in enumerate(parts):
            kind = self.names(item.path).get(name) if item.kind == "folder" else None
            if kind is None:
                return item if item.kind == "submodule" else None
            if kind == "link":
                target = self.link_target(join(item.path, name))
                rest = posixpath.join(item.path, target, *parts[index + 1 :])
                return self.resolve(rest, links_left - 1) if target and links_left else None
            item = Item(name, join(item.path, name), kind)
        return item

    def link_target(self, path: str) -> str:
        try:
            return self._tree.link_target(path)
        except SourceError:
            return ""  # then the link leads nowhere, which is a gap if it is named like notes

    def fetch(self, paths: Iterable[str]) -> None:
        """Get these files in one round trip."""
        if missing := [path for path in paths if path not in self._documents]:
            missing += [path for path in self._waiting if path not in self._documents]
            self._waiting = []
            self._documents.update(self._tree.documents(list(dict.fromkeys(missing))))

    def fetch_with_next(self, paths: Iterable[str]) -> None:
        """Let these files share the next round trip."""
        self._waiting += paths

    def known(self, path: str) -> Document | SourceError | None:
        """The file, if it has been asked for."""
        return self._documents.get(path)

    def document(self, path: str) -> Document | SourceError:
        self.fetch([path])
        return self._documents[path]

    def ask(self, path: str, question: Callable[[str, str], Answer]) -> Answer | None:
        """`question(text, path)`, or None if the file has no text.

        The answer is cached, so that a second start decodes and parses nothing.
        """
        document = self.document(path)
        if isinstance(document, SourceError):
            return None
        slot = cache.slot("answer", document.key, self.encoding, question.__module__, question.__qualname__)
        try:
            return cache.cached(slot, lambda: question(document.text(self.encoding), path))
        except SourceError:
            return None  # the loader meets the same error, and reports it
