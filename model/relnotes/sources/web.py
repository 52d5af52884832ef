"""HTTP with time-outs, bounded retries, ETags, and the last copy for when the network is down."""

import json
import re
import ssl
import time
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
import urllib3

from relnotes.about import NAME, __version__
from relnotes.errors import SourceError, TooLargeError
from relnotes.sources.request import SIZE_LIMIT, too_large
from relnotes.sources.spelling import origin_of
from relnotes.storage import cache
from relnotes.text.cleaning import one_line, plural

PARALLEL_FETCHES = 6
_TIMEOUT = urllib3.Timeout(connect=5, read=20)
_RETRIES = urllib3.Retry(
    total=2,
    read=1,
    redirect=False,
    backoff_factor=0.3,
    status_forcelist=(500, 502, 503, 504),
    respect_retry_after_header=False,
    raise_on_status=False,
)
_MOST_REDIRECTS = 5
_WEB_PAGE = re.compile(rb"<!doctype html|<html[ >]", re.IGNORECASE)


class Page(NamedTuple):
    body: bytes
    link: str = ""
    etag: str = ""
    revision: str = ""
    fetched: float = 0


class StatusError(SourceError):
    """The server answered, but with a refusal."""

    def __init__(self, url: str, status: int, headers: Mapping[str, str]) -> None:
        remedy = "Try again later." if status >= 429 else "Check the address, and that it needs no sign-in."
        super().__init__(f"{one_line(origin_of(url))} answered HTTP {status}. {remedy}")
        self.status = status
        self.headers = headers

    @property
    def is_rate_limit(self) -> bool:
        exhausted = self.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in self.headers
        return self.status == 429 or (self.status == 403 and exhausted)


class NoCopyError(SourceError):
    """Offline, and never fetched."""


class Web:
    """Fetches pages. `token` is sent only to the scheme, host and port of `token_url`.

    `received` is what other sources have used of the size limit.
    """

    def __init__(self, offline: bool, refresh: bool, token: str | None, token_url: str, received: int) -> None:
        self.fallbacks: list[tuple[float, SourceError | None]] = []  # when each old copy was fetched, and why it served
        self._offline = offline
        self._refresh = refresh
        self._token = token
        self._token_host = urlsplit(token_url)[:2]
        self._pools: dict[str | None, urllib3.PoolManager] = {}
        self._received = received

    def get(self, url: str, accept: str = "*/*", revision: str = "") -> Page:
        """A page. If the cached copy has the wanted `revision`, the server is not asked."""
        slot = cache.slot("page", url, accept, any_version=True)
        copy = _unpack(cache.read(slot))
        if copy and revision and copy.revision == revision and not self._refresh:
            return copy
        if self._offline:
            if not copy:
                outage = next((error for _, error in self.fallbacks if error), None)
                shown = one_line(origin_of(url))
                raise outage or NoCopyError(f"There is no copy of {shown} yet. Run once without --offline.")
            self.fallbacks.append((copy.fetched, None))
            return copy
        try:
            page = self._fetch(url, accept, None if self._refresh else copy)
        except SourceError as error:
            is_final = isinstance(error, StatusError) and error.status < 500 and not error.is_rate_limit
            if is_final or isinstance(error, TooLargeError) or not copy:
                raise
            self.fallbacks.append((copy.fetched, error))
            self._offline = True  # the other files would only wait for the same failure
            return copy
        page = page._replace(revision=revision, fetched=time.time())
        cache.write(slot, json.dumps(page[1:]).encode() + b"\n" + page.body)
        return page

    def _fetch(self, url: str, accept: str, copy: Page | None) -> Page:
        for _ in range(_MOST_REDIRECTS + 1):
            try:
                response = self._request(url, accept, copy.etag if copy else "")
                body = self._body(response)
                target = (location := response.get_redirect_location()) and urljoin(url, location)
            except (urllib3.exceptions.HTTPError, ValueError) as error:
                raise SourceError(
                    f"Cannot reach {one_line(origin_of(url))}: {_cause(error)}. Check the network."
                ) from None
            if target:
                url = target
            elif response.status == 304 and copy:
                return copy
            elif response.status != 200:
                raise StatusError(url, response.status, response.headers)
            elif "html" in response.headers.get("content-type", "") and _WEB_PAGE.search(body[:2000]):
                # A sign-in page in the way must not take the place of the last copy.
                shown = one_line(origin_of(url))
                raise SourceError(f"{shown} is a web page, not a changelog file. Pass the URL of the raw file.")
            else:
                return Page(body, response.headers.get("link", ""), response.headers.get("etag", ""))
        raise SourceError(f"{one_line(origin_of(url))} redirects in a loop. Check the address.")

    def _request(self, url: str, accept: str, etag: str) -> urllib3.BaseHTTPResponse:
        parts = urlsplit(url)
        headers = urllib3.make_headers(
            accept_encoding="gzip", user_agent=f"{NAME}/{__version__}", basic_auth=_login(url)
        )
        headers["accept"] = accept
        if etag:
            headers["if-none-match"] = etag
        if self._token and parts[:2] == self._token_host:
            headers["authorization"] = f"Bearer {self._token}"
        proxies = getproxies()
        proxy = None if proxy_bypass(parts.netloc) else proxies.get(parts.scheme) or proxies.get("all")
        return self._pool(proxy).request(
            "GET", url, headers=headers, timeout=_TIMEOUT, retries=_RETRIES, redirect=False, preload_content=False
        )

    def _pool(self, proxy: str | None) -> urllib3.PoolManager:
        if proxy not in self._pools:
            trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            if proxy:
                url = proxy if "://" in proxy else f"http://{proxy}"
                login = urllib3.make_headers(proxy_basic_auth=_login(url))
                self._pools[proxy] = urllib3.ProxyManager(
                    url, proxy_headers=login, maxsize=PARALLEL_FETCHES, ssl_context=trust
                )
            else:
                self._pools[proxy] = urllib3.PoolManager(maxsize=PARALLEL_FETCHES, ssl_context=trust)
        return self._pools[proxy]

    def _body(self, response: urllib3.BaseHTTPResponse) -> bytes:
        declared = response.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > SIZE_LIMIT:
            raise too_large()
        chunks = []
        for chunk in response.stream(1 << 16):
            chunks.append(chunk)
            self._received += len(chunk)
            if self._received > SIZE_LIMIT:
                raise too_large()
        response.release_conn()
        return b"".join(chunks)


def age_of(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return plural(int(seconds // length), unit)
    return "less than a minute"


def _unpack(data: bytes | None) -> Page | None:
    if not data:
        return None
    header, _, body = data.partition(b"\n")
    return Page(body, *json.loads(header))


def _login(url: str) -> str | None:
    parts = urlsplit(url)
    return f"{unquote(parts.username)}:{unquote(parts.password or '')}" if parts.username else None


def _cause(error: Exception) -> str:
    """Our own words: the library's may quote a header or a proxy's password."""
    cause = getattr(error, "reason", None) or error
    causes: tuple[tuple[type[Exception], str], ...] = (
        (urllib3.exceptions.NameResolutionError, "the host is unknown"),
        (urllib3.exceptions.ProxyError, "the proxy does not answer"),
        (urllib3.exceptions.NewConnectionError, "the connection was refused"),
        (urllib3.exceptions.TimeoutError, "it timed out"),
        (urllib3.exceptions.SSLError, "the secure connection failed"),
        (ValueError, "the address, proxy or token is malformed"),
    )
    return next((words for kind, words in causes if isinstance(cause, kind)), "the connection broke off")
