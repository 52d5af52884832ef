"""A repository on any forge, through the user's own git."""

from relnotes.errors import SourceError
from relnotes.fetching.request import Package, Request
from relnotes.fetching.urls import GitAddress, github_place, is_github_short, parse_git_url, without_secrets
from relnotes.sources.forges import forge_of
from relnotes.sources.gathered import Gathered
from relnotes.sources.git.notes_files import gather_notes_files
from relnotes.sources.git.tree import GitTree
from relnotes.sources.tags.filling import Filling, Repository
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line


def gather_repository(url: str, request: Request, gathered: Gathered, package: Package | None = None) -> None:
    """`url` is any address that git takes, or `github:OWNER/REPO`, with or without @REF.

    With a package, only its notes, tags and commits count, and they are reported as the project's own.
    """
    address = _address(url)
    gathered.repository = address.repository
    gathered.is_one_project = True
    tree = GitTree(address, request, gathered)
    gather_notes_files(tree, package, request, gathered)
    forge = forge_of(address, request, gathered)
    name, public = one_line(address.repository), without_secrets(address.url)
    repository = Repository(name, address.site, tree, tree, forge, address.ref, url=public)
    gathered.fill = Filling(repository, request, gathered, package).fill


def gather_bare_repository(source: str, request: Request, gathered: Gathered) -> None:
    gather_repository(typed_path(source).resolve().as_uri(), request, gathered)


def _address(url: str) -> GitAddress:
    if is_github_short(url) and (place := github_place(url)):
        return GitAddress(f"https://{place.host}/{place.repository}.git", place.host, place.repository, place.ref)
    if address := parse_git_url(url):
        return address
    raise SourceError(f"{one_line(url, 120)} is no git address. Write it like https://HOST/OWNER/REPO.git.")
