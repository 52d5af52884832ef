"""A repository on this machine, which is only read."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from relnotes.errors import SourceError
from relnotes.fetching.git.clones import Report
from relnotes.fetching.git.listing import Folders
from relnotes.fetching.git.objects import Git, commit_named, list_folders, local_tags, read_objects
from relnotes.fetching.git.running import run_git
from relnotes.fetching.last_copy import RemoteAnswer


class LocalRepository:
    """It answers as `Remote` does, and fetches nothing."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def run(self, arguments: Sequence[str], given: bytes = b"") -> bytes:
        return run_git(arguments, self._root, given=given)

    def origin(self) -> str:
        """The address that it was cloned from; empty if there is none."""
        try:
            return os.fsdecode(self.run(["config", "--local", "--get", "remote.origin.url"])).strip()
        except SourceError:
            return ""

    def tip(self, ref: str, report: Report) -> RemoteAnswer[str]:
        if not (commit := commit_named(self.run, ref or "HEAD")):
            raise SourceError("The checkout lacks a commit. Run git fetch.")
        return RemoteAnswer(commit)

    def tags(self) -> RemoteAnswer[dict[str, str]]:
        return RemoteAnswer(self._tags)

    def fetch_commits(self, commits: Collection[str], report: Report) -> None:
        pass

    def folders(self, commit: str) -> Folders:
        return list_folders(self.run, commit)

    def expect(self, ids: Collection[str]) -> None:
        pass

    def blobs(self, ids: Sequence[str], report: Report) -> Mapping[str, bytes | SourceError]:
        absent = SourceError("The checkout is a partial clone that lacks a file. Pass the repository's URL.")
        found = zip(ids, read_objects(self.run, ids), strict=True)
        return {one: absent if data is None else data for one, data in found}

    def history(self, with_trees: bool, report: Report, also: Collection[str] = ()) -> Git:
        return self.run

    @cached_property
    def _tags(self) -> dict[str, str]:
        return local_tags(self.run)
