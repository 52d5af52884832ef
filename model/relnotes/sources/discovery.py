"""Which files of a project or folder hold release notes. The same rules serve the disk and GitHub."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from relnotes.errors import SourceError
from relnotes.text.cleaning import one_line
from relnotes.text.decoding import decode
from relnotes.text.versions import version_in_name

_TEXT_ENDING = r"(?:\.(?:md|markdown|mdx|txt|text|rst|adoc|asciidoc|rdoc|org))?(?:\.gz)?"
_CHANGELOG = re.compile(
    r"(?:\d+-)?(?:change[-_ ]?log|changes|history|news|releases?|release[-_ ]?notes|whats[-_]?new)"
    rf"(?:[-_.]v?\d[\d.x]*|\.debian)?{_TEXT_ENDING}",
    re.IGNORECASE,
)
_NOTES_FOLDER = re.compile(
    r"\.?(?:change[-_]?logs?|changes|releases?|release[-_]?notes|whats[-_]?new|news|history)", re.I
)
_NOT_NOTES = re.compile(r"(?:readme|licen[sc]e|copying|contributing|owners|code_of_conduct|authors|makefile)\b", re.I)
_NOTES_ENDING = re.compile(
    r"\.(?:md|markdown|mdx|txt|text|rst|adoc|asciidoc|rdoc|org|json|\d+\w*|[a-z]{2}(?<!py|js|ts|go|rs|sh|rb|cc|gz))$|^[^.]+$",
    re.I,
)
_PROJECT_MARKERS = frozenset(
    {".git", ".hg", "pyproject.toml", "setup.py", "package.json", "cargo.toml", "go.mod", "pom.xml", "makefile", "src"}
    | {"gemfile", "composer.json", "cmakelists.txt", "build.gradle", "mix.exs", "configure.ac", "node_modules"}
)
_FOREIGN = frozenset({"node_modules", "vendor", "third_party", "third-party", "site-packages", "venv", "__pycache__"})
_OTHER_PLACES = ("docs", "doc", "documentation", "debian")
_WORKSPACES = ("packages", "crates", "libs", "apps", "modules", "plugins")
_HOW_TO = re.compile(r"releases?(?:\.|$)", re.IGNORECASE)  # RELEASE.md often tells how to make a release
_LARGEST_POINTER = 2000


class Listed(NamedTuple):
    name: str
    is_folder: bool
    size: int
    read: Callable[[], bytes]

    @property
    def is_pointer(self) -> bool:
        """Whether a file with a changelog's name lists no release, and so at most says where they are."""
        if (self.size >= _LARGEST_POINTER and not _HOW_TO.match(self.name)) or self.name.endswith(".gz"):
            return False
        try:
            start = decode(self.read(), self.name)[: 10 * _LARGEST_POINTER]
        except (OSError, SourceError):
            return False  # reported when it is read for its notes
        from relnotes.reading.changelog import read_changelog  # a cached load seldom needs the readers

        return not any(run.release and run.notes for run in read_changelog(start, self.name).runs)


class Found(NamedTuple):
    path: str
    package: str | None = None
    is_pointer: bool = False


Lister = Callable[[str], list[Listed]]  # takes "" for the top, else a path that ends in a slash


def find_notes(list_folder: Lister) -> list[Found]:
    """A project's changelogs, or everything in a folder of notes."""
    top = list_folder("")
    names = {item.name.lower() for item in top}
    has_readme = any(name.startswith("readme") for name in names)
    has_changelog = any(_CHANGELOG.fullmatch(name) and not version_in_name(name) for name in names)
    is_project = bool(names & _PROJECT_MARKERS) or (has_readme and has_changelog)
    found = find_in_project(list_folder) if is_project else []
    if found or (names & _PROJECT_MARKERS) - {".git", ".hg", "makefile"}:
        return found
    paths = [Found(path) for path in _all_notes(list_folder, "")]
    if is_project:
        return [one for one in paths if version_in_name(one.path)]
    folders = [one.path.rpartition("/")[0] for one in paths]
    if len(set(folders)) == len(paths) > 1 and all(_CHANGELOG.fullmatch(one.path.rpartition("/")[2]) for one in paths):
        return [one._replace(package=_package(folder)) for one, folder in zip(paths, folders, strict=True)]
    return paths


def find_in_project(list_folder: Lister) -> list[Found]:
    """Look in the usual places only, so that dependencies and fixtures are never picked up."""
    top = list_folder("")
    folders = {item.name.lower(): f"{item.name}/" for item in top if item.is_folder}
    found: list[Found] = []
    for place in ("", *(folders[name] for name in _OTHER_PLACES if name in folders)):
        found += _changelogs_in(list_folder, place) if all(one.is_pointer for one in found) else []
    for workspace in (folders[name] for name in _WORKSPACES if name in folders):
        for member in list_folder(workspace):
            if member.is_folder and not _is_skipped(member.name):
                inside = _changelog_files(list_folder(f"{workspace}{member.name}/"))
                found += [Found(f"{workspace}{member.name}/{item.name}", one_line(member.name)) for item in inside]
    return [one for one in found if not one.is_pointer] or found


def _changelogs_in(list_folder: Lister, folder: str) -> list[Found]:
    items = list_folder(folder)
    files = _changelog_files(items)
    versioned = [
        Found(path)
        for item in items
        if item.is_folder and _NOTES_FOLDER.fullmatch(item.name) and not (files and item.name.startswith("."))
        for path in _all_notes(list_folder, f"{folder}{item.name}/", depth=1)
        if version_in_name(path) or _CHANGELOG.fullmatch(path.rpartition("/")[2])
    ]
    return [Found(folder + item.name, None, item.is_pointer) for item in files] + versioned


def _changelog_files(items: list[Listed]) -> list[Listed]:
    files = [item for item in items if not item.is_folder and _CHANGELOG.fullmatch(item.name)]
    return [item for item in files if not _HOW_TO.match(item.name)] or files


def _all_notes(list_folder: Lister, folder: str, depth: int = 6) -> Iterator[str]:
    for item in list_folder(folder):
        if _is_skipped(item.name):
            continue
        if item.is_folder:
            if depth:
                yield from _all_notes(list_folder, f"{folder}{item.name}/", depth - 1)
        elif _may_hold_notes(item.name):
            yield folder + item.name


def _may_hold_notes(name: str) -> bool:
    is_text = _NOTES_ENDING.search(name.removesuffix(".gz"))
    return bool(is_text and (not _NOT_NOTES.match(name) or version_in_name(name)))


def _is_skipped(name: str) -> bool:
    return name.startswith(".") or name.lower() in _FOREIGN


def _package(folder: str) -> str | None:
    name = folder.rpartition("/")[2]
    return one_line(name) if name and not version_in_name(name) else None


def is_changelog(name: str) -> bool:
    return bool(_CHANGELOG.fullmatch(name))
