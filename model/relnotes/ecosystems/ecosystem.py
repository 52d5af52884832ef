"""What each ecosystem's module provides, and what it finds out."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from relnotes.fetching.request import Request


class Links(NamedTuple):
    """The addresses in a package's metadata, as its author wrote them. All of it is foreign text."""

    repositories: tuple[str, ...] = ()  # declared to be its repository, so they may be on any host
    pages: tuple[str, ...] = ()  # its home page and the like, the most telling first: they count if on a forge
    others: tuple[str, ...] = ()  # may be about any project: they count if the repository is named like the package
    changelog: str = ""
    folder: str = ""
    import_names: tuple[str, ...] = ()
    is_guess: bool = False  # so the next run asks again


class Lookup(NamedTuple):
    """One package to look for."""

    name: str  # it fits its ecosystem's pattern, so it is no option and leads out of no folder
    request: Request
    folders: tuple[Path, ...]  # where the user's project may have installed it, the nearest first


class UnknownPackageError(Exception):
    """Nothing failed, but there is no metadata to be had. The text says why, as in "npm knows no such package"."""


def _nothing(lookup: Lookup) -> Links:
    return Links()


class Registry(NamedTuple):
    name_pattern: str
    example: str  # of a name
    on_disk: Callable[[Lookup], Links | None]  # starts no program and asks no server
    ask: Callable[[Lookup], Links] = _nothing  # a client or an index; raises `SourceError` if that fails
    normalised: Callable[[str], str] = str.lower  # the same for all spellings of one name
