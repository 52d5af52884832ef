"""The lockfiles and manifests of one side, and what each says."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from relnotes.bump.changes import gap_of_change
from relnotes.bump.sides import Side
from relnotes.ecosystems.beside import Beside, own_folder
from relnotes.ecosystems.formats import Dependencies, DependencyFile, dependency_file_at, read_file
from relnotes.ecosystems.pins import Pin, Wish
from relnotes.ecosystems.scanning import texts_of
from relnotes.errors import SourceError
from relnotes.text.versions import parse_version

_RANGE = re.compile(r"[<>=~^!v\s]*\d")  # and no address
_CLAUSE = re.compile(r"([<>=~^!]*)\s*v?(\d+(?:\.\d+)*)[\w.*+-]*")


class Inventory:
    """Each file is read once, when it is first asked for."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.files = {file.path: file for file in filter(None, map(dependency_file_at, side.files))}
        self._said: dict[str, Dependencies] = {}
        self._add_included()

    def read(self, file: DependencyFile) -> Dependencies | None:
        """None if this side lacks the file. A broken lockfile raises `SourceError`; a broken manifest is one wish."""
        if file.path not in self.side.files:
            return None
        if file.path not in self._said:
            try:
                self._said[file.path] = read_file(self.files.get(file.path, file), self.side, self.side.revision_name)
            except SourceError:
                if not file.format.is_manifest:
                    raise
                digest = gap_of_change("", self.side.read([file.path])).cause
                self._said[file.path] = Dependencies(wishes=(Wish("", f"text that cannot be parsed ({digest})"),))
        return self._said[file.path]

    def readable(self, files: list[DependencyFile]) -> Iterator[tuple[DependencyFile, Dependencies]]:
        """What some files say, less the broken ones."""
        self.side.read(file.path for file in files)
        for file in files:
            with suppress(SourceError):
                if said := self.read(file):
                    yield file, said

    def of_project(self, project: tuple[str, str]) -> list[DependencyFile]:
        return self._projects.get(project, [])

    def locks(self, file: DependencyFile, wish: Wish) -> bool:
        """Whether a lockfile decides the version of what the file asks for, and has kept up with it."""
        if wish.is_apart or not wish.name:
            return False
        name = file.ecosystem.normalised(wish.name)
        for lockfile, said in self.readable(self._lockfiles_for(file)):
            pins = [pin for pin in said.pins if file.ecosystem.normalised(pin.name) == name]
            # A whole lockfile that lacks the name knows it for a workspace, an alias or a peer.
            is_met = any(_may_meet(pin, wish) for pin in pins) if pins else lockfile.is_whole
            if is_met and _is_member(file, lockfile, said):
                return True
        return False

    def _lockfiles_for(self, file: DependencyFile) -> list[DependencyFile]:
        """Those of its project and, for a manifest, those above it, whose workspace it may belong to."""
        own = [one for one in self.of_project(file.project) if not one.format.is_manifest]
        if not file.format.is_manifest:
            return [one for one in own if one.format.is_part]
        steps = file.folder.split("/") if file.folder else []
        above = (self.of_project((file.ecosystem.name, "/".join(steps[:depth]))) for depth in range(len(steps)))
        return own + [one for files in above for one in files if one.is_whole]

    @cached_property
    def _projects(self) -> dict[tuple[str, str], list[DependencyFile]]:
        projects = defaultdict(list)
        for file in self.files.values():
            projects[file.project].append(file)
        return projects

    def _add_included(self) -> None:
        """A file that another includes has its format and its project, whatever it is called."""
        waiting = [path for path, file in self.files.items() if file.format.includes]
        while waiting:
            texts, waiting = texts_of(self.side, waiting), []
            for path, text in texts.items():
                file = self.files[path]
                names = file.format.includes(text) if file.format.includes else ()
                for included in filter(self.side.files.__contains__, map(Beside(path, self.side).path_of, names)):
                    if included not in self.files:
                        self.files[included] = file._replace(path=included, includers=())
                        waiting.append(included)
                    known = self.files[included]
                    self.files[included] = known._replace(includers=(*known.includers, path, *file.includers))


def _is_member(file: DependencyFile, lockfile: DependencyFile, said: Dependencies) -> bool:
    """A lockfile that names the folders of its workspaces covers only those."""
    if file.folder == lockfile.folder:
        return True
    folders = {one.name for pin in said.pins for one in pin.dependents if one.name.startswith(".")}
    return own_folder(posixpath.relpath(f"/{file.folder}", f"/{lockfile.folder}")) in folders or not folders


def _may_meet(pin: Pin, wish: Wish) -> bool:
    """False if the pin is plainly outside the range. Only its lower end is read, which all ecosystems write alike."""
    locked = parse_version(pin.version)
    if not locked or not _RANGE.match(wish.text):
        return True
    if wish.exact and (exact := parse_version(wish.exact)):
        return locked.numbers == exact.numbers
    floors = (parse_version(numbers) for sign, numbers in _CLAUSE.findall(wish.text) if sign[:1] not in ("<", "!"))
    return locked.numbers >= min((floor.numbers for floor in floors if floor), default=())
