"""Read and set the marks of one project."""

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from relnotes.errors import MarksError
from relnotes.marks.attachments import Attachments, Key
from relnotes.marks.combining import last_setting
from relnotes.marks.editing import Edit, Values
from relnotes.marks.files import MarksFile
from relnotes.marks.folder import MarkFolder
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.project_files import ProjectFiles
from relnotes.marks.records import DOWNGRADE_STATUS, Mark, MarksFileContents, Setting
from relnotes.marks.snapshot import Marks, Orphan
from relnotes.projects.project import ProjectNotes
from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES, Assessment

__all__ = ["Key", "MarkStore", "Marks", "Orphan"]

K = TypeVar("K", bound=Key)


class MarkStore:
    """Reads every file that has marks for the project, and writes to one of the user's own."""

    def __init__(self, project: ProjectNotes, folder: MarkFolder, assessment: Assessment | None = None) -> None:
        locked = project.loaded.locked
        self.early_skips: set[int] = set()  # the notes that were skipped in a bump before the evidence arrived
        self._assessment = assessment
        self._status_field = DOWNGRADE_STATUS if locked and locked.size == "downgrade" else "status"
        self._project = project
        self._folder = folder
        self._lookup = NoteLookup(project)
        self._files = ProjectFiles(project, self._folder, self._lookup)
        self._attachments = Attachments(self._lookup, self._status_field)
        self._read: dict[str, MarksFile] = {}
        self._ours: dict[str, MarksFile] = {}  # those of them whose problems concern the project
        self._revision, self._trouble = -1, (False, "")
        self.marks = Marks()
        self.sync()
        self.marks = self.marks._replace(changed=None)

    @property
    def person(self) -> str | None:
        """The name that this user's marks carry in a team."""
        return one_line(self._folder.user.name) if self._folder.user else None

    def mark_of(self, key: Key) -> Mark:
        """The mark of a note, by position; of an orphan, by id; or of the project's upgrade."""
        if isinstance(key, int):
            return self.marks.of_change.get(self._project.catalog.leaders[key], Mark())
        return self._attachments.mark_of(key)

    def own_setting(self, key: Key, name: str) -> Setting:
        """This user's value of a field, whatever others have set. Saving it later undoes what was set since."""
        own = [one for one in self._attachments.on(key).values() if one.person == self.person and not one.part]
        return last_setting(own, self._field(key, name))

    def refresh(self) -> bool:
        """Pick up what other instances and people wrote. Returns whether `marks` is a new snapshot."""
        self._folder.refresh()
        return self.sync()

    def sync(self) -> bool:
        """Take over what the folder has read, without looking at the disk. Returns as `refresh` does."""
        folder = self._folder
        if self._revision == folder.revision:
            return False
        self._revision, trouble = folder.revision, (folder.is_team and folder.is_missing, folder.error or "")
        files = self._files.candidates()
        if (files, trouble) == (self._read, self._trouble):
            return False
        for name in self._read.keys() - files.keys():
            self._attachments.use(name, None, {})
            self._ours.pop(name, None)
        for name, file in files.items():
            if self._read.get(name) is not file:
                self._use(name, file)
        self._read, self._trouble = files, trouble
        was_read = self._project.loaded.complete and bool(self._project.catalog.sources)
        self.marks = self._with_problems(self._as_judged(self._attachments.snapshot(shows_orphans=was_read)))
        return True

    def save(self, changes: Mapping[K, Values]) -> None:
        """Set fields on notes, orphans or the upgrade. When this returns, they are on disk."""
        unseen = self.marks.changed if self.refresh() else frozenset()
        self._check_format()
        name, catalog = self._files.name_to_write(), self._project.catalog
        notes: list[int] = [key for key in changes if isinstance(key, int) and key < catalog.note_count]
        releases = list(dict.fromkeys(map(catalog.release_at, notes)))

        def change(contents: MarksFileContents) -> None:
            contents.header = self._files.header(contents.header, releases)
            contents.header["beside"] = sorted(other for other in self._ours if other != name)
            edit = Edit(contents, name, self.person, self._attachments, self._lookup)
            for key, values in changes.items():
                fields = {self._field(key, name): value for name, value in values.items()}
                if isinstance(key, str) and values.get("status", "") is None:
                    fields[DOWNGRADE_STATUS] = None  # an orphan shows either status
                edit.set(key, fields, self._places(key) if isinstance(key, int) else None)

        self._mend_damaged_files(name)
        self._folder.update(name, change)
        self.sync()
        if self._project.loaded.locked and not self._assessment:
            self.early_skips = {key for key in (*self.early_skips, *notes) if self.mark_of(key).covers == ()}
        self.marks = self.marks._replace(changed=(self.marks.changed or frozenset()) | (unseen or frozenset()))

    def finish_skips(self, earlier: "MarkStore") -> None:
        """Let the skips that were set before the evidence arrived cover the places that it has found."""
        settings = {key: self.own_setting(key, "status") for key in earlier.early_skips if self._places(key)}
        changes = {key: {"status": one._replace(covers=self._places(key))} for key, one in settings.items()}
        with suppress(MarksError):  # the notes then show as untriaged, which is the cautious side
            if changes:
                self.save(changes)

    def _field(self, key: Key, name: str) -> str:
        return self._status_field if name == "status" and isinstance(key, int) else name

    def _places(self, position: int) -> tuple[str, ...] | None:
        """Where the user's files use a note's subject, in a bump. There are no line numbers, since lines move."""
        if not self._project.loaded.locked:
            return None
        if not (assessment := self._assessment):
            return ()
        copies = self._project.catalog.copies(position)
        mentions = {one for copy in copies for one in assessment.mentions.of_note.get(copy, ()) if one.file}
        files = {one.file: Path(os.path.relpath(one.file, assessment.root or ".")).as_posix() for one in mentions}
        return tuple(sorted(f"{one.name} in {files[one.file]}" for one in mentions))

    def _as_judged(self, marks: Marks) -> Marks:
        """Withdraw each skip that a new place has outgrown, and list only the orphaned findings of this target."""
        target = self._assessment.span[1] if self._assessment else None
        orphans = tuple(one for one in marks.orphans if not one.is_finding or (target and one.version == target))
        lapsed = {}
        for leader, mark in marks.of_change.items():
            if mark.covers is not None and (new := Counter(self._places(leader)) - Counter(mark.covers)):
                reason = f"was {STATUS_NAMES['skip']!r} before you used {one_line(min(new))}"
                lapsed[leader] = mark._replace(status=None, lapsed=reason)
        return marks._replace(orphans=orphans, of_change={**marks.of_change, **lapsed})

    def _use(self, name: str, file: MarksFile) -> None:
        records = self._files.records_in(file)
        self._attachments.use(name, self._folder.author_of(file), records, self._files.kinship(file))
        self._ours.pop(name, None)
        if records or self._files.is_surely_ours(file):
            self._ours[name] = file

    def _check_format(self) -> None:
        """A new file beside one that cannot be understood would hide what that one says."""
        for file in filter(self._files.is_users, self._ours.values()):
            if file.contents.is_newer:
                raise MarksError(
                    f"Not saved: {file.path} is in a newer format. Upgrade relnotes-tui to change these marks."
                )

    def _mend_damaged_files(self, but: str) -> None:
        """Writing a file sets its damaged lines aside, which ends the warning."""
        for name, file in self._ours.items():
            if name != but and file.contents.damaged_lines and self._files.is_users(file):
                self._folder.update(name, lambda _: None)

    def _with_problems(self, marks: Marks) -> Marks:
        folder, files = self._folder, self._ours.values()
        lacks_folder = folder.is_team and folder.is_missing
        missing = f"There is no folder {one_line(str(folder.path))} yet. The first mark will make it."
        problems = [folder.error or (missing if lacks_folder else None), *(file.problem for file in files)]
        return marks._replace(
            warnings=(*filter(None, problems), *marks.warnings),
            failed=bool(folder.error or any(file.error for file in files)),
            damaged=any(file.contents.damaged_lines for file in files),
            lacks_folder=lacks_folder,
        )
