"""The packages of a monorepo, and which folder is whose."""

import re
from collections import Counter
from collections.abc import Set

from relnotes.discovery import folder_names
from relnotes.discovery.file_names import read_name, words_of
from relnotes.discovery.files import Files, join
from relnotes.discovery.found import NotesFile
from relnotes.discovery.manifests import manifests_in
from relnotes.discovery.places import Places, is_named_a_changelog
from relnotes.discovery.survey import Survey
from relnotes.ecosystems.table import RECORDS, record_of
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex

# Manifests that list the changes of their own release, as a Helm chart's may.
RELEASE_FILES = frozenset(record.release_file for record in RECORDS.values() if record.release_file)

_LIKE_NOTES = regex(r"change|history|news|release", re.IGNORECASE)
_NOTES_FOLDER = regex(r"change[-_]?logs?|release[-_]?notes", re.IGNORECASE)
_BUMPED = regex(r"\A---\n+[\"']?([^\"'\n:]{1,200})[\"']? *: *[\"']?(?:major|minor|patch|none)")


def has_notes(files: Files, root: str, folder: str) -> bool:
    """Whether a folder is a package with notes of its own.

    A bare ChangeLog among the code, with no manifest beside it, is that of a library that was copied in.
    """
    names = files.names(folder)
    docs = docs_of(files, folder)
    likely = [name for place in (folder, *docs) for name in files.names(place) if _LIKE_NOTES.search(name)]
    if not any(read_name(name) or _NOTES_FOLDER.fullmatch(name) for name in likely):
        return False
    parent, _, name = folder.rpartition("/")
    is_member = folder_names.WORKSPACE.fullmatch(_last(parent, 1)) or any(map(folder_names.MANIFEST.fullmatch, names))
    has_licence = any(name.lower().startswith(("licen", "copying")) for name in names)
    is_part = parent == root and name not in ("src", "lib", "inst") and "CHANGELOG.md" in names and not has_licence
    if not (is_member or is_part):
        return False
    return any(one.role in ("changelog", "archive") for one in notes_by_name(files, folder))


def notes_by_name(files: Files, folder: str, product: Set[str] = frozenset()) -> list[NotesFile]:
    """Those of a package's files whose names leave little doubt."""
    found = Places(files, folder, product, Survey(docs=docs_of(files, folder))).candidates()
    return [one for one in found if one.is_sure or is_named_a_changelog(one.name)]


def docs_of(files: Files, folder: str) -> list[str]:
    """The top of a package's docs. There may be hundreds of packages, so their docs are not walked whole."""
    docs = [join(folder, name) for name in ("docs", "doc") if files.names(folder).get(name) == "folder"]
    return docs + [join(one, "source") for one in docs if files.names(one).get("source") == "folder"]


def may_be_of(files: Files, folder: str, ecosystem: str) -> bool:
    """A monorepo may have a Helm chart or an npm package with the name of its Python package."""
    record, names = record_of(ecosystem), files.names(folder)
    if manifests_in(files, folder, ecosystem):
        return True
    if record and record.manifests:
        return not record.release_file and not any(map(folder_names.MANIFEST.fullmatch, names))
    return RELEASE_FILES.isdisjoint(names)


def package_names(folders: list[str]) -> dict[str, str]:
    """Each package is called as its folder is. Where two would be the same, the folder above is added."""
    counts = Counter(_last(folder, 1) for folder in folders)
    return {folder: one_line(_last(folder, 1 if counts[_last(folder, 1)] == 1 else 2)) for folder in folders}


def folder_named(name: str, folders: list[str]) -> str | None:
    """The one folder that is named for a package: "@babel/parser" is in "babel-parser" or in "parser"."""
    for wanted in (words_of(name), words_of(name.rpartition("/")[2])):
        named = [folder for folder in folders if words_of(_last(folder, 1)) == wanted]
        if len(named) == 1:
            return named[0]
    return None


def bumped_package(files: Files, changeset: str) -> str | None:
    """The first package that a changeset's front matter names."""
    return files.ask(changeset, _bumped)


def lists_chart_changes(files: Files, chart: str) -> bool:
    return bool(files.ask(chart, _has_changes))


def _last(folder: str, count: int) -> str:
    return "/".join(folder.split("/")[-count:])


def _bumped(changeset: str, path: str) -> str | None:
    match = _BUMPED.match(changeset)
    return match[1] if match else None


def _has_changes(chart: str, path: str) -> bool:
    return "artifacthub.io/changes" in chart
