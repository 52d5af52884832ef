"""Pages by HTTP: redirects, ETags, and the last copy for when the network is down."""

import json
import re
import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.connections import Connections, HttpAnswer, unreachable
from relnotes.fetching.last_copy import NoCopyError
from relnotes.fetching.request import SIZE_LIMIT, Request
from relnotes.fetching.sharing import after_the_load, shared
from relnotes.fetching.urls import without_secrets
from relnotes.storage import cache
from relnotes.text.cleaning import one_line

_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


class WebPage(NamedTuple):
    """All but the body is stored as a list, so new fields go last."""

    body: bytes
    link: str = ""
    etag: str = ""
    revision: str = ""
    fetched: float = 0
    content_type: str = ""
    is_absent: bool = False  # remembers a 404, so that --offline knows as much as the last run

    @property
    def charset(self) -> str | None:
        declared = re.search(r"""charset *= *["']?([\w.:-]+)""", self.content_type, re.IGNORECASE)
        return declared[1] if declared else None


Check = Callable[[WebPage, WebPage | None], object]  # given a new page and the last copy, raises if the page is no good


class StatusError(SourceError):
    """The server answered, but with a refusal."""

    def __init__(self, url: str, answer: HttpAnswer) -> None:
        remedy = "Try again later." if answer.status >= 429 else "Check the address, and that it needs no sign-in."
        super().__init__(f"{one_line(without_secrets(url))} answered HTTP {answer.status}. {remedy}")
        self.answer = answer


class Token(NamedTuple):
    url: str  # it is sent only to this scheme, host and port
    secret: Callable[[], str]


class Web:
    """Fetches the pages of one source. `received` is what other sources have used of the size limit."""

    def __init__(self, request: Request, received: int, token: Token | None = None) -> None:
        self.oldest_copy: float | None = None  # when the oldest copy that stood in was fetched
        self.outage: SourceError | None = None  # why copies stood in, unless for --offline
        self._request = request
        self._received = received
        self._token = token
        self._connections = shared("connections", Connections)
        after_the_load(cache.prune)

    def get(self, url: str, check: Check, accept: str = "*/*", revision: str = "") -> WebPage:
        """A page. If the copy has the wanted `revision`, the server is not asked."""
        slot = cache.slot("page", url, accept, any_version=True)
        stored = _unpack(cache.read(slot))
        copy = stored if stored and not stored.is_absent else None
        if copy and revision and copy.revision == revision and not self._request.refresh:
            return copy
        if self._request.offline or self.outage:  # after one failure, the other pages would only wait for the same
            return self._stand_in(url, stored)
        try:
            page = self._checked(url, accept, None if self._request.refresh else copy, check)
        except SourceError as error:
            if isinstance(error, StatusError) and error.answer.status == 404 and not copy:
                cache.write(slot, _pack(WebPage(b"", is_absent=True)))
            if not copy or _is_final(error):
                raise
            self.outage = error
            return self._stand_in(url, copy)
        page = page._replace(revision=revision, fetched=time.time())
        cache.write(slot, _pack(page))
        return page

    def _checked(self, url: str, accept: str, copy: WebPage | None, check: Check) -> WebPage:
        page = self._fetch(url, accept, copy)
        if page is not copy:
            check(page, copy)
        return page

    def _stand_in(self, url: str, copy: WebPage | None) -> WebPage:
        if not copy:
            raise self.outage or NoCopyError(one_line(without_secrets(url)))
        if copy.is_absent:
            raise StatusError(url, HttpAnswer(404, {}, b""))
        self.oldest_copy = min(copy.fetched, self.oldest_copy or copy.fetched)
        return copy

    def _fetch(self, url: str, accept: str, copy: WebPage | None) -> WebPage:
        headers = {"accept": accept} | ({"if-none-match": copy.etag} if copy and copy.etag else {})
        for _ in range(_MOST_REDIRECTS + 1):
            try:
                answer = self._connections.ask(url, headers | self._authorization(url), SIZE_LIMIT - self._received)
                self._received += len(answer.body)
                if answer.status in _REDIRECTS and "location" in answer.headers:
                    url = urljoin(url, answer.headers["location"])
                    continue
            except ValueError as error:
                raise unreachable(url, error) from None
            if answer.status == 304 and copy:
                return copy
            if answer.status != 200:
                raise StatusError(url, answer)
            link, etag, content_type = (answer.headers.get(name, "") for name in ("link", "etag", "content-type"))
            return WebPage(answer.body, link, etag, content_type=content_type)
        raise SourceError(f"{one_line(without_secrets(url))} redirects in a loop. Check the address.")

    def _authorization(self, url: str) -> dict[str, str]:
        if self._token and urlsplit(url)[:2] == urlsplit(self._token.url)[:2] and (secret := self._token.secret()):
            return {"authorization": f"Bearer {secret}"}
        return {}


def _is_final(error: SourceError) -> bool:
    """Whether asking later would give the same, so that a copy would only hide it."""
    if isinstance(error, StatusError):
        return error.answer.status < 500 and not error.answer.is_rate_limit
    return isinstance(error, TooLargeError)


def _pack(page: WebPage) -> bytes:
    return json.dumps(page[1:]).encode() + b"\n" + page.body


def _unpack(data: bytes | None) -> WebPage | None:
    if not data:
        return None
    header, _, body = data.partition(b"\n")
    return WebPage(body, *json.loads(header))
