"""The other files that a reader may consult, such as a lockfile's manifest."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from relnotes.ecosystems.pins import WRONG_SHAPE, UnreadableError, Wish
from relnotes.ecosystems.scanning import Neighbours, texts_of
from relnotes.text.vendored import VENDORED


class Beside(NamedTuple):
    """The surroundings of one file. Names are relative to its folder."""

    path: str
    side: Neighbours
    includers: tuple[str, ...] = ()  # the paths of the files that include it

    def path_of(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), name))

    def text(self, name: str) -> str | None:
        return next(iter(texts_of(self.side, [self.path_of(name)]).values()), None)

    def texts_below(self, name: str) -> dict[str, str]:
        """The files of this name in the folder and below it, by their folder as in "." and "./apps/shop"."""
        start = self.path[: self.path.rfind("/") + 1]
        paths = [path for path in self.side.files if path.startswith(start) and f"/{path}".endswith(f"/{name}")]
        own = [path for path in paths if VENDORED.isdisjoint(path[len(start) :].split("/"))]
        return {own_folder(path[len(start) : -len(name)]): text for path, text in texts_of(self.side, own).items()}


class FixedFiles(NamedTuple):
    """Files that are held in memory."""

    files: Mapping[str, bytes]

    def read(self, paths: Iterable[str]) -> Mapping[str, bytes]:
        return {path: self.files[path] for path in paths if path in self.files}


def own_folder(folder: str) -> str:
    """How a dependent names one of the user's own packages, given its folder relative to the lockfile."""
    normal = posixpath.normpath(folder)
    return normal if normal == "." else f"./{normal}"


def wishes_in(text: str | None, parse: Callable[[str], Iterable[Wish] | None]) -> list[Wish] | None:
    """What a manifest asks for. One that is missing or broken gives None: only what is direct stays unknown."""
    try:
        wishes = None if text is None else parse(text)
        return None if wishes is None else [wish for wish in wishes if not wish.is_apart]
    except (UnreadableError, *WRONG_SHAPE):
        return None
