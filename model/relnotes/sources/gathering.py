"""Resolve a source, of whatever kind, to its documents."""

import os
from collections.abc import Callable
from importlib import import_module

from relnotes.documents.document import Document, failure
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.request import Request
from relnotes.fetching.urls import git_address, github_place, is_github_short, is_url
from relnotes.sources.gathered import Gathered
from relnotes.sources.spelling import package_of
from relnotes.storage.locations import typed_path

Gather = Callable[[str, Request, Gathered], None]


def gather(source: str, request: Request, report: Callable[[str], None], size_before: int = 0) -> Gathered:
    """A source that cannot be read gives a gap. Several threads may gather at once."""
    gathered = Gathered(report, size_before)
    try:
        gather_into(source, request, gathered)
    except TooLargeError:
        raise
    except SourceError as error:
        gathered.gaps.append(failure(error))
    return gathered


def gather_into(source: str, request: Request, gathered: Gathered) -> None:
    """Raises `SourceError` if the source cannot be read."""
    gather_kind = next(gather_kind for fits, gather_kind in _KINDS if fits(source))
    gather_kind(source, request, gathered)


def _refuse_empty(source: str, request: Request, gathered: Gathered) -> None:
    raise SourceError("A source is an empty string. Check the variable that it came from.")


def _gather_piped(source: str, request: Request, gathered: Gathered) -> None:
    gathered.documents.append(Document.from_bytes("standard input", "", request.piped or b""))


def _is_checkout(source: str) -> bool:
    """In a worktree or a submodule, .git is a file."""
    mark = typed_path(source) / ".git"
    return any(map(os.path.isfile, (mark, mark / "HEAD")))


def _is_bare_repository(source: str) -> bool:
    path = typed_path(source)
    return path.name.endswith(".git") and os.path.lexists(path / "HEAD")


def _on_use(module: str, function: str) -> Gather:
    """Opening a file should not pay for importing HTTP and git."""
    return lambda *arguments: getattr(import_module(f"relnotes.sources.{module}"), function)(*arguments)


# The kinds of source: how to tell one, and what gathers it. The first that fits counts.
_KINDS: tuple[tuple[Callable[[str], object], Gather], ...] = (
    (lambda source: not source, _refuse_empty),
    (lambda source: source == "-", _gather_piped),
    (package_of, _on_use("package", "gather_package")),
    (git_address, _on_use("repository", "gather_repository")),
    (lambda source: is_github_short(source) or github_place(source), _on_use("github.gathering", "gather_github")),
    (is_url, _on_use("remote", "gather_url")),
    (_is_checkout, _on_use("checkout", "gather_checkout")),
    (_is_bare_repository, _on_use("repository", "gather_bare_repository")),
    (lambda source: True, _on_use("local", "gather_path")),
)
