"""The ends of a range whose lockfile pins commits."""

import re

from relnotes.ecosystems.table import record_of
from relnotes.errors import SourceError
from relnotes.fetching.request import Package, Request
from relnotes.sources.git.repository import Repository
from relnotes.sources.tags.history import VersionTag
from relnotes.sources.tags.lines import Line, tag_of
from relnotes.text.cleaning import one_line
from relnotes.text.ranges import parse_end
from relnotes.text.versions import Version

_SHORT_ID = 7


def pinned_ends(
    repository: Repository, line: Line, request: Request, package: Package | None
) -> tuple[VersionTag, VersionTag]:
    """The lower and the higher end. A commit that is a release comes as its tag, and any other is named by its id."""
    record = record_of(package and package.ecosystem)
    moving = repository.tags() if record and record.has_moving_tags else {}
    low, high = (
        _end(repository, line, commit or moving.get(f"v{version}") or moving.get(version or ""), version)
        for commit, version in ((request.from_commit, request.from_version), (request.to_commit, request.to_version))
    )
    if low.is_tag and high.is_tag:
        return min(low, high), max(low, high)
    is_backwards = low.object_id != high.object_id and repository.leads_to(high.object_id, low.object_id)
    return (high, low) if is_backwards else (low, high)


def _end(repository: Repository, line: Line, commit: str | None, written: str | None) -> VersionTag:
    version = parse_end(written).version
    named = tag_of(line, version) if version else None
    if not commit:
        if not named:
            raise SourceError(f"It has no tag for {one_line(written or 'one end of the range')}.")
        return named
    if not re.fullmatch(r"[0-9a-f]{7,64}", commit := commit.lower()):
        raise SourceError(f"{one_line(commit, 70)} is no commit.")
    tags = [*filter(None, [named]), *reversed(line.tags)]
    if not any(tag.object_id.startswith(commit) for tag in tags):
        commit = repository.commit_at(commit)
    untagged = VersionTag(Version(0, (0, 0), ()), commit[:_SHORT_ID], commit, commit)
    return next((tag for tag in tags if tag.object_id.startswith(commit)), untagged)
