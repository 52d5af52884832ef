"""Which two states of a repository `--diff REV` compares."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from relnotes.errors import SourceError, UsageError
from relnotes.fetching.git.running import GitError, run_git
from relnotes.text.cleaning import one_line

_RANGE = re.compile(r"(?P<start>.*?)(?P<dots>\.{2,3})(?P<end>.*)")
_DEEPEN = "This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."


class Revision(NamedTuple):
    name: str  # for messages
    commit: str | None  # None before a repository's first commit


def find_revisions(root: Path, typed: str) -> tuple[Revision, Revision | None]:
    """The old side and the new one, which is None for the working tree."""
    if typed == "HEAD":
        return Revision(typed, _commit(root, typed)), None
    if sides := _RANGE.fullmatch(typed):
        start, end = (_known(root, sides[side] or "HEAD") for side in ("start", "end"))
        return _fork(root, start, end) if sides["dots"] == "..." else start, end
    start = _known(root, typed)
    return _fork(root, start, _known(root, "HEAD")) if _is_branch(root, typed) else start, None


def find_base_branch(root: Path) -> str | None:
    """The remote's default branch, or else one of the usual names, if HEAD has commits that it lacks."""
    default = _ask(root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
    names = filter(None, (default, "origin/main", "origin/master", "main", "master"))
    base = next((name for name in names if _commit(root, name)), None)
    is_ahead = base and _commit(root, "HEAD") and _ask(root, "rev-list", "-1", f"{base}..HEAD", "--")
    return base if is_ahead else None


def _ask(root: Path, *arguments: str) -> str | None:
    """Git's answer. These commands say no by failing without a word."""
    try:
        return run_git(arguments, root).decode(errors="replace").strip()
    except GitError as error:
        if error.is_silent:
            return None
        raise


def _commit(root: Path, name: str) -> str | None:
    return _ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


def _known(root: Path, name: str) -> Revision:
    shown = one_line(name, 200)
    try:
        commit = None if name.startswith(("-", "^")) else _commit(root, name)
    except GitError as error:  # as for @{upstream} on a branch that has none
        raise UsageError(f"Git does not know the revision '{shown}': {error.cause}.") from None
    if not commit:
        raise UsageError(f"Git does not know the revision '{shown}'. {_remedy(root, name)}")
    return Revision(shown, commit)


def _remedy(root: Path, name: str) -> str:
    shown = one_line(name, 200)
    if os.path.lexists(name):
        return f"Paths come after it, as in --diff HEAD {shown}."
    if re.fullmatch(r"[\w./-]+", name) and _commit(root, f"refs/remotes/origin/{name}"):
        return f"Did you mean origin/{shown}?"
    return _DEEPEN if _is_shallow(root) else "Name a branch, a tag or a commit, or fetch it first."


def _is_branch(root: Path, name: str) -> bool:
    full_name = _ask(root, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name)
    return (full_name or "").startswith(("refs/heads/", "refs/remotes/"))


def _is_shallow(root: Path) -> bool:
    return _ask(root, "rev-parse", "--is-shallow-repository") == "true"


def _fork(root: Path, theirs: Revision, ours: Revision) -> Revision:
    """The commit where our line left theirs, so that what they have changed since is not taken for ours."""
    if commit := _ask(root, "merge-base", str(theirs.commit), str(ours.commit)):
        return theirs if commit == theirs.commit else Revision(commit[:7], commit)
    remedy = _DEEPEN if _is_shallow(root) else f"Compare them as they are, with --diff {theirs.name}..{ours.name}."
    raise SourceError(f"Git finds no commit that {theirs.name} and {ours.name} share. {remedy}")
