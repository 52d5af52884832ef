"""The files of a project, on the disk or in a git repository."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching.git.listing import Kind


class FileTree(Protocol):
    """Paths start at the root, as in "docs/news.md". The root itself is "". A tree follows no link."""

    def listing(self, folder: str) -> Mapping[str, Kind]:
        """The names in a folder; none if there is no such folder."""

    def link_target(self, path: str) -> str:
        """Where a link points, as it is written."""

    def documents(self, paths: Sequence[str]) -> Mapping[str, Document | SourceError]:
        """Each file, named by its path, or why it could not be had.

        For a remote tree a call is a round trip, so ask for many files at once. A file is fetched only once.
        """

    def content_id(self, path: str) -> str | None:
        """An id that only files with the same content share, if it is known without reading the file."""

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        """For each file, the version of the first tag that holds it, where the history is known."""


class PackageTree(NamedTuple):
    """A package's files at one end of a range."""

    tree: FileTree
    folder: str  # the package's, from the root; it may differ between the ends
    commit: str  # names the contents for good, so it serves as a cache key; empty for a folder on the disk
