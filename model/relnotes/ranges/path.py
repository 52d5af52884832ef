"""The way from one release of a package to another, through its branches."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from relnotes.catalog.ancestry import Step, parents, way_to
from relnotes.catalog.catalog import Catalog, ReleaseSpan
from relnotes.errors import UsageError
from relnotes.projects.project import Loaded, answers_to
from relnotes.ranges.bounds import Bound, Bounds, is_unreleased, read_bound
from relnotes.sources.ends import Placement
from relnotes.text.versions import Scheme, Version, parse_version, without_vendor
from relnotes.values import UNRELEASED


class ReleaseLine:
    """The numbered releases of one package, oldest first. A version without notes can be given a place among them."""

    def __init__(self, catalog: Catalog, package: str | None) -> None:
        own = [release for release in reversed(catalog.releases) if release.package == package and release.version]
        numbered = tuple(release for release in own if release.version != UNRELEASED)
        self.scheme = catalog.scheme
        self.aliases = {parse_version(alias, self.scheme): name for alias, name in catalog.aliases.items()}
        self.unreleased = [release for release in own[-1:] if release.version == UNRELEASED]
        self.releases: list[ReleaseSpan | None] = list(numbered)
        self.steps = list(_steps(numbered, catalog.scheme))
        self.foretold: set[Version | None] = set()  # only an upgrade guide names them

    def listed(self) -> list[tuple[Version, ReleaseSpan]]:
        return [(step.version, release) for step, release in zip(self.steps, self.releases, strict=True) if release]

    def index(self, version: Version) -> int:
        return bisect_left(self.steps, version, key=lambda step: step.version)

    def has(self, version: Version) -> bool:
        """Whether the notes list this release."""
        index = self.index(version)
        return index < len(self.steps) and self.steps[index].version == version and bool(self.releases[index])

    def place(self, version: Version) -> None:
        index = self.index(version)
        if index == len(self.steps) or self.steps[index].version != version:
            self.steps.insert(index, Step(version, None, None))
            self.releases.insert(index, None)

    def at(self, indexes: Iterable[int]) -> list[ReleaseSpan]:
        return [release for index in sorted(indexes) if (release := self.releases[index])]


class UpgradePath:
    """Where a range's two ends fall among the releases, and which releases lie between them."""

    def __init__(self, catalog: Catalog, bounds: Bounds, loaded: Loaded | None = None) -> None:
        self.bounds = bounds
        meant = _packages_meant(catalog, bounds, loaded.identity.name if loaded else "")
        self.package = meant[0]
        self.as_likely = meant[1:]  # other packages that the range fits as well
        self.line = line = ReleaseLine(catalog, self.package)
        line.foretold = _foretold(loaded, self.package, line.scheme) if loaded else set()
        self.start = _start(line, bounds.start) if bounds.start else None
        self.end = _end(line, bounds.target, self.start)
        if self.start and self.end and self.start.version > self.end.version:
            raise UsageError(
                f"The range is reversed: {self.start.written} is newer than {self.end.written}. Swap the two versions."
            )
        for bound in filter(None, (self.start, self.end)):
            line.place(bound.version)
        self.placement = self._within(loaded.placement) if loaded and loaded.placement else None
        self._walk()

    @property
    def target(self) -> str:
        return UNRELEASED if is_unreleased(self.bounds.target) else self.end.written if self.end else ""

    def _within(self, placement: Placement) -> Placement | None:
        """What the tags said, if this range is the one that was loaded or a part of it."""
        low, high = (parse_version(text, self.line.scheme) for text in (placement.start, placement.target))
        if not (low and high and self.start and self.end) or placement.is_by_commits or self.target == UNRELEASED:
            return None
        if self.start.version.numbers < low.numbers or self.end.version.numbers > high.numbers:
            return None
        is_same_target = self.end.version.numbers == high.numbers
        return placement if is_same_target else placement._replace(late=())

    def _walk(self) -> None:
        line, parents_of = self.line, _parents(tuple(self.line.steps))
        first, last = (line.index(bound.version) if bound else -1 for bound in (self.start, self.end))
        to_start, to_end = (way_to(index, parents_of) if index >= 0 else set() for index in (first, last))
        between = set(range(first + 1, last + 1))
        versions = {parse_version(text, line.scheme) for text in (self.placement.late if self.placement else ())}
        late = {index for index in between if line.steps[index].version in versions}
        to_end -= late
        self.late = line.at(late)
        unreleased = line.unreleased if is_unreleased(self.bounds.target) else []
        self.indexes = [first, *sorted(between & to_end)]  # from the start to the end; -1 if there is no start
        self.in_range = [*line.at(between), *unreleased][::-1]
        self.on_path = [*line.at(between & to_end), *unreleased]
        self.beside = line.at(between - to_end - late)
        # Older series that both ends build on hold no copies of these notes, and can be most of the catalog.
        recent = line.index(Version(self.start.version.epoch, self.start.version.series, ())) if self.start else 0
        shared = {index for index in to_start & to_end if index < recent}
        self.installed, self.reached = line.at(to_start - shared), line.at(to_end - shared)
        self.left_behind = line.at(to_start - to_end)


def behind_moving_tag(catalog: Catalog, tag: str, target: str) -> str:
    """The release that a tag such as v4 stood at before a step to `target`: the newest 4.x, if the step leaves 4.x."""
    line = ReleaseLine(catalog, next(iter(catalog.packages), None))
    bound = read_bound(tag, line.scheme)
    is_left = read_bound(target, line.scheme).version.series[: bound.numbers] > bound.version.series[: bound.numbers]
    return _named_end(line, bound).written if is_left else tag


def prepare(catalog: Catalog) -> None:
    """Do the work that every range has in common, which is most of the work of the first."""
    UpgradePath(catalog, Bounds())


@lru_cache(maxsize=1)
def _steps(releases: tuple[ReleaseSpan, ...], scheme: Scheme) -> list[Step]:
    versions = (parse_version(release.version, scheme) for release in releases)
    pairs = zip(versions, releases, strict=True)
    return [Step(version, one.date, parse_version(one.since or "", scheme)) for version, one in pairs if version]


_parents = lru_cache(maxsize=1)(parents)


def _packages_meant(catalog: Catalog, bounds: Bounds, project_name: str) -> list[str | None]:
    """The packages that a bare range fits best: the repository's own, else those that list most of its versions."""
    if bounds.package:
        return [bounds.package]
    numbered = [release for release in catalog.releases if release.version not in ("", UNRELEASED)]
    packages = list(dict.fromkeys(release.package for release in numbered))
    if len(packages) < 2:
        return packages or [None]
    wanted = {parse_version(text, catalog.scheme) for text in (bounds.start, bounds.target) if text}
    listed = Counter(one.package for one in numbered if wanted and parse_version(one.version, catalog.scheme) in wanted)

    def fit(package: str | None) -> tuple[int, ...]:
        is_own = package is None or answers_to(project_name, package)
        return bool(listed[package]), is_own, listed[package], package is None

    best = max(map(fit, packages))
    return [package for package in packages if fit(package) == best]


def _foretold(loaded: Loaded, package: str | None, scheme: Scheme) -> set[Version | None]:
    named = {parse_version(version, scheme) for own, version in loaded.only_in_guides if own == package}
    return named and named - {parse_version(tag.version, scheme) for tag in loaded.tags if tag.package == package}


def _upstream(line: ReleaseLine, text: str) -> Bound:
    """A vendor's build that the notes do not list, such as 1.29.3-eks-1, stands for the release it was made of."""
    bound = read_bound(text, line.scheme)
    if not line.has(bound.version) and (name := line.aliases.get(bound.version)):
        return read_bound(name, line.scheme)._replace(written=bound.written)
    return bound if line.has(bound.version) else read_bound(without_vendor(bound.written), line.scheme)


def _start(line: ReleaseLine, text: str) -> Bound:
    """After `--from`, 1.27 means 1.27.0."""
    bound = _upstream(line, text)
    is_short = bound.numbers == 2 and all(release.version != bound.written for _, release in line.listed())
    return bound._replace(written=f"{bound.written}.0") if is_short else bound


def _end(line: ReleaseLine, text: str | None, start: Bound | None) -> Bound | None:
    if text and not is_unreleased(text):
        return _named_end(line, _upstream(line, text))
    newest = _newest(line, line.listed(), only_shipped=not text)
    # Someone who is past the newest release has nothing to upgrade to, which is no mistake of theirs.
    return start if not newest or (start and start.version > newest.version) else newest


def _named_end(line: ReleaseLine, bound: Bound) -> Bound:
    """After `--to`, 1.27 means the newest 1.27, and 2 the newest 2.x."""
    if (depth := bound.numbers) > 2:
        return bound
    within = [one for one in line.listed() if one[0].series[:depth] == bound.version.series[:depth]]
    return _newest(line, within, only_shipped=True) or bound._replace(written=f"{bound.written}.0")


def _newest(line: ReleaseLine, listed: list[tuple[Version, ReleaseSpan]], only_shipped: bool) -> Bound | None:
    """If nothing has shipped yet, a pre-release will do, and after that a release that only a guide names."""
    listed = [one for one in listed if only_shipped and one[0] not in line.foretold] or listed
    shipped = [(version, one) for version, one in listed if not (version.is_prerelease or one.yanked or one.pending)]
    choices = shipped if only_shipped and shipped else listed
    return Bound(choices[-1][1].version, choices[-1][0]) if choices else None
