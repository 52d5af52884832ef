"""GitHub Actions: an action is named by its repository."""

from relnotes.ecosystems.ecosystem import Links, Lookup, Registry
from relnotes.fetching.urls import github_host


def _named(lookup: Lookup) -> Links:
    owner, repository, *folder = lookup.name.split("/")
    return Links((f"https://{github_host()}/{owner}/{repository}.git",), folder="/".join(folder))


ACTIONS = Registry(r"\w[\w.-]*(?:/[\w.][\w.-]*)+", "OWNER/REPO", _named)
