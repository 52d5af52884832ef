"""The files of the marks folder that concern one project, and the one that the user's new marks go to."""

from collections.abc import Mapping
from functools import cached_property

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.marks import clues, sample
from relnotes.marks.files import MarksFile
from relnotes.marks.folder import MarkFolder
from relnotes.marks.header import Owner, early_mark_set, file_stem, header_for, sample_in, short_hash, slug
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.own_records import own_records
from relnotes.marks.records import Record
from relnotes.marks.same_project import Kinship, judge
from relnotes.projects.project import ProjectNotes


class ProjectFiles:
    def __init__(self, project: ProjectNotes, folder: MarkFolder, lookup: NoteLookup) -> None:
        self._project, self._folder, self._lookup = project, folder, lookup
        self.owner = Owner.of_project(project)
        self._candidates: set[str] = set()
        self._clues_revision = -1
        self._kinships: dict[str, tuple[Record, Kinship]] = {}  # with the header that was judged
        self._written: str | None = None

    def candidates(self) -> dict[str, MarksFile]:
        """The files that may hold marks of the project, by name."""
        folder = self._folder
        if self._clues_revision != folder.clues.revision:
            self._clues_revision = folder.clues.revision
            self._candidates = folder.clues.files_for(self._project, self.owner)
        names = self._candidates | {self._written} if self._written in folder.files else self._candidates
        files = {name: folder.files[name] for name in sorted(filter(None, names))}
        return {name: file for name, file in files.items() if self.kinship(file) is not Kinship.OTHER}

    def records_in(self, file: MarksFile) -> Mapping[str, Record]:
        records = file.contents.records
        if self.kinship(file) is Kinship.RELATED:
            return own_records(file.header, records, self._project, self.owner, self._lookup, self._folder.is_team)
        theirs = Owner.of_header(file.header)
        if not theirs or (theirs.package, theirs.folder) == (self.owner.package, self.owner.folder):
            return records
        # Packages can share notes, but each has its own upgrade.
        is_same_package = bool(theirs.package) and theirs.package == self.owner.package
        return {name: record for name, record in records.items() if is_same_package or "upgrade" not in record}

    def is_surely_ours(self, file: MarksFile) -> bool:
        """Whether a problem with the file is this project's, even if no record of it can be read."""
        is_shared = self._folder.is_team and not Owner.of_header(file.header)
        if is_shared or self.kinship(file) in (Kinship.SAME, Kinship.SIBLING):
            return True
        return not Owner.of_header(file.header) and clues.stem_clue(file) in clues.name_clues(self._project)

    def is_users(self, file: MarksFile) -> bool:
        return not self._folder.user or file.path.stem.partition("+")[0] == self._user_stem

    def name_to_write(self) -> str:
        """The user's file for these sources. A new one has a name that no other project's can have."""
        for name, file in self.candidates().items():
            theirs = Owner.of_header(file.header)
            is_for_these = theirs and (theirs.sources, theirs.folder) == (self.owner.sources, self.owner.folder)
            if is_for_these and self.kinship(file) is Kinship.SAME and self.is_users(file):
                self._written = name
                return name
        if not self._written:
            unique = short_hash(repr((self.owner, self._sample)), 12)
            person = f"{self._user_stem}+" if self._folder.user else ""
            self._written = f"{person}{file_stem(self._project.name)}-{unique}.jsonl"
        return self._written

    def header(self, old: Record, marked: list[ReleaseSpan]) -> Record:
        """The header for the user's file. An early snapshot knows less than the header that is there."""
        if Owner.of_header(old) and not self._project.loaded.complete:
            return old
        known = {(one.get("package"), one.get("version")) for one in sample_in(old)}
        earlier = [one for one in self._project.catalog.releases if (one.package, one.version) in known and one.span]
        self._sample = sample.with_releases(self._sample, self._lookup, [*marked, *earlier[-20:]])
        header = old | header_for(self._project, self.owner, self._sample)
        return header | {"person": self._folder.user.name} if self._folder.user else header

    @cached_property
    def _sample(self) -> list[Record]:
        return sample.sample_of(self._lookup)

    @cached_property
    def _user_stem(self) -> str:
        handle = self._folder.user.handle if self._folder.user else ""
        return slug(handle)[:80].strip("-.") or short_hash(handle)

    def kinship(self, file: MarksFile) -> Kinship:
        name = file.path.name
        if name == self._written:
            return Kinship.SAME
        if name not in self._kinships or self._kinships[name][0] is not file.header:
            self._kinships[name] = file.header, self._judged(file.header)
        return self._kinships[name][1]

    def _judged(self, header: Record) -> Kinship:
        ours, theirs = self.owner, Owner.of_header(header)
        their_set = theirs.mark_set if theirs else early_mark_set(header)
        if their_set and their_set == ours.mark_set:
            return Kinship.SAME
        if their_set != ours.mark_set and not self._folder.is_team:  # a team's folder is a set by itself
            return Kinship.OTHER
        if not theirs:
            return Kinship.RELATED
        loaded = self._project.loaded
        return judge(header, theirs, ours, self._lookup, loaded.complete and not loaded.fetched)
