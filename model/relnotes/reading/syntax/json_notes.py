"""Release notes as JSON: GitHub's Releases, and the records of the Kubernetes release-notes tool."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from relnotes.errors import SourceError
from relnotes.reading.blocks import Block, Shape
from relnotes.reading.headings.dates import find_date
from relnotes.reading.headings.titles import date_line, plain_title, read_title
from relnotes.reading.syntax.plaintext import split_passage
from relnotes.text.cleaning import clean, one_line
from relnotes.text.versions import is_series, version_in_name
from relnotes.values import UNRELEASED, Release

_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_TAG_PACKAGE = re.compile(r"(.+?)(?:@v?|/v?|[-_]v)\d+\.\d")
_COMMIT_LINE = re.compile(r"[0-9a-f]{7,40} ")
_KIND_HEADINGS = {
    "deprecation": "Deprecation",
    "api-change": "API Change",
    "feature": "Feature",
    "documentation": "Documentation",
    "bug": "Bug or Regression",
    "regression": "Bug or Regression",
}


class Item(NamedTuple):
    """Markdown that belongs to one release, and the line of the file where its record is."""

    release: Release | None
    body: str
    line: int


def read(text: str, name: str) -> list[Item] | None:
    """The items of a JSON feed, or None if the text is not JSON."""
    if not _LOOKS_LIKE_JSON.match(text):
        return None
    try:
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if not name.lower().removesuffix(".gz").endswith(".json") and '"tag_name"' not in text:
            return None
        raise SourceError(f"{name} is not valid JSON ({error}). Download it again.") from None
    is_map = isinstance(data, dict) and "tag_name" not in data and "tagName" not in data
    records = [
        one
        for one in (data.values() if is_map else data if isinstance(data, list) else [data])
        if isinstance(one, dict)
    ]
    if releases := [record for record in records if _text(record, "tag_name", "tagName")]:
        return list(_github_items(releases, _lines_of(text, '"body"')))
    if notes := [record for record in records if "pr_number" in record]:
        return list(_kubernetes_items(notes, _lines_of(text, '"pr_number"'), name))
    if data == []:
        return []
    raise SourceError(f"{name} is JSON, but neither GitHub Releases nor Kubernetes release notes. Pass a changelog.")


def body_blocks(item: Item, lines: list[str], blocks: list[Block]) -> list[Block]:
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


def _github_items(records: list[dict[str, Any]], lines: Iterator[int]) -> Iterator[Item]:
    for record in records:
        line = next(lines, 1) if "body" in record else 1
        tag = one_line(_text(record, "tag_name", "tagName"))
        title = read_title(re.sub(r"^[A-Za-z_]{2,}(?=\d)", "", tag)) or read_title(one_line(_text(record, "name")))
        date = find_date(_text(record, "published_at", "publishedAt", "released_at", "created_at")[:40])
        package = _TAG_PACKAGE.match(tag)
        name = package[1] if package and package[1].lower() not in ("release", "releases", "version") else None
        is_draft = record.get("draft") is True
        version = title.version if title else UNRELEASED if is_draft else None
        day = date.day_first if date and not is_draft else None
        release = Release(version, name, day, pending=is_draft or record.get("prerelease") is True) if version else None
        body = _text(record, "body", "description")
        yield Item(release, body if release else f"# {tag}\n\n{body}", line)


def _kubernetes_items(records: list[dict[str, Any]], lines: Iterator[int], name: str) -> Iterator[Item]:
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
        yield Item(release, clean(f"{urgent}## {heading}\n\n- {note} {trailer}{tags}"), line)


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
