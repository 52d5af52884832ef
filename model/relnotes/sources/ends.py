"""The two ends of a range in a repository. Light to import, because every loaded project refers to it."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from relnotes.documents.file_tree import PackageTree
from relnotes.fetching.request import Request
from relnotes.fetching.urls import GITHUB, github_host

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
        host = self.site.partition("://")[2].partition("/")[0]
        pattern = _COMPARISONS.get(GITHUB if host == github_host().partition(":")[0] else host)
        low, high = (quote(end.tag or end.commit) for end in (self.low, self.high))
        return pattern and pattern.format(site=self.site, low=low, high=high)


def open_ends(ends: Ends, request: Request) -> tuple[PackageTree, PackageTree]:
    """The package's files at the lower and at the higher end. Raises `SourceError` if a commit cannot be fetched.

    Contents are fetched when they are asked for. Call it within `one_load()` to share a repository between packages.
    """
    from relnotes.fetching.git.local import LocalRepository
    from relnotes.fetching.git.remote import remote_at
    from relnotes.sources.commit_tree import CommitTree

    is_checkout = Path(ends.address).is_absolute()
    store = LocalRepository(Path(ends.address)) if is_checkout else remote_at(ends.address, request)
    store.fetch_commits([ends.low.commit, ends.high.commit])
    low, high = (
        PackageTree(CommitTree(store, end.commit, f"{ends.site}/blob/{end.tag or end.commit}"), end.folder, end.commit)
        for end in (ends.low, ends.high)
    )
    return low, high
