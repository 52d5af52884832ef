"""The output of `git log`: each commit is a note, in the release of its tag, or of its day if the log shows no tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.reading.headings.dates import find_date
from relnotes.text.versions import parse_version
from relnotes.values import UNRELEASED, Release

_HEADER = re.compile(r"commit [0-9a-f]{7,64}(?: \(.*\))? *$")
_ONE_LINE = re.compile(r"(?:\[?(\d{4}-\d\d-\d\d)\]? )?[0-9a-f]{7,64} (\((?:[^()]{0,999}tag: |HEAD|\w+/)[^()]*\) ?)?")
_TAG = re.compile(r"tag: [^\d\s,)]{0,80}(\d[^\s,)]{0,80})")
_SIGN_OFF = re.compile(r" *(?:[\w-]{1,40}-by:|Change-Id:|$)", re.IGNORECASE)


class Commit(NamedTuple):
    release: Release | None
    author: str
    message: range
    subject: str = ""  # in `--oneline`, the line without its hash and names


def recognises(lines: list[str]) -> bool:
    is_full = _HEADER.match(lines[0]) and any(line.startswith("Author:") for line in lines[1:4])
    return bool(is_full) or _is_oneline(lines)


def commits(lines: list[str]) -> Iterator[Commit]:
    return _full_commits(lines) if _HEADER.match(lines[0]) else _oneline_commits(lines)


def _is_oneline(lines: list[str]) -> bool:
    """Without tags it is an ordinary list."""
    has_tag = False
    for head in map(_ONE_LINE.match, filter(None, lines)):
        if not head:
            return False
        has_tag = has_tag or "tag: " in head[0]
    return has_tag


def _oneline_commits(lines: list[str]) -> Iterator[Commit]:
    release = Release(UNRELEASED)
    for number, line in enumerate(lines):
        if head := _ONE_LINE.match(line):
            if tag := next(filter(parse_version, _TAG.findall(head[0])), None):
                date = find_date(head[1] or "")
                release = Release(tag, date=date and date.day_first)
            yield Commit(release, "", range(number, number + 1), line[head.end() :] or "-")


def _full_commits(lines: list[str]) -> Iterator[Commit]:
    starts = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    tags = {start: tag for start in starts for tag in _TAG.findall(lines[start]) if parse_version(tag)}
    release: Release | None = Release(UNRELEASED)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        fields = {name: value for name, _, value in (line.partition(":") for line in lines[start:end][3:0:-1])}
        date = find_date(fields.get("Date", fields.get("AuthorDate", ""))[:80])
        day = date and date.day_first
        if start in tags:
            release = Release(tags[start], date=day)
        elif not tags:
            release = Release(day, date=day) if day else None
        yield Commit(release, fields.get("Author", "").partition("<")[0].strip(), _message(lines, start, end))


def _message(lines: list[str], start: int, end: int) -> range:
    """The first run of indented lines, less its sign-offs. A list of files or a patch may follow."""
    first = next((number for number in range(start, end) if lines[number].startswith("    ")), end)
    last = next((number for number in range(first, end) if lines[number][:4].strip()), end)
    while last > first and _SIGN_OFF.match(lines[last - 1]):
        last -= 1
    return range(first, last)
