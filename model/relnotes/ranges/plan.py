"""What a range shows: the changes on the way to one release, minus those on the way to another."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import NamedTuple

from relnotes.catalog import masks
from relnotes.catalog.catalog import Catalog, ReleaseSpan
from relnotes.catalog.masks import Mask
from relnotes.projects.project import ProjectNotes
from relnotes.ranges.bounds import Bounds
from relnotes.ranges.gaps import gaps_of_path, lacks_a_series, remarks_on_path
from relnotes.ranges.path import UpgradePath
from relnotes.sources.ends import Placement
from relnotes.text.cleaning import one_line, plural
from relnotes.values import Gap, Hidden

_LOST_FIXES_LISTED = 25
_NOT_FIXES = ("dependency", "docs", "known-issue")


class Upgrade(NamedTuple):
    ranges: tuple[Bounds, ...]  # as resolved, one for each package that has a range
    releases: tuple[ReleaseSpan, ...]
    shown: Mask
    hidden: dict[str, Mask]  # by the names of `Hidden`'s fields
    counts: Hidden
    warnings: tuple[str, ...]
    gaps: tuple[Gap, ...]

    @property
    def start(self) -> str | None:
        return self.ranges[0].start

    @property
    def target(self) -> str:
        return self.ranges[0].target or ""


def plan(project: ProjectNotes, ranges: Sequence[Bounds], fold: bool) -> Upgrade:
    catalog = project.catalog
    if (placement := project.loaded.placement) and placement.is_by_commits:
        return _everything_loaded(project, placement)
    paths = [UpgradePath(catalog, bounds, project.loaded) for bounds in ranges]
    unversioned = _notes_of(catalog, [release for release in catalog.releases[-1:] if not release.version])
    shown = _unversioned_in_range(catalog, unversioned, paths) if unversioned else 0
    hidden = {"installed": 0, "other_branches": 0, "unversioned": unversioned & ~shown}
    warnings: list[str] = []
    for path in paths:
        on_path, beside = _notes_of(catalog, path.on_path), _notes_of(catalog, path.beside)
        left_behind = _notes_of(catalog, path.left_behind)
        on_both_branches = _sharing_pulls(catalog, left_behind, on_path)
        installed = _with_copy_in(catalog, on_path | beside, path.installed) | on_both_branches
        shown |= (on_path | beside & _having(catalog, "alert", "security")) & ~installed
        hidden["installed"] |= on_path & installed
        hidden["other_branches"] |= (beside | _notes_of(catalog, path.late)) & ~shown
        warnings += remarks_on_path(project, path)
        if left_behind and not lacks_a_series(project, path):  # the missing notes may well have those fixes
            warnings += _lost_fixes(catalog, left_behind & ~on_both_branches, path)
    return Upgrade(
        ranges=tuple(Bounds(path.start.written if path.start else None, path.target, path.package) for path in paths),
        releases=tuple(release for path in paths for release in path.in_range),
        shown=shown,
        hidden=hidden,
        counts=_counts(catalog, shown, hidden, fold),
        warnings=tuple(warnings),
        gaps=tuple({gap.cause: gap for path in paths for gap in gaps_of_path(project, path)}.values()),
    )


def _everything_loaded(project: ProjectNotes, placement: Placement) -> Upgrade:
    """Between commits, the loader has read only the notes of the range."""
    catalog = project.catalog
    releases = tuple(release for release in catalog.releases if release.version)
    hidden = {field.name: 0 for field in fields(Hidden)}
    ranges = (Bounds(placement.start, placement.target),)
    return Upgrade(ranges, releases, catalog.everything, hidden, Hidden(), (), project.loaded.gaps)


def _unversioned_in_range(catalog: Catalog, unversioned: Mask, paths: Sequence[UpgradePath]) -> Mask:
    """Those that the target has and the start lacks. Without two tags to ask, those with an alert."""
    if len(paths) != 1 or not (placement := paths[0].placement):
        return unversioned & _having(catalog, "alert", "")
    located = ((one, *catalog.located(one)) for one in masks.positions(unversioned, catalog.size) if placement.added)
    added = (position for position, note, source in located if (source.location, note.lines[0]) in placement.added)
    return masks.of(added, catalog.size)


def _notes_of(catalog: Catalog, releases: list[ReleaseSpan]) -> Mask:
    return masks.of_spans((release.span for release in releases), catalog.size)


def _having(catalog: Catalog, field: str, term: str) -> Mask:
    """The notes with this term or, if it is empty, with any of the field."""
    return catalog.changes_of(catalog.postings(field, term, prefix=not term), fold=False)


def _with_copy_in(catalog: Catalog, notes: Mask, releases: list[ReleaseSpan]) -> Mask:
    changes = set[int]().union(*(catalog.leaders[release.start : release.stop] for release in releases))
    found = (position for position in masks.positions(notes, catalog.size) if catalog.leaders[position] in changes)
    return masks.of(found, catalog.size)


def _sharing_pulls(catalog: Catalog, ours: Mask, theirs: Mask) -> Mask:
    """Notes on two branches with the same pull requests. Where one has several notes, folding leaves them apart."""
    is_theirs = masks.flags(theirs, catalog.size)
    found = []
    for position in masks.positions(ours, catalog.size):
        if pulls := catalog.note(position).pulls:
            others = map(catalog.position_of_serial.__getitem__, catalog.postings("ref", str(pulls[0])))
            same = [other for other in others if is_theirs[other] and catalog.note(other).pulls == pulls]
            found += [position, *same] if same else []
    return masks.of(found, catalog.size)


def _counts(catalog: Catalog, shown: Mask, hidden: dict[str, Mask], fold: bool) -> Hidden:
    """When folding, a change counts once, and not at all if one of its copies shows."""
    if not fold:
        return Hidden(**{cause: mask.bit_count() for cause, mask in hidden.items()})
    counted = set(map(catalog.leaders.__getitem__, masks.positions(shown, catalog.size)))
    counts = {}
    for cause, mask in hidden.items():
        before = len(counted)
        counted.update(map(catalog.leaders.__getitem__, masks.positions(mask, catalog.size)))
        counts[cause] = len(counted) - before
    return Hidden(**counts)


def _lost_fixes(catalog: Catalog, left_behind: Mask, path: UpgradePath) -> Iterator[str]:
    if not left_behind:
        return
    lost = left_behind & ~masks.union(_having(catalog, "kind", kind) for kind in _NOT_FIXES)
    lost &= ~_with_copy_in(catalog, lost, path.reached)
    changes = list({catalog.leaders[position]: position for position in masks.positions(lost, catalog.size)}.values())
    if changes:
        listed = [
            f"- {catalog.release_at(one).version}: {one_line(catalog.note(one).text, 110)}"
            for one in changes[:_LOST_FIXES_LISTED]
        ]
        more = [f"- and {len(changes) - len(listed)} more"] * (len(changes) > len(listed))
        count = plural(len(changes), "change")
        headline = f"The upgrade may lose {count} that you have and the notes up to {path.target} do not mention:"
        yield "\n".join([headline, *listed, *more])
