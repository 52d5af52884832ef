"""One HTTP request, with proxies, time-outs, bounded retries and a deadline for the whole answer."""

import queue
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
import urllib3

from relnotes.about import NAME, __version__
from relnotes.errors import SourceError
from relnotes.fetching.request import too_large
from relnotes.fetching.sharing import Once
from relnotes.fetching.unpacking import is_compressed, unpacked
from relnotes.fetching.urls import without_secrets
from relnotes.text.cleaning import one_line

PARALLEL_FETCHES = 6  # for each host
DEADLINE = 45  # seconds for one download, however slowly it trickles
_TIMEOUT = urllib3.Timeout(connect=5, read=20)
_RETRIES = urllib3.Retry(
    total=2,
    read=1,
    allowed_methods=None,  # our POSTs are queries
    redirect=False,
    backoff_factor=0.3,
    status_forcelist=(500, 502, 503, 504),
    respect_retry_after_header=False,
    raise_on_status=False,
)
# Our own words for a failure, since the library's may quote a header or a proxy's password. The first fit counts.
_CAUSES: tuple[tuple[type[Exception], str], ...] = (
    (urllib3.exceptions.NameResolutionError, "the host is unknown"),
    (urllib3.exceptions.ProxyError, "the proxy does not answer"),
    (urllib3.exceptions.ProxySchemeUnknown, "the proxy is not of a supported kind (http, https, socks4, socks5)"),
    (urllib3.exceptions.NewConnectionError, "the connection was refused"),
    (urllib3.exceptions.TimeoutError, "it timed out"),
    (TimeoutError, "it timed out"),
    (urllib3.exceptions.SSLError, "the secure connection failed"),
    (ValueError, "the address, proxy or token is malformed"),
    (Exception, "the connection broke off"),
)


class HttpAnswer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_last_allowed(self) -> bool:
        return self.headers.get("x-ratelimit-remaining") == "0"

    @property
    def is_rate_limit(self) -> bool:
        """GitHub reports a secondary limit with Retry-After, or only in words."""
        says_so = self.is_last_allowed or "retry-after" in self.headers or b"rate limit" in self.body[:999].lower()
        return self.status == 429 or (self.status == 403 and says_so)


class Connections:
    """Shared by the sources of a load. Once a host reports its rate limit, its refusal is repeated without asking."""

    def __init__(self) -> None:
        self._made = Once()
        self._refusals: dict[str, HttpAnswer] = {}

    def ask(self, url: str, headers: Mapping[str, str], most_bytes: int, posted: bytes | None = None) -> HttpAnswer:
        """A GET, or a POST of `posted`."""
        exchange = partial(self._exchange, url, headers, most_bytes, posted)
        try:
            host = urlsplit(url).netloc
            with self._made.get(("turns", host), lambda: threading.Semaphore(PARALLEL_FETCHES)):
                answer = self._refusals.get(host) or _within_deadline(exchange)
                if answer.is_rate_limit or answer.is_last_allowed:
                    self._refusals[host] = HttpAnswer(429, answer.headers, b"")
                return answer
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            raise unreachable(url, error) from None

    def _exchange(
        self, url: str, headers: Mapping[str, str], most_bytes: int, posted: bytes | None, deadline: float
    ) -> HttpAnswer:
        parts, proxies = urlsplit(url), getproxies()
        host = parts.netloc.rpartition("@")[2]
        proxy = None if proxy_bypass(host) else proxies.get(parts.scheme) or proxies.get("all")
        usual = urllib3.make_headers(accept_encoding="gzip", user_agent=f"{NAME}/{__version__}", basic_auth=_login(url))
        pool = self._made.get(("pool", proxy), lambda: _pool(proxy))
        response = pool.request(
            "POST" if posted else "GET",
            parts._replace(netloc=host).geturl(),
            body=posted,
            headers={**usual, **headers},
            timeout=_TIMEOUT,
            retries=_RETRIES,
            redirect=False,
            preload_content=False,
        )
        with response:
            body = _body(response, most_bytes, deadline)
        if "gzip" in response.headers.get("content-encoding", "").lower() and is_compressed(body):
            body = _unzipped(body)
        return HttpAnswer(response.status, response.headers, body)


def _within_deadline(exchange: Callable[[float], HttpAnswer]) -> HttpAnswer:
    """Run it in a thread that can be left behind, since no time-out of the library bounds a whole exchange."""
    outcome: queue.SimpleQueue[HttpAnswer | Exception] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcome.put(exchange(time.monotonic() + DEADLINE))
        except Exception as error:
            outcome.put(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        answer = outcome.get(timeout=DEADLINE)
    except queue.Empty:
        raise TimeoutError from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def unreachable(url: str, error: Exception) -> SourceError:
    cause = getattr(error, "reason", None) or error
    words = next((words for kind, words in _CAUSES if isinstance(cause, kind)), _CAUSES[-1][1])
    if type(getattr(cause, "conn", None)).__name__.startswith("SOCKS"):
        words = "the SOCKS proxy did not connect"
    return SourceError(f"Cannot reach {one_line(without_secrets(url))}: {words}. Check the network.")


def _pool(proxy: str | None) -> urllib3.PoolManager:
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not proxy:
        return urllib3.PoolManager(maxsize=PARALLEL_FETCHES, ssl_context=trust)
    url = proxy if "://" in proxy else f"http://{proxy}"
    if url.lower().startswith("socks"):
        from urllib3.contrib.socks import SOCKSProxyManager

        user, _, password = (_login(url) or "").partition(":")
        return SOCKSProxyManager(url, user or None, password or None, maxsize=PARALLEL_FETCHES, ssl_context=trust)
    login = urllib3.make_headers(proxy_basic_auth=_login(url))
    return urllib3.ProxyManager(url, proxy_headers=login, maxsize=PARALLEL_FETCHES, ssl_context=trust)


def _body(response: urllib3.BaseHTTPResponse, most_bytes: int, deadline: float) -> bytes:
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > most_bytes:
        raise too_large()
    body = bytearray()
    while chunk := response.read1(1 << 16, decode_content=False):
        body += chunk
        if len(body) > most_bytes:
            raise too_large()
        if time.monotonic() > deadline:
            raise TimeoutError
    response.release_conn()
    return bytes(body)


def _unzipped(body: bytes) -> bytes:
    """Not left to urllib3, which takes a stream that is cut short for a whole one."""
    try:
        return unpacked(body, "the answer")
    except SourceError:
        raise ConnectionError from None


def _login(url: str) -> str | None:
    parts = urlsplit(url)
    return f"{unquote(parts.username)}:{unquote(parts.password or '')}" if parts.username else None
