"""GitHub Actions: an action is named by its repository."""

from relnotes.ecosystems.ecosystem import Ecosystem, Links, Lookup
from relnotes.fetching.urls import github_host


def _named(lookup: Lookup) -> Links:
    owner, repository, *folder = lookup.name.split("/")
    return Links((f"https://{github_host()}/{owner}/{repository}.git",), folder="/".join(folder))


ACTIONS = Ecosystem(r"\w[\w.-]*(?:/[\w.][\w.-]*)+", "OWNER/REPO", _named)
