"""The output of `git log`: each commit is a note, in the release of its tag, or of its day if the log shows no tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.reading.headings.dates import find_date
from relnotes.reading.syntax.commit_graph import first_holders
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version
from relnotes.values import UNRELEASED, Release

_ID = r"[0-9a-f]{7,64}"
_IDS = rf"(?P<ids>{_ID}(?: {_ID}){{0,64}})"  # the commit's and, with --parents, its parents'
_HEADER = regex(rf"commit {_IDS}(?P<names> \(.*\))? *$")
_DAY = r"\[?(?P<day>\d{4}-\d\d-\d\d)\]? "
_NAMES = r"(?P<names>\((?:[^()]{0,999}tag: |HEAD|\w+/)[^()]*\) ?)"  # (HEAD -> main, tag: v1.2.0)
_ONE_LINE = regex(rf"(?:{_DAY})?{_IDS} {_NAMES}?")
_TAG = regex(r"tag: [^\d\s,)]{0,80}(\d[^\s,)]{0,80})")
_SIGN_OFF = regex(r" *(?:[\w-]{1,40}-by:|Change-Id:|$)", re.IGNORECASE)
_MERGE_SUBJECT = regex(r"Merge (?:pull request|(?:remote-tracking )?branch|tag|commit) ")


class Commit(NamedTuple):
    release: Release | None
    author: str
    message: range
    subject: str = ""  # in `--oneline`, the line without its hash and names


class Log(NamedTuple):
    commits: list[Commit]
    warnings: list[str]


class _Listed(NamedTuple):
    """A commit as the log shows it. Until it is assigned, its release is that of its own tag."""

    commit: Commit
    ids: list[str]
    names: str
    day: str | None
    is_merge: bool


def recognises(lines: list[str]) -> bool:
    is_full = _HEADER.match(lines[0]) and any(line.startswith("Author:") for line in lines[1:4])
    return bool(is_full) or _is_oneline(lines)


def read(lines: list[str], name: str) -> Log:
    listed = list(_full_commits(lines) if _HEADER.match(lines[0]) else _oneline_commits(lines))
    tagged = [number for number, one in enumerate(listed) if one.commit.release]
    if not tagged:
        return Log(
            [one.commit._replace(release=Release(one.day, date=one.day) if one.day else None) for one in listed], []
        )
    if _shows_ancestry(listed):
        return Log(_by_ancestry(listed), [])
    # In a straight history, position is ancestry. A merge brings in older commits, which are listed by their dates.
    is_unsure = any(one.is_merge or len(one.ids) > 1 for one in listed[: tagged[-1]])
    warning = (
        f"{name} does not show how its commits descend from each other, so merged ones may be in too early a release. "
        "Use git log --parents --decorate with its merges, or open the repository itself."
    )
    return Log(list(_by_position(listed)), [warning] if is_unsure else [])


def commits(lines: list[str]) -> list[Commit]:
    return read(lines, "").commits


def _shows_ancestry(listed: list[_Listed]) -> bool:
    """Whether every commit can be reached from the top or from a name. --no-merges leaves holes."""
    parents = {parent for one in listed for parent in one.ids[1:]}
    return bool(parents) and all(one.ids[0] in parents or one.names for one in listed[1:])


def _by_ancestry(listed: list[_Listed]) -> list[Commit]:
    releases = {one.ids[0]: one.commit.release for one in listed if one.commit.release}
    tagged = sorted(releases, key=lambda commit: parse_version(releases[commit].version) or ())
    holders = first_holders({one.ids[0]: one.ids[1:] for one in listed}, tagged)
    unreleased = Release(UNRELEASED)
    return [one.commit._replace(release=releases.get(holders.get(one.ids[0], ""), unreleased)) for one in listed]


def _by_position(listed: list[_Listed]) -> Iterator[Commit]:
    release = Release(UNRELEASED)
    for one in listed:
        release = one.commit.release or release
        yield one.commit._replace(release=release)


def _is_oneline(lines: list[str]) -> bool:
    """Without tags it is an ordinary list."""
    has_tag = False
    for head in map(_ONE_LINE.match, filter(None, lines)):
        if not head:
            return False
        has_tag = has_tag or "tag: " in head[0]
    return has_tag


def _oneline_commits(lines: list[str]) -> Iterator[_Listed]:
    heads = {number: head for number, line in enumerate(lines) if (head := _ONE_LINE.match(line))}
    # A subject may start with a hash too, but with --parents most lines have several.
    has_parents = 2 * sum(" " in head["ids"] for head in heads.values()) >= len(heads)
    for number, head in heads.items():
        ids, names, day = head["ids"].split(), head["names"] or "", _day(head["day"] or "")
        start = head.end() if has_parents or names or len(ids) == 1 else head.start("ids") + len(ids[0]) + 1
        subject = lines[number][start:] or "-"
        commit = Commit(_release(names, day), "", range(number, number + 1), subject)
        yield _Listed(commit, ids if has_parents else ids[:1], names, day, bool(_MERGE_SUBJECT.match(subject)))


def _full_commits(lines: list[str]) -> Iterator[_Listed]:
    heads = {number: head for number, line in enumerate(lines) if (head := _HEADER.match(line))}
    for (start, head), end in zip(heads.items(), [*list(heads)[1:], len(lines)], strict=True):
        fields = {name: value for name, _, value in (line.partition(":") for line in lines[start:end][3:0:-1])}
        names, day = head["names"] or "", _day(fields.get("Date", fields.get("AuthorDate", "")))
        commit = Commit(
            _release(names, day), fields.get("Author", "").partition("<")[0].strip(), _message(lines, start, end)
        )
        yield _Listed(commit, head["ids"].split(), names, day, "Merge" in fields)


def _release(names: str, day: str | None) -> Release | None:
    """A commit that is both 1.2.0-rc.1 and 1.2.0 belongs to the higher."""
    versions = [(version, tag) for tag in _TAG.findall(names) if (version := parse_version(tag))]
    return Release(max(versions)[1], date=day) if versions else None


def _day(text: str) -> str | None:
    date = find_date(text[:80])
    return date.day_first if date else None


def _message(lines: list[str], start: int, end: int) -> range:
    """The first run of indented lines, less its sign-offs. A list of files or a patch may follow."""
    first = next((number for number in range(start, end) if lines[number].startswith("    ")), end)
    last = next((number for number in range(first, end) if lines[number][:4].strip()), end)
    while last > first and _SIGN_OFF.match(lines[last - 1]):
        last -= 1
    return range(first, last)
