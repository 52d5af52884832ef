"""What to load. Light to import, because the loader must start early."""

from collections.abc import Mapping
from typing import NamedTuple

from relnotes.errors import TooLargeError

SIZE_LIMIT = 256 * 1024 * 1024


class Request(NamedTuple):
    """What to load, and how."""

    sources: tuple[str, ...]
    piped: bytes | None = None
    encoding: str | None = None
    offline: bool = False
    refresh: bool = False
    from_version: str | None = None  # with `to_version`, lets a remote source be fetched in part
    to_version: str | None = None
    lockfile_folder: str = ""  # where a package's metadata is looked for; by default the current folder
    locked_source: str | None = None  # the repository that a lockfile names for a package: foreign text
    locked_registry: str | None = None  # the registry that a lockfile names for a package: foreign text
    from_commit: str | None = None  # where a lockfile pins a commit, it ends the range in place of the version's tag
    to_commit: str | None = None
    package_sources: Mapping[str, str] | None = None  # from config.toml, as in {"pypi:quill": "github:ink/quill"}


class Package(NamedTuple):
    """The one package that is wanted from a repository."""

    ecosystem: str
    name: str
    folder: str | None = None  # its folder in the repository, if its metadata says
    changelog: str = ""  # its own link to its changelog, as its metadata has it: foreign text


def too_large() -> TooLargeError:
    return TooLargeError(
        f"The sources hold more than the limit of {SIZE_LIMIT >> 20} MB after decompression. Open fewer files."
    )
