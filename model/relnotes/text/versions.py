"""How versions compare: SemVer, PEP 440, calendar, lettered, decimal and Debian ones."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from relnotes.text.patterns import regex

Token = tuple[int, int, str]  # a rank from below, then a number or a word
# One order cannot serve all: 1.9 is older than 1.82 unless they are decimal, and 1.4-1 is a pre-release of 1.4 in
# SemVer, but follows it in PEP 440 and in Debian. So each changelog has a scheme.
Scheme = Literal["plain", "decimal", "pep440", "debian"]

# What may follow the numbers, lowest first. A version's end sorts above "~" and below all else, as in dpkg.
_TILDE, _END, _REVISION, _NUMBER, _WORD, _SIGN = range(6)
_BEFORE: Token = (_TILDE, 0, "")
_FINAL: Token = (_END, 0, "")
_POST: Token = (_WORD, 0, "post")
_MOST_DIGITS = 18

_EPOCH = r"(?:(?P<epoch>\d{1,9})[:!])?"  # 1: or 1!
_NUMBERS = rf"\d{{4}}-\d\d-\d\d(?!\d)|\d{{1,{_MOST_DIGITS}}}(?:\.\d{{1,{_MOST_DIGITS}}})*"  # 2031-06-01 or 1.2.3
_SUFFIX = r"(?:[-+~._a-z][-+~._a-z0-9]{0,80})?"  # -rc.1
_VERSION = regex(rf"v?{_EPOCH}(?P<numbers>{_NUMBERS})(?P<suffix>{_SUFFIX})", re.IGNORECASE)
_PIECE = regex(r"\d+|[a-z]+|[-+~.]")
_EARLY = regex(r"[._]?(?:alpha|beta|rc|cr|pre|dev|next|canary|nightly|snapshot|[abcm]\d)")
_LATE = regex(r"-(?:post|patch|hotfix|fix|pl?\d|r\d|sp\d)")
_SAME_AS_FINAL = regex(r"[-._]?(?:final|ga|release|stable)")
_SPELLINGS = {"a": "alpha", "b": "beta", "c": "rc", "cr": "rc"}
_IN_NAME = regex(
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
_NO_PACKAGE = regex(r"(?:^|[-_/])(?:v|ver|versions?|rel|releases?|tags?)$", re.IGNORECASE)


class Version(NamedTuple):
    """Compares in release order. `1.14` and `1.14.0` are equal, except in Debian's scheme."""

    epoch: int
    numbers: tuple[int, ...]
    suffix: tuple[Token, ...]
    canonical: str = ""  # one spelling for equal versions; entry ids are made from it, so it must never change

    @property
    def series(self) -> tuple[int, int]:
        """The first two numbers. Of a decimal version, the whole number and the tenths: 1.8 for 1.82."""
        return self.numbers[0], self.numbers[1]

    @property
    def is_prerelease(self) -> bool:
        return self.suffix[0] == _BEFORE or (self.suffix[0] == _POST and _BEFORE in self.suffix)  # 1.1.post1.dev0

    @property
    def final(self) -> "Version":
        """The release that a pre-release leads up to; any other release is its own."""
        if not self.is_prerelease:
            return self
        kept = self.suffix[: self.suffix.index(_BEFORE)]
        canonical = f"{self.canonical.rpartition(':')[0]}:{_spelled(list(kept))}"
        return self._replace(suffix=(*kept, _FINAL), canonical=canonical)

    @property
    def opens_series(self) -> bool:
        return self.suffix == (_FINAL,) and not any(self.numbers[2:])


@lru_cache(maxsize=16384)
def parse_version(text: str, scheme: Scheme = "plain") -> Version | None:
    """Read a version. Only versions of one scheme can be compared."""
    match = _VERSION.fullmatch(text.strip())
    if not match:
        return None
    epoch, digits, written = int(match["epoch"] or 0), match["numbers"].replace("-", ".").split("."), match["suffix"]
    numbers = _trimmed([*map(int, digits)])
    suffix = _suffix(written.lower()) if written else []
    spelled = " ".join(_debian_pieces(written)) if scheme == "debian" else _spelled(suffix)
    version = Version(epoch, numbers, (*suffix, _FINAL), f"{epoch}:{'.'.join(map(str, numbers))}:{spelled}")
    return version if scheme == "plain" else _REORDERINGS[scheme](version, digits, written)


def parse_bound(text: str, scheme: Scheme = "plain") -> tuple[Version, int] | None:
    """A version as users type it, and how many numbers they gave: `v2` has one, `1.2.x` and `1.2.*` have two."""
    name = re.sub(r"(?:\.[xX*]){1,3}$", "", text.strip())
    version, numbers = parse_version(name, scheme), re.search(r"(?:\d+[:!])?([\d.]*\d)", name)
    if not version or not numbers:
        return None
    count = numbers[1].count(".") + 1
    return version, 3 if scheme == "decimal" and count == 2 else count  # a decimal 1.8 is one release, not a series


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


def _token(piece: str) -> Token:
    return (_NUMBER, int(piece), "") if piece.isdigit() else (_WORD, 0, piece)


def _trimmed(numbers: list[int]) -> tuple[int, ...]:
    """At least two numbers, and no zeros at the end beyond those."""
    numbers.append(0)
    while len(numbers) > 2 and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)


def _spelled(suffix: list[Token]) -> str:
    return " ".join(
        [word or (str(number) if rank == _NUMBER else "~-"[rank > _TILDE]) for rank, number, word in suffix]
    )


def _debian_pieces(suffix: str) -> list[str]:
    return [str(int(piece)) if piece.isdigit() else piece for piece in _PIECE.findall(suffix.lower())]


def _as_decimal(version: Version, digits: list[str], suffix: str) -> Version:
    """The second number is a fraction: 1.82 is 1, 8 tenths and the rest."""
    whole, fraction, *others = [*digits, "0"]
    rest = fraction[1:].ljust(_MOST_DIGITS, "0")
    return version._replace(numbers=_trimmed([*map(int, (whole, fraction[0], rest, *others))]))


def _as_pep_440(version: Version, digits: list[str], suffix: str) -> Version:
    """Python's own spelling leaves no doubt: `2.0b` is `2.0b0`, and `1.4-1` is `1.4.post1`."""
    if not suffix:
        return version
    import packaging.version

    try:
        normal = str(packaging.version.Version(f"0{suffix}"))
    except packaging.version.InvalidVersion:
        return version
    return version._replace(suffix=(*_suffix(normal[1:]), _FINAL))


def _as_debian(version: Version, digits: list[str], suffix: str) -> Version:
    """The order of dpkg: upstream's version first, and then the revision, which follows the last hyphen."""
    numbers = [*map(int, digits)]
    if len(numbers) > 1 and re.match(r"\.[^~]", suffix):  # 1.2.dfsg follows 1.2.9
        numbers.append(10**_MOST_DIGITS)
    elif len(numbers) == 1 or numbers[-1] == 0:  # 2.0 follows 2, and each needs two numbers
        numbers.append(0)
    upstream, revision = suffix.rsplit("-", 1) if "-" in suffix else (suffix, "")
    own, none = [*_dpkg_tokens(revision or "0"), _FINAL], [_FINAL, _FINAL]
    # No revision equals "0", and "0~ppa1" comes before that.
    ending = [_FINAL] if own == none else [_FINAL if own > none else (_END, -1, ""), *own]
    return version._replace(numbers=tuple(numbers), suffix=(*_dpkg_tokens(upstream), *ending))


def _dpkg_tokens(text: str) -> list[Token]:
    """dpkg compares signs one by one, "~" first and letters before the others, and then the number after them."""
    tokens: list[Token] = []
    for signs, number in re.findall(r"(?=.)(\D*)(\d*)", text):
        tokens += [_BEFORE if sign == "~" else (_WORD if sign.isalpha() else _SIGN, 0, sign) for sign in signs]
        tokens.append((_END, int(number or 0), ""))
    return tokens


_REORDERINGS: dict[Scheme, Callable[[Version, list[str], str], Version]] = {
    "decimal": _as_decimal,
    "pep440": _as_pep_440,
    "debian": _as_debian,
}
