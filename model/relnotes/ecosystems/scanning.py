"""Versions that are pinned in ordinary files, such as manifests, and not in a lockfile."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, Protocol

from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.syntax import as_text
from relnotes.fetching.request import Request

if TYPE_CHECKING:
    from relnotes.documents.file_tree import PackageTree

YAML_FILE = r"[^/]*(?<!-lock)\.ya?ml(?:\.(?:j2|gotmpl|tmpl|tpl|tftpl))?"
DOCKERFILE = r"(?:[^/]*[._-])?(?i:docker|container)file(?:[._-][^/]*)?(?<!ignore)(?<!\.md)"
ENV_FILE = r"[^/]*\.env|\.env\.[^/]+"
# Other files in which people keep a version under a Renovate comment.
SCRIPT_FILE = (
    r"[^/]*\.(?:toml|tf|tfvars|tofu|hcl|sh|bash|ps1|mk|just|nix|jsonnet|libsonnet|cue)|\.?(?i:make|just|earth)file"
)
SCANNED_FILE = "|".join((YAML_FILE, DOCKERFILE, ENV_FILE, SCRIPT_FILE))


class Neighbours(Hashable, Protocol):
    """The files that a scanned file may refer to. Paths have slashes."""

    @property
    def files(self) -> Collection[str]: ...

    def read(self, paths: Iterable[str]) -> Mapping[str, bytes]:
        """The contents of those that exist."""


class Sighting(NamedTuple):
    """One place in a file that pins a version."""

    name: str  # empty if the file does not say what the version is of: a change is then a gap
    version: str  # as shown
    line: int
    slot: tuple[str, ...]  # where in the file, in words that hold when lines move
    written: str = ""  # the whole pin, with its variant and digest
    is_release: bool = True  # false for `latest`, a range or a commit
    origin: str = ""  # where the package is fetched from, or a reference to that
    source: str | None = None  # the repository that it is developed in
    is_fallback: bool = False  # read from a comment or a bare line, so it yields to another sighting on its line
    is_override: bool = False  # of a chart's own version, so that setting or unsetting it is a move too


class PinScanner(NamedTuple):
    pattern: str  # a file's name
    find: Callable[[str, str, Neighbours], Iterable[Sighting]]  # given a file's path and text
    # Resolves the origin of a sighting in the file at a path. It may read many files, so it is called for changes only.
    address: Callable[[Sighting, str, Neighbours], str] = lambda sighting, path, neighbours: sighting.origin


class Companion(NamedTuple):
    """A package that moves because another does, as an application does with its chart."""

    ecosystem: str
    name: str
    old: str  # at the lower end of the other's range
    new: str
    source: str  # its repository


class HeldAt(NamedTuple):
    """A package in its repository, at the lower and at the higher end of its range."""

    site: str  # the repository's web address
    tags: tuple[str | None, str | None]
    trees: "tuple[PackageTree, PackageTree]"


FindCompanion = Callable[[Request, str, HeldAt | None], Companion | None]  # given a package's range and name


def texts_of(neighbours: Neighbours, paths: Iterable[str]) -> dict[str, str]:
    """The text of those files that exist and hold any."""
    texts = {}
    for path, data in neighbours.read(paths).items():
        with suppress(UnreadableError):
            texts[path] = as_text(data)
    return texts


def nearest_first(path: str, others: Iterable[str]) -> list[str]:
    """Other files, by how many of the path's folders they are in."""
    folders = tuple(path[: index + 1] for index, sign in enumerate(path) if sign == "/")
    return sorted(others, key=lambda other: (-sum(map(other.startswith, folders)), other != path, other))
