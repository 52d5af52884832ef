"""Debian changelogs: a header names each upload, and a signature dates it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.reading.blocks import Block, Shape
from relnotes.reading.headings.dates import find_date
from relnotes.reading.syntax import plaintext
from relnotes.text.versions import parse_version
from relnotes.values import Release

_HEADER = re.compile(r"[a-z0-9][a-z0-9+.-]* \((?P<version>\d[^\s()]*)\) ?(?P<suites>[\w .+-]*);", re.IGNORECASE)
_SIGNATURE = re.compile(r" {0,2}-- ?(?P<name>[^<>]*)<[^<>]*>(?P<date>.*)")
_AUTHOR = re.compile(r" *\[ ?(?P<name>[^\[\]]{1,80}?) ?\] *$")


class Upload(NamedTuple):
    release: Release | None
    blocks: list[tuple[Block, str | None]]  # each with its author


def recognises(lines: list[str]) -> bool:
    return any(_HEADER.match(line) and "urgency" in line.lower() for line in lines[:20])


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
