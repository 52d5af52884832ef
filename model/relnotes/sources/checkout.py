"""The root of a checkout: its files as they are on the disk, and its tags. Nothing is fetched or written there."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.git.objects import local_tags
from relnotes.fetching.git.running import run_git
from relnotes.fetching.request import Request
from relnotes.fetching.urls import GitAddress, parse_git_url
from relnotes.sources.forges import forge_of
from relnotes.sources.gathered import Gathered
from relnotes.sources.git import commits
from relnotes.sources.local import DiskTree, gather_path
from relnotes.sources.tags.filling import Filling, Repository
from relnotes.sources.tags.history import Additions, VersionTag
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line


def gather_checkout(source: str, request: Request, gathered: Gathered) -> None:
    root = typed_path(source).resolve()
    checkout = _Checkout(root, gathered)
    try:
        gather_path(source, request, gathered, checkout.first_releases)
    except TooLargeError:
        raise
    except SourceError:
        if not checkout.tags():
            raise
    if gathered.documents and not gathered.is_one_project:
        return  # a collection of other projects' notes, which happens to be kept in git
    gathered.is_one_project = True
    origin = checkout.origin()
    gathered.repository = origin.repository if origin else gathered.repository
    forge = forge_of(origin, request, gathered) if origin else None
    name = one_line(gathered.repository or root.name)
    site = origin.site if origin else root.as_uri()
    repository = Repository(name, site, DiskTree(root, []), checkout, forge, is_checkout=True, url=str(root))
    gathered.fill = Filling(repository, request, gathered).fill


class _Checkout:
    """A `History`."""

    def __init__(self, root: Path, gathered: Gathered) -> None:
        self._root = root
        self._gathered = gathered

    def origin(self) -> GitAddress | None:
        try:
            url = os.fsdecode(self._git(["config", "--local", "--get", "remote.origin.url"])).strip()
        except SourceError:
            return None
        address = parse_git_url(url)
        return address if address and address.host else None

    def tags(self) -> Mapping[str, str]:
        return self._tags

    def leading_to_ref(self, tags: Sequence[VersionTag]) -> Collection[VersionTag]:
        return tags

    def leads_to(self, earlier: VersionTag, later: VersionTag) -> bool:
        return commits.is_ancestor(self._git, earlier.object_id, later.object_id)

    def additions(self, line: Sequence[VersionTag], wanted: Sequence[VersionTag], folder: str) -> Additions:
        return commits.cached_additions(lambda: self._git, line, wanted, folder)

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        return commits.first_releases(self._git, self._tags, "HEAD", paths) if paths and self._tags else {}

    @cached_property
    def _tags(self) -> Mapping[str, str]:
        try:
            return local_tags(self._git)
        except SourceError as error:  # the files can be read without git
            self._gathered.warnings.append(f"The tags of {one_line(self._root.name)} were not checked. {error}")
            return {}

    def _git(self, arguments: Sequence[str], given: bytes = b"") -> bytes:
        return run_git(arguments, self._root, given=given)
