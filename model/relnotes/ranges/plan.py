"""Upgrade ranges: the changes on the way to one release, minus those on the way to another."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from relnotes.catalog import masks
from relnotes.catalog.ancestry import Step, members, ways
from relnotes.catalog.catalog import Catalog, ReleaseSpan
from relnotes.catalog.masks import Mask
from relnotes.errors import UsageError
from relnotes.text.cleaning import one_line, plural
from relnotes.text.versions import Scheme, Version, is_series, parse_version, without_vendor
from relnotes.values import UNRELEASED, Hidden

_LOST_FIXES_LISTED = 25
_NOT_FIXES = ("dependency", "docs", "known-issue")

_Bound = tuple[str | None, str, Version]  # the package, the version as written, and as read


@dataclass(frozen=True, slots=True)
class Upgrade:
    start: str | None
    target: str
    releases: tuple[ReleaseSpan, ...]
    shown: Mask
    hidden: dict[str, Mask]  # by the names of `Hidden`'s fields
    counts: Hidden
    warnings: tuple[str, ...]
    has_hole: bool


def plan(catalog: Catalog, start: str | None, target: str | None, fold: bool) -> Upgrade:
    line = _Line(catalog, start, target)
    size = catalog.size

    def notes_of(shelves: list[ReleaseSpan]) -> Mask:
        return masks.of_spans((shelf.span for shelf in shelves), size)

    def having(field: str, term: str) -> Mask:
        return masks.of(
            map(catalog.position_of_serial.__getitem__, catalog.postings(field, term, prefix=not term)), size
        )

    on_path, off_path = notes_of(line.path), notes_of(line.beside)
    unversioned = notes_of([shelf for shelf in catalog.releases[-1:] if not shelf.version])
    installed = _with_copy_in(catalog, on_path | off_path, line.installed)
    shared = _sharing_pulls(catalog, notes_of(line.left_behind), on_path)
    installed |= shared
    shown = (on_path | off_path & having("alert", "security")) & ~installed | unversioned & having("alert", "")
    hidden = {
        "installed": on_path & installed,
        "other_branches": off_path & ~shown,
        "unversioned": unversioned & ~shown,
    }
    lost = notes_of(line.left_behind) & ~masks.union(having("kind", kind) for kind in _NOT_FIXES)
    lost &= ~_with_copy_in(catalog, lost, line.reached) & ~shared
    warnings = (*line.warnings, *line.holes, *_lost_fixes(catalog, lost, line.target))
    counts = _counts(catalog, shown, hidden, fold)
    return Upgrade(line.start, line.target, tuple(line.in_range), shown, hidden, counts, warnings, bool(line.holes))


def check_bounds(start: str | None, target: str | None) -> None:
    """Refuse a word that is no version before anything is loaded."""
    if start is not None:
        _read_bound(start, "plain")
    if target is not None and target.strip().lower() != UNRELEASED:
        _read_bound(target, "plain")


def prepare(catalog: Catalog) -> None:
    """Do the work that every range has in common, which is most of the work of the first."""
    _Line(catalog, None, None)


@lru_cache(maxsize=1)
def _steps(shelves: tuple[ReleaseSpan, ...], scheme: Scheme) -> list[Step]:
    steps = []
    for shelf in shelves:
        version = parse_version(shelf.version, scheme)
        assert version is not None, "only parsed versions are shelved"
        steps.append(Step(version, shelf.date, parse_version(shelf.since or "", scheme)))
    return steps


_ways = lru_cache(maxsize=1)(ways)


def _read_bound(text: str, scheme: Scheme) -> _Bound:
    package, _, name = re.sub(r"\.[x*]$", "", text.strip()).rpartition("@")
    version = parse_version(name, scheme)
    if not version:
        raise UsageError(f'"{one_line(text)}" is not a version. Write it like 1.28 or 1.28.3.')
    return package or None, name.lstrip("vV"), version


class _Line:
    """The releases of one package, oldest first, and where an upgrade's two ends fall among them."""

    def __init__(self, catalog: Catalog, start: str | None, target: str | None) -> None:
        self.warnings: list[str] = []
        self.holes: list[str] = []
        self._catalog = catalog
        to_head = (target or "").strip().lower() == UNRELEASED
        bounds = [_read_bound(text, catalog.scheme) if text else None for text in (start, None if to_head else target)]
        package = self._package([bound for bound in bounds if bound])
        own = [shelf for shelf in reversed(catalog.releases) if shelf.package == package and shelf.version]
        numbered = tuple(shelf for shelf in own if shelf.version != UNRELEASED)
        self._shelves: list[ReleaseSpan | None] = list(numbered)
        self._steps = list(_steps(numbered, catalog.scheme))

        bounds = [self._upstream(bound) if bound else None for bound in bounds]
        low = bounds[0][2] if bounds[0] else None
        self.start = (
            bounds[0][1] + ".0" * (is_series(bounds[0][1]) and not self._lists(bounds[0][1])) if bounds[0] else None
        )
        high, self.target = self._target(bounds[1], to_head, low)
        if low and high and low > high:
            raise UsageError(f"The range is reversed: {self.start} is newer than {self.target}. Swap the two versions.")
        if not self._steps:
            self.holes.append("The sources have no releases, so the range cannot be worked out.")
        if low and self._steps and low > self._steps[-1].version and not (target and high != low):
            newest = self._shelves[-1].version if self._shelves[-1] else ""
            self._place(low)
            self.holes.append(
                f"These notes end at {newest}, before {self.start}. Add newer ones, or check the version."
            )
        elif low and self._place(low):
            self.warnings.append(f"{self.start} is not in these notes, so it is placed by its number.")
        if high and high != low and self._place(high):
            self.holes.append(f"{self.target} is not in these notes, so its own changes are missing.")
        self._walk(low, high)
        if to_head:
            self.target = UNRELEASED
            self.path += own[-1:] if own and own[-1].version == UNRELEASED else []
            self.in_range[:0] = [shelf for shelf in self.path[-1:] if shelf.version == UNRELEASED]

    def _package(self, bounds: list[_Bound]) -> str | None:
        """The package that a bound names, else the first that lists a bound."""
        shelves = [shelf for shelf in self._catalog.releases if shelf.version not in ("", UNRELEASED)]
        packages = list(dict.fromkeys(shelf.package for shelf in shelves))
        if named := next((package for package, _, _ in bounds if package), None):
            if named not in packages:
                known = ", ".join(filter(None, packages)) or "none"
                raise UsageError(f'There is no package "{one_line(named)}". These notes have: {known}.')
            return named
        if len(packages) < 2:
            return packages[0] if packages else None
        wanted = {version for _, _, version in bounds}
        package = next((shelf.package for shelf in shelves if self._version(shelf.version) in wanted), packages[0])
        self.warnings.append(
            f"The range covers only {package or 'the main package'}. For another, write PACKAGE@VERSION."
        )
        return package

    def _upstream(self, bound: _Bound) -> _Bound:
        """A vendor's build that the notes do not list, such as 1.29.3-eks-1, stands for the release it was made of."""
        package, name, version = bound
        plain = without_vendor(name)
        upstream = self._version(plain)
        return (package, plain, upstream) if upstream and not self._is_listed(version) else bound

    def _version(self, text: str | None) -> Version | None:
        return parse_version(text or "", self._catalog.scheme)

    def _lists(self, name: str) -> bool:
        return any(shelf and shelf.version == name for shelf in self._shelves)

    def _target(self, bound: _Bound | None, to_head: bool, low: Version | None) -> tuple[Version | None, str]:
        if bound and not is_series(bound[1]) and not bound[1].isdecimal():
            return bound[2], bound[1]
        depth = 1 if bound and bound[1].isdecimal() else 2
        listed = [
            (step.version, shelf)
            for step, shelf in zip(self._steps, self._shelves, strict=True)
            if shelf and (not bound or step.version.series[:depth] == bound[2].series[:depth])
        ]
        shipped = [
            (version, shelf)
            for version, shelf in listed
            if not (version.is_prerelease or shelf.yanked or shelf.pending)
        ]
        if choices := listed if to_head else shipped or listed:
            version, shelf = choices[-1]
            # Someone who is past the newest release has nothing to upgrade to, which is no mistake of theirs.
            return (low, self.start or "") if low and not bound and low > version else (version, shelf.version)
        return (bound[2], f"{bound[1]}.0") if bound else (low, self.start or "")

    def _index(self, version: Version) -> int:
        return bisect_left(self._steps, version, key=lambda step: step.version)

    def _is_listed(self, version: Version) -> bool:
        index = self._index(version)
        return index < len(self._steps) and self._steps[index].version == version

    def _place(self, version: Version) -> bool:
        """Give an unlisted version a place by its number. Returns whether it needed one."""
        if self._is_listed(version):
            return False
        index = self._index(version)
        self._steps.insert(index, Step(version, None, None))
        self._shelves.insert(index, None)
        return True

    def _walk(self, low: Version | None, high: Version | None) -> None:
        all_ways = _ways(tuple(self._steps))
        first, last = self._index(low) if low else -1, self._index(high) if high else -1
        to_start, to_target = all_ways[first] if low else 0, all_ways[last] if high else 0
        numbered = (1 << last + 1) - (1 << first + 1)

        def shelves(releases: int) -> list[ReleaseSpan]:
            return [shelf for index in members(releases) if (shelf := self._shelves[index])]

        self.in_range = shelves(numbered)[::-1]
        self.path, self.beside = shelves(numbered & to_target), shelves(numbered & ~to_target)
        # Older series that both ends build on hold no copies of these notes, and can be most of the catalog.
        recent = ~((1 << self._index(Version(low.epoch, low.series, ()))) - 1) if low else 0
        shared = to_start & to_target & ~recent
        self.installed, self.reached = shelves(to_start & ~shared), shelves(to_target & ~shared)
        self.left_behind = shelves(to_start & ~to_target)
        if low:
            self.holes += self._holes(low, [first, *members(numbered & to_target)])

    def _holes(self, low: Version, path: list[int]) -> Iterator[str]:
        for before, index in pairwise(path):
            step, shelf, previous = self._steps[index], self._shelves[index], self._shelves[before]
            if not shelf:
                continue
            (major, minor), (old_major, old_minor) = step.version.series, self._steps[before].version.series
            skipped = [f"{major}.{gap}.0" for gap in range(old_minor + 1, minor)[-9:] if major == old_major]
            if step.since:
                is_known = step.since <= low or self._is_listed(step.since) or self._is_listed(step.since.final)
                missing = [] if is_known else [*skipped, *filter(None, [shelf.since])]
            else:  # projects skip numbers within a file, but a series skipped between two files is a missing file
                missing = skipped if self._starts_a_file(shelf, previous) else []
            if missing:
                names = ", ".join(dict.fromkeys(missing))
                yield f"The path has a hole before {shelf.version}: the sources lack {names}. Add those notes."

    def _starts_a_file(self, shelf: ReleaseSpan, previous: ReleaseSpan | None) -> bool:
        if len(self._catalog.sources) < 2 or not shelf.span:
            return False
        source = self._catalog.located(shelf.start)[1]
        return not previous or (bool(previous.span) and self._catalog.located(previous.start)[1] != source)


def _with_copy_in(catalog: Catalog, notes: Mask, shelves: list[ReleaseSpan]) -> Mask:
    changes = set[int]().union(*(catalog.leaders[shelf.start : shelf.stop] for shelf in shelves))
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


def _lost_fixes(catalog: Catalog, lost: Mask, target: str) -> Iterator[str]:
    changes = list({catalog.leaders[position]: position for position in masks.positions(lost, catalog.size)}.values())
    if changes:
        listed = [
            f"- {catalog.release_at(one).version}: {one_line(catalog.note(one).text, 110)}"
            for one in changes[:_LOST_FIXES_LISTED]
        ]
        more = [f"- and {len(changes) - len(listed)} more"] * (len(changes) > len(listed))
        count = plural(len(changes), "change")
        headline = f"The upgrade may lose {count} that you have and the notes up to {target} do not mention:"
        yield "\n".join([headline, *listed, *more])
