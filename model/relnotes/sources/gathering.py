"""Resolve every source of a request to documents, newest first."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from relnotes.errors import SourceError, TooLargeError
from relnotes.loading.messages import SIZE_LIMIT, Request
from relnotes.sources.document import Document, Gathered
from relnotes.sources.local import gather_path
from relnotes.sources.spelling import is_remote
from relnotes.text import decoding
from relnotes.text.versions import Version, parse_version, version_in_name


def gather(request: Request, report: Callable[[str], None]) -> Gathered:
    gathered = Gathered(report)
    for source in dict.fromkeys(request.sources):
        try:
            _gather_source(source, request, gathered)
        except TooLargeError:
            raise
        except SourceError as error:
            gathered.failures.append(str(error))
    unique = {(document.location, document.stamp): document for document in gathered.documents}
    gathered.documents = sorted(_named_apart(list(unique.values())), key=_age, reverse=True)
    _check_size(gathered.documents)
    return gathered


def _gather_source(source: str, request: Request, gathered: Gathered) -> None:
    if not source:
        raise SourceError("A source is an empty string. Check the variable that it came from.")
    if source == "-":
        gathered.documents.append(Document.from_bytes("standard input", "", request.piped or b""))
    elif is_remote(source):
        from relnotes.sources.remote import gather_remote  # the HTTP libraries are slow to import

        gather_remote(source, request, gathered)
    else:
        gather_path(source, gathered)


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
        if document.name.endswith(".gz") or decoding.is_compressed(document.data or b""):
            try:
                total += len(decoding.unpacked(document.read(), document.name)) - document.size
            except TooLargeError:
                raise
            except SourceError:
                continue  # reported when the document is read
    if total > SIZE_LIMIT:
        raise decoding.too_large()
