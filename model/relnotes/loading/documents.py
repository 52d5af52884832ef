"""The documents of a job's sources in one list, and the projects that were built from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching import unpacking
from relnotes.fetching.request import SIZE_LIMIT, too_large
from relnotes.projects.project import Identity
from relnotes.sources.gathered import Gathered
from relnotes.text.versions import Version, parse_version, version_in_name
from relnotes.values import Gap


class Found(NamedTuple):
    """A document, and what its source knows of it."""

    document: Document
    source: int  # the number of the source in its job
    root: str | None  # the source's lasting name, if it is one project's root
    repository: str | None


class Built(NamedTuple):
    """One project's share of a list of documents."""

    members: tuple[int, ...]  # indexes into that list
    stored: Path | bytes
    identity: Identity
    gaps: tuple[Gap, ...]  # left by documents that could not be read
    only_in_guides: frozenset[tuple[str | None, str]] = frozenset()  # the releases that no other document lists


def in_reading_order(sources: Sequence[Gathered], origins: Sequence[str]) -> list[Found]:
    """Each document once, under a name of its own, newest first."""
    unique = {
        (document.location, document.stamp, document.excerpt): Found(
            document, number, origin if one.is_one_project else None, one.repository
        )
        for number, (one, origin) in enumerate(zip(sources, origins, strict=True))
        for document in one.documents
    }
    ordered = sorted(_named_apart(list(unique.values())), key=lambda one: _age(one.document), reverse=True)
    _check_size([one.document for one in ordered])
    return ordered


def _named_apart(found: list[Found]) -> list[Found]:
    """Two files called CHANGELOG.md get their folders' names too."""
    counts = Counter(one.document.name for one in found)
    return [
        one._replace(document=_with_folder(one.document)) if counts[one.document.name] > 1 else one for one in found
    ]


def _with_folder(document: Document) -> Document:
    path = urlsplit(document.location).path if "://" in document.location else document.location
    return replace(document, name="/".join(Path(path).parts[-2:]) or document.name)


def _age(document: Document) -> tuple[bool, Version | tuple[()], bool]:
    """A changelog comes before the files that are about one version, and fragments come after it."""
    version = parse_version(version_in_name(document.name) or document.version or "")
    return version is None, version or (), not document.version


def _check_size(documents: list[Document]) -> None:
    """Refuse before any parsing, so that the refusal is quick."""
    total = sum(document.size for document in documents)
    for document in documents:
        if total > SIZE_LIMIT:
            break
        if document.name.endswith(".gz") or unpacking.is_compressed(document.data or b""):
            try:
                total += len(unpacking.unpacked(document.read(), document.name)) - document.size
            except SourceError:
                continue  # reported when the document is read
    if total > SIZE_LIMIT:
        raise too_large()
