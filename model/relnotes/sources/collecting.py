"""Turn the notes of a tree of files into documents and gaps."""

from dataclasses import replace
from functools import cache

from relnotes.errors import SourceError
from relnotes.sources import discovery
from relnotes.sources.discovery import Listed, find_in_project, find_notes
from relnotes.sources.document import Document, Gathered, failure
from relnotes.sources.file_tree import FileTree
from relnotes.sources.request import Package, Request


def gather_tree(
    tree: FileTree,
    request: Request,
    gathered: Gathered,
    *,
    folder: str = "",
    is_root: bool | None = None,
    package: Package | None = None,
) -> None:
    """Add the notes in a folder of the tree to `gathered`. Finding none is no error: tags may still fill it.

    `is_root` says whether the folder is a project's root; by default its files decide. With `package`, take that
    package's own notes if it has any.
    """
    top = f"{folder}/" if folder else ""
    lister = lister_of(tree, top)
    found = find_in_project(lister) if is_root else find_notes(lister)
    gathered.is_one_project = is_root if is_root is not None else bool(found) and found == find_in_project(lister)
    if package:
        wanted = (package.folder or package.name).rpartition("/")[2]
        if own := [one._replace(package=None) for one in found if one.package == wanted]:
            found, gathered.folder = own, own[0].path.rpartition("/")[0]
        else:
            found = [one for one in found if one.package is None]
    documents = tree.documents([top + one.path for one in found])
    for one in found:
        document = documents[top + one.path]
        if isinstance(document, SourceError):
            gathered.gaps.append(failure(document))
        else:
            name = document.name.removeprefix(top)
            gathered.documents.append(replace(document, name=name, package=one.package, incidental=True))


def lister_of(tree: FileTree, top: str = "") -> discovery.Lister:
    def listed(folder: str, name: str, is_folder: bool) -> Listed:
        path = top + folder + name
        document = tree.documents([path])[path] if not is_folder and discovery.is_changelog(name) else None
        if isinstance(document, Document):
            return Listed(name, False, document.size, document.read)
        return Listed(name, is_folder, 1 << 20, bytes)

    @cache
    def list_folder(folder: str) -> list[Listed]:
        names = sorted(tree.listing((top + folder).rstrip("/")).items())
        return [listed(folder, name, kind == "folder") for name, kind in names if kind != "submodule"]

    return list_folder
