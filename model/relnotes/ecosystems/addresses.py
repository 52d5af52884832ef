"""Find the repository among the addresses of a package's metadata. Only https and ssh addresses come out."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from relnotes.ecosystems.registry import Links
from relnotes.fetching.urls import GITHUB, github_host

_SHORTHANDS = {"github": GITHUB, "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_FORGE_WITHOUT_ENDING = "git.sr.ht"  # its addresses do not end in .git
_FORGES = (*_SHORTHANDS.values(), _FORGE_WITHOUT_ENDING, "codeberg.org", "gitee.com", "opendev.org", "salsa.debian.org")
_LONGEST_ADDRESS = 500

_HOST = r"(?P<host>[a-z0-9][a-z0-9.-]*)"
_USER = r"(?P<user>\w[\w.-]*)"
_SPELLINGS = (
    rf"(?P<scheme>https?|git)://(?:[^/@]*@)?{_HOST}(?P<port>:\d+)?[/:](?P<path>.*)",  # https://host/org/ferry
    rf"(?P<scheme>ssh)://(?:{_USER}@)?{_HOST}(?P<port>:\d+)?[/:](?P<path>.*)",  # ssh://git@host:22/org/ferry
    rf"{_USER}@{_HOST}:(?P<path>.*)",  # git@host:org/ferry.git
)
_SHORTHAND = re.compile(r"(?:(github|gitlab|bitbucket):)?(\w[\w-]*/[\w.-]+(?:#.*)?)")  # gitlab:org/ferry, org/ferry
_PATH_PART = re.compile(r"(?!\.+$)[\w~.][\w~.+-]*", re.ASCII)
_FOLDER_PART = re.compile(r"(?!\.+$)[\w@.][\w@.+ -]*")

# Where a repository's own pages start, on a host that allows groups within groups.
_VIEWS = ("-", "tree", "blob", "issues", "releases", "tags", "wikis", "merge_requests")
_NO_OWNERS = ("sponsors", "orgs", "users", "groups", "apps", "marketplace", "topics", "features", "user-attachments")
_FILE_VIEW = re.compile(r"(?:-/)?(?:tree|blob|src(?:/branch|/tag)?)/[^/]+/(?P<path>.+)")  # tree/main/packages/wick
_FILE_NAME = re.compile(r"(?:^|/)(?:[^/]*\.(?:md|rst|txt|adoc|rdoc|toml|json|html)|[A-Z]{4,})$")  # /CHANGES.rst
_DOCS = re.compile(r"(?:^|/)(?:docs?|documentation|changelogs?|release[-_]?notes)(?:/.*)?$", re.IGNORECASE)
_PAGES_SITE = re.compile(r"https?://([\w-]+)\.(github|gitlab)\.io/([\w.-]+)", re.IGNORECASE)  # org.github.io/ferry


class Place(NamedTuple):
    url: str  # as a source is spelled
    folder: str = ""
    ssh_url: str = ""  # as the metadata had it, in case that the repository is private

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2].removesuffix(".git")


class _Address(NamedTuple):
    scheme: str  # empty for git@host:path
    user: str  # only for ssh
    host: str
    port: str  # with its colon
    path: str  # of the repository
    page: str  # the rest, such as tree/main/docs


def place_in(links: Links, package: str) -> Place | None:
    """The first repository that the links name. Any link to that repository may give the package's folder."""
    places = list(_places(links, package))
    if not places:
        return None
    folders = (place.folder for place in places if place.url.lower() == places[0].url.lower())
    return places[0]._replace(folder=checked_folder(links.folder) or next(filter(None, folders), ""))


def is_forge(host: str) -> bool:
    """Whether any page of this host tells which repository it belongs to."""
    return host in (*_FORGES, github_host()) or host.startswith("gitlab.")


def expanded(address: str) -> str:
    """npm's `github:org/ferry` and `org/ferry` in full. Any other address stays as it is."""
    short = _SHORTHAND.fullmatch(address.strip())
    return f"https://{_SHORTHANDS[short[1] or 'github']}/{short[2]}" if short else address


def repository_at(address: str, is_declared: bool = False) -> Place | None:
    """The repository that an address leads to. On an unknown host it must end in .git, or be declared to be one."""
    parsed = _parsed(address)
    if not parsed:
        return None
    folder, ssh_url = _folder_in(parsed.page), _ssh_url(parsed)
    if is_forge(parsed.host) and not parsed.port:
        url = _url_on_forge(parsed)
        return Place(url, folder, ssh_url) if url else None
    url = ssh_url or _url_elsewhere(parsed, is_declared)
    return Place(url, folder) if url else None


def _url_on_forge(address: _Address) -> str:
    """Every forge serves https, also for a repository whose metadata has an old git:// or http:// address."""
    owner, _, name = address.path.removesuffix(".git").partition("/")
    if not name or owner.lower() in _NO_OWNERS:
        return ""
    url = f"https://{address.host}/{owner}/{name}"
    return f"git+{url}" if address.host == _FORGE_WITHOUT_ENDING else f"{url}.git"


def _url_elsewhere(address: _Address, is_declared: bool) -> str:
    url = f"https://{address.host}{address.port}/{address.path}"
    if address.scheme != "https":
        return ""
    if url.endswith(".git"):
        return url
    return f"git+{url}" if is_declared or address.page.startswith("-/") else ""  # /-/ shows a GitLab


def _ssh_url(address: _Address) -> str:
    """`git@host:path` keeps its form, since there the path starts at the user's home."""
    server = f"{address.user}@{address.host}" if address.user else address.host
    forms = {"ssh": f"ssh://{server}{address.port}/{address.path}", "": f"{server}:{address.path}"}
    return forms.get(address.scheme, "")


def _places(links: Links, package: str) -> Iterator[Place]:
    """A declared repository on an unknown host may be only a page about the code, so any sure address goes first."""
    for address in links.repositories:
        if place := repository_at(address, is_declared=address.startswith("git+")):
            yield place
    yield from filter(None, map(repository_at, (*links.pages, links.changelog)))
    yield from filter(None, (repository_at(address, is_declared=True) for address in links.repositories))
    sites = filter(None, map(_PAGES_SITE.match, (*links.pages, links.changelog)))
    for address in (*links.others, *(f"https://{site[2]}.com/{site[1]}/{site[3]}" for site in sites)):
        if (place := repository_at(address)) and _letters(place.name) == _letters(package.rpartition("/")[2]):
            yield place._replace(folder="")


def _parsed(address: str) -> _Address | None:
    if len(address) > _LONGEST_ADDRESS:
        return None
    text = re.split(r"[?#]", address.strip().removeprefix("git+"))[0]
    if re.match(r"(?:www\.)?[\w.]+/", text) and is_forge(text.removeprefix("www.").partition("/")[0]):
        text = f"https://{text}"
    matches = (re.fullmatch(spelling, text, re.IGNORECASE | re.ASCII) for spelling in _SPELLINGS)
    if not (match := next(filter(None, matches), None)):
        return None
    found = match.groupdict("")
    host = found["host"].lower()
    host = host.removeprefix("www.") if is_forge(host.removeprefix("www.")) else host
    without_ref = re.sub(r"(?<=[^/])@.*", "", found["path"])  # pip's ferry.git@v1.2
    parts = [unquote(part) for part in without_ref.split("/") if part]
    length = _repository_length(host, parts)
    if not parts or not all(map(_PATH_PART.fullmatch, parts[:length])):
        return None
    path, page = "/".join(parts[:length]), "/".join(parts[length:])
    return _Address(found.get("scheme", "").lower(), found.get("user", ""), host, found.get("port", ""), path, page)


def _repository_length(host: str, parts: list[str]) -> int:
    """How many parts of the path name the repository."""
    if is_forge(host) and not host.startswith(("gitlab.", "salsa.")):
        return min(2, len(parts))
    for index, part in enumerate(parts):
        if part.endswith(".git"):
            return index + 1
        if index > 1 and part in _VIEWS:
            return index
    return len(parts)


def _folder_in(page: str) -> str:
    """`blob/main/packages/wick/docs/CHANGES.rst` gives `packages/wick`."""
    view = _FILE_VIEW.fullmatch(page)
    return checked_folder(_DOCS.sub("", _FILE_NAME.sub("", view["path"]))) if view else ""


def checked_folder(folder: str) -> str:
    parts = [part for part in folder[:_LONGEST_ADDRESS].replace("\\", "/").split("/") if part not in ("", ".")]
    return "/".join(parts) if all(map(_FOLDER_PART.fullmatch, parts)) else ""


def _letters(name: str) -> str:
    """`python-ferry`, `Ferry.js` and `ferry` are named alike."""
    words = re.findall(r"[a-z0-9]+", name.lower())
    return "".join(word for word in words if word not in ("python", "py", "node", "js", "rs", "ruby"))
