"""What every reader gives, and the rules for names, versions and addresses that they share."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}|(?=\d*[a-f])[0-9a-f]{7,39}")
_LEADING_V = re.compile(r"^[vV](?=\d)")
_WEB_LOGIN = re.compile(r"^(https?://)[^/]*@")
_SUBDIRECTORY = re.compile(r"[?#&]subdirectory=([^&#\s]+)")
_VERSION_IN_COMMENT = re.compile(
    r"""(?:^|[\s#=@:(])                             # "v4", "tag=v4", "pin@v4", "frozen: v4"
    (v\d+(?:\.\d+)*|\d+(?:\.\d+)+)                  # a bare number may be an issue's, so it needs a dot
    ((?:[-+.]?[a-z][a-z0-9]*|[-.]\d+)*)(?![\w/])    # -rc.1
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Pin(NamedTuple):
    """One package at one version."""

    name: str
    version: str
    direct: bool | None = None
    source: str | None = None  # a git address, if the lockfile gives one


class UnreadableError(Exception):
    """The text is not a whole lockfile of a known format. `problem` completes "uv.lock …"."""

    def __init__(self, problem: str, remedy: str = "Mend it, restore it, or lock again.") -> None:
        super().__init__(problem)
        self.problem, self.remedy = problem, remedy


def require_format(version: object, newest: int) -> int:
    """The major number of a format's version. Later minor versions only add to a format."""
    major = str(version).partition(".")[0]
    if not major.isdecimal():
        raise UnreadableError("does not say which version of its format it has")
    if int(major) > newest:
        raise UnreadableError(f"has format version {major}, and the newest known is {newest}", "Upgrade relnotes-tui.")
    return int(major)


def require_whole(locked: Collection[str], needed: Iterable[str]) -> None:
    """A file that is cut between two entries still parses. But it is sorted, so it needs names after its last one.

    One such name proves nothing: Yarn 1, for one, does not lock a workspace that a package needs.
    """
    last = max(locked, default="")
    lost = sorted({name for name in needed if name > last})
    if len(lost) > 1:
        raise cut_short(f"{lost[0]} and {lost[-1]} are needed but not locked")


def cut_short(evidence: str) -> UnreadableError:
    return UnreadableError(f"is cut short: {evidence}")


def bad_line(number: int) -> UnreadableError:
    return UnreadableError(f"cannot be read at line {number}")


def is_among(name: str, direct_names: Collection[str] | None) -> bool | None:
    return None if direct_names is None else name in direct_names


def without_v(version: str) -> str:
    return _LEADING_V.sub("", version)


def version_of_ref(ref: str, comment: str = "") -> str:
    """The version that a tag, a branch or a commit stands for. A commit's may be in the comment after it.

    A bare `3b4bc03` would pass for a beta of version 3, so it becomes `commit 3b4bc03`.
    """
    if not _COMMIT.fullmatch(ref):
        return without_v(ref)
    named = _VERSION_IN_COMMENT.search(comment[:200])
    return without_v(named[1] + named[2]) if named else f"commit {ref[:7]}"


def repository_address(locked: str, folder: str | None = None) -> str:
    """`https://host/ink/quill` for `git+https://token@host/ink/quill?tag=v1#3b4bc03`.

    A package's folder in the repository is kept as pip writes it, in `#subdirectory=`.
    """
    address = _WEB_LOGIN.sub(r"\1", re.split(r"[?#]", locked.removeprefix("git+"), maxsplit=1)[0])
    if not folder and (written := _SUBDIRECTORY.search(locked)):
        folder = re.sub("(?i)%2f", "/", written[1])
    return f"{address}#subdirectory={folder.strip('/')}" if folder else address
