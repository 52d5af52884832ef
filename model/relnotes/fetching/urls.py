"""Read the addresses of repositories and pages. Light to import, because the command line needs it at its start."""

import os
import re
from typing import NamedTuple
from urllib.parse import unquote

GITHUB = "github.com"

_OWNER_AND_NAME = r"(?P<repository>\w[\w.-]*/[\w.-]*?[\w-])(?:\.git)?"  # org/ferry
_GITHUB_SHORT = rf"github:{_OWNER_AND_NAME}/?(?:@(?P<ref>.+))?"  # github:org/ferry@v1.2.0
_GITHUB_VIEW = r"/(?P<view>blob|tree|raw|releases)(?:/(?P<ref>[^/]+)(?:/(?P<path>.*?))?)?"  # /blob/main/NEWS
_GITHUB_PAGE = rf"https?://(?:[^/@]*@)?(?:www\.)?(?P<host>[^/]+)/{_OWNER_AND_NAME}(?:{_GITHUB_VIEW}|@(?P<at>.+))?/?"

_URL_START = r"(?:git\+)?(?P<scheme>https?|ssh|git|file)://(?:[^/]*@)?(?P<host>[^/]*)"  # git+ssh://git@host:22
_SCP_START = r"\w[\w.-]*@(?P<host>\w[\w.-]*):"  # git@host:
_START_OF_REF = r"(?<=[^/])[@#]"  # not the @ of a folder such as /@scope/
_FORGES = ("gitlab.com", "codeberg.org", "bitbucket.org")  # where /OWNER/NAME is a repository even without .git


class GitAddress(NamedTuple):
    url: str  # as git takes it
    host: str  # in lower case, without a port unless it is GitHub's; empty on this machine
    path: str  # without .git
    ref: str = ""

    @property
    def repository(self) -> str:
        return "/".join(self.path.lower().split("/")[-2:])

    @property
    def site(self) -> str:
        """What the locations of its notes start with, however it is fetched."""
        return f"https://{self.host}/{self.path}" if self.host else f"file:///{self.path}"


class GitHubPlace(NamedTuple):
    host: str
    repository: str
    view: str = ""  # "blob", "tree" or "releases"; empty for the repository as a whole
    ref: str = ""
    path: str = ""

    @property
    def address(self) -> GitAddress:
        return GitAddress(f"{github_site(self.host)}/{self.repository}.git", self.host, self.repository, self.ref)


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_github_short(source: str) -> bool:
    return source.lower().startswith("github:")


def without_secrets(source: str) -> str:
    """An address without its credentials and query."""
    if "://" not in source:
        return source
    if not is_url(source) or git_address(source):  # the user of ssh://git@host is no secret, and a # starts a ref
        return re.sub(r"(?<=ssh://)[^/@:]*:[^/]*@|(?<=://)(?<!ssh://)[^/]*@|\?.*", "", source)
    return re.sub(r"(?<=://)[^/]*@|[?#].*", "", source)


def git_address(source: str) -> GitAddress | None:
    """The repository, if the spelling asks for git."""
    address = parse_git_url(source)
    if not address or not source.lower().startswith(("http:", "https:")):
        return address
    is_forge_root = address.host in _FORGES and address.path.count("/") == 1
    return address if address.url.endswith(".git") or is_forge_root else None


def parse_git_url(text: str) -> GitAddress | None:
    """Read what is known to be a repository's address, with its @REF."""
    start = re.match(_URL_START, text, re.IGNORECASE) or re.match(_SCP_START, text)
    if not start or (not start.groupdict().get("scheme") and os.path.lexists(text)):
        return None
    rest = re.sub(r"#\w+=.*", "", text[start.end() :])  # pip's #egg=name
    split = re.search(r"(?<=\.git)/?[@#]", rest) or re.search(_START_OF_REF, rest)
    path, ref = (rest[: split.start()], rest[split.end() :]) if split else (rest, "")
    url = (start[0].removeprefix("git+") + path).rstrip("/")
    name = unquote(path).rstrip("/").removesuffix(".git").strip("/")
    return GitAddress(url, start["host"].lower().partition(":")[0], name, ref) if name else None


def github_place(source: str) -> GitHubPlace | None:
    """What `github:OWNER/REPO` or a page of GitHub's site stands for."""
    if short := re.fullmatch(_GITHUB_SHORT, source, re.IGNORECASE | re.ASCII):
        return GitHubPlace(github_host(), short["repository"], ref=short["ref"] or "")
    page = re.fullmatch(_GITHUB_PAGE, re.sub("[?#].*", "", source), re.IGNORECASE | re.ASCII)
    if not page or page["host"].lower() not in (GITHUB, github_host()):
        return None
    place = GitHubPlace(page["host"].lower(), page["repository"])
    if not page["view"]:
        return place._replace(ref=page["at"] or "")
    if page["view"] == "releases":
        return None if "download/" in source else place._replace(view="releases")
    view = "tree" if page["view"] == "tree" or not page["path"] else "blob"
    return place._replace(view=view, ref=unquote(page["ref"] or ""), path=unquote(page["path"] or ""))


def github_host() -> str:
    """The host whose repositories GITHUB_API_URL serves. An Enterprise API's address names it too."""
    api = os.environ.get("GITHUB_API_URL", "").rstrip("/")
    server = os.environ.get("GITHUB_SERVER_URL") or (api if api.endswith("/api/v3") else GITHUB)
    return server.rpartition("://")[2].partition("/")[0].rpartition("@")[2].lower()


def github_site(host: str) -> str:
    """Where a GitHub host serves git. Only GITHUB_SERVER_URL can make that plain http."""
    is_plain = host == github_host() and os.environ.get("GITHUB_SERVER_URL", "").lower().startswith("http://")
    return f"{'http' if is_plain else 'https'}://{host}"
