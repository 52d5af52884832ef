"""Requests about one repository, and GitHub's refusals in words."""

import json
import os
import re
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

from relnotes.errors import SourceError
from relnotes.fetching.connections import HttpAnswer
from relnotes.fetching.git.tokens import token_for, variables_for
from relnotes.fetching.last_copy import NoCopyError
from relnotes.fetching.request import Request
from relnotes.fetching.sharing import shared
from relnotes.fetching.urls import GITHUB, github_host
from relnotes.fetching.web import StatusError, Token, Web, WebPage
from relnotes.sources.gathered import Gathered, report_last_copy

_JSON = "application/vnd.github+json"
_MOST_PAGES = 100
_LONGEST_WAIT = 24 * 3600

Record = dict[str, Any]


class RefusalError(SourceError):
    def __init__(self, text: str, status: int) -> None:
        super().__init__(text)
        self.status = status


class Api:
    """Paths start after the repository's name, as in "releases?per_page=100"."""

    def __init__(self, host: str, repository: str, request: Request, gathered: Gathered) -> None:
        self.repository = repository
        self.report = gathered.report
        token = cache(lambda: shared(("token", host), lambda: token_for(host)))
        self._host = host
        self._gathered = gathered
        self._root = _api_root(host)
        self._web = Web(request, gathered.size_before, Token(self._root, token))

    def record(self, path: str) -> Record:
        data = _parsed(self._get(self._url(path)))
        return data if isinstance(data, dict) else {}

    def pages(self, path: str) -> Iterator[tuple[Any, bool]]:
        """Each page of a listing, and whether more follow. One is fetched only when it is asked for."""
        url = self._url(path)
        for _ in range(_MOST_PAGES):
            page = self._get(url)
            following = re.search(r'<([^<>]+)>; *rel="next"', page.link)
            yield _parsed(page), following is not None
            if not following:
                return
            url = following[1]
        raise RefusalError(f"GitHub lists more than {_MOST_PAGES} pages. Pass a shorter range.", 422)

    def _url(self, path: str) -> str:
        return f"{self._root}/repos/{self.repository}/{path}"

    def _get(self, url: str) -> WebPage:
        try:
            return self._web.get(url, _check_json, _JSON)
        except SourceError as error:
            raise self._explained(error) from None
        finally:
            if self._web.oldest_copy is not None:
                outage = self._web.outage and self._explained(self._web.outage)
                report_last_copy(self._gathered, self.repository, self._web.oldest_copy, outage)

    def _explained(self, error: SourceError) -> SourceError:
        if isinstance(error, NoCopyError):
            return NoCopyError(self.repository)
        if not isinstance(error, StatusError):
            return error
        names, status = variables_for(self._host), error.answer.status
        token = " or ".join(names[:2])
        if error.answer.is_rate_limit:
            text = f"GitHub's rate limit is used up {_until(error.answer)}. Wait, or set {token} for a higher limit."
            return RefusalError(text, 429)
        texts = {
            404: f"GitHub has no {self.repository} at that address (404). Check it, or set {token} if it is private.",
            401: f"GitHub refused access to {self.repository} (401). Check {token}, or gh auth status.",
            403: f"GitHub refused access to {self.repository} (403). Check {token}, or gh auth status.",
        }
        return RefusalError(texts.get(status, str(error)), status)


def records(data: object) -> list[Record]:
    return [item for item in data if isinstance(item, dict)] if isinstance(data, list) else []


def text_at(record: object, *keys: str) -> str:
    """The text under these nested keys; empty if the answer has another shape."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, str) else ""


def is_absent(error: SourceError) -> bool:
    return isinstance(error, RefusalError) and error.status == 404


def _api_root(host: str) -> str:
    if host == github_host() and (given := os.environ.get("GITHUB_API_URL")):
        return given.rstrip("/")
    if host == GITHUB or host.endswith(".ghe.com"):
        return f"https://api.{host}"
    return f"{os.environ.get('GITHUB_SERVER_URL', '').rstrip('/')}/api/v3"


def _until(answer: HttpAnswer) -> str:
    seconds = min(max(_seconds_to_wait(answer), 0), _LONGEST_WAIT)
    ends = time.strftime("%H:%M", time.localtime(time.time() + seconds))
    return f"until {ends} (in {max(1, round(seconds / 60))} min)"


def _seconds_to_wait(answer: HttpAnswer) -> float:
    """A secondary limit leaves the hour's budget as it is. If it names no time, GitHub asks for a minute."""
    wait, reset = answer.headers.get("retry-after", ""), answer.headers.get("x-ratelimit-reset", "")
    if wait.isdecimal():
        return int(wait)
    return int(reset) - time.time() if answer.is_last_allowed and reset.isdecimal() else 60


def _parsed(page: WebPage) -> Any:
    try:
        return json.loads(page.body)
    except (ValueError, RecursionError):
        raise SourceError("GitHub's answer is not JSON. Check GITHUB_API_URL and the proxy settings.") from None


def _check_json(page: WebPage, copy: WebPage | None) -> None:
    data = _parsed(page)
    is_only_a_message = isinstance(data, dict) and data.keys() <= {"message", "documentation_url"}
    if is_only_a_message or not isinstance(data, dict | list):
        raise SourceError("GitHub's answer holds no data. Check GITHUB_API_URL and the proxy settings.")
