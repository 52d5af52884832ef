"""URLs and `github:` sources."""

import os
import re
from urllib.parse import unquote, urlsplit

from relnotes.errors import SourceError, UsageError
from relnotes.sources.document import Document, Gathered
from relnotes.sources.github import GitHub, Place, explained
from relnotes.sources.request import Request
from relnotes.sources.spelling import origin_of
from relnotes.sources.web import Web, age_of
from relnotes.storage import cache
from relnotes.text.cleaning import one_line

_REPOSITORY = r"(?P<repository>\w[\w.-]*/[\w.-]*?\w)(?:\.git)?"
_SHORT = re.compile(rf"github:{_REPOSITORY}/?", re.IGNORECASE | re.ASCII)
_PAGE = re.compile(
    rf"/{_REPOSITORY}(?:/(?P<view>blob|tree|raw|releases)(?:/(?P<ref>[^/]+)(?:/(?P<path>.*?))?)?)?/?", re.ASCII
)


def gather_remote(source: str, request: Request, gathered: Gathered) -> None:
    api = (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
    token = (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip()
    shown = one_line(origin_of(source))
    try:
        web = Web(request.offline, request.refresh, token, api, gathered.size_before)
        place = _github_place(source, api)
    except ValueError:
        raise SourceError(f"{shown} or GITHUB_API_URL is not a valid URL. Check the address.") from None
    gathered.report(f"Fetching {shown}")
    cache.prune()  # copies of pages are kept also by a load that builds no catalog
    if place:
        gathered.repository = gathered.repository or place.repository.lower()
        GitHub(web, api, request, gathered).gather(place)
    else:
        gathered.documents.append(_download(web, source))
    if web.fallbacks:
        error = next((error for _, error in web.fallbacks if error), None)
        cause = f"{explained(error, shown) if place else error} " if error else ""
        oldest = min(moment for moment, _ in web.fallbacks)
        gathered.warnings.append(f"{cause}Showing the last copy of {shown}, which is {age_of(oldest)} old.")


def _github_place(source: str, api: str) -> Place | None:
    if source.lower().startswith("github:"):
        if short := _SHORT.fullmatch(source):
            return Place(short["repository"])
        raise UsageError(f"{one_line(source)} names no repository. Write it as github:OWNER/REPO.")
    url = urlsplit(source)
    is_enterprise = api.endswith("/api/v3") and url.netloc == urlsplit(api).netloc
    page = _PAGE.fullmatch(url.path)
    if not page or not (is_enterprise or url.hostname in ("github.com", "www.github.com")) or page["ref"] == "download":
        return None
    if page["view"] in (None, "releases"):
        return Place(page["repository"], page["view"] or "")
    view = "tree" if page["view"] == "tree" or not page["path"] else "blob"
    return Place(page["repository"], view, unquote(page["ref"] or ""), unquote(page["path"] or ""))


def _download(web: Web, source: str) -> Document:
    url = origin_of(source)
    if plain := re.fullmatch(r"(https?://[^/]+/.+/-/)blob(/.+)", source):  # GitLab's page of a file
        source = f"{plain[1]}raw{plain[2]}"
    page = web.get(source)
    return Document.from_bytes(one_line(unquote(url.rstrip("/").rpartition("/")[2])), url, page.body)
