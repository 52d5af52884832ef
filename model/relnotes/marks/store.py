"""The marks of one project: which files hold them, and which notes they are on."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from relnotes.errors import MarksError, reason
from relnotes.marks import files, records
from relnotes.marks.anchors import Anchors
from relnotes.marks.folder import MarkFolder
from relnotes.marks.records import Contents, Mark, Record, Setting, Signed, UpgradeKey, Value
from relnotes.marks.same_project import is_kin
from relnotes.projects.project import Project
from relnotes.text.cleaning import one_line, plural

_TIME = "%Y-%m-%dT%H:%M:%S.%fZ"

Key = int | str | UpgradeKey  # a note by position, an orphan by id, or the project's upgrade
K = TypeVar("K", bound=Key)


class Orphan(NamedTuple):
    """A mark without a note. Unless `expected`, the note is probably in a file that is not open."""

    id: str
    version: str | None
    text: str
    mark: Mark
    expected: bool


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    """A snapshot, by the position of each change's leader."""

    of_change: Mapping[int, Mark] = field(default_factory=dict)
    orphans: tuple[Orphan, ...] = ()
    warnings: tuple[str, ...] = ()
    failed: bool = False  # a file could not be read
    damaged: bool = False  # some lines could not
    lacks_folder: bool = False  # --state names no folder
    history: Mapping[int, Orphan] = field(default_factory=dict)  # the old text and mark of notes whose meaning changed
    upgrades: Mapping[UpgradeKey, Mark] = field(default_factory=dict)
    changed: frozenset[int] | None = None  # the changes whose marks differ from the store's last snapshot; None for any


class MarkStore:
    """Reads every file that has marks for the project, and writes to this person's own."""

    def __init__(self, project: Project, folder: MarkFolder | Path | None = None) -> None:
        folder = folder if isinstance(folder, MarkFolder) else MarkFolder(folder)
        self.marks = Marks()
        self._project = project
        self._team_folder = folder.team_folder
        self._folder = folder.path
        self._anchors = Anchors(project.catalog)
        self._stamps: dict[Path, tuple[int, ...]] | None = None
        self._contents: dict[Path, Contents | MarksError] = {}
        self._related: dict[Path, bool] = {}
        self._places: dict[tuple[str, ...], int | None] = {}
        self._records: dict[str, Record] = {}
        self._by_place: dict[int | str, list[Signed]] = {}
        self.refresh()

    @property
    def person(self) -> str | None:
        """The name that this user's marks carry in a team."""
        return one_line(self._identity[0]) if self._team_folder else None

    def mark_of(self, key: Key) -> Mark:
        """The mark of a note, by position, or of an orphan, by id."""
        return records.combine(signed) if (signed := self._signed_on(key)) else Mark()

    def own_setting(self, key: Key, name: str) -> Setting:
        """This user's value of a field, whatever others have set."""
        return records.newest_setting([one for one in self._signed_on(key) if one.person == self.person], name)

    def sync(self) -> bool:
        """Take over what the folder has read. Returns whether `marks` is a new snapshot."""
        return self.refresh()

    def refresh(self) -> bool:
        """Pick up what other instances and people wrote. Returns whether any file changed."""
        problems, is_unreadable = [], False
        try:
            stamps = {path: _stamp(path) for path in sorted(self._folder.iterdir()) if path.suffix == ".jsonl"}
        except FileNotFoundError:
            stamps = {}
            if self._team_folder:
                problems.append(f"There is no folder {one_line(str(self._folder))} yet. The first mark will make it.")
        except OSError as error:
            stamps, is_unreadable = {}, True
            problems.append(f"Cannot read the marks in {self._folder}: {reason(error)}. Check the folder.")
        if stamps == self._stamps:
            return False
        for path, stamp in stamps.items():
            if not self._stamps or self._stamps.get(path) != stamp:
                self._read(path)
        self._stamps = stamps
        self.marks = self._attach([path for path in stamps if self._related[path]], problems, is_unreadable)
        return True

    def save(self, changes: Mapping[K, Mapping[str, Value | Setting]]) -> None:
        """Set fields on notes, by position, or on orphans, by id. When this returns, they are on disk."""
        self.refresh()
        now = self._later_than_all()
        described = [record for key, values in changes.items() for record in self._records_for(key, values, now)]
        path, header = self._own_file()
        files.update(path, header, described)
        self._stamps = {other: stamp for other, stamp in (self._stamps or {}).items() if other != path}
        self.refresh()

    def _signed_on(self, key: Key) -> list[Signed]:
        key = self._upgrade_id(key) if isinstance(key, UpgradeKey) else key
        return self._by_place.get(key if isinstance(key, str) else self._project.catalog.leaders[key], [])

    def _upgrade_id(self, key: UpgradeKey) -> str:
        return f"upgrade-{_short_hash(repr((self._project.name, *key)))}"

    def _records_for(self, key: Key, values: Mapping[str, Value | Setting], now: str) -> list[Record]:
        if isinstance(key, UpgradeKey):
            return [{"id": self._upgrade_id(key), "upgrade": list(key)} | records.stamped(values, now)]
        if isinstance(key, str):
            return [records.without_marks(self._records[key]) | records.stamped(values, now)]
        record = self._anchors.describe(key)
        own = self._contents.get(self._own_file()[0])
        old = own.records.get(record["id"]) if isinstance(own, Contents) else None
        place = self._place_of(old) if old else key
        if old is None or place is None or place in self._project.catalog.copies(key):
            return [record | records.stamped(values, now)]
        # The id has passed to a new note, as under Unreleased. The old marks move to the id that their note has now.
        moved = self._anchors.describe(place) | {name: old[name] for name in records.FIELDS if name in old}
        return [moved, record | records.stamped({**dict.fromkeys(records.FIELDS, Setting()), **values}, now)]

    def _place_of(self, record: Record) -> int | None:
        key = (record["id"], records.text_of(record, "after"), records.text_of(record, "section"))
        if key not in self._places:
            self._places[key] = self._anchors.find(record)
        return self._places[key]

    def _own_file(self) -> tuple[Path, Record]:
        if not self._team_folder:
            project = self._project
            kind = "name" if project.identity.mark_set else "repository" if project.identity.repository else "path"
            path = self._folder / f"{_slug(project.name)[-48:].strip('-.')}-{_short_hash(project.name)}.jsonl"
            return path, {"project": project.name, "known_by": kind, "origin": project.identity.origin}
        name, handle = self._identity
        return self._folder / f"{_slug(handle)[:80].strip('-.') or _short_hash(handle)}.jsonl", {"person": name}

    @cached_property
    def _identity(self) -> tuple[str, str]:
        from relnotes.marks.people import current_person

        return current_person()

    def _read(self, path: Path) -> None:
        try:
            contents = self._contents[path] = records.parse(files.read_bytes(path))
        except MarksError as error:
            self._contents[path] = error
            contents = Contents()
        is_ours = bool(self._team_folder) or path == self._own_file()[0]
        self._related[path] = is_ours or is_kin(contents, self._project, self._anchors)

    def _attach(self, paths: list[Path], problems: list[str], is_unreadable: bool) -> Marks:
        failed, damaged = is_unreadable, False
        by_place: dict[int | str, list[Signed]] = defaultdict(list)
        for path in paths:
            contents = self._contents[path]
            if isinstance(contents, MarksError):
                problems.append(str(contents))
                failed = True
                continue
            problems += _problems(path, contents)
            damaged |= bool(contents.damaged_lines)
            person = (records.text_of(contents.header, "person") or one_line(path.stem)) if self._team_folder else None
            for entry_id, record in contents.records.items():
                position, self._records[entry_id] = self._place_of(record), record
                place = entry_id if position is None else self._project.catalog.leaders[position]
                by_place[place].append(Signed(record, person))
        self._by_place = by_place
        marks = {place: mark for place, signed in by_place.items() if (mark := records.combine(signed)).is_set}
        keys = (UpgradeKey(*record["upgrade"]) for record in self._records.values() if "upgrade" in record)
        upgrades = {key: mark for key in keys if (mark := self.mark_of(key)).is_set}
        marks = {place: mark for place, mark in marks.items() if not str(place).startswith("upgrade-")}
        orphans = [self._orphan(place, mark) for place, mark in marks.items() if isinstance(place, str)]
        orphans = orphans if self._project.loaded.complete else []
        if gone := [orphan for orphan in orphans if orphan.expected]:
            listed = [
                f"- {orphan.version or 'No version'}: {one_line(orphan.text, 110)} ({orphan.mark})"
                for orphan in gone[:25]
            ]
            problems.append("\n".join([f"Kept {plural(len(gone), 'orphaned mark')} whose note is gone:", *listed]))
        attached = {place: mark for place, mark in marks.items() if isinstance(place, int)}
        lacks_folder = bool(self._team_folder) and not self._folder.is_dir()
        return Marks(attached, tuple(orphans), tuple(problems), failed, damaged, lacks_folder, {}, upgrades)

    def _orphan(self, entry_id: str, mark: Mark) -> Orphan:
        record = self._records[entry_id]
        version, text = records.text_of(record, "version") or None, records.text_of(record, "text")
        return Orphan(entry_id, version, text, mark, self._anchors.expects(record))

    def _later_than_all(self) -> str:
        """The time, unless someone's clock runs ahead of ours: a new mark must win over those that it replaces."""
        now = datetime.now(UTC).replace(tzinfo=None)
        readable = (one for path, one in self._contents.items() if isinstance(one, Contents) and self._related[path])
        times = {
            records.time_of(record, name)
            for one in readable
            for record in one.records.values()
            for name in records.FIELDS
        }
        with suppress(ValueError, OverflowError):
            now = max(now, datetime.strptime(max(times, default=""), _TIME) + timedelta(microseconds=1))
        return now.strftime(_TIME)


def _problems(path: Path, contents: Contents) -> list[str]:
    name = one_line(str(path))
    if contents.is_newer:
        return [f"Marks in a newer format are only read. Upgrade relnotes-tui to change those in {name}."]
    if contents.damaged_lines:
        return [
            f"A marks file is damaged: {plural(contents.damaged_lines, 'line')} could not be read, and the rest is "
            f"shown. Before {name} is next written, a copy is kept beside it."
        ]
    return []


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _slug(name: str) -> str:
    return re.sub(r"[^\w.@-]+", "-", name.lower())


def _short_hash(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
