"""Which files are lockfiles, and who reads each. A new format is a module in `readers/` and a row here."""

import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from relnotes.ecosystems.actions import workflows
from relnotes.ecosystems.composer import composer_lock as composer
from relnotes.ecosystems.crate import cargo
from relnotes.ecosystems.gem import gemfile
from relnotes.ecosystems.go import go_mod
from relnotes.ecosystems.manifests import WRONG_SHAPE
from relnotes.ecosystems.npm import package_lock, pnpm, yarn
from relnotes.ecosystems.pins import Pin, UnreadableError
from relnotes.ecosystems.pre_commit import hooks as pre_commit
from relnotes.ecosystems.pypi import pipfile, poetry, pylock, requirements, uv
from relnotes.ecosystems.syntax import as_text
from relnotes.ecosystems.terraform import providers as terraform
from relnotes.errors import SourceError
from relnotes.text.cleaning import one_line

_LONGEST_NAME = 300


class Format(NamedTuple):
    ecosystem: str
    pattern: str  # how a path ends. What comes before is the folder of the project that the file belongs to.
    read: Callable[[str, str | None], Iterable[Pin]]  # given the file's text and its manifest's
    manifest: str | None = None  # the file beside it that says what is direct
    is_part: bool = False  # a project has any number of these, and one may pin nothing


FORMATS = (
    Format("pypi", r"uv\.lock", uv.read),
    Format("pypi", r"poetry\.lock", poetry.read, "pyproject.toml"),
    Format("pypi", r"pylock(?:\.[^./]+)?\.toml", pylock.read, "pyproject.toml"),
    Format("pypi", r"Pipfile\.lock", pipfile.read, "Pipfile"),
    Format("pypi", r"(?i:requirements/[^/]+|[^/]*requirements[^/]*)\.txt", requirements.read, "{stem}.in", True),
    Format("npm", r"(?:package-lock|npm-shrinkwrap)\.json", package_lock.read, "package.json"),
    Format("npm", r"pnpm-lock\.yaml", pnpm.read),
    Format("npm", r"yarn\.lock", yarn.read, "package.json"),
    Format("crate", r"Cargo\.lock", cargo.read),
    Format("go", r"go\.mod", go_mod.read),
    Format("gem", r"Gemfile\.lock", gemfile.read),
    Format("composer", r"composer\.lock", composer.read, "composer.json"),
    Format("actions", r"\.github/(?:workflows/[^/]+|actions/.+/action)\.ya?ml", workflows.read, is_part=True),
    Format("pre-commit", r"\.pre-commit-config\.ya?ml", pre_commit.read),
    Format("terraform", r"\.terraform\.lock\.hcl", terraform.read),
)
# Of lockfiles and manifests. They rule out most of a large repository's files before any pattern is tried.
ENDINGS = (".lock", ".toml", ".txt", ".in", ".json", ".yaml", ".yml", ".mod", ".hcl", "Pipfile")

_ANY_FORMAT = re.compile("(?:^|/)(?:{})$".format("|".join(f"({format.pattern})" for format in FORMATS)))


class Lockfile(NamedTuple):
    path: str  # from the repository's root, with slashes
    format: Format
    folder: str  # of its project: "api" for api/uv.lock, and for api/requirements/dev.txt

    @property
    def manifest_path(self) -> str | None:
        folder, name = posixpath.split(self.path)
        manifest = self.format.manifest
        return manifest and posixpath.join(folder, manifest.format(stem=name.rpartition(".")[0]))


def lockfile_at(path: str) -> Lockfile | None:
    match = _ANY_FORMAT.search(path)
    return Lockfile(path, FORMATS[match.lastindex - 1], path[: match.start()]) if match and match.lastindex else None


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
