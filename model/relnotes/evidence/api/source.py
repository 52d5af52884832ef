"""A package's source files at one end of a range, fetched in batches.

Reading a file that has not been fetched raises `NotFetchedError`. The caller goes on with its other uses, fetches all
that they asked for in one round trip, and tries again.
"""

import posixpath
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from relnotes.documents.file_tree import PackageTree
from relnotes.errors import SourceError
from relnotes.evidence.api.syntax_trees import BeyondLimitError, SyntaxTrees

if TYPE_CHECKING:
    from tree_sitter import Node

MOST_FILES = 600  # that are read together: a whole package, a crate, or a Go folder
_MOST_FETCHED = 40_000_000
_MOST_LOOK_UPS = 50_000  # of names; heavy real uses need 2,500, but star imports that fan out would never end
_SMALL_FOLDER = 40  # files. Such a folder is fetched whole, which saves round trips.
_SEARCH_DEPTH = 3
_NOT_SHIPPED = re.compile(
    r"\..*|_*tests?_*|testdata|fixtures?|bench(?:es|marks?)?|examples?|demos?|docs?|website|"
    r"dist|node_modules|_?vendor(?:ed)?"
)


class NotFetchedError(Exception):
    """A file is needed that the next batch will bring."""


class PackageSource:
    def __init__(self, package: PackageTree, sources: re.Pattern[str], parsed: SyntaxTrees) -> None:
        self.folder = package.folder
        self._tree = package.tree
        self._sources = sources
        self.parse = parsed.parse
        self._listings: dict[str, Mapping[str, str]] = {}
        self._folders: dict[tuple[str, int], Sequence[str]] = {}
        self._sources_in: dict[str, Sequence[str]] = {}
        self._files: dict[str, bytes] = {}
        self._wanted: dict[str, None] = {}
        self._bytes_fetched = self._look_ups = 0

    def count_look_up(self) -> None:
        self._look_ups += 1
        if self._look_ups > _MOST_LOOK_UPS:
            raise BeyondLimitError

    def listing(self, folder: str) -> Mapping[str, str]:
        if folder not in self._listings:
            self._listings[folder] = self._tree.listing(folder)
        return self._listings[folder]

    def has_file(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self.listing(folder).get(name) == "file"

    def is_same_in(self, other: "PackageSource", path: str) -> bool:
        """False also if only reading the file could tell."""
        return (own := self._tree.content_id(path)) is not None and own == other._tree.content_id(path)

    def sources_in(self, folder: str) -> Sequence[str]:
        if folder not in self._sources_in:
            names = (name for name, kind in self.listing(folder).items() if kind == "file")
            self._sources_in[folder] = [join(folder, name) for name in names if self._sources.fullmatch(name)]
        return self._sources_in[folder]

    def folders_under(self, top: str, depth: int = _SEARCH_DEPTH) -> Sequence[str]:
        """The folder and those within it, nearest first, without tests, examples and vendored code."""
        if (top, depth) not in self._folders:
            self._folders[top, depth] = list(self._walk(top, depth))
        return self._folders[top, depth]

    def _walk(self, top: str, depth: int) -> Iterator[str]:
        waiting = deque([(top, 0)])
        while waiting:
            folder, level = waiting.popleft()
            yield folder
            names = self.listing(folder).items() if level < depth else ()
            inner = (name for name, kind in names if kind == "folder" and not _NOT_SHIPPED.fullmatch(name))
            waiting += [(join(folder, name), level + 1) for name in inner]

    def sources_under(self, tops: Iterable[str]) -> list[str]:
        """Raises `BeyondLimitError` if they are too many to read."""
        paths: list[str] = []
        for folder in (folder for top in tops for folder in self.folders_under(top, depth=20)):
            paths += self.sources_in(folder)
            if len(paths) > MOST_FILES:
                raise BeyondLimitError
        return paths

    def read(self, path: str) -> bytes:
        """Nothing if there is no such file."""
        if path not in self._files and self.has_file(path):
            beside = self.sources_in(path.rpartition("/")[0])
            self.read_all([path, *(beside if len(beside) <= _SMALL_FOLDER else ())])
        return self._files.get(path, b"")

    def read_all(self, paths: Sequence[str]) -> dict[str, bytes]:
        if missing := [path for path in paths if path not in self._files]:
            if len(missing) > MOST_FILES + 1 or self._bytes_fetched > _MOST_FETCHED:
                raise BeyondLimitError
            self._wanted |= dict.fromkeys(missing)
            raise NotFetchedError
        return {path: self._files[path] for path in paths}

    def syntax(self, path: str, grammar: str) -> "Node":
        return self.parse(self.read(path), grammar)

    def fetch(self) -> None:
        """Fetch what was asked for. Raises `SourceError`."""
        wanted, self._wanted = list(self._wanted), {}
        for path, document in self._tree.documents(wanted).items() if wanted else ():
            if isinstance(document, SourceError):
                raise document
            self._files[path] = document.read().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
            self._bytes_fetched += document.size


def join(*parts: str) -> str:
    """A path from the repository's root, which is itself ""."""
    path = posixpath.normpath("/".join(filter(None, parts)))
    return "" if path == "." else path
