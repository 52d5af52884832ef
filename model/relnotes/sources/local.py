"""Files and folders."""

import os
import stat
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.sources.discovery import Listed, Lister, find_in_project, find_notes
from relnotes.sources.document import Document, Gathered, failure
from relnotes.sources.request import Request
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes.values import Gap


def gather_path(source: str, request: Request, gathered: Gathered) -> None:
    path = typed_path(source)
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        gathered.documents.append(_document(path, path.name))
        return
    found = find_notes(_lister(path, gathered.gaps))
    if not found:
        raise SourceError(f"Found no changelog in {one_line(source)}. Pass the file itself, or a folder of notes.")
    for one in found:
        try:
            document = _document(path / one.path, one.path)
        except SourceError as error:
            gathered.gaps.append(failure(error))
        else:
            gathered.documents.append(replace(document, package=one.package, incidental=len(found) > 1))


def nearest_changelogs(start: Path) -> list[str]:
    """The source to open for this folder: itself or, inside a repository, the closest folder above with notes."""
    folders = [start, *start.parents]
    root = next((index for index, folder in enumerate(folders) if os.path.lexists(folder / ".git")), 0)
    for folder in folders[: root + 1]:
        lister = _lister(folder, [])
        if found := find_in_project(lister):
            return [str(folder)] if find_notes(lister) == found else [str(folder / one.path) for one in found]
    return []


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


def _lister(top: Path, gaps: list[Gap]) -> Lister:
    @cache
    def list_folder(folder: str) -> list[Listed]:
        try:
            with os.scandir(top / folder) as entries:
                return sorted(filter(None, map(_listed, entries)))
        except OSError as error:
            problem = f"Cannot read {one_line(str(top / folder))}: {reason(error)}. Check its permissions."
            gaps.append(failure(SourceError(problem)))
            return []

    return list_folder


def _listed(entry: os.DirEntry[str]) -> Listed | None:
    with suppress(OSError):  # a link that leads nowhere, or in a circle
        if entry.is_file() or entry.is_dir(follow_symlinks=False):
            return Listed(entry.name, entry.is_dir(), entry.stat().st_size, Path(entry.path).read_bytes)
    return None
