"""Debian changelogs: a header names each upload, and a signature dates it."""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice
from typing import NamedTuple

from relnotes.reading.blocks import Block, Shape
from relnotes.reading.headings.dates import find_date
from relnotes.reading.syntax import plaintext
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version
from relnotes.values import Release

_HEADER = regex(r"[a-z0-9][a-z0-9+.-]* \((?P<version>\d[^\s()]*)\) ?(?P<suites>[\w .+-]*);", re.IGNORECASE)
_ADDRESS = r"<[^<>]*>|(?<![^ ])[^\s<>@]+@[^\s<>]+>?"  # people forget the brackets
_BEFORE_DATE = r"(?= {2}\w{3}, +\d)"  # or the whole address
_SIGNATURE = regex(rf" {{0,2}}-- ?(?P<name>[^<>]{{0,200}}?)(?:{_ADDRESS}|{_BEFORE_DATE})(?P<date>.*)")
_UNSIGNED = regex(r" ?-- *$")  # the end of an upload that is still being prepared
# What dpkg skips: comments, RCS stamps and the settings of editors.
_COMMENT = regex(r"#|/\*.*\*/|\$\w+:.*\$|(?:;; *)?(?:vim:|Local variables:|End: *$)|(?:mode|add-log[\w-]*): ", re.I)
_AUTHOR = regex(r" *\[ ?(?P<name>[^\[\]]{1,80}?) ?\] *$")


class Upload(NamedTuple):
    release: Release | None
    blocks: list[tuple[Block, str | None]]  # each with its author


def recognises(lines: list[str]) -> bool:
    return any(
        _HEADER.match(line) and "urgency" in line.lower() for line in islice(filterfalse(_is_comment, lines), 20)
    )


def without_comments(lines: list[str]) -> list[str]:
    return ["" if _is_comment(line) else line for line in lines]


def _is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line) or _UNSIGNED.match(line))


def uploads(lines: list[str]) -> Iterator[Upload]:
    headers = {
        number: match
        for number, line in enumerate(lines)
        if (match := _HEADER.match(line)) and parse_version(match["version"], "debian")
    }
    starts = sorted({0, *headers})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        body = lines[start:end]
        header = headers.get(start)
        signature = next(filter(None, map(_SIGNATURE.match, body)), None)
        yield Upload(header and _release(header, signature), list(_blocks(body, start, signature)))


def _release(header: re.Match[str], signature: re.Match[str] | None) -> Release:
    date = find_date(signature["date"][:80]) if signature else None
    return Release(header["version"], date=date and date.day_first, pending=header["suites"].upper() == "UNRELEASED")


def _blocks(body: list[str], offset: int, signature: re.Match[str] | None) -> Iterator[tuple[Block, str | None]]:
    author = signature["name"].strip() if signature else None
    structure = {
        n for n, line in enumerate(body) if _HEADER.match(line) or _SIGNATURE.match(line) or _AUTHOR.match(line)
    }
    for block in plaintext.read(body, structure).blocks:
        if block.start not in structure:
            shape = Shape.PROSE if block.shape is Shape.HEADING else block.shape
            yield Block(shape, block.start + offset, block.end + offset), author
        elif named := _AUTHOR.match(body[block.start]):
            author = named["name"]
