"""Which files lock or declare packages, and how one is read. The records of the ecosystems list the formats."""

import re
from functools import cache
from typing import NamedTuple

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.pins import WRONG_SHAPE, Pin, UnreadableError, Wish, without_login
from relnotes.ecosystems.record import Ecosystem, Format
from relnotes.ecosystems.scanning import Neighbours
from relnotes.ecosystems.syntax import as_text
from relnotes.ecosystems.table import RECORDS
from relnotes.errors import SourceError
from relnotes.text.cleaning import one_line

_LONGEST_NAME = 300

_ALL_FORMATS = [(record, format) for record in RECORDS.values() for format in record.formats()]
FORMATS = tuple((record, format) for record, format in _ALL_FORMATS if not format.content)
_BY_CONTENT = [(re.compile(f"(?:^|/)(?:{one[1].pattern})$"), *one) for one in _ALL_FORMATS if one[1].content]
_ANY_FORMAT = re.compile("(?:^|/)(?:{})$".format("|".join(f"({format.pattern})" for _, format in FORMATS)))


class DependencyFile(NamedTuple):
    """A lockfile or a manifest."""

    path: str  # from the repository's root, with slashes
    ecosystem: Ecosystem
    format: Format
    folder: str  # of its project: "api" for api/uv.lock, and for api/requirements/dev.txt
    includers: tuple[str, ...] = ()  # the paths of the files that include it

    @property
    def project(self) -> tuple[str, str]:
        return self.ecosystem.name, self.folder

    @property
    def is_whole(self) -> bool:
        """Whether it locks all that its project needs."""
        return not (self.format.is_part or self.format.is_manifest)


class Dependencies(NamedTuple):
    """What one file says."""

    pins: tuple[Pin, ...] = ()
    wishes: tuple[Wish, ...] = ()


@cache  # both sides of a comparison have nearly the same paths
def dependency_file_at(path: str) -> DependencyFile | None:
    match = _ANY_FORMAT.search(path)
    if not match or not match.lastindex:
        return None
    return DependencyFile(path, *FORMATS[match.lastindex - 1], path[: match.start()])


def possible_file_at(path: str) -> DependencyFile | None:
    """What a file of no known name is, if it holds the `content` of its format."""
    for pattern, record, format in _BY_CONTENT:
        if (match := pattern.search(path)) and not dependency_file_at(path):
            return DependencyFile(path, record, format, path[: match.start()])
    return None


def lockfile_at(path: str) -> DependencyFile | None:
    file = dependency_file_at(path)
    return file if file and not file.format.is_manifest else None


def read_file(file: DependencyFile, side: Neighbours, revision: str | None = None) -> Dependencies:
    """Raises SourceError rather than give a part of the file. `revision` is where it is from, if not from disk."""
    try:
        text = as_text(side.read([file.path])[file.path])
        entries = list(file.format.read(text, Beside(file.path, side, file.includers)))
        pins = tuple(_checked(entry) for entry in entries if isinstance(entry, Pin))
        return Dependencies(pins, tuple(_printable(entry) for entry in entries if isinstance(entry, Wish)))
    except UnreadableError as error:
        fault = error
    except WRONG_SHAPE:
        fault = UnreadableError("is not laid out like a file of that name")
    place = f"{file.path} at {revision}" if revision else file.path
    remedy = "Compare another revision, or name the paths of the other lockfiles." if revision else fault.remedy
    raise SourceError(f"{one_line(f'{place} {fault.problem}', 500)}. {remedy}")


def _checked(pin: Pin) -> Pin:
    """Names and versions go into one-line rows and into commands."""
    for word in (pin.name, pin.version):
        if not word.isprintable() or not 0 < len(word) <= _LONGEST_NAME:
            raise UnreadableError("holds a name or a version that no package can have")
    return pin._replace(
        name=str(pin.name),
        version=str(pin.version),
        marker=str(pin.marker),
        source=pin.source and str(pin.source),
        registry=_without_secrets(pin.registry),
    )


def _printable(wish: Wish) -> Wish:
    """Wishes are shown in gaps, so they lose their passwords."""
    name, text = (one_line(without_login(word), 2000) for word in wish[:2])
    exact = wish.exact and one_line(wish.exact, _LONGEST_NAME)
    return wish._replace(name=name, text=text, exact=exact, registry=_without_secrets(wish.registry))


def _without_secrets(registry: str | None) -> str | None:
    return registry and " ".join(without_login(address.partition("?")[0]) for address in registry.split())
