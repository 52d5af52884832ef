"""The files of one project or package that may hold notes, by their names alone."""

from collections.abc import Iterator, Set

from relnotes.discovery import folder_names
from relnotes.discovery.file_names import (
    PROSE_ENDINGS,
    FileName,
    has_prose_ending,
    is_dated,
    is_vaguely_named,
    may_have_a_topic,
    read_name,
    split_ending,
    version_file,
)
from relnotes.discovery.files import Files, Item, join
from relnotes.discovery.found import NotesFile, each_once
from relnotes.discovery.notes_folders import NotesFolders, named_file
from relnotes.discovery.survey import Survey


class Places:
    """`product` has the words of the project's name. `survey` has its docs, if those are to be searched too."""

    def __init__(self, files: Files, top: str, product: Set[str] = frozenset(), survey: Survey | None = None) -> None:
        self._files = files
        self._top = top
        self._product = product
        self._survey = survey or Survey()
        self.out_of_reach: list[Item] = []  # submodules, and links that lead outside, that are named like notes

    def candidates(self) -> list[NotesFile]:
        found = list(self._files_in(self._top))
        folders = NotesFolders(self._files, self._product, any(one.role == "changelog" for one in found))
        found += self._folders_in(self._top, folders)
        for place in self._survey.docs:
            found += [*self._files_in(place), *self._folders_in(place, folders)]
        for item in self._survey.fragments:
            found += folders.notes(item)
        return _one_format_each(each_once(found))

    def last_resorts(self) -> list[NotesFile]:
        """Notes that are tucked away, or a packager's changelog, for a project that has no other."""
        folders = NotesFolders(self._files, self._product)
        found = [
            NotesFile(join(place, name), "changelog", is_sure=False)
            for place in self._survey.docs
            for name, kind in self._files.names(place).items()
            if kind == "file" and is_vaguely_named(name)
        ]
        for place in self._nooks(self._top, depth=3):
            files = [one for one in self._files_in(place) if one.role != "guide" and has_prose_ending(one.name)]
            found += [one._replace(is_sure=True) if is_named_a_changelog(one.name) else one for one in files]
            for item in self._files.items(place):
                if item.kind == "folder" and folder_names.ONLY_NOTES.fullmatch(item.name):
                    found += folders.notes(item)
        return found

    def _nooks(self, folder: str, depth: int) -> Iterator[str]:
        """Folders such as "etc", "src/ferry" and "runtime/doc". One with a manifest is a package instead."""
        for name in sorted(name for name, kind in self._files.names(folder).items() if kind == "folder" and depth):
            is_docs = folder != self._top and folder_names.DOCS.fullmatch(name)
            if is_docs or folder_names.NOOKS.fullmatch(name) or name.lower() in self._product:
                path = join(folder, name)
                if not any(map(folder_names.MANIFEST.fullmatch, self._files.names(path))):
                    yield path
                    yield from self._nooks(path, depth - 1)

    def _files_in(self, folder: str) -> Iterator[NotesFile]:
        is_top = folder == self._top
        names = self._files.names(folder)
        for name in sorted(names if is_top else filter(may_have_a_topic, names)):
            kind = names[name]
            meaning = self._at_top(name) if is_top else self._in_docs(name)
            if meaning is None or kind not in ("file", "link"):
                continue
            item = self._files.followed(Item(name, join(folder, name), kind))
            if item.kind == "file":
                yield named_file(item, meaning)._replace(is_sure=_is_trusted(name, meaning, is_top))
            elif item.kind != "folder" and meaning.is_sure and is_top:
                self.out_of_reach.append(item)

    def _at_top(self, name: str) -> FileName | None:
        """Here "CHANGELOG-API.md" is for the project's releases. In the docs it is likelier to be for a service's."""
        return read_name(name, self._product | {"api"}) or version_file(name)

    def _in_docs(self, name: str) -> FileName | None:
        """A post counts only if a changelog links to it."""
        return None if is_dated(name) else read_name(name, self._product)

    def _folders_in(self, folder: str, folders: NotesFolders) -> Iterator[NotesFile]:
        is_top = folder == self._top
        for name, kind in sorted(one for one in self._files.names(folder).items() if one[1] != "file"):
            is_for_notes = folder_names.is_for_notes(name)
            # At the top, "migration" and "upgrade" are more often code.
            is_for_guides = folder_names.GUIDES.fullmatch(name) and (not is_top or "ing" in name)
            if not (is_for_notes or is_for_guides):
                continue
            item = self._files.followed(Item(name, join(folder, name), kind))
            if item.kind == "folder":
                yield from folders.notes(item, is_top) if is_for_notes else folders.guides(item)
            elif item.kind != "file" and is_for_notes:
                self.out_of_reach.append(item)


def is_named_a_changelog(name: str) -> bool:
    return read_name(name) == FileName("changelog") and has_prose_ending(name)


def _is_trusted(name: str, meaning: FileName, is_at_top: bool) -> bool:
    """At the top, NEWS is what it seems, though RELEASE.md may not be. In the docs, a name needs a version too."""
    if is_at_top and has_prose_ending(name):
        return meaning.is_sure or not name.lower().startswith("release")
    return meaning.is_sure and bool(meaning.number)


def _one_format_each(found: list[NotesFile]) -> list[NotesFile]:
    """Beside "CHANGELOG.md", leave out the "changelog.yaml" that it is made from and the HTML that is made from it."""
    names = {one.path: split_ending(one.name) for one in found if one.role != "fragment"}
    in_prose = {stem for stem, ending in names.values() if ending in PROSE_ENDINGS}
    copies = {path for path, (stem, ending) in names.items() if stem in in_prose and ending not in PROSE_ENDINGS}
    return [one for one in found if one.path not in copies]
