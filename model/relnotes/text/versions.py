"""One order for SemVer, PEP 440, calendar, lettered and Debian versions."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Token = tuple[int, int, str]
Scheme = Literal["plain", "debian"]  # how the versions of one changelog compare

# What may follow the numbers, lowest first. A version's end sorts above "~" and below all else, as in dpkg.
_TILDE, _END, _REVISION, _NUMBER, _WORD, _SIGN = range(6)
_BEFORE: Token = (_TILDE, 0, "")
_FINAL: Token = (_END, 0, "")

_VERSION = re.compile(
    r"(?:(\d{1,9})[:!])?(\d{4}-\d\d-\d\d(?!\d)|\d{1,18}(?:\.\d{1,18})*)([-+~._a-z][-+~._a-z0-9]{0,80})?"
)
_PIECE = re.compile(r"\d+|[a-z]+|[-+~.]")
_EARLY = re.compile(r"[._]?(?:alpha|beta|rc|cr|pre|dev|next|canary|nightly|snapshot|[abcm]\d)")
_LATE = re.compile(r"-(?:post|patch|hotfix|fix|pl?\d|r\d|sp\d)")
_SAME_AS_FINAL = re.compile(r"[-._]?(?:final|ga|release|stable)")
_SPELLINGS = {"a": "alpha", "b": "beta", "c": "rc", "cr": "rc"}
_IN_NAME = re.compile(
    r"(?<![\d.])(\d+(?:\.\d+)+)(?:[-.]?(?:alpha|beta|rc|pre|dev)(?:[-.]?\d+)?|[ab]\d+)?(?![\d])", re.IGNORECASE
)

# How a tag writes its version, surest first. Each pattern ends the name; what stands before it is the package.
_APART = r"(?:^|(?<=[-_/@=]))"
_TAG_VERSIONS = (
    rf"{_APART}(?:v\.?)?(?P<version>\d+\.\d.*)",  # v1.2.3, ferry-1.2.3-rc-1, @ferry/cli@1.2.3
    r"(?:^|(?<=/))[a-z]+\.?(?P<version>\d+\.\d.*)",  # go1.21.0, r4.2
    rf"{_APART}v?(?P<version>\d{{4}}-\d\d-\d\d)",  # 2031-06-01
    rf"{_APART}v?(?P<undotted>\d+(?:_\d+)+)(?P<rest>[-_]?[a-z]+[-_]?\d*)?",  # REL_1_2_0, ferry-8_5_0
    r"(?:^(?:v|r|rel-|release-)?|(?<=[-_/@])v|(?<=@))(?P<version>\d{1,8}[a-z]?)",  # v12, 2031a, ferry@12
)
_NO_PACKAGE = re.compile(r"(?:^|[-_/])(?:v|ver|versions?|rel|releases?|tags?)$", re.IGNORECASE)


class Version(NamedTuple):
    """Compares in release order. `1.14` and `1.14.0` are equal."""

    epoch: int
    numbers: tuple[int, ...]
    suffix: tuple[Token, ...]

    @property
    def series(self) -> tuple[int, int]:
        return self.numbers[0], self.numbers[1]

    @property
    def is_prerelease(self) -> bool:
        return self.suffix[0] == _BEFORE

    @property
    def final(self) -> "Version":
        """The release that a pre-release leads up to; any other release is its own."""
        return self._replace(suffix=(_FINAL,)) if self.is_prerelease else self

    @property
    def opens_series(self) -> bool:
        return len(self.numbers) == 2 and self.suffix == (_FINAL,)

    @property
    def canonical(self) -> str:
        """One spelling for equal versions. Entry ids are made from it, so it must never change."""
        pieces = [
            word or (str(number) if rank == _NUMBER else "~-"[rank > _TILDE]) for rank, number, word in self.suffix
        ]
        return f"{self.epoch}:{'.'.join(map(str, self.numbers))}:{' '.join(pieces[:-1])}"


@lru_cache(maxsize=16384)
def parse_version(text: str, scheme: Scheme = "plain") -> Version | None:
    """Read a version. In the scheme "debian", what follows a hyphen is a revision and not a pre-release."""
    match = _VERSION.fullmatch(text.strip().lower().removeprefix("v"))
    if not match:
        return None
    numbers = [*map(int, re.split(r"[.-]", match[2])), 0]
    while len(numbers) > 2 and numbers[-1] == 0:
        numbers.pop()
    suffix = _debian_suffix(match[3] or "") if scheme == "debian" else _suffix(match[3] or "")
    return Version(int(match[1] or 0), tuple(numbers), (*suffix, _FINAL))


def parse_bound(text: str, scheme: Scheme = "plain") -> tuple[Version, int] | None:
    """A version as users type it, and how many numbers they gave: `v2` has one, `1.2.x` and `1.2.*` have two."""
    name = re.sub(r"(?:\.[xX*]){1,3}$", "", text.strip())
    version, numbers = parse_version(name, scheme), re.search(r"(?:\d+[:!])?([\d.]*\d)", name)
    return (version, numbers[1].count(".") + 1) if version and numbers else None


def version_in_name(name: str) -> str | None:
    """The version or series in a file name such as `CHANGELOG-1.28.md`."""
    match = _IN_NAME.search(name.rpartition("/")[2])
    return match[0] if match else None


def split_tag(name: str) -> tuple[str | None, str] | None:
    """The package and the version that a tag names, or None if it names no version.

    `v1.2.3` and `release-1.2.3` give `(None, "1.2.3")`. `ferry@1.2.3`, `ferry-1.2.3`, `ferry-v1.2.3` and
    `ferry/v1.2.3` give `("ferry", "1.2.3")`: only the other tags can tell whether that is the product or a package.
    """
    for pattern in _TAG_VERSIONS if len(name) < 256 else ():
        if match := re.search(f"(?:{pattern})$", name, re.IGNORECASE):
            parts = match.groupdict("")
            version = parts.get("version") or parts["undotted"].replace("_", ".") + parts["rest"]
            package = _NO_PACKAGE.sub("", name[: match.start()].rstrip("-_/@="))
            return (package or None, version) if parse_version(version) else None
    return None


def is_series(text: str) -> bool:
    """Whether a version is written with just two numbers, like `1.28`."""
    return re.fullmatch(r"[vV]?\d+\.\d+", text) is not None


def without_vendor(text: str) -> str:
    """`1.29.3` for `1.29.3-gke.100` or `1.29.3+k3s1`. Pre-releases and later patches stay as they are."""
    match = re.fullmatch(r"(\d+(?:\.\d+)+)([-+])([a-z].*)", text.lower())
    is_own = not match or _EARLY.match(match[3]) or _LATE.match(match[2] + match[3])
    return match[1] if match and not is_own else text


def _suffix(text: str) -> list[Token]:
    if _SAME_AS_FINAL.fullmatch(text):
        return []
    early = bool(_EARLY.match(text)) or (text.startswith(("-", "~")) and not _LATE.match(text))
    tokens = [_BEFORE] if early else []
    for piece in _PIECE.findall(text):
        if piece == "dev":
            tokens.append(_BEFORE)
        elif piece == "+":
            tokens.append((_REVISION, 0, ""))
        elif piece.isalnum():
            tokens.append(_token(_SPELLINGS.get(piece, piece) if early else piece))
    return tokens


def _debian_suffix(text: str) -> list[Token]:
    signs = {"~": _BEFORE, "-": (_REVISION, 0, ""), "+": (_SIGN, 0, "+"), ".": (_SIGN, 0, ".")}
    return [signs.get(piece) or _token(piece) for piece in _PIECE.findall(text)]


def _token(piece: str) -> Token:
    return (_NUMBER, int(piece), "") if piece.isdigit() else (_WORD, 0, piece)
