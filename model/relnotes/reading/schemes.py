"""Let a changelog's own order and dates decide how its versions compare."""

import re
from collections.abc import Iterator
from itertools import pairwise

from relnotes.text.patterns import regex
from relnotes.text.versions import Scheme, parse_version
from relnotes.values import UNRELEASED, Release

# The versions that each scheme may put in another order than the plain one does.
_DOUBTFUL: dict[Scheme, re.Pattern[str]] = {
    "decimal": regex(r"^\d+\.\d\d+(?![.\d])"),  # 1.82
    "pep440": regex(r"\d(?:[._]?[abc]|-\d+|-rev\d*|\.?(?:pre|preview)\d*)$"),  # 2.0b, 1.4-1
}


def find_scheme(releases: list[Release]) -> Scheme:
    """The scheme of releases in the order of their file: plain, unless another explains more neighbours."""
    numbered = [release for release in releases if release.version != UNRELEASED]
    for scheme, doubtful in _DOUBTFUL.items():
        is_in_doubt = any(doubtful.search(release.version) for release in numbered)
        if is_in_doubt and (scheme != "decimal" or _may_be_decimal(numbered)) and sum(_votes(numbered, scheme)) > 0:
            return scheme
    return "plain"


def _may_be_decimal(releases: list[Release]) -> bool:
    """Whether most versions have one dot. A file with both 1.1 and 1.10 is not decimal: those would be one number."""
    names = {release.version for release in releases if release.version.count(".") == 1}
    return 2 * len(names) > len({one.version for one in releases}) and not any(
        f"{name}0" in names for name in names if not name.endswith("0")
    )


def _votes(releases: list[Release], scheme: Scheme) -> Iterator[int]:
    """For neighbours on whose order the scheme and the plain one disagree: 1 if the file bears the scheme out."""
    pairs = [(a, b) for a, b in pairwise(releases) if a.package == b.package]
    steps = [(a, b, _step(a, b, "plain"), _step(a, b, scheme)) for a, b in pairs]
    rises = sum(plain for _, _, plain, other in steps if plain == other)
    direction = (rises > 0) - (rises < 0)
    for a, b, plain, other in steps:
        if plain != other:
            by_date = (b.date > a.date) - (b.date < a.date) if a.date and b.date else 0
            yield 1 if {direction, by_date} - {0} == {other} else -1


def _step(a: Release, b: Release, scheme: Scheme) -> int:
    """1 if the version rises from a to b, -1 if it falls."""
    first, second = parse_version(a.version, scheme), parse_version(b.version, scheme)
    return (second > first) - (second < first) if first and second else 0
