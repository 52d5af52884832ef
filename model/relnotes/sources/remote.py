"""One file or page, by its URL."""

import re
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from relnotes.documents.document import Document
from relnotes.documents.impostors import refuse_impostor
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.fetching.unpacking import unpacked
from relnotes.fetching.web import Web, WebPage
from relnotes.sources.gathered import Gathered, report_last_copy
from relnotes.sources.spelling import origin_of
from relnotes.text.cleaning import one_line

_GITLAB_FILE_PAGE = re.compile(r"^(https?://[^/]+/.+/-/)blob/")  # https://gitlab.com/org/ferry/-/blob/main/NEWS
_WEB_PAGE = re.compile(rb"<!doctype html|<html[ >]", re.IGNORECASE)
_PASSWORD_FIELD = re.compile(rb"""type=["']?password\b""", re.IGNORECASE)
_NAMES_A_VERSION = re.compile(rb">[^<>]{0,80}\d\.\d")  # in the page's text: <h2>Ferry 1.2
_TEXT_ENDINGS = (".md", ".markdown", ".rst", ".txt", ".adoc", ".json", ".yaml", ".yml", ".gz")


def gather_url(source: str, request: Request, gathered: Gathered) -> None:
    url = origin_of(source)
    shown = one_line(url)
    gathered.report(f"Fetching {shown}")
    web = Web(request, gathered.size_before)
    page = web.get(_GITLAB_FILE_PAGE.sub(r"\1raw/", source), partial(check_notes, shown))
    name = one_line(unquote(url.rstrip("/").rpartition("/")[2]))
    gathered.documents.append(replace(Document.from_bytes(name, url, page.body), charset=page.charset))
    if web.oldest_copy is not None:
        report_last_copy(gathered, shown, web.oldest_copy, web.outage)


def check_notes(shown: str, page: WebPage, copy: WebPage | None) -> None:
    """Refuse what came in place of the notes, so that it never replaces a good copy."""
    body = unpacked(page.body, shown)
    if not body.strip():
        raise SourceError(f"{shown} answered with nothing. Try again later, or check the address.")
    refuse_impostor(body[:100_000].decode(errors="replace"), shown)
    if not _is_web_page(page):
        return
    if shown.lower().endswith(_TEXT_ENDINGS):
        raise SourceError(f"{shown} is a web page, not a changelog file. Pass the URL of the raw file.")
    if copy and not _is_web_page(copy):
        raise SourceError(f"{shown} is a web page now, and was a file before. If that is right, pass --refresh.")
    had_releases = copy and _NAMES_A_VERSION.search(copy.body)
    if (had_releases or _PASSWORD_FIELD.search(body)) and not _NAMES_A_VERSION.search(body):
        raise SourceError(f"{shown} is a web page without releases. Check the address, and that it needs no sign-in.")


def _is_web_page(page: WebPage) -> bool:
    return _WEB_PAGE.search(page.body, 0, 2000) is not None and not page.body.startswith((b"#", b"[", b"{"))
