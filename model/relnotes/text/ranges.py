"""Parse the ends of a range as `--from` and `--to` take them: `VERSION` or `NAME@VERSION`."""

import re
from typing import NamedTuple

from relnotes.text.versions import Scheme, Version, parse_bound
from relnotes.values import UNRELEASED

WHOLE = 3  # how many numbers name one release


class RangeEnd(NamedTuple):
    """One end of a range."""

    name: str  # of the project or package that it is for; empty if it names none
    written: str  # the version without a leading `v` or a trailing `.x`; empty for an open end
    version: Version | None  # None for an open end, `unreleased`, or a word that is no version
    numbers: int  # with fewer than WHOLE, it may stand for a series: 1.27, or 2

    @property
    def is_unreleased(self) -> bool:
        return self.written.lower() == UNRELEASED


def split_bound(typed: str | None) -> tuple[str, str]:
    """The name, which may be empty, and the version. `@lamps/wick@3.1` gives ("@lamps/wick", "3.1")."""
    name, _, version = (typed or "").strip().rpartition("@")
    return name, version


def parse_end(typed: str | None, scheme: Scheme = "plain") -> RangeEnd:
    name, text = split_bound(typed)
    if not (parsed := parse_bound(text, scheme)):
        return RangeEnd(name, text, None, WHOLE)
    written = re.sub(r"(?:\.[xX*])+$", "", text.strip()).lstrip("vV")
    return RangeEnd(name, written, parsed[0], parsed[1] if written.replace(".", "").isdecimal() else WHOLE)
