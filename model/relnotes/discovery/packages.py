"""The packages of a monorepo, and which folder is whose."""

import re
from collections import Counter
from collections.abc import Set

from relnotes.discovery import folder_names
from relnotes.discovery.file_names import read_name, words_of
from relnotes.discovery.files import Files, join
from relnotes.discovery.found import NotesFile
from relnotes.discovery.places import Places, is_named_a_changelog
from relnotes.discovery.survey import Survey
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex
from relnotes.text.versions import Version, parse_version

CHART = "Chart.yaml"

_LIKE_NOTES = regex(r"change|history|news|release", re.IGNORECASE)
_NOTES_FOLDER = regex(r"change[-_]?logs?|release[-_]?notes", re.IGNORECASE)
_MOST_MANIFESTS = 12  # each may cost a request
_DECLARED_NAME = {
    "package.json": r'"name"\s*:\s*"([^"\n]+)"',
    "composer.json": r'"name"\s*:\s*"([^"\n]+)"',
    "Cargo.toml": r'^\[package\]\n(?:(?!\[).*\n){0,50}?name *= *"([^"\n]+)"',
    "pyproject.toml": r'^\[(?:project|tool\.poetry)\]\n(?:(?!\[).*\n){0,50}?name *= *["\']([^"\'\n]+)',
    "go.mod": r"^module +(\S+)",
}
_VERSIONED = ("package.json", "Cargo.toml", "pyproject.toml")
# The first in JSON, or in TOML's own table: later ones are those of dependencies.
_DECLARED_VERSION = regex(
    r'(?:"version"\s*:|^\[(?:package|project|tool\.poetry)\]\n(?:(?!\[).*\n){0,50}?version *=) *"([^"\n]+)"',
    re.MULTILINE,
)
_MANIFEST_ENDINGS = {
    "npm": ("package.json", "deno.json"),
    "pypi": ("pyproject.toml", "setup.py", "setup.cfg"),
    "crate": ("Cargo.toml",),
    "go": ("go.mod",),
    "gem": (".gemspec",),
    "composer": ("composer.json",),
}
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
    manifests = [name for name in files.names(folder) if folder_names.MANIFEST.fullmatch(name)]
    own = _MANIFEST_ENDINGS.get(ecosystem)
    return not (own and manifests) or any(name.endswith(own) for name in manifests)


def package_names(folders: list[str]) -> dict[str, str]:
    """Each package is called as its folder is. Where two would be the same, the folder above is added."""
    counts = Counter(_last(folder, 1) for folder in folders)
    return {folder: one_line(_last(folder, 1 if counts[_last(folder, 1)] == 1 else 2)) for folder in folders}


def folder_of(files: Files, name: str, folders: list[str]) -> str | None:
    """The folder of a package: by the folder's name if that is clear, else by the manifests."""
    whole = words_of(name)
    for wanted in (whole, words_of(name.rpartition("/")[2])):  # "@babel/parser" is in "babel-parser" or in "parser"
        named = [folder for folder in folders if words_of(_last(folder, 1)) == wanted]
        if len(named) == 1:
            return named[0]
    likeliest = sorted(folders, key=lambda folder: -len(set(whole) & set(words_of(folder))))[:_MOST_MANIFESTS]
    manifests = {join(one, file): one for one in likeliest for file in _DECLARED_NAME if file in files.names(one)}
    files.fetch(manifests)
    declared = ((files.ask(path, _name_in), folder) for path, folder in manifests.items())
    return next((folder for own, folder in declared if own and words_of(own) == whole), None)


def declared_version(files: Files, folder: str) -> Version | None:
    """The version in a package's manifest, if it is written out there."""
    paths = [join(folder, name) for name in _VERSIONED if name in files.names(folder)][:1]
    files.fetch(paths)
    return parse_version(files.ask(paths[0], _version_in) or "") if paths else None


def bumped_package(files: Files, changeset: str) -> str | None:
    """The first package that a changeset's front matter names."""
    return files.ask(changeset, _bumped)


def lists_chart_changes(files: Files, chart: str) -> bool:
    return bool(files.ask(chart, _has_changes))


def _last(folder: str, count: int) -> str:
    return "/".join(folder.split("/")[-count:])


def _name_in(manifest: str, path: str) -> str | None:
    match = re.search(_DECLARED_NAME[_last(path, 1)], manifest[:100_000], re.MULTILINE)
    return match[1] if match else None


def _version_in(manifest: str, path: str) -> str | None:
    match = _DECLARED_VERSION.search(manifest[:100_000])
    return match[1] if match else None


def _bumped(changeset: str, path: str) -> str | None:
    match = _BUMPED.match(changeset)
    return match[1] if match else None


def _has_changes(chart: str, path: str) -> bool:
    return "artifacthub.io/changes" in chart
