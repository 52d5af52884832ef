"""The files in a folder that is named for notes: those by version, guides, and news fragments."""

import re
from collections.abc import Iterator, Set

from relnotes.discovery import file_names, folder_names, fragments
from relnotes.discovery.file_names import PROSE_ENDINGS, YAML_ENDINGS, FileName, Number, split_ending
from relnotes.discovery.files import Files, Item
from relnotes.discovery.found import NotesFile
from relnotes.discovery.fragments import fragment, fragments_in, items_in
from relnotes.text.patterns import regex
from relnotes.text.versions import version_in_name

_DEEPEST = 3
_FEW = 12  # so many files of unknown names are worth a look
_SURE_FOLDER = regex(r"^[^.]*(?:change.?log|rel.*notes|whats.?new)", re.IGNORECASE)
_INDEX = ("index", "_index", "readme", "notes")
_NEXT_RELEASE = ("unreleased", "next", "current", "upcoming", "pending", "development")


def named_file(item: Item, name: FileName) -> NotesFile:
    """Give the file the version in its name, unless the readers will see that themselves, as in "1.2.md"."""
    number = name.number
    is_one_release = number and (name.role == "guide" or not (number.is_series or version_in_name(item.path)))
    version = number.release if number and number.is_certain and is_one_release else None
    return NotesFile(item.path, name.role, number, version, is_sure=name.is_sure)


def is_prose(item: Item) -> bool:
    is_text = file_names.may_be_text(item.name) and split_ending(item.name)[1] in PROSE_ENDINGS
    return item.kind == "file" and is_text and not file_names.is_about_the_folder(item.name)


class NotesFolders:
    """`has_changelog` says that there is a changelog into which a release tool has copied its fragments."""

    def __init__(self, files: Files, product: Set[str], has_changelog: bool = False) -> None:
        self._files = files
        self._product = product
        self._has_changelog = has_changelog

    def notes(self, folder: Item, is_at_top: bool = False) -> list[NotesFile]:
        if folder_names.FRAGMENTS.fullmatch(folder.name):
            return list(fragments_in(self._files, folder.path))
        takes_any = is_at_top and bool(folder_names.CHANGES.fullmatch(folder.name))
        found = list(self._walk(folder, takes_any, _DEEPEST))
        if self._has_changelog and folder.name.startswith("."):
            return [one for one in found if not _is_a_tools_own(one)]
        return found

    def guides(self, folder: Item) -> Iterator[NotesFile]:
        """The pages of a folder like "docs/upgrading" that are for one version each, and its index."""
        for item in items_in(self._files, folder.path):
            stem = split_ending(item.name)[0]
            name = file_names.read_name(f"upgrade-{stem}.md", self._product)
            if name or stem == "index":
                # "v7.md" may lead to 7 or from it, so its title decides.
                number = name.number if name else None
                pages = [item] if item.kind == "file" else self._index_of(item)
                yield from (NotesFile(page.path, "guide", number) for page in pages if is_prose(page))

    def _walk(self, folder: Item, takes_any: bool, depth: int) -> Iterator[NotesFile]:
        """With `takes_any`, a file that is named for no version is a fragment, whatever its name."""
        items = items_in(self._files, folder.path)
        yield from (fragment(item) for item in items if item.kind == "file" and fragments.is_typed(item.name))
        yield from self._pages([item for item in items if _is_page(item)], folder, takes_any)
        for item in items if depth else ():
            if item.kind == "folder":
                yield from self._subfolder(item, folder, takes_any, depth - 1)

    def _pages(self, pages: list[Item], folder: Item, takes_any: bool) -> Iterator[NotesFile]:
        """Where most names have a version, any name with one counts, as "controller-1.2.md" does."""
        numbered = {item for item in pages if version_in_name(item.name)}
        by_version = numbered if 2 * len(numbered) > len(pages) else set()
        for item in pages:
            if name := file_names.read_name(item.name, self._product):
                yield named_file(item, name)._replace(is_sure=True)
            elif item in by_version or file_names.is_only_a_version(item.name, self._product):
                yield from _page_of_a_version(item, folder)
            elif _is_for_the_next_release(item.name, takes_any):
                yield fragment(item)
            elif _is_worth_a_look(item, folder, len(pages), bool(numbered)):
                yield NotesFile(item.path, "archive", is_sure=False)

    def _subfolder(self, item: Item, parent: Item, takes_any: bool, depth: int) -> Iterator[NotesFile]:
        if folder_names.FRAGMENTS_WITHIN_NOTES.fullmatch(item.name) or folder_names.FRAGMENTS.fullmatch(item.name):
            yield from fragments_in(self._files, item.path)
        elif item.name == "notes" and any(name.endswith(".yaml") for name in self._files.names(item.path)):
            kept = fragments_in(self._files, item.path)  # by reno, or by Istio's tools
            yield from (one._replace(version=None, is_kept=True) for one in kept)
        elif (number := file_names.number_in(item.name.lower())) and number.is_certain:
            yield from self._version_folder(item, parent, number, depth)
        elif item.name == "source" and "notes" in self._files.names(parent.path):
            return  # the pages that reno fills with those notes
        elif not (folder_names.is_foreign(item.name) or folder_names.is_aside_in_docs(item.name)):
            yield from self._walk(item, takes_any and not folder_names.PAST.fullmatch(item.name), depth)

    def _version_folder(self, folder: Item, parent: Item, number: Number, depth: int) -> Iterator[NotesFile]:
        """A folder like "1.2" has the pages of that version, or the fragments that went into it."""
        version = None if number.is_series else number.release
        if parent.name == ".changes":  # changie deletes what it has released
            yield from (one for one in fragments_in(self._files, folder.path) if one.name.endswith(YAML_ENDINGS))
        elif pages := self._pages_within(folder, depth):
            for page in pages:
                role = "archive" if page.role == "changelog" else page.role
                yield page if page.number else NotesFile(page.path, role, number, version)
        elif not self._has_changelog and version:
            for one in fragments_in(self._files, folder.path):
                if split_ending(one.name)[1] in PROSE_ENDINGS:
                    yield NotesFile(one.path, "archive", number, version)

    def _pages_within(self, folder: Item, depth: int) -> list[NotesFile]:
        """Beside an index, every page counts, whatever its name."""
        pages = [one for one in self._walk(folder, False, depth) if one.role != "fragment"]
        if any(split_ending(one.name)[0] == "index" for one in pages):
            pages += [NotesFile(item.path, "archive") for item in items_in(self._files, folder.path) if is_prose(item)]
        return pages

    def _index_of(self, folder: Item) -> list[Item]:
        items = items_in(self._files, folder.path) if folder.kind == "folder" else []
        return [item for item in items if item.kind == "file" and split_ending(item.name)[0] in _INDEX]


def _is_page(item: Item) -> bool:
    return item.kind == "file" and file_names.may_be_text(item.name) and not fragments.is_typed(item.name)


def _page_of_a_version(item: Item, folder: Item) -> Iterator[NotesFile]:
    """YAML in a folder like "releases" holds released manifests, not notes."""
    if split_ending(item.name)[1] not in YAML_ENDINGS or not re.fullmatch("releases?", folder.name.lower()):
        yield named_file(item, FileName("archive", file_names.number_in(file_names.slug_of(item.name))))


def _is_for_the_next_release(name: str, takes_any: bool) -> bool:
    stem, ending = split_ending(name)
    is_script = not ending and not re.search(r"\d", stem)
    is_past = file_names.names_the_past(name)
    return stem in _NEXT_RELEASE or (takes_any and fragments.may_be_a_fragment(name) and not (is_script or is_past))


def _is_worth_a_look(item: Item, folder: Item, pages: int, has_versions: bool) -> bool:
    """An index may be the changelog itself, "20.md" may be for 2.0, and a few pages may bear code names."""
    stem, ending = split_ending(item.name)
    if stem in _INDEX or stem.isdigit() or file_names.names_the_past(item.name):
        return ending in PROSE_ENDINGS and not (stem == "readme" and has_versions)
    is_named_like_text = is_prose(item) and bool(ending or item.name.isupper())
    return is_named_like_text and not has_versions and pages <= _FEW and bool(_SURE_FOLDER.search(folder.name))


def _is_a_tools_own(found: NotesFile) -> bool:
    """A hidden folder has a copy of each release, headers, and text files that stay once they are in the changelog."""
    is_part = found.name.startswith(("header", "footer", "previous"))
    return found.role != "fragment" or is_part or bool(re.fullmatch(r"\d+\W?\.txt", found.name))
