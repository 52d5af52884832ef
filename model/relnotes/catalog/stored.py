"""The form in which the cache keeps one parsed document. Light to import, because it needs no reader."""

from typing import Any, NamedTuple

from relnotes.text.versions import Scheme
from relnotes.values import Release

NOTES_PER_CHUNK = 16

ReleaseFields = tuple[str, str | None, str | None, bool, str | None, bool]  # in the order of `Release`


class ParsedDocument(NamedTuple):
    """Only built-in types, so that `marshal` can store it. Notes are numbered from 0 in file order."""

    runs: list[tuple[ReleaseFields | None, int]]  # a release, and how many notes follow
    chunks: list[bytes]  # a few notes each, compressed
    texts: list[str]  # folded, for phrases
    keys: bytes  # three for each note: see `ids.keys_of`
    postings: dict[str, bytes]  # "field:term" to note numbers
    evidence: tuple[Any, ...]  # the fields of `Evidence`
    warnings: list[str]
    scheme: Scheme
    aliases: tuple[tuple[str, str], ...]  # as in `Changelog`


def fields_of(release: Release) -> ReleaseFields:
    return release.version, release.package, release.date, release.yanked, release.since, release.pending
