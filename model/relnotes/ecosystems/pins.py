"""What every reader gives, and the rules for names, versions and addresses that they share."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)  # what odd values raise in a reader

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}|(?=\d*[a-f])[0-9a-f]{7,39}")
_LEADING_V = re.compile(r"^[vV](?=\d)")
_WEB_LOGIN = re.compile(r"(https?://)[^/\s]*@")
_SUBDIRECTORY = re.compile(r"[?#&]subdirectory=([^&#\s]+)")
_VERSION_IN_COMMENT = re.compile(
    r"""(?:^|[\s#=@:(])                             # "v4", "tag=v4", "pin@v4", "frozen: v4"
    (v\d+(?:\.\d+)*|\d+(?:\.\d+)+)                  # a bare number may be an issue's, so it needs a dot
    ((?:[-+.]?[a-z][a-z0-9]*|[-.]\d+)*)(?![\w/])    # -rc.1
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Dependent(NamedTuple):
    """A package that needs a pin."""

    name: str  # of the user's own packages, the folder as in "./apps/shop" if the lockfile gives it
    version: str  # empty for the user's own
    asks_for: str  # its name for the pin; empty if another package chooses the version, as for a peer


class Pin(NamedTuple):
    """One package at one version."""

    name: str
    version: str
    direct: bool | None = None
    source: str | None = None  # a git address, if the lockfile gives one
    commit: str | None = None
    registry: str | None = None  # empty for the client's default; None if the lockfile does not say
    is_dev: bool | None = None
    dependents: frozenset[Dependent] = frozenset()
    marker: str = ""  # the condition under which it is installed; empty if there is none

    @property
    def own_names(self) -> set[str]:
        """What the user's own packages call it. An alias, a rename or a replacement differs from its name."""
        return {one.asks_for for one in self.dependents if one.name and not one.version and one.asks_for}


class Wish(NamedTuple):
    """A dependency that a file asks for and does not lock."""

    name: str  # empty for a line that is not understood
    text: str = ""  # the range or the line, as written; empty if the file only shows that the package is needed
    is_dev: bool | None = None
    exact: str | None = None  # the version, if the range allows only one
    is_apart: bool = False  # lockfiles leave it out, as they do a build tool
    registry: str | None = None  # as for a pin, if the file names one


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


def any_marker(markers: Collection[str]) -> str:
    """The marker that holds where one of these does."""
    return " or ".join(f"({marker})" for marker in markers) if all(markers) else ""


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


def pin_at_ref(name: str, ref: str, comment: str = "") -> Pin:
    return Pin(name, version_of_ref(ref, comment), commit=commit_in(ref))


def commit_in(locked: str | None) -> str | None:
    """A hash, alone or at the end of an address such as `git+https://host/ink/quill#3b4bc03`."""
    last = re.split(r"[#=/]", (locked or "").partition("&path")[0])[-1].lower()
    return last if _COMMIT.fullmatch(last) else None


def without_login(text: str) -> str:
    return _WEB_LOGIN.sub(r"\1", text)


def archive_place(address: str, version: str) -> str:
    """Stands for the registry of a package that is locked to an archive: its address, the same for every version."""
    place = without_login(re.split(r"[?#]", address)[0]).replace(version, "*")
    return place if "://" in place or place.startswith("file:") else f"file:{place}"


def repository_address(locked: str, folder: str | None = None) -> str:
    """`https://host/ink/quill` for `git+https://token@host/ink/quill?tag=v1#3b4bc03`.

    A package's folder in the repository is kept as pip writes it, in `#subdirectory=`.
    """
    address = without_login(re.split(r"[?#]", locked.removeprefix("git+"), maxsplit=1)[0])
    if not folder and (written := _SUBDIRECTORY.search(locked)):
        folder = re.sub("(?i)%2f", "/", written[1])
    return f"{address}#subdirectory={folder.strip('/')}" if folder else address
