"""A file that is to be read."""

from collections.abc import Iterable
from typing import NamedTuple

from relnotes.sources.finding.file_names import Number, Role


class Found(NamedTuple):
    path: str
    role: Role
    number: Number | None = None  # the version or series that it is about, if its path says
    version: str | None = None  # the release of those of its notes that name none
    package: str | None = None
    is_sure: bool = True  # otherwise it counts only if it turns out to have releases
    is_kept: bool = False  # a fragment that stays after its release, so that only the history knows its version

    def in_release(self, version: str) -> "Found":
        return self._replace(version=version, number=Number(version.lower()) if version[0].isdigit() else None)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


def each_once(found: Iterable[Found]) -> list[Found]:
    """A file may be reached in several ways. The first counts."""
    first: dict[str, Found] = {}
    for one in found:
        first.setdefault(one.path, one)
    return list(first.values())
