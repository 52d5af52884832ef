"""Release notes as JSON: GitHub's Releases, and the records of the Kubernetes release-notes tool."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from relnotes.errors import SourceError
from relnotes.reading.blocks import Block, Shape
from relnotes.reading.headings.choosing import take_turns
from relnotes.reading.headings.dates import find_date
from relnotes.reading.headings.titles import date_line, plain_title, read_title
from relnotes.reading.syntax.endings import ending_of
from relnotes.reading.syntax.plaintext import split_passage
from relnotes.reading.syntax.structured import refusal
from relnotes.text.cleaning import clean, one_line
from relnotes.text.patterns import regex
from relnotes.text.versions import is_series, parse_version, split_tag, version_in_name
from relnotes.values import UNRELEASED, Release

_LOOKS_LIKE_JSON = regex(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_SURELY_A_PACKAGE = regex(r"(?:@v?|/v?|[-_]v)\d+\.\d")  # dial@1.2, dial/1.2 and dial-v1.2, but not dial-1.2
_COMMIT_LINE = regex(r"[0-9a-f]{7,40} ")
_KIND_HEADINGS = {
    "deprecation": "Deprecation",
    "api-change": "API Change",
    "feature": "Feature",
    "documentation": "Documentation",
    "bug": "Bug or Regression",
    "regression": "Bug or Regression",
}


class JsonItem(NamedTuple):
    """Markdown that belongs to one release, and the line of the file where its record is."""

    release: Release | None
    body: str
    line: int


def read(text: str, name: str) -> list[JsonItem] | None:
    """The items of a JSON feed, or None if the text is not JSON."""
    if not _LOOKS_LIKE_JSON.match(text) and not (ending_of(name) == "json" and '"tag_name"' in text):
        return None
    try:
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if ending_of(name) != "json" and '"tag_name"' not in text:
            return None
        raise SourceError(f"{name} is not valid JSON ({error}). Download it again.") from None
    records = _records(data)
    if releases := [record for record in records if _tag(record)]:
        return list(_github_items(releases, _lines_of(text, '"body"')))
    if notes := [record for record in records if "pr_number" in record]:
        return list(_kubernetes_items(notes, _lines_of(text, '"pr_number"'), name))
    if data == []:
        return []
    raise refusal(name, "JSON")


def _records(data: list[Any] | dict[str, Any]) -> list[dict[str, Any]]:
    """A feed is a list of records, a mapping of them, or one release."""
    values = data if isinstance(data, list) else [data] if _tag(data) else data.values()
    return [value for value in values if isinstance(value, dict)]


def body_blocks(item: JsonItem, lines: list[str], blocks: list[Block]) -> list[Block]:
    """A release's body without the heading and date that repeat its record, and with commit lists split."""
    kept = []
    for index, block in enumerate(blocks):
        first = plain_title(block.title or lines[block.start])
        if index < 2 and item.release and (block.shape is Shape.HEADING or block.end - block.start == 1):
            title = read_title(first) if block.shape is Shape.HEADING else None
            if (title and title.version == item.release.version) or date_line(first):
                continue
        is_commit_list = block.shape is Shape.PROSE and _COMMIT_LINE.match(lines[block.start])
        kept += split_passage(lines, block.start, block.end) if is_commit_list else [block]
    return kept


def _github_items(records: list[dict[str, Any]], lines: Iterator[int]) -> Iterator[JsonItem]:
    releases = list(map(_release, records))
    is_monorepo = _has_several_lines([release for release in releases if release and release.version != UNRELEASED])
    for record, release in zip(records, releases, strict=True):
        line = next(lines, 1) if "body" in record else 1
        body = _text(record, "body", "description")
        if not release:
            yield JsonItem(None, f"# {_tag(record)}\n\n{body}", line)
        else:
            is_package = is_monorepo or _SURELY_A_PACKAGE.search(_tag(record))
            yield JsonItem(release if is_package else replace(release, package=None), body, line)


def _release(record: dict[str, Any]) -> Release | None:
    """Its package may yet prove to be the product's own name."""
    package, version = split_tag(_tag(record)) or (None, "")
    if not version and (title := read_title(_tag(record)) or read_title(one_line(_text(record, "name")))):
        version = title.version
    if record.get("draft") is True:
        return Release(version or UNRELEASED, package, pending=True)
    date = find_date(_text(record, "published_at", "publishedAt", "released_at", "created_at")[:40])
    is_pending = record.get("prerelease") is True
    return Release(version, package, date and date.day_first, pending=is_pending) if version else None


def _has_several_lines(releases: list[Release]) -> bool:
    """Whether tags such as `dial-1.2.0` name packages. A product that was renamed carries its versions on."""
    if take_turns([release.package for release in releases if release.package]):
        return True
    by_day = sorted(releases, key=lambda release: release.date or "", reverse=True)
    steps = ((older.version, newer.version) for newer, older in pairwise(by_day) if older.package != newer.package)
    return any((parse_version(older) or ()) >= (parse_version(newer) or ()) for older, newer in steps)


def _tag(record: dict[str, Any]) -> str:
    return one_line(_text(record, "tag_name", "tagName"))


def _kubernetes_items(records: list[dict[str, Any]], lines: Iterator[int], name: str) -> Iterator[JsonItem]:
    for record, line in zip(records, lines, strict=False):
        if record.get("do_not_publish"):
            continue
        version = version_in_name(_text(record, "release_version")) or version_in_name(name)
        kinds = _strings(record, "kinds")
        heading = next((title for kind, title in _KIND_HEADINGS.items() if kind in kinds), "Other")
        urgent = "# Urgent Upgrade Notes\n" if record.get("action_required") else ""
        number, author, sigs = record["pr_number"], _text(record, "author"), _strings(record, "sigs")
        trailer = f"([#{number}]({_text(record, 'pr_url')}), [@{author}]({_text(record, 'author_url')}))"
        tags = f" [SIG {', '.join(sigs)}]" if sigs else ""
        note = _text(record, "text", "markdown").strip().replace("\n", "\n  ")
        release = Release(f"{version}.0" if is_series(version) else version) if version else None
        yield JsonItem(release, clean(f"{urgent}## {heading}\n\n- {note} {trailer}{tags}"), line)


def _text(record: dict[str, Any], *keys: str) -> str:
    return next((clean(value) for key in keys if isinstance(value := record.get(key), str) and value), "")


def _strings(record: dict[str, Any], key: str) -> list[str]:
    values = record.get(key)
    return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []


def _lines_of(text: str, key: str) -> Iterator[int]:
    line, position = 1, 0
    for match in re.finditer(rf"(?<!\\){key}\s*:", text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield line
