"""The dependencies that changed between two states of a repository. Nothing is written in the repository."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from relnotes.bump.changes import Change, listed
from relnotes.bump.checkout import is_under, locate, no_lockfile, require_paths
from relnotes.bump.checksums import replaced_downloads
from relnotes.bump.inventory import Inventory, recognised_files
from relnotes.bump.revisions import find_revisions
from relnotes.bump.scanning import is_scanned, scanned_changes
from relnotes.bump.sides import Side
from relnotes.bump.unpinned import changed_dependencies
from relnotes.bump.unread import is_other_script, script_changes, submodule_changes, unread_changes
from relnotes.bump.unread_kinds import line_pattern
from relnotes.ecosystems.formats import DependencyFile
from relnotes.errors import SourceError, TooLargeError
from relnotes.text.cleaning import one_line


class Bump(NamedTuple):
    root: str  # the repository's folder
    changes: list[Change]


def read_bump(revision: str | None, paths: Sequence[str] = ()) -> Bump:
    """Compare the files under the paths, or all of the current repository's, as `--diff` does."""
    root, places = locate(paths)
    old, new = (Side(root, side) for side in find_revisions(root, "HEAD" if revision is None else revision))
    recognised = recognised_files((path for path in old.files | new.files if is_under(path, places)), new, old)
    before, after = Inventory(old, recognised), Inventory(new, recognised)
    files = {path: one for path, one in (before.files | after.files).items() if _is_meant(one, places)}
    known = [
        path
        for path in sorted(old.files | new.files)
        if path in files or ((is_scanned(path) or line_pattern(path)) and is_under(path, places))
    ]
    require_paths(root, paths, places, known)
    changed = [path for path in known if not new.has_same(path, old.files.get(path))]
    for side in (old, new):
        side.read(changed)  # with one call of git
    read = [files[path] for path in changed if path in files]
    _refuse_emptied(before, after, read)
    scanned = list(filter(is_scanned, changed))
    changes = [*changed_dependencies(before, after, read), *scanned_changes(old, new, scanned)]
    changes += [
        *script_changes(old, new, scanned + _other_scripts(old, new, places), changes),
        *replaced_downloads(old, new, read),
        *unread_changes(old, new, [path for path in changed if path not in files and line_pattern(path)]),
        *submodule_changes(old, new, places),
    ]
    if not changes and len(known) == len(files) and not _locks_anything(after, list(files.values())):
        raise no_lockfile(root, paths)
    return Bump(str(root), [one._replace(other_folders=after.other_projects(one)) for one in listed(changes)])


def _is_meant(file: DependencyFile, places: Sequence[str]) -> bool:
    """A file that is included counts with the file that includes it."""
    return any(is_under(path, places) for path in (file.path, *file.includers))


def _other_scripts(old: Side, new: Side, places: Sequence[str]) -> list[str]:
    """The changed ones that can be read. A notebook may be too large, and a partial clone lacks the old files."""
    found = []
    for path in (one for one in old.files.keys() & new.files.keys() if is_other_script(one) and is_under(one, places)):
        with suppress(SourceError, TooLargeError):
            found += [path] if not new.has_same(path, old.files[path]) and old.read([path]) else []
    return found


def _refuse_emptied(old: Inventory, new: Inventory, files: list[DependencyFile]) -> None:
    """No tool leaves a lockfile blank when it removes the last package, but a failed write does."""
    for file in files:
        is_blank = file.is_whole and not new.side.read([file.path]).get(file.path, b"gone").strip()
        if is_blank and (said := old.read(file)) and said.pins:
            raise SourceError(f"{one_line(new.side.shown(file.path))} is empty. Restore it, or lock again.")


def _locks_anything(side: Inventory, files: list[DependencyFile]) -> bool:
    parts = side.readable([one for one in files if one.format.is_part])
    return any(one.is_whole for one in files) or any(said.pins for _, said in parts)
