"""Files and folders on the disk."""

import os
import stat
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.sources.collecting import gather_tree, lister_of
from relnotes.sources.discovery import find_in_project, find_notes
from relnotes.sources.document import Document, Gathered, failure
from relnotes.sources.file_tree import Kind
from relnotes.sources.request import Request
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes.values import Gap

FirstReleases = Callable[[Sequence[str]], Mapping[str, str]]


def gather_path(source: str, request: Request, gathered: Gathered, first_releases: FirstReleases | None = None) -> None:
    """`first_releases` answers for a checkout as `FileTree.first_releases` does, with paths that start at `source`."""
    path = typed_path(source)
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        gathered.documents.append(_document(path, path.name))
        return
    whole = request._replace(from_version=None, to_version=None)  # the disk is cheap, and the range may change
    gather_tree(DiskTree(path, gathered.gaps, first_releases), whole, gathered)
    if not gathered.documents and not gathered.gaps:
        raise SourceError(f"Found no changelog in {one_line(source)}. Pass the file itself, or a folder of notes.")


def nearest_changelogs(start: Path) -> list[str]:
    """The source to open for this folder: itself or, inside a repository, the closest folder above with notes."""
    folders = [start, *start.parents]
    root = next((index for index, folder in enumerate(folders) if os.path.lexists(folder / ".git")), 0)
    for folder in folders[: root + 1]:
        lister = lister_of(DiskTree(folder, []))
        if found := find_in_project(lister):
            return [str(folder)] if find_notes(lister) == found else [str(folder / one.path) for one in found]
    return []


class DiskTree:
    """A folder as a `FileTree`. A subfolder that cannot be listed adds to `gaps`."""

    def __init__(self, root: Path, gaps: list[Gap], first_releases: FirstReleases | None = None) -> None:
        self._root = root
        self._gaps = gaps
        self._first_releases = first_releases

    def listing(self, folder: str) -> Mapping[str, Kind]:
        try:
            with os.scandir(self._root / folder) as entries:
                return {entry.name: kind for entry in entries if (kind := _kind(entry))}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            problem = f"Cannot read {one_line(str(self._root / folder))}: {reason(error)}. Check its permissions."
            self._gaps.append(failure(SourceError(problem)))
            return {}

    def link_target(self, path: str) -> str:
        return str((self._root / path).readlink())

    def documents(self, paths: Sequence[str]) -> Mapping[str, Document | SourceError]:
        documents: dict[str, Document | SourceError] = {}
        for path in paths:
            try:
                documents[path] = _document(self._root / path, path)
            except SourceError as error:
                documents[path] = error
        return documents

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        return self._first_releases(paths) if self._first_releases else {}


def _kind(entry: os.DirEntry[str]) -> Kind | None:
    if entry.is_dir(follow_symlinks=False):
        return "folder"
    return "file" if os.path.isfile(entry.path) else None  # noqa: PTH113 - it never raises


def _document(path: Path, name: str) -> Document:
    name = one_line(name)
    try:
        status = path.stat()
    except OSError as error:
        raise SourceError(f"Cannot read {one_line(str(path))}: {reason(error)}. Check the path.") from None
    stamp = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    document = Document(name, str(path.absolute()), status.st_size, stamp)
    # A pipe, such as <(git show ...), can be read only once and has no size.
    return document if stat.S_ISREG(status.st_mode) else Document.from_bytes(name, "", document.read())
