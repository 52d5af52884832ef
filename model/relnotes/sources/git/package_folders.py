"""Which folder of a tree is a package's, and so which commits are."""

from relnotes.discovery import manifests
from relnotes.discovery.files import Files
from relnotes.discovery.packages import folder_named
from relnotes.discovery.readme import readme_of
from relnotes.discovery.survey import survey
from relnotes.documents.file_tree import FileTree
from relnotes.fetching.request import Package
from relnotes.sources.tags.history import CommitScope


def folder_of_package(tree: FileTree, package: Package, likely: str = "") -> str | None:
    """The folder that its metadata names, else `likely`, else that of its manifest. Empty for the root."""
    for given in ((package.folder or "").removeprefix("./").strip("/"), likely):
        if given and tree.listing(given):
            return given
    files = Files(tree)
    has_root_manifest = manifests.manifests_in(files, "", package.ecosystem)
    if has_root_manifest and not manifests.nested_packages(files, "", package.ecosystem):
        return ""  # which spares fetching it
    if (declared := manifests.package_folder(files, package._replace(folder=None))) is not None:
        return declared
    return folder_named(package.name, manifests.nested_packages(files, "", package.ecosystem))  # its name is computed


def front_files(tree: FileTree, package: Package, folder: str) -> list[str]:
    """The manifests and the README of a package's folder, which are read at each end of a range."""
    files = Files(tree)
    return [*manifests.manifests_in(files, folder, package.ecosystem), readme_of(files, folder)]


def folder_of_tags(tree: FileTree, name: str) -> str | None:
    """The one folder that is named like the package in tags such as deck@1.2.0 or sdk/deck/v1.2.0."""
    files = Files(tree)
    if "/" in name and (item := files.resolve(name)) and item.kind == "folder":
        return item.path
    return folder_named(name, survey(files, "", name).others)


def scope_of(tree: FileTree, package: Package | None, *folders: str | None) -> CommitScope:
    """The commits of a package that has had these folders, the last of them in this tree."""
    if folders[-1] is None:
        return CommitScope()
    nested = manifests.nested_packages(Files(tree), folders[-1], package.ecosystem) if package else ()
    return CommitScope(() if "" in folders else tuple(dict.fromkeys(filter(None, folders))), tuple(nested))
