"""What a source resolves to."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.loading.messages import SIZE_LIMIT
from relnotes.text.decoding import decode, unpacked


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

    @property
    def key(self) -> tuple[str | None, ...]:
        """All that a reading of it depends on."""
        return self.name, self.location, self.stamp, self.package

    def text(self, encoding: str | None) -> str:
        return decode(unpacked(self.read(), self.name), self.name, encoding)

    def read(self) -> bytes:
        if self.data is not None:
            return self.data
        try:
            with Path(self.location).open("rb") as file:
                return file.read(SIZE_LIMIT + 1)
        except OSError as error:
            raise SourceError(f"Cannot read {self.name}: {reason(error)}. Check the file's permissions.") from None


@dataclass(slots=True)
class Gathered:
    """The documents of all sources, with what went wrong on the way."""

    report: Callable[[str], None]
    documents: list[Document] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    repository: str | None = None
    range_only: bool = False  # files outside the range were left unfetched
