"""What passes between a loader and those who wait for it. Light to import, because the loader must start early."""

from pathlib import Path
from typing import NamedTuple

from relnotes.errors import RelnotesError

SIZE_LIMIT = 256 * 1024 * 1024


class Request(NamedTuple):
    """What to load, and how."""

    sources: tuple[str, ...]
    piped: bytes | None = None
    encoding: str | None = None
    offline: bool = False
    refresh: bool = False
    from_version: str | None = None  # lets a remote folder be fetched in part
    to_version: str | None = None


class Progress(NamedTuple):
    label: str
    fraction: float | None = None


class Loaded(NamedTuple):
    """A catalog that any process can open: a file in the cache or, failing that, its bytes."""

    stored: Path | bytes
    complete: bool
    origin: str
    repository: str | None
    warnings: tuple[str, ...]
    failures: tuple[str, ...]
    range_only: bool


class Finished(NamedTuple):
    """The last message."""

    error: RelnotesError | None = None
