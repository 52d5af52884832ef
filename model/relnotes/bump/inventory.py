"""The lockfiles and manifests of one side, and what each says."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from relnotes.bump.changes import Change, gap_of_change
from relnotes.bump.sides import Side
from relnotes.ecosystems.beside import Beside, own_folder
from relnotes.ecosystems.formats import Dependencies, DependencyFile, dependency_file_at, possible_file_at, read_file
from relnotes.ecosystems.pins import Pin, Wish, commit_in
from relnotes.ecosystems.scanning import texts_of
from relnotes.errors import SourceError, TooLargeError
from relnotes.text.versions import Version, parse_version

_RANGE = re.compile(r"[<>=~^!v\s]*\d")  # and no address
_IN_GIT = re.compile(r"git\+|github:|\.git\b")
_CLAUSE = re.compile(r"([<>=~^!]*)\s*v?(\d+(?:\.\d+)*)[\w.*+-]*")


class Inventory:
    """Each file is read once, when it is first asked for."""

    def __init__(self, side: Side, recognised: Iterable[DependencyFile] = ()) -> None:
        self.side = side
        self.files = {file.path: file for file in filter(None, map(dependency_file_at, side.files))}
        self._said: dict[str, Dependencies] = {}
        self._add_included()
        self.files = {file.path: file for file in recognised if file.path in side.files} | self.files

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

    def other_projects(self, change: Change) -> tuple[str, ...]:
        """The folders of the projects whose own lockfiles name a change's package too."""
        name = change.package.encode()
        files = [
            file
            for file in self._whole
            if file.ecosystem.name == change.ecosystem and file.folder != change.lockfile_folder
        ]
        with suppress(SourceError, TooLargeError):
            self.side.read(file.path for file in files)
        return tuple(file.folder for file in files if name in self.side.cached(file.path))

    def included_by(self, file: DependencyFile) -> list[DependencyFile]:
        return [one for one in self.files.values() if file.path in one.includers]

    def locks(self, file: DependencyFile, wish: Wish) -> bool:
        """Whether a lockfile decides the version of what the file asks for, and has kept up with it."""
        if wish.is_apart or not wish.name:
            return False
        name = file.ecosystem.normalised(wish.name)
        for lockfile, said in self.readable(self._lockfiles_for(file)):
            pins = [pin for pin in said.pins if file.ecosystem.normalised(pin.name) == name]
            # A whole lockfile that lacks the name knows it for a workspace, an alias or a peer.
            is_met = any(_may_meet(pin, wish) for pin in pins) if pins else lockfile.is_whole
            if is_met and _is_member(file, lockfile, said, is_presumed=bool(pins)):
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
    def _whole(self) -> list[DependencyFile]:
        return [file for file in self.files.values() if file.is_whole]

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


def recognised_files(paths: Iterable[str], new: Side, old: Side | None = None) -> list[DependencyFile]:
    """The dependency files that only their content shows, such as scripts. With an old side, those that changed."""
    changed = []
    for file in filter(None, map(possible_file_at, paths)):
        with suppress(SourceError, TooLargeError):  # it is code or data, and most likely nothing else
            changed += [] if old and new.has_same(file.path, old.files.get(file.path)) else [file]
    found = {}
    for side in filter(None, (old, new)):
        # A partial clone lacks the old files. They are needed only if the new ones declare packages.
        with suppress(TooLargeError, *[SourceError] * (side is old)):
            side.read(file.path for file in changed)
        for file in changed:
            if re.search(file.format.content, side.cached(file.path)):
                found[file.path] = file
    return list(found.values())


def _is_member(file: DependencyFile, lockfile: DependencyFile, said: Dependencies, is_presumed: bool) -> bool:
    """A lockfile that names the folders of its workspaces covers only those. Otherwise `is_presumed` decides."""
    if file.folder == lockfile.folder:
        return True
    folders = {one.name for pin in said.pins for one in pin.dependents if one.name.startswith(".")}
    return (
        own_folder(posixpath.relpath(f"/{file.folder}", f"/{lockfile.folder}")) in folders if folders else is_presumed
    )


def _may_meet(pin: Pin, wish: Wish) -> bool:
    """False if the pin is plainly outside the range, or is not at the commit or from the repository that it names."""
    locked = parse_version(pin.version)
    if pin.commit and (commit := commit_in(re.split("[@ ]", wish.text)[-1])):
        return pin.commit[:7] == commit[:7]
    if not locked or not _RANGE.match(wish.text):
        return bool(pin.source) or not _IN_GIT.search(wish.text)
    if wish.exact and (exact := parse_version(wish.exact)):
        return locked.numbers == exact.numbers
    return any(_may_be_within(locked, choice) for choice in wish.text.split("|") if choice.strip())


def _may_be_within(locked: Version, bounds: str) -> bool:
    """Only what all ecosystems write alike is read: a lower end, an upper end, and a major version to stay in."""
    clauses = [(sign, bound) for sign, numbers in _CLAUSE.findall(bounds) if (bound := parse_version(numbers))]
    floor = min((bound.numbers for sign, bound in clauses if sign[:1] not in ("<", "!")), default=())
    return locked.numbers >= floor and not any(
        locked.numbers > bound.numbers if sign == "<" else locked.series[0] > bound.series[0]
        for sign, bound in clauses
        if sign[:1] in ("<", "^", "~")
    )
