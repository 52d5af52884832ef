"""A repository's changelog files, or else its Releases, through GitHub's REST API."""

import json
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote

from relnotes.errors import SourceError, TooLargeError
from relnotes.sources.discovery import Found, Listed, find_in_project, find_notes
from relnotes.sources.document import Document, Gathered, failure
from relnotes.sources.request import Request
from relnotes.sources.web import PARALLEL_FETCHES, NoCopyError, StatusError, Web
from relnotes.text.cleaning import one_line
from relnotes.text.versions import parse_version, version_in_name

_JSON = "application/vnd.github+json"
_RAW = "application/vnd.github.raw+json"
_MOST_PAGES = 100


class Place(NamedTuple):
    """`view` is "blob", "tree" or "releases", or empty for the repository as a whole."""

    repository: str
    view: str = ""
    ref: str = ""
    path: str = ""


class _NoReleasesError(SourceError):
    pass


class GitHub:
    def __init__(self, web: Web, api: str, request: Request, gathered: Gathered) -> None:
        self._web = web
        self._api = api
        self._request = request
        self._gathered = gathered
        self._revisions: dict[str, str] = {}

    def gather(self, place: Place) -> None:
        """A branch name may hold slashes, so a miss moves one more part of the path into it."""
        while True:
            try:
                return self._gather(place)
            except (StatusError, NoCopyError) as error:
                part, _, rest = place.path.partition("/")
                is_miss = isinstance(error, NoCopyError) or error.status == 404
                if not is_miss or not (part if place.view == "tree" else rest) or place.ref.count("/") == 2:
                    raise explained(error, place.repository) from None
                place = place._replace(ref=f"{place.ref}/{part}", path=rest)

    def _gather(self, place: Place) -> None:
        if place.view == "blob":
            self._gathered.documents.append(self._file(place, place.path, place.path.rpartition("/")[2]))
            return
        top = f"{place.path}/" if place.path else ""
        lister: Callable[[str], list[Listed]] = cache(lambda folder: self._list(place, top + folder))
        found = [] if place.view == "releases" else find_notes(lister) if place.path else find_in_project(lister)
        if found and all(one.is_pointer for one in found) and not place.view:
            with suppress(_NoReleasesError):
                self._releases(place.repository)
                return
        if found:
            self._files(place, top, self._needed(found))
        elif place.path:
            raise SourceError(f"Found no notes in {one_line(place.path)} of {place.repository}. Check the address.")
        else:
            self._releases(place.repository)

    def _needed(self, found: list[Found]) -> list[Found]:
        """Leave out files whose names put them in a series outside the range."""
        target = (self._request.to_version or "").strip().rstrip(".x*")
        low, high = parse_version(self._request.from_version or ""), parse_version(target)
        depth = 2 if "." in target else 1  # "2" is the newest 2.x
        needed = []
        for one in found:
            version = parse_version(version_in_name(one.path) or "")
            is_older = version and low and version.series < low.series
            is_newer = version and high and version.series[:depth] > high.series[:depth]
            if not (is_older or is_newer):
                needed.append(one)
        self._gathered.range_only |= 0 < len(needed) < len(found)
        return needed or found

    def _files(self, place: Place, top: str, found: list[Found]) -> None:
        with ThreadPoolExecutor(PARALLEL_FETCHES) as pool:
            fetches = [pool.submit(self._file, place, top + one.path, one.path) for one in found]
            for count, (one, fetch) in enumerate(zip(found, fetches, strict=True), 1):
                self._gathered.report(f"Fetching {one_line(one.path)} ({count} of {len(found)})")
                try:
                    self._gathered.documents.append(
                        replace(fetch.result(), package=one.package, incidental=len(found) > 1)
                    )
                except TooLargeError:
                    raise
                except SourceError as error:
                    self._gathered.gaps.append(failure(explained(error, f"{place.repository}/{one_line(one.path)}")))

    def _contents_url(self, place: Place, path: str) -> str:
        url = f"{self._api}/repos/{place.repository}/contents/{quote(path)}".rstrip("/")
        return f"{url}?ref={quote(place.ref, safe='')}" if place.ref else url

    def _file(self, place: Place, path: str, name: str) -> Document:
        location = f"https://github.com/{place.repository}/blob/{place.ref or 'HEAD'}/{quote(path)}"
        return Document.from_bytes(one_line(name), location, self._read(place, path))

    def _read(self, place: Place, path: str) -> bytes:
        return self._web.get(self._contents_url(place, path), _RAW, self._revisions.get(path, "")).body

    def _list(self, place: Place, folder: str) -> list[Listed]:
        try:
            items = _records(self._web.get(self._contents_url(place, folder), _JSON).body)
        except StatusError as error:
            if error.status == 404 and not place.view:
                return []  # a repository without commits can still have releases
            raise
        listed = []
        for item in items:
            name, size = str(item.get("name", "")), item.get("size")
            self._revisions[folder + name] = str(item.get("sha", ""))
            if item.get("type") in ("file", "dir"):
                read = partial(self._read, place, folder + name)
                listed.append(Listed(name, item["type"] == "dir", size if isinstance(size, int) else 0, read))
        return listed

    def _releases(self, repository: str) -> None:
        url = f"{self._api}/repos/{repository}/releases?per_page=100"
        releases: list[dict[str, Any]] = []
        for number in range(1, _MOST_PAGES + 1):
            self._gathered.report(f"Fetching the releases of {repository} (page {number})")
            try:
                page = self._web.get(url, _JSON)
            except SourceError as error:
                if not releases or isinstance(error, TooLargeError):
                    raise
                cut = f"Only the newest {len(releases)} releases of {repository} could be listed."
                if isinstance(error, StatusError) and error.status == 422:  # GitHub's own end of long listings
                    self._gathered.warnings.append(cut)
                else:
                    self._gathered.gaps.append(failure(SourceError(f"{cut} {explained(error, repository)}")))
                break
            releases += _records(page.body)
            following = re.search(r'<([^<>]+)>; *rel="next"', page.link)
            if not following:
                break
            url = following[1]
        kept = ("tag_name", "name", "prerelease", "published_at", "created_at", "body")
        published = [{key: one.get(key) for key in kept} for one in releases if not one.get("draft")]
        if not published:
            raise _NoReleasesError(f"{repository} has neither a changelog nor releases. Pass the URL of its notes.")
        data = json.dumps(published, indent=1).encode()
        self._gathered.documents.append(
            Document.from_bytes("releases", f"https://github.com/{repository}/releases", data)
        )


def explained(error: SourceError, what: str) -> SourceError:
    """GitHub's refusals, with their remedies."""
    if not isinstance(error, StatusError):
        return error
    if error.is_rate_limit:
        wait, reset = error.headers.get("retry-after", ""), error.headers.get("x-ratelimit-reset", "")
        seconds = int(wait) if wait.isdecimal() else int(reset) - time.time() if reset.isdecimal() else 60
        seconds = min(max(seconds, 0), 86400)
        ends = time.strftime("%H:%M", time.localtime(time.time() + seconds))
        return SourceError(
            f"GitHub's rate limit is used up until {ends} (in {max(1, round(seconds / 60))} min). "
            "Wait, or set GITHUB_TOKEN for a higher limit."
        )
    if error.status == 404:
        return SourceError(
            f"GitHub has no {what} at that address (404). Check it, or set GITHUB_TOKEN if it is private."
        )
    if error.status in (401, 403):
        return SourceError(f"GitHub refused access to {what} ({error.status}). Check GITHUB_TOKEN and GH_TOKEN.")
    return error


def _records(body: bytes) -> list[dict[str, Any]]:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        raise SourceError("GitHub's answer is not JSON. Check GITHUB_API_URL and the proxy settings.") from None
    return [item for item in data if isinstance(item, dict)] if isinstance(data, list) else []
