"""Read a package's metadata from a Python package index. Nothing is unpacked on the disk, and nothing is built."""

import io
import re
import tarfile
import threading
import zipfile
import zlib
from contextlib import suppress
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from packaging.version import InvalidVersion, Version

from relnotes.ecosystems import disk
from relnotes.ecosystems.pypi import metadata as python_metadata
from relnotes.ecosystems.registry import Links, UnknownPackageError
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.request import SIZE_LIMIT, Request
from relnotes.fetching.urls import without_secrets
from relnotes.fetching.web import StatusError, Web, WebPage, with_login_of
from relnotes.text.cleaning import one_line

_LARGEST_DOWNLOAD = 20 * 1024 * 1024
_LARGEST_METADATA = 1024 * 1024
_ANCHOR = re.compile(r"<a\s[^<>]*>", re.IGNORECASE)
_HREF = re.compile(r"""\bhref\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_BASE = re.compile(rf"<base\s[^<>]*?{_HREF.pattern}", re.IGNORECASE)
_SIGN_IN = re.compile(r"\b(?:sign|log)[ -]?in\b|password", re.IGNORECASE)
_HAS_METADATA = re.compile(r"""data-(?:core|dist-info)-metadata(?!=["']?false)""")
_ARCHIVE = re.compile(r".+?-(?P<version>\d[^-]*)(?:-.*\.whl|\.tar\.gz|\.zip)")  # quill_pen-2.0.0-py3-none-any.whl
_METADATA_IN_ARCHIVE = re.compile(r"[^/]+(?:\.dist-info/METADATA|/PKG-INFO)")

_archive_turns = threading.Semaphore(2)  # each is held in memory


class _IndexFile(NamedTuple):
    url: str
    has_metadata: bool  # beside it, as a file of its own


def links_from_index(index: str, name: str, request: Request) -> Links | None:
    """None if the index has no such package. `name` is normalised."""
    index = index.rstrip("/")
    try:
        return _from_json_api(index, name, request) or _from_files(f"{index}/{name}/", request)
    except TooLargeError:
        raise UnknownPackageError("the index has its metadata only within a very large download") from None
    except ValueError:
        raise SourceError(f"{one_line(without_secrets(index))} gives a malformed address. Check the index.") from None


def _get(url: str, request: Request, accept: str = "*/*") -> WebPage:
    return Web(request).get(url, accept=accept, most_bytes=_LARGEST_DOWNLOAD)


def _from_json_api(index: str, name: str, request: Request) -> Links | None:
    """One request is enough where this is served, but it is no standard, so any refusal only leads on to the files."""
    with suppress(StatusError, TooLargeError):
        answer = _get(f"{index.removesuffix('/simple')}/pypi/{name}/json", request, "application/json")
        if isinstance(info := disk.value_at(disk.parsed_json(answer.body), "info"), dict):
            return python_metadata.links_in_json(info)
    return None


def _from_files(page: str, request: Request) -> Links | None:
    try:
        listing = _get(page, request, "text/html, application/vnd.pypi.simple.v1+json;q=0.5")
    except StatusError as error:
        if error.answer.status in (404, 410):
            return None
        raise
    text = listing.body.decode(errors="replace")
    if not (files := [file for file in _listed(text) if _ARCHIVE.fullmatch(_name_of(file))]):
        if _SIGN_IN.search(text.replace(page.rstrip("/").rpartition("/")[2], "")):
            raise SourceError(f"{one_line(without_secrets(page))} lists no files. Check that it needs no sign-in.")
        return None
    file = max(files, key=_preference)
    base = urljoin(listing.url, unescape(found[1])) if (found := _BASE.search(text)) else listing.url
    url = with_login_of(page, urljoin(base, file.url.partition("#")[0]))
    if file.has_metadata:
        return python_metadata.links_in_file(_get(f"{url}.metadata", request).body.decode(errors="replace"))
    try:
        with _archive_turns:
            return _from_archive(_get(url, request).body)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError):
        raise SourceError(f"{one_line(without_secrets(url))} is damaged. Try again later.") from None


def _listed(listing: str) -> list[_IndexFile]:
    if files := disk.list_at(disk.parsed_json(listing), "files"):
        keys = ("core-metadata", "dist-info-metadata")
        return [_IndexFile(disk.text_at(file, "url"), any(disk.value_at(file, key) for key in keys)) for file in files]
    anchors = ((_HREF.search(anchor), _HAS_METADATA.search(anchor)) for anchor in _ANCHOR.findall(listing))
    return [_IndexFile(unescape(href[1]), bool(has_metadata)) for href, has_metadata in anchors if href]


def _name_of(file: _IndexFile) -> str:
    return unquote(re.split("[?#]", file.url)[0].rpartition("/")[2])[:250]


def _preference(file: _IndexFile) -> tuple[Version, bool, bool]:
    """The newest version knows if the repository has moved. Of its files, take the one that costs least."""
    name = _name_of(file)
    try:
        version = Version(_ARCHIVE.sub(r"\g<version>", name))
    except InvalidVersion:
        version = Version("0")
    return version, file.has_metadata, name.endswith(".whl")


def _from_archive(data: bytes) -> Links:
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as wheel:
            names = wheel.namelist()
            for name in filter(_METADATA_IN_ARCHIVE.fullmatch, names):
                with wheel.open(name) as file:
                    metadata = file.read(_LARGEST_METADATA).decode(errors="replace")
                return python_metadata.links_in_file(metadata, names if name.endswith("METADATA") else ())
        return Links()
    with tarfile.open(fileobj=io.BytesIO(data), mode="r|gz") as archive:
        for member in archive:
            if member.offset_data + member.size > SIZE_LIMIT:
                break
            if (
                member.isfile()
                and _METADATA_IN_ARCHIVE.fullmatch(member.name)
                and (text := archive.extractfile(member))
            ):
                return python_metadata.links_in_file(text.read(_LARGEST_METADATA).decode(errors="replace"))
    return Links()
