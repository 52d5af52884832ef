"""What a search finds: the files that are to be read, and what is out of reach."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from relnotes.discovery.file_names import Number, Role
from relnotes.discovery.files import Item


class NotesFile(NamedTuple):
    path: str
    role: Role
    number: Number | None = None  # the version or series that it is about, if its path says
    version: str | None = None  # the release of those of its notes that name none
    package: str | None = None
    is_sure: bool = True  # otherwise it counts only if it turns out to have releases
    is_kept: bool = False  # a fragment that stays after its release, so that only the history knows its version
    parts: tuple[tuple[int, int], ...] = ()  # the ranges of lines that hold notes, if not all do

    def in_release(self, version: str) -> "NotesFile":
        return self._replace(version=version, number=Number(version.lower()) if version[0].isdigit() else None)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class Pointer(NamedTuple):
    """A release of a changelog whose notes are somewhere that was not read."""

    path: str
    release: str
    address: str


@dataclass
class FoundNotes:
    notes: list[NotesFile] = field(default_factory=list)
    stubs: dict[str, str | None] = field(default_factory=dict)  # changelogs without notes, and where they point to
    pointers: list[Pointer] = field(default_factory=list)
    versions: dict[str, frozenset[str]] = field(default_factory=dict)  # in the headings of each file looked into
    out_of_reach: list[Item] = field(default_factory=list)  # submodules and links that seem to have notes
    successors: list[NotesFile] = field(default_factory=list)  # changelogs that one links to above its releases
    branches: list[str] = field(default_factory=list)  # on which a changelog links to itself
    folder: str = ""  # of the package that was asked for, if the notes are its own
    has_only_notes: bool = False  # the package's changelog stands beside the root's, and its code is elsewhere
    is_cut: bool = False  # there were too many folders to look at all

    def versions_in(self, folder: str) -> set[str]:
        start = f"{folder}/" if folder else ""
        return {version for path, versions in self.versions.items() if path.startswith(start) for version in versions}

    @property
    def changelogs(self) -> set[str]:
        """The paths of the files with releases. Guides and fragments alone are not a project's notes."""
        return {one.path for one in self.notes if one.role in ("changelog", "archive")}

    @property
    def has_releases(self) -> bool:
        return bool(self.changelogs)


def each_once(found: Iterable[NotesFile]) -> list[NotesFile]:
    """A file may be reached in several ways. The first counts."""
    first: dict[str, NotesFile] = {}
    for one in found:
        first.setdefault(one.path, one)
    return list(first.values())
