"""What a source resolves to."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from relnotes.documents.excerpt import Excerpt
from relnotes.errors import SourceError, reason
from relnotes.fetching.request import SIZE_LIMIT
from relnotes.fetching.unpacking import unpacked
from relnotes.text.decoding import OTHER_FORMAT, NotNotesError, decode_with_warnings, known_encoding
from relnotes.text.versions import version_in_name
from relnotes.values import UNRELEASED, Gap

_LIKE_NOTES = re.compile(r"change|news|history|release.?notes|whats.?new|^releases?(?:\.md)?$", re.IGNORECASE)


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
    version: str | None = None  # the release of notes that name none, such as a news fragment's
    charset: str | None = None  # as a server declared it
    is_guide: bool = False  # an upgrade guide adds to a release's notes, but does not stand in for them
    excerpt: Excerpt = Excerpt()  # noqa: RUF009 - a tuple

    @classmethod
    def from_bytes(cls, name: str, location: str, data: bytes) -> "Document":
        return cls(name, location, len(data), hashlib.blake2b(data, digest_size=16).hexdigest(), data)

    @property
    def key(self) -> tuple[object, ...]:
        """All that a reading of it depends on."""
        return self.name, self.location, self.stamp, self.package, self.version, self.charset, self.excerpt

    def text(self, encoding: str | None) -> str:
        return self.decoded(encoding)[0]

    def decoded(self, encoding: str | None) -> tuple[str, list[str]]:
        """The text, and warnings about its encoding. Raises `NotNotesError` if it cannot be a file of notes."""
        from relnotes.documents.impostors import refuse_impostor  # a cached start decodes nothing

        data = unpacked(self.read(), self.name)
        text, warnings = decode_with_warnings(data, self.name, encoding or known_encoding(self.charset))
        refuse_impostor(text, self.name)
        return text, warnings

    def gap(self, error: SourceError) -> Gap | None:
        """The gap that it leaves when reading it raised `error`. A stray file in a folder leaves none."""
        if not isinstance(error, NotNotesError) or not self.incidental:
            return failure(error)
        if not self._should_hold_notes(error.what):
            return None
        text = f"{self.name} is empty. Restore its notes, or delete it." if error.what == "empty" else str(error)
        version = self.version or version_in_name(self.name)
        return Gap(f"{self.name} is {error.what}", text, version, is_acceptable=error.what != "an error page")

    def _should_hold_notes(self, what: str) -> bool:
        """Whether it matters that this file, found in a folder, is `what` it is."""
        folder, _, name = self.name.rpartition("/")
        if self.version == UNRELEASED or folder.endswith("notes/notes"):
            return what != "empty"  # an empty fragment says that a change needs no note
        is_numbered = version_in_name(name) and what != OTHER_FORMAT  # "values-1.2.yaml" is not meant to be notes
        return bool(self.version or self.is_guide or is_numbered or _LIKE_NOTES.search(name))

    def read(self) -> bytes:
        if self.data is not None:
            return self.data
        try:
            with Path(self.location).open("rb") as file:
                return file.read(SIZE_LIMIT + 1)
        except OSError as error:
            raise SourceError(f"Cannot read {self.name}: {reason(error)}. Check the file's permissions.") from None


def failure(error: SourceError) -> Gap:
    """The gap that a source leaves if it cannot be read at all."""
    return Gap(str(error), str(error), is_acceptable=False, is_failure=True)
