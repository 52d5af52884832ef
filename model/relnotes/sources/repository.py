"""A repository on any forge, through the user's own git."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from relnotes.errors import SourceError
from relnotes.sources.collecting import gather_tree
from relnotes.sources.document import Gathered
from relnotes.sources.forges import forge_of
from relnotes.sources.git import commits
from relnotes.sources.git.clones import remote_key
from relnotes.sources.git.remote import Remote, Told
from relnotes.sources.last_copy import report_last_copy
from relnotes.sources.listed_tree import Item, ListedTree
from relnotes.sources.request import Package, Request
from relnotes.sources.sharing import shared
from relnotes.sources.spelling import GitAddress, github_place, is_github_short, parse_git_url
from relnotes.sources.tags.filling import Filling, Repository
from relnotes.sources.tags.history import Additions, VersionTag
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line, plural

T = TypeVar("T")


def gather_repository(url: str, request: Request, gathered: Gathered, package: Package | None = None) -> None:
    """`url` is any address that git takes, or `github:OWNER/REPO`, with or without @REF.

    With a package, only its notes, tags and commits count, and they are reported as the project's own.
    """
    address = _address(url)
    gathered.repository = address.repository
    gathered.is_one_project = True
    site = f"https://{address.host}/{address.path}" if address.host else f"file:///{address.path}"
    tree = _GitRepository(address, site, request, gathered)
    gather_tree(tree, request, gathered, is_root=True, package=package)
    forge = forge_of(address, request, gathered)
    repository = Repository(one_line(address.repository), site, tree, tree, forge, address.ref)
    gathered.fill = Filling(repository, request, gathered, package).fill


def gather_bare_repository(source: str, request: Request, gathered: Gathered) -> None:
    gather_repository(typed_path(source).resolve().as_uri(), request, gathered)


def _address(url: str) -> GitAddress:
    if is_github_short(url) and (place := github_place(url)):
        return GitAddress(f"https://{place.host}/{place.repository}.git", place.host, place.repository, place.ref)
    if address := parse_git_url(url):
        return address
    raise SourceError(f"{one_line(url, 120)} is no git address. Write it like https://HOST/OWNER/REPO.git.")


class _GitRepository(ListedTree):
    """One source's view of a remote, at its ref: a `FileTree` and a `History`."""

    def __init__(self, address: GitAddress, site: str, request: Request, gathered: Gathered) -> None:
        super().__init__(f"{site}/blob/{address.ref or 'HEAD'}")
        self._name = one_line(address.repository)
        self._gathered = gathered
        self._remote = shared(("remote", remote_key(address.url)), lambda: Remote(address.url, request))
        self._tip = self._heeded(self._remote.tip(address.ref, self._announce(self._name)))
        self._folders = self._remote.folders(self._tip)

    def _items(self, folder: str) -> Mapping[str, Item]:
        return self._folders.get(folder, {})

    def _fetch(self, ids: Sequence[str]) -> Mapping[str, bytes | SourceError]:
        return self._remote.blobs(ids, self._announce(f"{plural(len(ids), 'file')} of {self._name}"))

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        if not paths or not (tags := self.tags()):
            return {}
        git = self._remote.history(True, self._announce(f"the history of {self._name}"), self._tip)
        return commits.first_releases(git, tags, self._tip, paths)

    def tags(self) -> Mapping[str, str]:
        self._announce(f"the tags of {self._name}")
        return self._heeded(self._remote.tags())

    def leading_to_ref(self, tags: Sequence[VersionTag]) -> Collection[VersionTag]:
        git = self._remote.history(False, self._announce(f"the history of {self._name}"), self._tip)
        leading = commits.tags_leading_to(git, self._tip)
        return [tag for tag in tags if tag.name in leading]

    def additions(self, line: Sequence[VersionTag], wanted: Sequence[VersionTag], folder: str) -> Additions:
        what = f"the history of {self._name}"
        return commits.cached_additions(
            lambda: self._remote.history(bool(folder), self._announce(what)), line, wanted, folder
        )

    def _announce(self, what: str) -> Callable[[str], None]:
        """Say what is being fetched, and return a function that adds git's own progress."""
        self._gathered.report(f"Fetching {what}")
        return lambda progress: self._gathered.report(f"Fetching {what}: {progress}")

    def _heeded(self, told: Told[T]) -> T:
        if told.copied is not None:
            report_last_copy(self._gathered, self._name, told.copied, told.outage)
        return told.value
