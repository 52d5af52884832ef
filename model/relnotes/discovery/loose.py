"""A folder that is no project's root: everything in it may be notes."""

from collections.abc import Iterator

from relnotes.discovery import file_names, folder_names
from relnotes.discovery.file_names import Number, read_name, split_ending
from relnotes.discovery.files import Files, Item
from relnotes.discovery.found import NotesFile
from relnotes.documents.document import Document
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex
from relnotes.text.versions import version_in_name

_DEEPEST = 6
_OTHER_ENDING = regex(r"\.(?:\d+\w*|[a-z]{2}(?<!py|js|ts|go|rs|sh|rb|cc|gz)|old|debian)$")  # "NEWS.1", "NEWS.en"


def is_project(files: Files, folder: str) -> bool:
    names = files.names(folder)
    has_readme = any(name.lower().startswith("readme") for name in names)
    has_changelog = any((meaning := read_name(name)) and meaning.role == "changelog" for name in names)
    is_built = folder_names.has_build_files(names)
    return is_built or folder_names.looks_like_a_checkout(names) or (has_readme and has_changelog)


def notes_of_no_project(files: Files, folder: str, seemed_one: bool, follows_any_link: bool) -> list[NotesFile]:
    """A folder that `seemed_one` but has no project's notes may be a collection that is kept under version control."""
    if not seemed_one:
        return loose_notes(files, folder, follows_any_link)
    if folder_names.has_build_files(files.names(folder)):
        return []
    return [one for one in loose_notes(files, folder, follows_any_link, depth=2) if one.number]


def loose_notes(files: Files, folder: str, follows_any_link: bool, depth: int = _DEEPEST) -> list[NotesFile]:
    """If each subfolder has just a changelog, the subfolders are packages."""
    found = [
        NotesFile(path, "archive" if version else "changelog", Number(version.lower()) if version else None)
        for path in dict.fromkeys(_text_files(files, folder, follows_any_link, depth))
        for version in [version_in_name(path)]
    ]
    is_one_each = len({one.folder for one in found}) == len(found) > 1
    if is_one_each and all((meaning := read_name(one.name)) and meaning.role != "guide" for one in found):
        return [one._replace(package=_package(one.folder.removeprefix(folder))) for one in found]
    return found


def _text_files(files: Files, folder: str, follows_any_link: bool, depth: int) -> Iterator[str]:
    for item in files.items(folder):
        if item.name.startswith(".") or folder_names.holds_dependencies(item.name):
            continue
        if item.kind == "folder" and depth:
            yield from _text_files(files, item.path, follows_any_link, depth - 1)
        elif item.kind in ("file", "link") and _may_hold_notes(item.name):
            target = files.followed(item)
            if target.kind == "file" or (target.kind == "link" and follows_any_link and _is_worth_trying(files, item)):
                yield target.path


def _is_worth_trying(files: Files, link: Item) -> bool:
    """People gather changelogs in a folder by linking to them. A broken link matters if it is named like notes."""
    return isinstance(files.document(link.path), Document) or bool(read_name(link.name) or version_in_name(link.name))


def _may_hold_notes(name: str) -> bool:
    stem, ending = split_ending(name)
    return bool(ending or "." not in stem or _OTHER_ENDING.search(stem)) and not file_names.is_about_the_folder(name)


def _package(folder: str) -> str | None:
    name = folder.rpartition("/")[2]
    return one_line(name) if name and not version_in_name(name) else None
