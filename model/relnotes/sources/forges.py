"""The forge whose Releases belong to a repository."""

from collections.abc import Callable

from relnotes.fetching.request import Request
from relnotes.fetching.urls import GITHUB, GitAddress, github_host
from relnotes.sources.gathered import Gathered
from relnotes.sources.tags.history import Forge


def forge_of(address: GitAddress, request: Request, gathered: Gathered) -> Callable[[], Forge] | None:
    host = next((host for host in (github_host(), GITHUB) if host.partition(":")[0] == address.host), None)
    if not host or address.path.count("/") != 1:
        return None

    def connect() -> Forge:
        from relnotes.sources.github.api import Api  # the HTTP libraries are slow to import
        from relnotes.sources.github.releases import GitHubReleases

        return GitHubReleases(Api(host, address.path, request, gathered))

    return connect
