"""What the first line of a marks file says about whose notes its marks are on."""

import hashlib
import re
from typing import NamedTuple

from relnotes.marks.records import Record, raw_text_of, records_of, strings_of
from relnotes.projects.project import ProjectNotes

_MOST_DOCUMENTS = 1000
_PACKAGE = re.compile(r"(?!(?:github|git|ssh|file|https?):)[a-z][a-z-]+:(?!//).+")  # pypi:ferry, but no address
_PIPES = ("/dev/", "/proc/")  # as in /dev/fd/63, which holds something else each time


class Owner(NamedTuple):
    """A project's identity, as marks store and compare it."""

    repository: str
    is_certain: bool
    folder: str
    product: str
    mark_set: str
    sources: tuple[str, ...]
    documents: tuple[str, ...]  # the paths and addresses that were read

    @classmethod
    def of_project(cls, project: ProjectNotes) -> "Owner":
        identity = project.identity
        places = dict.fromkeys(source.location for source in project.catalog.sources) or identity.sources
        documents = [place for place in places if place not in ("", "-") and not place.startswith(_PIPES)]
        return cls(
            identity.repository or "",
            bool(identity.repository and identity.is_certain),
            identity.folder,
            identity.product or "",
            identity.mark_set or "",
            identity.sources,
            tuple(documents[:_MOST_DOCUMENTS]),
        )

    @classmethod
    def of_header(cls, header: Record) -> "Owner | None":
        """None for an early file, which names a command and not a project."""
        if not isinstance(stored := header.get("owner"), dict):
            return None
        return cls(
            raw_text_of(stored, "repository"),
            stored.get("is_certain") is True,
            raw_text_of(stored, "folder"),
            raw_text_of(stored, "product"),
            raw_text_of(stored, "mark_set"),
            tuple(strings_of(stored, "sources")),
            tuple(strings_of(stored, "documents")),
        )

    @property
    def package(self) -> str:
        """As in "pypi:ferry"; empty if the project was opened in another way."""
        return self.sources[0] if len(self.sources) == 1 and _PACKAGE.fullmatch(self.sources[0]) else ""

    @property
    def stored_form(self) -> Record:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in self._asdict().items()}


def header_for(project: ProjectNotes, owner: Owner, sample: list[Record]) -> Record:
    """`known_by` and `origin` are what the earliest version goes by."""
    return {
        "project": owner.mark_set or project.name,
        "known_by": "name" if owner.mark_set else "repository" if owner.repository else "path",
        "origin": project.identity.origin,
        "owner": owner.stored_form,
        "release_count": len(project.catalog.releases),
        "sample": sample,
    }


def sample_in(header: Record) -> list[Record]:
    return records_of(header, "sample")


def early_mark_set(header: Record) -> str:
    return raw_text_of(header, "project") if header.get("known_by") == "name" else ""


def slug(name: str) -> str:
    """A name as a part of a file's name."""
    return re.sub(r"[^\w.@-]+", "-", name.lower())


def file_stem(project_name: str) -> str:
    return slug(project_name)[-48:].strip("-.")


def short_hash(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]
