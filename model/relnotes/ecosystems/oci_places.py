"""Check the repositories that a chart or an image may come from, by their tags."""

import re
from collections.abc import Iterable, Iterator

from relnotes.ecosystems.addresses import Place, repository_at
from relnotes.fetching.git.remote import remote_tags
from relnotes.fetching.request import Request
from relnotes.text.versions import parse_bound, parse_version, split_tag

_SPELLINGS = (
    (r"ghcr\.io/([^/]+/[^/]+)", "github.com"),
    (r"raw\.githubusercontent\.com/([^/]+/[^/]+)", "github.com"),
    (r"registry\.gitlab\.com/([^/]+/[^/]+)", "gitlab.com"),
    (r"codeberg\.org/([^/]+/[^/]+)", "codeberg.org"),
)
_PAGES_SITE = re.compile(r"([\w-]+)\.(github|gitlab)\.io/([^/]+)")
_MOST_PLACES = 6


def spelled_repository(address: str) -> str:
    """The forge's page that an address such as `ghcr.io/OWNER/NAME` or `OWNER.github.io/NAME` spells, if any."""
    address = address.split("://")[-1]
    if site := _PAGES_SITE.match(address):
        return f"https://{site[2]}.com/{site[1]}/{site[3]}"
    found = ((re.match(pattern, address), host) for pattern, host in _SPELLINGS)
    return next((f"https://{host}/{path[1]}" for path, host in found if path), "")


def places_at(addresses: Iterable[str], is_declared: bool = False) -> list[Place]:
    """The first few repositories that the addresses lead to, each once, with the first folder that one gives."""
    places: dict[str, Place] = {}
    for place in filter(None, (repository_at(address, is_declared) for address in addresses if address)):
        known = places.setdefault(place.url.lower(), place)
        places[place.url.lower()] = known._replace(folder=known.folder or place.folder)
    return list(places.values())[:_MOST_PLACES]


def tags_of_version(place: Place, version: str, request: Request) -> Iterator[tuple[str, str]]:
    """Each tag of the version, after its prefix. `1.2` is met by `1.2.3` too. Raises `SourceError`."""
    wanted, depth = parse_bound(version) or (None, 0)
    for name in remote_tags(place.url.removeprefix("git+"), request) if wanted else ():
        prefix, text = split_tag(name) or (None, "")
        found = parse_version(text)
        if wanted and found and (found == wanted or (depth < 3 and found.numbers[:depth] == wanted.numbers[:depth])):
            yield prefix or "", name


def newest_of(versions: Iterable[str]) -> str | None:
    """The highest version that is no pre-release."""
    parsed = [(version, text) for text in versions if (version := parse_version(text)) and not version.is_prerelease]
    return max(parsed)[1] if parsed else None
