"""Pages by HTTP: redirects, ETags, and the last copy for when the network is down."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from relnotes.errors import SourceError
from relnotes.fetching.connections import Connections, HttpAnswer, unreachable
from relnotes.fetching.last_copy import NoCopyError, RefusedError, answer_or_last_copy
from relnotes.fetching.request import SIZE_LIMIT, Request
from relnotes.fetching.sharing import shared
from relnotes.fetching.urls import without_secrets
from relnotes.storage import cache
from relnotes.text.cleaning import one_line

_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


class WebPage(NamedTuple):
    body: bytes
    url: str = ""  # after redirects, and without credentials
    link: str = ""
    etag: str = ""
    revision: str = ""
    content_type: str = ""

    @property
    def charset(self) -> str | None:
        declared = re.search(r"""charset *= *["']?([\w.:-]+)""", self.content_type, re.IGNORECASE)
        return declared[1] if declared else None


Check = Callable[[WebPage, WebPage | None], object]  # given a new page and the last copy, raises if the page is no good


class StatusError(RefusedError):
    """The server answered, but with a refusal."""

    def __init__(self, url: str, answer: HttpAnswer) -> None:
        remedy = "Try again later." if answer.status >= 429 else "Check the address, and that it needs no sign-in."
        super().__init__(f"{_shown(url)} answered HTTP {answer.status}. {remedy}")
        self.answer = answer
        self.is_final = answer.status < 500 and not answer.is_rate_limit


class Token(NamedTuple):
    url: str  # it is sent only to this scheme, host and port
    secret: Callable[[], str]
    scheme: str = "Bearer"


class Web:
    """Fetches the pages of one source. `received` is what other sources have used of the size limit."""

    def __init__(self, request: Request, received: int = 0, token: Token | None = None) -> None:
        self.oldest_copy: float | None = None  # when the oldest copy that stood in was fetched
        self.outage: SourceError | None = None  # why copies stood in, unless for --offline
        self._request = request
        self._received = received
        self._token = token
        self._connections = shared("connections", Connections)

    def get(
        self,
        url: str,
        check: Check = lambda page, copy: None,
        accept: str = "*/*",
        revision: str = "",
        most_bytes: int = SIZE_LIMIT,
    ) -> WebPage:
        """A page. If the copy has the wanted `revision`, the server is not asked.

        Raises `TooLargeError` if it is larger than `most_bytes`, or than what is left of the size limit.
        """

        def ask(copy: WebPage | None) -> WebPage:
            if self.outage:  # after one failure, the other pages would only wait for the same
                raise self.outage
            copy = None if self._request.refresh else copy
            page = self._fetch(url, {"accept": accept}, copy, most_bytes)
            if page is not copy:
                check(page, copy)
            return page._replace(revision=revision)

        slot = cache.slot("page", url, accept, WebPage._fields, any_version=True)
        page, copied, outage = answer_or_last_copy(
            slot, _shown(url), self._request, ask, lambda copy, age: revision and copy.revision == revision
        )
        self.outage = self.outage or outage
        if copied is not None:
            self.oldest_copy = min(copied, self.oldest_copy or copied)
        return page

    def json_api(self, url: str, posted: bytes | None = None, most_bytes: int = SIZE_LIMIT) -> bytes:
        """The answer to a GET, or to a POST of JSON. No copy is kept."""
        if self._request.offline:
            raise NoCopyError(_shown(url))
        headers = {"accept": "application/json"} | ({"content-type": "application/json"} if posted else {})
        return self._fetch(url, headers, None, most_bytes, posted).body

    def _fetch(
        self, url: str, headers: dict[str, str], copy: WebPage | None, most_bytes: int, posted: bytes | None = None
    ) -> WebPage:
        headers = headers | ({"if-none-match": copy.etag} if copy and copy.etag else {})
        for _ in range(_MOST_REDIRECTS + 1):
            try:
                room = min(most_bytes, SIZE_LIMIT - self._received)
                answer = self._connections.ask(url, headers | self._authorization(url), room, posted)
                self._received += len(answer.body)
                if answer.status in _REDIRECTS and "location" in answer.headers:
                    url = with_login_of(url, urljoin(url, answer.headers["location"]))
                    continue
            except ValueError as error:
                raise unreachable(url, error) from None
            if answer.status == 304 and copy:
                return copy
            if answer.status != 200:
                raise StatusError(url, answer)
            link, etag, content_type = (answer.headers.get(name, "") for name in ("link", "etag", "content-type"))
            return WebPage(answer.body, without_secrets(url), link, etag, content_type=content_type)
        raise SourceError(f"{_shown(url)} redirects in a loop. Check the address.")

    def _authorization(self, url: str) -> dict[str, str]:
        if self._token and urlsplit(url)[:2] == urlsplit(self._token.url)[:2] and (secret := self._token.secret()):
            return {"authorization": f"{self._token.scheme} {secret}"}
        return {}


def with_login_of(origin: str, url: str) -> str:
    """`url`, with the credentials of `origin` if it is on the same server."""
    known, other = urlsplit(origin), urlsplit(url)
    is_same_server = (other.scheme, other.netloc) == (known.scheme, known.netloc.rpartition("@")[2])
    return other._replace(netloc=known.netloc).geturl() if is_same_server else url


def _shown(url: str) -> str:
    return one_line(without_secrets(url))
