"""Files and folders on the disk."""

import os
import re
import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from relnotes.documents.document import Document, failure
from relnotes.errors import SourceError, reason
from relnotes.fetching.git.listing import Kind
from relnotes.fetching.request import Request
from relnotes.sources.gathered import Gathered
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes.values import Gap

FirstReleases = Callable[[Sequence[str]], Mapping[str, str]]

_SUBMODULE = re.compile(r"^[ \t]*path *= *(\S.*)", re.MULTILINE)


def gather_path(source: str, request: Request, gathered: Gathered, first_releases: FirstReleases | None = None) -> None:
    """`first_releases` answers for a checkout as `FileTree.first_releases` does, with paths that start at `source`."""
    path = typed_path(source)
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        gathered.documents.append(_document(path, path.name))
        return
    from relnotes.sources.collecting import gather_tree  # a start with one file needs none of the rules

    tree = DiskTree(path, gathered.gaps, first_releases)
    gather_tree(tree, request, gathered, name=path.resolve().name, is_on_disk=True)
    if not gathered.documents and not gathered.gaps:
        raise SourceError(f"Found no changelog in {one_line(source)}. Pass the file itself, or a folder of notes.")


def nearest_changelogs(start: Path) -> list[str]:
    """The source to open for this folder: itself or, inside a repository, the closest folder above with notes.

    This runs before the first frame, so it goes by names alone.
    """
    from relnotes.discovery.files import Files
    from relnotes.discovery.loose import is_project, loose_notes
    from relnotes.discovery.project import changelogs_by_name, has_notes_by_name

    folders = [start, *start.parents]
    root = next((index for index, folder in enumerate(folders) if os.path.lexists(folder / ".git")), 0)
    for folder in folders[: root + 1]:
        files = Files(DiskTree(folder, []))
        if is_project(files, ""):
            if has_notes_by_name(files, folder.name):
                return [str(folder)]
        elif found := changelogs_by_name(files):
            is_all = {one.path for one in loose_notes(files, "", True, depth=2)} == set(found)
            return [str(folder)] if is_all else [str(folder / path) for path in found]
    return []


class DiskTree:
    """A folder as a `FileTree`. A subfolder that cannot be listed adds to `gaps`."""

    def __init__(self, root: Path, gaps: list[Gap], first_releases: FirstReleases | None = None) -> None:
        self._root = root
        self._gaps = gaps
        self._first_releases = first_releases

    def listing(self, folder: str) -> Mapping[str, Kind]:
        try:
            with os.scandir(f"{self._root}/{folder}") as entries:
                kinds = {entry.name: kind for entry in entries if (kind := self._kind(entry))}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            problem = f"Cannot read {one_line(str(self._root / folder))}: {reason(error)}. Check its permissions."
            self._gaps.append(failure(SourceError(problem)))
            return {}
        return kinds | dict.fromkeys(self._absent_submodules.get(folder, ()), "submodule")

    def link_target(self, path: str) -> str:
        """From the link's own folder, so that an absolute link into the tree is followed too."""
        link = self._root / path
        return Path(os.path.relpath(os.path.realpath(link), os.path.realpath(link.parent))).as_posix()

    def documents(self, paths: Sequence[str]) -> Mapping[str, Document | SourceError]:
        documents: dict[str, Document | SourceError] = {}
        for path in paths:
            try:
                documents[path] = _document(self._root / path, path, may_be_a_pipe=False)
            except SourceError as error:
                documents[path] = error
        return documents

    def content_id(self, path: str) -> str | None:
        return None

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        return self._first_releases(paths) if self._first_releases else {}

    def _kind(self, entry: os.DirEntry[str]) -> Kind | None:
        """None for a device or a pipe, which could block a read for ever."""
        if not entry.is_symlink():
            return "folder" if entry.is_dir() else "file" if entry.is_file() else None
        target = Path(os.path.realpath(entry.path))
        is_beside = not target.is_relative_to(self._real_root) and target.is_relative_to(self._checkout)
        return "file" if is_beside and os.path.isfile(target) else "link"  # noqa: PTH113 - it never raises

    @cached_property
    def _real_root(self) -> Path:
        return Path(os.path.realpath(self._root))

    @cached_property
    def _checkout(self) -> Path:
        """A package's changelog may be a link to that of the repository around it."""
        folders = [self._real_root, *self._real_root.parents]
        return next((folder for folder in folders if os.path.lexists(folder / ".git")), self._real_root)

    @cached_property
    def _absent_submodules(self) -> dict[str, list[str]]:
        """Those that are not checked out, by the folder that they are in."""
        absent: dict[str, list[str]] = {}
        with suppress(OSError):
            listed = self._root / ".gitmodules"
            for path in _SUBMODULE.findall(listed.read_text("utf-8", "replace") if listed.is_file() else ""):
                if not any((self._root / path).glob("*")):
                    folder, _, name = path.rpartition("/")
                    absent.setdefault(folder, []).append(name)
        return absent


def _document(path: Path, name: str, may_be_a_pipe: bool = True) -> Document:
    name = one_line(name)
    try:
        status = path.stat()
    except OSError as error:
        raise SourceError(f"Cannot read {one_line(str(path))}: {reason(error)}. Check the path.") from None
    stamp = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    document = Document(name, str(path.absolute()), status.st_size, stamp)
    if stat.S_ISREG(status.st_mode):
        return document
    if not may_be_a_pipe:
        raise SourceError(f"{name} is not a regular file. Check where it links to.")
    # A pipe, such as <(git show ...), can be read only once and has no size.
    return Document.from_bytes(name, "", document.read())
