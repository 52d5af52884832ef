"""Put the documents of several sources in one list."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from relnotes.errors import SourceError, TooLargeError
from relnotes.sources import unpacking
from relnotes.sources.document import Document
from relnotes.sources.request import SIZE_LIMIT, too_large
from relnotes.text.versions import Version, parse_version, version_in_name


def in_reading_order(documents: list[Document]) -> list[Document]:
    """Each document once, under a name of its own, newest first."""
    unique = {(document.location, document.stamp): document for document in documents}
    ordered = sorted(_named_apart(list(unique.values())), key=_age, reverse=True)
    _check_size(ordered)
    return ordered


def _named_apart(documents: list[Document]) -> list[Document]:
    """Two files called CHANGELOG.md get their folders' names too."""
    names = [document.name for document in documents]
    if len(set(names)) == len(names):
        return documents
    return [
        replace(one, name="/".join(Path(urlsplit(one.location).path).parts[-2:]) or one.name)
        if names.count(one.name) > 1
        else one
        for one in documents
    ]


def _age(document: Document) -> tuple[bool, Version | tuple[()]]:
    version = parse_version(version_in_name(document.name) or "")
    return version is None, version or ()


def _check_size(documents: list[Document]) -> None:
    """Refuse before any parsing, so that the refusal is quick."""
    total = sum(document.size for document in documents)
    for document in documents:
        if total > SIZE_LIMIT:
            break
        if document.name.endswith(".gz") or unpacking.is_compressed(document.data or b""):
            try:
                total += len(unpacking.unpacked(document.read(), document.name)) - document.size
            except TooLargeError:
                raise
            except SourceError:
                continue  # reported when the document is read
    if total > SIZE_LIMIT:
        raise too_large()
