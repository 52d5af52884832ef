"""The root of a checkout: its files as they are on the disk, and its tags. Nothing is fetched or written there."""

from functools import partial

from relnotes.errors import SourceError
from relnotes.fetching.git.local import LocalRepository
from relnotes.fetching.request import Request
from relnotes.fetching.urls import parse_git_url
from relnotes.sources.gathered import Gathered, OpenedRepository
from relnotes.sources.git.repository import Repository
from relnotes.sources.local import DiskTree, gather_path
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line


def gather_checkout(source: str, request: Request, gathered: Gathered) -> None:
    root = typed_path(source).resolve()
    store = LocalRepository(root)
    try:
        tags = store.tags().value
    except SourceError as error:  # the files can be read without git
        gathered.warnings.append(f"The tags of {one_line(root.name)} were not checked. {error}")
        gather_path(source, request, gathered)
        return
    origin = address if (address := parse_git_url(store.origin())) and address.host else None
    name, site = (origin.repository, origin.site) if origin else (root.name, root.as_uri())
    repository = Repository(one_line(name), site, store, gathered, str(root), origin)
    try:
        gather_path(source, request, gathered, partial(repository.first_releases, "HEAD"))
    except SourceError:
        if not tags:
            raise
    if gathered.documents and not gathered.is_one_project:
        return  # a collection of other projects' notes, which happens to be kept in git
    gathered.is_one_project = True
    gathered.repository = origin.repository if origin else gathered.repository
    gathered.opened = OpenedRepository(repository, DiskTree(root, []))
