"""Which marks files may concern a project, found without comparing every project with every file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from relnotes.catalog.catalog import Catalog
from relnotes.marks.files import MarksFile
from relnotes.marks.header import Owner, early_mark_set, file_stem, sample_in
from relnotes.marks.lookup import file_name, is_telling_name
from relnotes.marks.records import Record, note_id, raw_text_of, records_of, strings_of
from relnotes.projects.project import ProjectNotes

Clue = tuple[str, str]  # a kind and a value, as in ("product", "ferry"); or "in VERSION" and a note's id

_ANY_PROJECT: Clue = ("project", "any")
_FEW_RECORDS = 50


class ClueIndex:
    def __init__(self, is_team: bool) -> None:
        self._is_team = is_team
        self._of_file: dict[str, set[Clue]] = {}
        self._files: dict[str, dict[str, set[str]]] = defaultdict(dict)  # by kind, then by value
        self.revision = 0  # grows when a file's clues change, which most saves leave as they are

    def add(self, file: MarksFile) -> None:
        name, clues = file.path.name, {clue for clue in _clues_of_file(file, self._is_team) if clue[1]}
        if clues != self._of_file.get(name):
            self.remove(name)
            self._of_file[name] = clues
            for kind, value in clues:
                self._files[kind].setdefault(value, set()).add(name)

    def remove(self, name: str) -> None:
        self.revision += 1
        for kind, value in self._of_file.pop(name, ()):
            self._files[kind][value].discard(name)

    def files_for(self, project: ProjectNotes, owner: Owner) -> set[str]:
        """The names of the files that have anything in common with the project."""
        clues = [*_clues_of_project(project, owner), *self._ids_in(project.catalog)] if self._of_file else []
        return {name for kind, value in clues for name in self._files[kind].get(value, ())}

    def _ids_in(self, catalog: Catalog) -> Iterator[Clue]:
        for release in catalog.releases:
            if ids := self._files.get(kind := f"in {release.version}"):
                if len(ids) > len(release.span):
                    yield from ((kind, catalog.id(position)) for position in release.span)
                else:
                    yield from ((kind, one) for one in ids if catalog.find_id(one, release.span) is not None)


def name_clues(project: ProjectNotes) -> set[Clue]:
    """The start of the names of the project's own files, which is all that is left of an unreadable one."""
    names = (project.name, project.identity.mark_set, project.identity.origin)
    return {("stem", file_stem(name)) for name in names if name}


def stem_clue(file: MarksFile) -> Clue:
    return "stem", file.path.stem.rpartition("+")[2].rpartition("-")[0]


def _clues_of_project(project: ProjectNotes, owner: Owner) -> Iterator[Clue]:
    yield _ANY_PROJECT
    yield from _clues_of_owner(owner)
    yield from name_clues(project)
    yield "origin", project.identity.origin
    yield from (("file name", file_name(source)) for source in project.catalog.sources)
    for document in {*owner.documents, *owner.sources}:
        yield "origin", document
    for folder in {PurePath(document).parent for document in owner.documents}:
        yield from (("origin", str(place)) for place in (folder, *folder.parents))


def _clues_of_owner(owner: Owner) -> Iterator[Clue]:
    yield "set", owner.mark_set
    yield "repository", owner.repository
    yield "product", owner.product
    yield "package", owner.package
    yield from (("document", document) for document in owner.documents)


def _clues_of_file(file: MarksFile, is_team: bool) -> Iterator[Clue]:
    header = file.header
    if owner := Owner.of_header(header):
        yield from _clues_of_owner(owner)
        for release in sample_in(header):
            kind = f"in {raw_text_of(release, 'version')}"
            yield from ((kind, raw_text_of(note, "id")) for note in records_of(release, "notes"))
        return
    yield stem_clue(file)
    yield "set", early_mark_set(header)
    yield "repository", raw_text_of(header, "project")
    yield from (("origin", place) for place in raw_text_of(header, "origin").split(","))
    if is_team:
        yield from _clues_of_early_team_file(file)
    else:
        yield from _ids_of(file.first_records())


def _clues_of_early_team_file(file: MarksFile) -> Iterator[Clue]:
    """Its header says nothing but who wrote it, and it may hold the marks of many projects."""
    records = file.contents.records.values()
    yield from _ids_of(records)
    yield from (
        ("file name", name) for name in {raw_text_of(one, "source") for one in records} if is_telling_name(name)
    )
    # Among a few records, no id may have outlasted a change in how notes are read.
    if file.problem or len(records) <= _FEW_RECORDS:
        yield _ANY_PROJECT


def _ids_of(records: Iterable[Record]) -> Iterator[Clue]:
    for record in records:
        ids = (note_id(record), *strings_of(record, "neighbours"))
        for field in ("version", "after") if "after" in record else ("version",):
            yield from ((f"in {raw_text_of(record, field)}", one) for one in ids)
