"""What a source resolves to."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.sources.decoding import SIZE_LIMIT


@dataclass(frozen=True, slots=True)
class Document:
    """One file of notes. `stamp` changes whenever its content may have."""

    name: str
    location: str  # a path or URL; empty for standard input
    size: int
    stamp: str
    data: bytes | None = None
    package: str | None = None
    incidental: bool = False  # found in a folder, so it may be empty or binary without that being an error

    @classmethod
    def from_bytes(cls, name: str, location: str, data: bytes) -> "Document":
        return cls(name, location, len(data), hashlib.blake2b(data, digest_size=16).hexdigest(), data)

    def read(self) -> bytes:
        if self.data is not None:
            return self.data
        try:
            with Path(self.location).open("rb") as file:
                return file.read(SIZE_LIMIT + 1)
        except OSError as error:
            raise SourceError(f"Cannot read {self.name}: {reason(error)}. Check the file's permissions.") from None


@dataclass(frozen=True, slots=True)
class Request:
    """What to load, and how."""

    sources: tuple[str, ...]
    piped: bytes | None = None
    encoding: str | None = None
    offline: bool = False
    refresh: bool = False
    from_version: str | None = None  # lets a remote folder be fetched in part
    to_version: str | None = None


@dataclass(slots=True)
class Gathered:
    """The documents of all sources, with what went wrong on the way."""

    report: Callable[[str], None]
    documents: list[Document] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    repository: str | None = None
    range_only: bool = False  # files outside the range were left unfetched
