"""Read one chart's entries from a repository's index.yaml, without parsing those of the others."""

import base64
import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from relnotes.ecosystems.disk import parsed_json
from relnotes.ecosystems.oci import helm_settings_folder, refusals_of, secured
from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.registry import UnknownPackageError
from relnotes.ecosystems.yaml_manifests import manifests
from relnotes.ecosystems.yaml_tree import documents, items, text_at
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.fetching.sharing import shared
from relnotes.fetching.urls import without_secrets
from relnotes.fetching.web import Token, Web, WebPage
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line

_LARGEST_INDEX = 128 * 1024 * 1024
_LARGEST_ENTRY = 1024 * 1024
_ENTRIES = re.compile(rb"^(?:\xef\xbb\xbf)?entries:[ \t\r]*\n(?:[ \t\r]*\n)*( +)", re.MULTILINE)


class ChartIndex:
    """An index.yaml as helm writes it, in block style or as JSON."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._json = parsed_json(data) if data[:100].lstrip().startswith(b"{") else None

    def versions(self, name: str) -> dict[str, Any]:
        """Each version of a chart, with an entry for `parsed`."""
        if self._json:
            return {text_at(entry, "version"): entry for entry in items(self._json, "entries", name)}
        section = self._section(name)
        if not (first := re.match(rb"\s*\n( *)- +", section)):
            return {}
        dash, keys = b"\n" + first[1] + b"- ", b" " * (first.end() - first.start(1))
        version = re.compile(rb"\n" + keys + rb"""version: *["']?([\w.+-]+)""")
        entries = (b"\n" + first[1] + b"  " + one for one in section.split(dash)[1:])
        return {found[1].decode(): entry for entry in entries if (found := version.search(entry))}

    def _section(self, name: str) -> bytes:
        if not (start := _ENTRIES.search(self._data)):
            return b""
        heading = re.compile(rb"""\n%b["']?%b["']?:[ \t]*""" % (start[1], re.escape(name.encode())))
        if not (found := heading.search(self._data, start.start())):
            return b""
        end = re.compile(rb"\n {0,%d}[^\s#-]" % len(start[1])).search(self._data, found.end())
        return self._data[found.end() : end.start() if end else None]


def parsed(entry: Any) -> Any:
    """The metadata of one version."""
    if not isinstance(entry, bytes):
        return entry
    with suppress(UnreadableError):
        if len(entry) <= _LARGEST_ENTRY:
            return documents(entry.decode(errors="replace"))[0]
    raise UnknownPackageError("its entry in index.yaml cannot be read")


def index_at(address: str, request: Request) -> ChartIndex:
    """Fetched once in a load, for all the charts of the repository. So is a failure to fetch it."""
    url = f"{secured(address).rstrip('/')}/index.yaml"
    found = shared(("chart index", url), lambda: _fetched(url, request))
    if isinstance(found, Exception):
        raise found
    return found


def _fetched(url: str, request: Request) -> ChartIndex | Exception:
    def require_index(page: WebPage, copy: WebPage | None) -> None:
        if not re.search(rb'^(?:\xef\xbb\xbf)?entries:|"entries"\s*:', page.body, re.MULTILINE):
            raise SourceError(f"{shown} is not the index of a chart repository. Check the address.")

    shown = one_line(without_secrets(url))
    web = Web(request, token=Token(url, lambda: _login_for(url), "Basic"))
    try:
        with refusals_of(shown.removesuffix("/index.yaml"), _LARGEST_INDEX):
            return ChartIndex(web.get(url, require_index, most_bytes=_LARGEST_INDEX).body)
    except (SourceError, UnknownPackageError) as error:
        return error


def _login_for(url: str) -> str:
    """`user:password` in base64, as `helm repo add` stored it for this host. The same repository's goes first."""
    path = typed_path(os.environ.get("HELM_REPOSITORY_CONFIG") or f"{helm_settings_folder()}/repositories.yaml")
    with suppress(OSError, ValueError):
        known = [one for each in manifests(path.read_text("utf-8-sig")) for one in items(each, "repositories")]
        for one in sorted(known, key=lambda one: not url.startswith(text_at(one, "url"))):
            if urlsplit(text_at(one, "url"))[:2] == urlsplit(url)[:2] and (user := text_at(one, "username")):
                return base64.b64encode(f"{user}:{text_at(one, 'password')}".encode()).decode()
    return ""
