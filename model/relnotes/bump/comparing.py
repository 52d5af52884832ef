"""The packages that a repository's lockfiles have changed. Nothing is written in the repository."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from relnotes.bump.changes import Change, Compared, list_changes
from relnotes.bump.revisions import find_revisions
from relnotes.bump.sides import Side
from relnotes.ecosystems.formats import Lockfile, lockfile_at, read_pins
from relnotes.ecosystems.pins import Pin
from relnotes.errors import SourceError, UsageError, reason
from relnotes.fetching.git.running import GitError, run_git
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes.text.vendored import VENDORED


class Bump(NamedTuple):
    root: str  # the repository's folder
    changes: list[Change]


def read_bump(revision: str | None, paths: Sequence[str] = ()) -> Bump:
    """Compare the lockfiles under the paths, or all of the current repository's, as `--diff` does."""
    root, places = _locate(paths)
    old, new = (Side(root, side) for side in find_revisions(root, "HEAD" if revision is None else revision))
    lockfiles = _lockfiles(sorted(old.files | new.files), places)
    _require_paths(root, dict(zip(paths, places, strict=False)), lockfiles)
    unchanged = {one for one in lockfiles if new.has_same(one.path, old.files.get(one.path))}
    compared = _compare(old, new, [one for one in lockfiles if one not in unchanged])
    parts = [one for one in lockfiles if one.format.is_part and one in unchanged]
    # Requirements without pins lock nothing, and "no change" would be a false comfort.
    is_locked = any(not one.format.is_part for one in lockfiles) or any(one.before or one.after for one in compared)
    if not is_locked and not _as_they_stay(new, parts):
        raise _no_lockfile(root, paths)
    return Bump(str(root), _changes(compared, new, parts))


def _require_paths(root: Path, places: dict[str, str], lockfiles: list[Lockfile]) -> None:
    """Among other paths, a misspelt one would leave its lockfile out unnoticed."""
    for typed, place in places.items():
        if not os.path.lexists(root / place) and not any(_is_under(one.path, place) for one in lockfiles):
            raise _no_lockfile(root, [typed])


def _compare(old: Side, new: Side, lockfiles: list[Lockfile]) -> list[Compared]:
    after, before = _pins(new, lockfiles), _pins(old, lockfiles)
    for one in lockfiles:
        # No tool leaves a lockfile blank when it removes the last package, but a failed write does.
        has_lost_all = before.get(one) and after.get(one) == [] and not one.format.is_part
        if has_lost_all and not new.read([one.path])[one.path].strip():
            raise SourceError(f"{one_line(new.shown(one.path))} is empty. Restore it, or lock again.")
    return [Compared(one, before.get(one), after.get(one)) for one in lockfiles]


def _changes(compared: list[Compared], new: Side, unchanged_parts: list[Lockfile]) -> list[Change]:
    """What one workflow gains or loses, the others may have had all along. Only then are those parsed too."""
    changes = list_changes(compared)
    projects = {(change.ecosystem, change.lockfile_folder) for change in changes if not (change.old and change.new)}
    siblings = [one for one in unchanged_parts if (one.ecosystem.name, one.folder) in projects]
    return list_changes(compared + _as_they_stay(new, siblings)) if siblings else changes


def _locate(paths: Sequence[str]) -> tuple[Path, list[str]]:
    """The repository, and each path from its root."""
    try:
        targets = [Path(os.path.realpath(typed_path(path))) for path in paths or (".",)]
    except OSError as error:
        raise SourceError(f"Cannot read the current folder: {reason(error)}.") from None
    root, *others = {_root_of(folder) for folder in set(map(_nearest_folder, targets))}
    if others or not all(target.is_relative_to(root) for target in targets):
        raise UsageError("The paths are in several repositories. Run --diff once for each.")
    return root, ["/".join(target.relative_to(root).parts) for target in targets] if paths else [""]


def _nearest_folder(target: Path) -> Path:
    """A path may name a file, or something that the bump deletes."""
    return next(filter(os.path.isdir, (target, *target.parents)))


def _root_of(folder: Path) -> Path:
    try:
        printed = run_git(["rev-parse", "--show-toplevel"], folder)
    except GitError as error:
        is_outside = error.cause.startswith("not a git repository")
        problem = "is not in a git repository" if is_outside else f"cannot be read by git ({error.cause})"
        raise SourceError(f"{one_line(str(folder))} {problem}. Run --diff in a checkout, or name one.") from None
    return Path(os.fsdecode(printed.removesuffix(b"\n"))).resolve()


def _lockfiles(paths: list[str], places: list[str]) -> list[Lockfile]:
    found = filter(None, map(lockfile_at, paths))
    return [lockfile for lockfile in found if any(_is_under(lockfile.path, place) for place in places)]


def _is_under(path: str, place: str) -> bool:
    """A vendored folder counts only if the user named it, or something in it."""
    is_inside = not place or f"{path}/".startswith(f"{place}/")
    return is_inside and VENDORED.isdisjoint(path[len(place) :].split("/"))


def _pins(side: Side, lockfiles: list[Lockfile]) -> dict[Lockfile, list[Pin]]:
    """What each of those that the side has pins."""
    contents = side.read(path for lockfile in lockfiles for path in (lockfile.path, lockfile.manifest_path) if path)
    return {
        one: read_pins(one, contents[one.path], contents.get(one.manifest_path or ""), side.revision_name)
        for one in lockfiles
        if one.path in contents
    }


def _as_they_stay(side: Side, lockfiles: list[Lockfile]) -> list[Compared]:
    """Those of some unchanged files that pin anything. A broken one hides no change, so it is passed over."""
    side.read(lockfile.path for lockfile in lockfiles)
    staying = []
    for lockfile in lockfiles:
        with suppress(SourceError):
            staying += [Compared(lockfile, pins, pins) for pins in _pins(side, [lockfile]).values() if pins]
    return staying


def _no_lockfile(root: Path, paths: Sequence[str]) -> SourceError:
    return SourceError(
        f"No lockfile was found in {one_line(', '.join(paths) or str(root))}. --diff reads files such as uv.lock, "
        "package-lock.json, go.mod and pinned requirements, unless git ignores them."
    )
