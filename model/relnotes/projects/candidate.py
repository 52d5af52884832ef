"""A document, as far as telling projects apart needs to know it."""

import re
from typing import NamedTuple

from relnotes.reading.evidence import Provenance

_VERSION_IN_PATH = re.compile(
    r"v?\d+(?:\.(?:\d+|x))+(?:[-.]?(?:alpha|beta|rc|pre|dev)[-.]?\d*)?"  # 1.2, v1.2.0-rc.1, 3.x
    r"|(?<![a-z\d])(?:v\d+|(?:19|20)\d\d(?:-\d\d){0,2})(?![a-z\d])"  # V18, 2031, 2031-05-02
)


class Candidate(NamedTuple):
    location: str  # empty for a pipe
    evidence: Provenance
    root: int | None = None  # the same number for all documents that were found from one project's root
    repository: str | None = None  # if it was fetched from one, or lies in its checkout
    package: str | None = None  # as its folder suggests

    @property
    def folder(self) -> str | None:
        return re.split(r"[/\\](?=[^/\\]*$)", self.location)[0] or None

    @property
    def series(self) -> str | None:
        """Its path without versions, which CHANGELOG.md, CHANGELOG-1.2.md and 1.2/CHANGELOG.md have in common."""
        *folders, file = re.split(r"[/\\]", _VERSION_IN_PATH.sub("", self.location.lower()))
        return "/".join(part.rstrip("-_. ") or "#" for part in (*folders, re.sub(r"(?:\.\w+)*$", "", file)))

    @property
    def versions_in_path(self) -> tuple[str, ...]:
        return tuple(_VERSION_IN_PATH.findall(self.location.lower()))
