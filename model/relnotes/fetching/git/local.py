"""A repository on this machine, which is only read."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from relnotes.errors import SourceError
from relnotes.fetching.git.listing import Folders
from relnotes.fetching.git.objects import list_folders, read_objects
from relnotes.fetching.git.running import run_git


class LocalRepository:
    def __init__(self, root: Path) -> None:
        self._root = root

    def run(self, arguments: Sequence[str], given: bytes = b"") -> bytes:
        return run_git(arguments, self._root, given=given)

    def fetch_commits(self, commits: Sequence[str]) -> None:
        """Nothing is fetched into a checkout."""

    def folders(self, commit: str) -> Folders:
        return list_folders(self.run, commit)

    def blobs(self, ids: Sequence[str], report: Callable[[str], None]) -> Mapping[str, bytes | SourceError]:
        absent = SourceError("The checkout is a partial clone that lacks a file. Pass the repository's URL.")
        found = zip(ids, read_objects(self.run, ids), strict=True)
        return {one: absent if data is None else data for one, data in found}
