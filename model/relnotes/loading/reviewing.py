"""Put each loaded project before the evidence: its range, its two trees and the user's files."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from relnotes.bump.revisions import find_revisions
from relnotes.bump.sides import Side
from relnotes.catalog import masks
from relnotes.documents.file_tree import PackageTree
from relnotes.errors import UsageError
from relnotes.evidence.mentions.matching import check_paths
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.evidence.weighing import weigh
from relnotes.fetching.request import Request
from relnotes.fetching.sharing import one_load
from relnotes.loading.messages import Matched, Progress
from relnotes.loading.opening import Opening
from relnotes.projects.naming import made_unique
from relnotes.projects.project import ProjectNotes
from relnotes.ranges.bounds import Bounds, assign
from relnotes.ranges.locked import locked_ranges
from relnotes.ranges.plan import plan
from relnotes.sources.ends import open_ends
from relnotes.text.cleaning import one_line

Trees = tuple[PackageTree, PackageTree]


def review(
    opening: Opening,
    projects: Sequence[ProjectNotes],
    root: str | None = None,
    report: Callable[[Progress], None] | None = None,
) -> Matched:
    """`root` is the folder of the repository whose lockfiles were compared. It is matched unless paths are given."""
    paths = opening.match or ((os.path.relpath(root),) if root else ())
    check_paths(paths)
    request = Request(
        opening.sources, offline=opening.offline, refresh=opening.refresh, package_sources=opening.package_sources
    )
    cases = [_case(project, ranges, opening, request) for project, ranges in _ranges(opening, projects)]

    def report_files(done: int, total: int) -> None:
        if report:
            report(Progress(f"Checking {done:,} of your {total:,} files", done / total))

    if report:
        report(Progress("Checking your files"))
    files = UserFiles(paths, are_named=bool(opening.match))
    if root and not opening.match and opening.diff and ".." in (opening.diff.revision or ""):
        _note_files_not_checked_out(files, Path(root), opening.diff.revision or "")
    with one_load():
        assessments = weigh(Review(cases, files, request, opening.advisories), opening.watch, report_files)
    return Matched({key: one._replace(root=root or "") for key, one in assessments.items()})


def _note_files_not_checked_out(files: UserFiles, root: Path, revisions: str) -> None:
    """Files are matched as they are on disk. Under `--diff A..B`, those that B has otherwise were not read."""
    new, head = find_revisions(root, revisions)[1], find_revisions(root, "HEAD")[0]
    if new and new.commit != head.commit:
        changed = dict(Side(root, new).files.items() - Side(root, head).files.items())
        names = (Path(os.path.relpath(root / path)).as_posix() for path in sorted(changed))
        files.count_as_unread(names, f"it differs at {one_line(new.name)}, so check that out")


def _ranges(opening: Opening, projects: Sequence[ProjectNotes]) -> list[tuple[ProjectNotes, tuple[Bounds, ...] | None]]:
    """The ranges that the user gave each project; None where its lockfile's count."""
    names = made_unique([project.identity for project in projects])
    packages = {name: project.catalog.packages for name, project in zip(names, projects, strict=True)}
    assigned = assign(opening.starts, opening.targets, packages, is_final=False)
    ranges: list[tuple[ProjectNotes, tuple[Bounds, ...] | None]] = []
    for name, project in zip(names, projects, strict=True):
        if wider := (opening.widened or {}).get(project.loaded.key):
            ranges.append((project, (Bounds(*wider),) if any(wider) else ()))
        else:
            is_locked = project.loaded.locked and name not in assigned.named
            ranges.append((project, None if is_locked else assigned.ranges[name]))
    return ranges


def _case(project: ProjectNotes, ranges: tuple[Bounds, ...] | None, opening: Opening, request: Request) -> Case:
    size, locked, ends = project.catalog.size, project.loaded.locked, project.loaded.ends
    start = target = None
    in_range: Sequence[int] = range(size)
    if bounds := locked_ranges(project) if ranges is None else ranges:
        with suppress(UsageError):  # the view reports it
            upgrade = plan(project, bounds, fold=True)
            start, target, in_range = upgrade.start, upgrade.target, masks.positions(upgrade.shown, size)
    is_reversed = False
    if locked and ranges is None:
        start, target, is_reversed = locked.old, locked.new, locked.size == "downgrade"
    case = Case(project, start, target, in_range if locked else range(size), in_range=in_range)
    if folders := _folders_of(project, opening):
        return case._replace(trees=lambda: folders)
    if not (ends and start and target):
        return case

    @cache
    def trees() -> Trees:
        low, high = open_ends(ends, request)
        return (high, low) if is_reversed else (low, high)

    return case._replace(trees=trees)


def _folders_of(project: ProjectNotes, opening: Opening) -> Trees | None:
    """A bump of two pinned files, as the demo has, keeps each package's source beside them, in NAME-VERSION."""
    locked, pinned = project.loaded.locked, opening.diff and opening.diff.requirements
    if not (locked and pinned):
        return None
    from relnotes.sources.local import DiskTree

    folders = [Path(pinned[0]).with_name("source") / f"{project.name}-{one}" for one in (locked.old, locked.new)]
    old, new = (PackageTree(DiskTree(folder, []), "", "") for folder in folders)
    return (old, new) if all(map(Path.is_dir, folders)) else None
