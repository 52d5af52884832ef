"""The two ends of a range in a repository. Light to import, because every loaded project refers to it."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from relnotes.documents.excerpt import ReleaseWindow
from relnotes.fetching.request import Request
from relnotes.fetching.urls import GITHUB, github_host
from relnotes.values import Tag

if TYPE_CHECKING:
    from relnotes.documents.file_tree import PackageTree

_COMPARISONS = {
    GITHUB: "{site}/compare/{low}...{high}",
    "codeberg.org": "{site}/compare/{low}...{high}",
    "gitlab.com": "{site}/-/compare/{low}...{high}",
    "bitbucket.org": "{site}/branches/compare/{high}%0D{low}",
}


class End(NamedTuple):
    """One end of a range."""

    commit: str
    tag: str | None  # None if the end was given as a commit
    folder: str  # the package's at this commit; empty for the root


class Ends(NamedTuple):
    """Where a range starts and ends in its repository. In a downgrade, `low` is the new version."""

    address: str  # a git URL without credentials, or the absolute path of a checkout
    site: str  # the repository's web address, as in "https://host/owner/repo"
    low: End
    high: End

    @property
    def comparison(self) -> str | None:
        """The forge's page that compares the two ends, if its host is known to have one."""
        host = self.site.partition("://")[2].split("/")[0].partition(":")[0]
        pattern = _COMPARISONS.get(GITHUB if host == github_host().partition(":")[0] else host)
        low, high = (quote(end.tag or end.commit) for end in (self.low, self.high))
        return pattern and pattern.format(site=self.site, low=low, high=high)


class Placement(NamedTuple):
    """What the two ends say about the notes of the range that was loaded."""

    start: str  # a version, or a short commit id
    target: str
    package: str | None = None
    added: frozenset[tuple[str, int]] = frozenset()  # the location and first line of each unversioned note that is new
    late: tuple[str, ...] = ()  # the releases numbered within the range that were tagged after the target
    is_pinned: bool = False  # a lockfile gave commits, so the range is this one whatever its versions say
    is_by_commits: bool = False  # an end is no release, and only the notes of the range were loaded


class Completion(NamedTuple):
    """What a repository's tags tell, besides its documents."""

    tags: tuple[Tag, ...] = ()
    ends: Ends | None = None
    placement: Placement | None = None
    window: ReleaseWindow | None = None  # if the notes of other releases were left unread


def open_ends(ends: Ends, request: Request) -> "tuple[PackageTree, PackageTree]":
    """The package's files at the lower and at the higher end. Raises `SourceError` if a commit cannot be fetched.

    Contents are fetched when they are asked for. Call it within `one_load()` to share a repository between packages.
    """
    from relnotes.documents.file_tree import PackageTree
    from relnotes.fetching.git.local import LocalRepository
    from relnotes.fetching.git.remote import remote_at
    from relnotes.sources.gathered import Gathered
    from relnotes.sources.git.repository import Repository

    path, request = Path(ends.address), request._replace(refresh=False)  # loading the notes has renewed the clone
    store = LocalRepository(path) if path.is_absolute() else remote_at(ends.address, request)
    repository = Repository(ends.site, ends.site, store, Gathered(lambda _: None))
    low, high = repository.trees_of([(end.commit, end.tag or end.commit) for end in (ends.low, ends.high)])
    return PackageTree(low, ends.low.folder, low.commit), PackageTree(high, ends.high.folder, high.commit)
