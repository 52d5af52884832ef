"""Which files are lockfiles, and who reads each. The records of the ecosystems list them."""

import posixpath
import re
from contextlib import suppress
from typing import NamedTuple

from relnotes.ecosystems.manifests import WRONG_SHAPE
from relnotes.ecosystems.pins import Pin, UnreadableError
from relnotes.ecosystems.record import Ecosystem, Format
from relnotes.ecosystems.syntax import as_text
from relnotes.ecosystems.table import RECORDS
from relnotes.errors import SourceError
from relnotes.text.cleaning import one_line

_LONGEST_NAME = 300


FORMATS = tuple((record, format) for record in RECORDS.values() for format in record.formats())
_ANY_FORMAT = re.compile("(?:^|/)(?:{})$".format("|".join(f"({format.pattern})" for _, format in FORMATS)))


class Lockfile(NamedTuple):
    path: str  # from the repository's root, with slashes
    ecosystem: Ecosystem
    format: Format
    folder: str  # of its project: "api" for api/uv.lock, and for api/requirements/dev.txt

    @property
    def manifest_path(self) -> str | None:
        folder, name = posixpath.split(self.path)
        manifest = self.format.manifest
        return manifest and posixpath.join(folder, manifest.format(stem=name.rpartition(".")[0]))


def lockfile_at(path: str) -> Lockfile | None:
    match = _ANY_FORMAT.search(path)
    return Lockfile(path, *FORMATS[match.lastindex - 1], path[: match.start()]) if match and match.lastindex else None


def read_pins(lockfile: Lockfile, data: bytes, manifest: bytes | None = None, revision: str | None = None) -> list[Pin]:
    """Raises SourceError rather than give a part of the file. `revision` is where it is from, if not from disk."""
    try:
        return [_checked(pin) for pin in lockfile.format.read(as_text(data), _manifest_text(manifest))]
    except UnreadableError as error:
        fault = error
    except WRONG_SHAPE:
        fault = UnreadableError("is not laid out like a file of that name")
    place = f"{lockfile.path} at {revision}" if revision else lockfile.path
    remedy = "Compare another revision, or name the paths of the other lockfiles." if revision else fault.remedy
    raise SourceError(f"{one_line(f'{place} {fault.problem}', 500)}. {remedy}")


def _manifest_text(manifest: bytes | None) -> str | None:
    with suppress(UnreadableError):
        return None if manifest is None else as_text(manifest)
    return None


def _checked(pin: Pin) -> Pin:
    """Names and versions go into one-line rows and into commands."""
    for word in (pin.name, pin.version):
        if not word.isprintable() or not 0 < len(word) <= _LONGEST_NAME:
            raise UnreadableError("holds a name or a version that no package can have")
    return Pin(str(pin.name), str(pin.version), pin.direct, pin.source and str(pin.source))
