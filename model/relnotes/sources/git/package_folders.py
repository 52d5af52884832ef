"""Which folder of a tree is a package's, and which folders inside it are other packages'."""

import re
from collections.abc import Iterator

from relnotes.discovery import packages
from relnotes.discovery.files import Files, join
from relnotes.documents.file_tree import FileTree
from relnotes.ecosystems.table import record_of
from relnotes.fetching.request import Package
from relnotes.sources.tags.history import CommitScope
from relnotes.sources.tags.lines import is_same_package
from relnotes.text.vendored import VENDORED

_DEEPEST_PACKAGE = 4  # src/packages/group/name
_MOST_FOLDERS_A_LEVEL = 2000
_HOLDS_NO_PACKAGES = re.compile(r"\..*|_*(?:tests?|testdata|fixtures|examples?|docs?)_*")


def package_folder(tree: FileTree, package: Package, likely: str = "") -> str | None:
    """The folder that its metadata names, else `likely`, else that of its manifest. Empty for the root.

    None if the tree has several packages, or none, and this one is not found among them.
    """
    for given in ((package.folder or "").removeprefix("./").strip("/"), likely):
        if given and tree.listing(given):
            return given
    files, endings = Files(tree), _manifests(package)
    homes = list(_homes(tree, "", endings))
    if _has_manifest(tree, "", endings) and (not homes or packages.folder_of(files, package.name, [""]) == ""):
        return ""
    return packages.folder_of(files, package.name, homes)


def scope_of(tree: FileTree, package: Package | None, *folders: str | None) -> CommitScope:
    """The commits of a package that has had these folders, the last of them in this tree."""
    if folders[-1] is None:
        return CommitScope()
    nested = tuple(_homes(tree, folders[-1], _manifests(package))) if package else ()
    return CommitScope(() if "" in folders else tuple(dict.fromkeys(filter(None, folders))), nested)


def folder_named(package: str, tree: FileTree) -> str:
    """The folder that is named after a package, nearest to the root; empty if there is none, or several."""
    if "/" in package and ".." not in package and not package.startswith("/") and tree.listing(package):
        return package
    for level in _levels(tree, ""):
        if found := [folder for folder in level if is_same_package(folder, package)]:
            return found[0] if len(found) == 1 else ""  # a wrong folder would hide commits
    return ""


def _manifests(package: Package) -> tuple[str, ...]:
    record = record_of(package.ecosystem)
    return record.manifests if record else ()


def _has_manifest(tree: FileTree, folder: str, endings: tuple[str, ...]) -> bool:
    return any(name.endswith(endings) for name in tree.listing(folder))


def _homes(tree: FileTree, top: str, endings: tuple[str, ...]) -> Iterator[str]:
    """The folders below `top` that have a manifest."""
    levels = _levels(tree, top) if endings else ()
    return (folder for level in levels for folder in level if _has_manifest(tree, folder, endings))


def _levels(tree: FileTree, top: str) -> Iterator[list[str]]:
    level = [top]
    for _ in range(_DEEPEST_PACKAGE):
        level = [
            join(parent, name)
            for parent in level[:_MOST_FOLDERS_A_LEVEL]
            for name, kind in sorted(tree.listing(parent).items())
            if kind == "folder" and name not in VENDORED and not _HOLDS_NO_PACKAGES.fullmatch(name)
        ]
        yield level
