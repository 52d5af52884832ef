"""A repository on any forge, through the user's own git."""

from relnotes.discovery.files import Files
from relnotes.discovery.project import changelogs_by_name
from relnotes.errors import SourceError
from relnotes.fetching.git.remote import remote_at
from relnotes.fetching.request import Package, Request
from relnotes.fetching.urls import GitAddress, github_place, is_github_short, parse_git_url, without_secrets
from relnotes.sources.collecting import gather_tree
from relnotes.sources.gathered import Gathered, OpenedRepository
from relnotes.sources.git.package_folders import front_files
from relnotes.sources.git.repository import Repository
from relnotes.text.cleaning import one_line


def gather_repository(url: str, request: Request, gathered: Gathered, package: Package | None = None) -> None:
    """`url` is any address that git takes, or `github:OWNER/REPO`, with or without @REF.

    With a package, only its notes, tags and commits count, and they are reported as the project's own.
    """
    gather_root(open_repository(_address(url), request, gathered), request, gathered, package)


def open_repository(address: GitAddress, request: Request, gathered: Gathered) -> Repository:
    gathered.repository = address.repository
    store = remote_at(address.url, request)
    return Repository(
        one_line(address.repository), address.site, store, gathered, without_secrets(address.url), address
    )


def gather_root(repository: Repository, request: Request, gathered: Gathered, package: Package | None = None) -> None:
    """Add the notes of the default branch, or of the source's @REF. What the tags add comes in a second step."""
    gathered.is_one_project = True
    if gathered.only_tags or request.from_commit or request.to_commit:  # the tags must say first what is wanted
        repository.tags()
        gathered.opened = OpenedRepository(repository, None, package)
    else:
        tree = repository.tree_at(repository.ref)
        if package and not package.folder:  # its manifest is read first, and most likely leads to the root's notes
            tree.expect([*front_files(tree, package, ""), *changelogs_by_name(Files(tree))])
        gather_tree(tree, request, gathered, is_root=True, package=package)
        gathered.opened = OpenedRepository(repository, tree, package)


def _address(url: str) -> GitAddress:
    if is_github_short(url) and (place := github_place(url)):
        return place.address
    if address := parse_git_url(url):
        return address
    raise SourceError(f"{one_line(url, 120)} is no git address. Write it like https://HOST/OWNER/REPO.git.")
