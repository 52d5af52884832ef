"""GitHub Actions: an action is named by its repository."""

from relnotes.ecosystems.registry import Links, Lookup, Registry
from relnotes.fetching.urls import GITHUB, github_host


def _is_on_enterprise(lookup: Lookup) -> bool:
    return github_host() != GITHUB


def _named(lookup: Lookup) -> Links:
    """What an Enterprise server lacks, its runners take from the public site."""
    owner, repository, *folder = lookup.name.split("/")
    own, public = (f"https://{host}/{owner}/{repository}.git" for host in (github_host(), GITHUB))
    return Links((own,), folder="/".join(folder), if_absent=public if _is_on_enterprise(lookup) else "")


ACTIONS = Registry(r"\w[\w.-]*(?:/[\w.][\w.-]*)+", "OWNER/REPO", _named, is_private=_is_on_enterprise)
