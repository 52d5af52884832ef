"""What each ecosystem's look-up provides, and what it finds out."""

from collections.abc import Callable, Iterable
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
    if_absent: str = ""  # the repository to read if the server of the first says that it has no such one


class Lookup(NamedTuple):
    """One package to look for."""

    name: str  # it fits its ecosystem's pattern, so it is no option and leads out of no folder
    request: Request
    folders: tuple[Path, ...]  # where the user's project may have installed it, the nearest first
    registries: tuple[str, ...] = ()  # those of the user's that it comes from; if none, the client chooses


class UnknownPackageError(Exception):
    """Nothing failed, but there is no metadata to be had. The text says why, as in "npm knows no such package"."""


class Registry(NamedTuple):
    """How an ecosystem's packages are looked up."""

    name_pattern: str
    example: str  # of a name
    on_disk: Callable[[Lookup], Links | None]  # starts no program and asks no server
    ask: Callable[[Lookup], Links] = lambda lookup: Links()  # a client or an index; raises `SourceError` if that fails
    of_project: Callable[[Lookup], Iterable[str]] = lambda lookup: ()  # the package's registries, if no lockfile says
    of_user: Callable[[Lookup], Iterable[str]] = lambda lookup: ()  # all that the user's own settings name
    is_private: Callable[[Lookup], bool] = lambda lookup: False  # whatever its registry is
    is_asked_by_address: bool = False  # `ask` goes to `Request.locked_registry`, and keeps its own copies
