"""Tell what kind of place a source is, and gather it. Each kind is imported on use: a file needs no HTTP or git."""

import os

from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.fetching.urls import git_address, github_place, is_github_short, is_url
from relnotes.sources.gathered import Gathered
from relnotes.storage.locations import typed_path


def gather_into(source: str, request: Request, gathered: Gathered) -> None:
    """Gather any source but a package. Raises `SourceError` if it cannot be read."""
    if not source:
        raise SourceError("A source is an empty string. Check the variable that it came from.")
    if source == "-":
        gathered.documents.append(Document.from_bytes("standard input", "", request.piped or b""))
    elif git_address(source):
        from relnotes.sources.repository import gather_repository

        gather_repository(source, request, gathered)
    elif is_github_short(source) or github_place(source):
        from relnotes.sources.github.pages import gather_github

        gather_github(source, request, gathered)
    elif is_url(source):
        from relnotes.sources.remote import gather_url

        gather_url(source, request, gathered)
    else:
        _gather_from_disk(source, request, gathered)


def _gather_from_disk(source: str, request: Request, gathered: Gathered) -> None:
    path = typed_path(source)
    if any(map(os.path.isfile, (path / ".git", path / ".git/HEAD"))):  # in a worktree or a submodule, .git is a file
        from relnotes.sources.checkout import gather_checkout

        gather_checkout(source, request, gathered)
    elif path.name.endswith(".git") and os.path.lexists(path / "HEAD"):
        from relnotes.sources.repository import gather_repository

        gather_repository(path.resolve().as_uri(), request, gathered)
    else:
        from relnotes.sources.local import gather_path

        gather_path(source, request, gathered)
