"""Reasons to believe that a range lacks notes. Sources report their own gaps; those are only filtered here."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from relnotes.catalog.catalog import Catalog, ReleaseSpan
from relnotes.projects.project import ProjectNotes, answers_to
from relnotes.ranges.path import ReleaseLine, UpgradePath
from relnotes.text.versions import Version, is_series, parse_version
from relnotes.values import UNRELEASED, Gap, Tag, version_label

_REMEDY_IN_A_BUMP = "Read them elsewhere and accept the gap, or name a source under [sources] in config.toml."
_MOST_NAMED = 9
_SERIES_THAT_SHOW_A_HABIT = 4
_FIRST_YEAR = 1900  # a version that starts with a year counts its second number from 1


class _Lack(NamedTuple):
    """A gap, before it is known which remedy is open to the user."""

    cause: str
    fact: str
    remedy: str
    version: str | None = None

    def as_gap(self, project: ProjectNotes) -> Gap:
        """A package of a bump has no sources and no range on the command line to mend."""
        remedy = _REMEDY_IN_A_BUMP if project.loaded.locked else self.remedy
        return Gap(self.cause, f"{self.fact} {remedy}", self.version)


def gaps_of_project(project: ProjectNotes) -> Iterator[Gap]:
    """The gaps of a project that is shown whole."""
    yield from project.loaded.gaps
    yield from (lack.as_gap(project) for lack in _lacks_of_project(project))


def gaps_of_path(project: ProjectNotes, path: UpgradePath) -> Iterator[Gap]:
    yield from (gap for gap in project.loaded.gaps if _concerns(gap, path))
    yield from (lack.as_gap(project) for lack in _lacks_of_path(project, path))


def _lacks_of_project(project: ProjectNotes) -> Iterator[_Lack]:
    if not project.catalog.size and not project.loaded.gaps:
        yield _Lack("no notes", "The sources hold no notes.", "Pass the changelog itself, or check that it is whole.")
    for package in project.catalog.packages if project.loaded.tags else ():
        tags = _Tags(project, package)
        yield from tags.newest_without_notes(None)
        yield from tags.large_steps_with_only_commits(tags.oldest_written, None)


def _lacks_of_path(project: ProjectNotes, path: UpgradePath) -> Iterator[_Lack]:
    if not path.line.listed():
        if not any(gap.version is None for gap in project.loaded.gaps):
            fact = "The sources have no releases, so the range cannot be worked out."
            yield _Lack("no releases", fact, "Add its notes.")
        return
    low, high = (bound.version if bound else None for bound in (path.start, path.end))
    tags = _Tags(project, path.package)
    if path.as_likely:
        fact = f"The range covers only {path.package}, but fits {_some(list(map(str, path.as_likely)))} as well."
        yield _Lack("which package", fact, "Write PACKAGE@VERSION for each that you use.")
    yield from _missing_end(path, tags)
    if not path.bounds.target:
        yield from tags.newest_without_notes(low)
    if low != high:
        yield from _missing_series(project, path, tags)
        yield from tags.large_steps_with_only_commits(low or tags.oldest_written, high)


def _missing_series(project: ProjectNotes, path: UpgradePath, tags: "_Tags") -> Iterator[_Lack]:
    low, high = (bound.version if bound else None for bound in (path.start, path.end))
    yield from tags.series_without_notes(low, high) if tags.has(low) else _late_beginning(path)
    yield from _holes(project.catalog, path, tags)


def lacks_a_series(project: ProjectNotes, path: UpgradePath) -> bool:
    """Whether the notes of a series or a predecessor on the way are missing."""
    return any(_missing_series(project, path, _Tags(project, path.package)))


def remarks_on_path(project: ProjectNotes, path: UpgradePath) -> Iterator[str]:
    """What is worth a warning, but is no gap."""
    start, end, listed = path.start, path.end, path.line.listed()
    tags = _Tags(project, path.package)
    is_asked_for = path.bounds.package or (project.identity.ecosystem and answers_to(project.name, path.package or ""))
    if not (is_asked_for or path.as_likely) and len(project.catalog.packages) > 1:
        yield f"The range covers only {path.package or 'the main package'}. For another, write PACKAGE@VERSION."
    if (
        start
        and listed
        and start.version < listed[-1][0]
        and not (path.line.has(start.version) or tags.has(start.version))
    ):
        yield f"{start.written} is not in these notes, so it is placed by its number."
    yield from _only_unshipped_releases_follow(path)
    if start and end and (silent := tags.without_notes(start.version, end.version)):
        yield f"There are no notes for the tagged releases {_some([tag.version for tag in silent])}."


def _only_unshipped_releases_follow(path: UpgradePath) -> Iterator[str]:
    start, end = path.start, path.end
    if start and end and start.version == end.version and not path.bounds.target:
        for version, newest in path.line.listed()[-1:]:
            if version > start.version:
                yield f"No final release follows {start.written}. To see what is coming, add --to {newest.version}."


class _Tags:
    """The tags of one package's final releases, oldest first, beside what the catalog has for them."""

    def __init__(self, project: ProjectNotes, package: str | None) -> None:
        scheme = project.catalog.scheme
        own = [tag for tag in project.loaded.tags if tag.package == package]
        self._all = {version: tag for tag in own if (version := parse_version(tag.version, scheme))}
        self._tags = {version: self._all[version] for version in sorted(self._all) if not version.is_prerelease}
        releases = (release for release in (project.catalog.releases if own else ()) if release.package == package)
        self._listed = {version: one for one in releases if (version := parse_version(one.version, scheme))}
        self._catalog = project.catalog
        self._known = self._listed.keys() | {version for version, tag in self._all.items() if tag.filled_from}
        self._from_commits = {version for version, tag in self._all.items() if tag.filled_from == "commits"}
        in_guides = {parse_version(text, scheme) for name, text in project.loaded.only_in_guides if name == package}
        self.oldest_written = min(self._known - self._from_commits - in_guides, default=None)

    def has(self, version: Version | None) -> bool:
        return version in self._all

    def is_filled(self, version: Version) -> bool:
        """Whether the release was looked up elsewhere, even if all that it brought were chores."""
        return version in self._all and version in self._known

    def without_notes(self, low: Version, high: Version) -> list[Tag]:
        return [tag for version, tag in self._tags.items() if low < version < high and version not in self._known]

    def newest_without_notes(self, low: Version | None) -> Iterator[_Lack]:
        for version, tag in list(self._tags.items())[-1:]:
            if version not in self._known and not (low and version <= low):
                name = version_label(tag.version, tag.package)
                fact = f"The newest tag, {tag.name}, has no notes."
                yield _Lack(
                    f"no notes for {name}", fact, "Add them, or end the range before it with --to.", tag.version
                )

    def series_without_notes(self, low: Version | None, high: Version | None) -> Iterator[_Lack]:
        covered = {version.series for version in self._known}
        between = [version for version in self._tags if low and high and low.series < version.series < high.series]
        if missing := [
            _name(series) for series, _ in groupby(between, lambda one: one.series) if series not in covered
        ]:
            fact = f"The series {_some(missing)} is tagged, but has no notes."
            yield _Lack(f"no notes for the series {' '.join(missing)}", fact, "Add them as another source.")

    def large_steps_with_only_commits(self, low: Version | None, high: Version | None) -> Iterator[_Lack]:
        """Commits seldom say what breaks, so they cannot stand in for the notes of a release that may."""
        within = [version for version in self._tags if (not low or low < version) and (not high or version <= high)]
        by_step: dict[str, list[Tag]] = {}
        for before, version in pairwise([low, *within] if low else within):
            if (step := self._large_step(before, version)) and self._has_only_commits(version):
                by_step.setdefault(step, []).append(self._tags[version])
        for step, tags in by_step.items():
            names = [version_label(tag.version, tag.package) for tag in tags]
            fact = f"Only commits were found for {_some(names)}, {'each ' * bool(names[1:])}a {step}."
            remedy = f"Add the notes. They may be on a branch: try the repository at @{tags[-1].name}."
            yield _Lack(f"only commits for {' '.join(names)}", fact, remedy, tags[-1].version)

    def _has_only_commits(self, version: Version) -> bool:
        """An upgrade guide beside them does say what breaks."""
        span = self._listed[version].span if version in self._listed else ()
        sources = (self._catalog.located(position)[1].name for position in span)
        return version in self._from_commits and all(name == "commits" for name in sources)

    def _large_step(self, before: Version, version: Version) -> str | None:
        (major, minor), (old_major, old_minor) = version.series, before.series
        if major != old_major or (not major and minor != old_minor):
            return "new major version"
        writes_notes = self.oldest_written is not None  # so these have moved, or are on the release's own branch
        return "new minor version of a project that writes notes" if minor != old_minor and writes_notes else None


def _concerns(gap: Gap, path: UpgradePath) -> bool:
    """Without `--to`, the notes that could not be read may be the very ones where the range should end."""
    if gap.version == UNRELEASED and not gap.is_failure:
        return path.target == UNRELEASED
    version = parse_version(gap.version or "", path.line.scheme)
    if not version or gap.is_failure:
        return True
    start, end = path.start, path.end if path.bounds.target else None
    is_older = start and (
        version.series < start.version.series if is_series(gap.version or "") else version <= start.version
    )
    return not is_older and not (end and version.series > end.version.series)


def _missing_end(path: UpgradePath, tags: _Tags) -> Iterator[_Lack]:
    start, end = path.start, path.end
    if not end or path.line.has(end.version) or tags.is_filled(end.version):
        return
    newest_version, newest = path.line.listed()[-1]
    if not start or start.version != end.version:
        extent = f"which end at {newest.version}" if newest_version < end.version else "so its own changes are missing"
        fact = f"{end.written} is not in these notes, {extent}."
        yield _Lack(
            f"no notes for {version_label(end.written, path.package)}",
            fact,
            "Add its notes, or check --to.",
            end.written,
        )
    elif end.version > newest_version:
        fact = f"These notes end at {newest.version}, before {end.written}."
        yield _Lack(
            f"notes end at {version_label(newest.version, path.package)}", fact, "Add newer ones, or check the version."
        )


def _late_beginning(path: UpgradePath) -> Iterator[_Lack]:
    first_version, first = path.line.listed()[0]
    if not path.start or first_version.series <= path.start.version.series:
        return
    major, minor = path.start.version.series
    following = [(major, minor + 1), (major + 1, 0), (major + 1, int(major > _FIRST_YEAR))]
    since = parse_version(first.since or "", path.line.scheme)
    if first_version.series not in following and not (since and since.series <= path.start.version.series):
        fact = f"The notes begin at {first.version}, so those after {path.start.written} are missing."
        yield _Lack(f"notes begin at {version_label(first.version, path.package)}", fact, "Add older notes.")


def _holes(catalog: Catalog, path: UpgradePath, tags: _Tags) -> Iterator[_Lack]:
    """A release that is named as a predecessor is missing, or a series between two files."""
    line, start = path.line, path.start
    for before, index in pairwise(path.indexes if start else ()):
        step, release = line.steps[index], line.releases[index]
        if not (release and start):
            continue
        missing = _skipped_series(line, line.steps[before].version, step.version)
        if step.since:
            is_known = step.since <= start.version or line.has(step.since) or line.has(step.since.final)
            missing = [] if is_known or tags.is_filled(step.since) else [*missing, release.since or ""]
        elif tags.has(start.version) or not _starts_a_file(catalog, release, line.releases[before]):
            continue  # where there are tags, they have said whether the skipped numbers were ever released
        if names := ", ".join(dict.fromkeys(missing)):
            fact = f"The path has a hole before {release.version}: the sources lack {names}."
            yield _Lack(f"hole before {release.label}", fact, "Add those notes.", release.version)


def _skipped_series(line: ReleaseLine, before: Version, version: Version) -> list[str]:
    """The minors between two releases, less the odd ones of a project that only ever releases even ones."""
    (major, minor), (old_major, old_minor) = version.series, before.series
    between = range(old_minor + 1, minor)[-_MOST_NAMED:] if major == old_major else range(0)
    known = {one.series for one, _ in line.listed() if one.series[0] == major} if between else set()
    skips_odd = len(known) >= _SERIES_THAT_SHOW_A_HABIT and not any(number % 2 for _, number in known)
    return [f"{major}.{number}.0" for number in between if not (skips_odd and number % 2)]


def _starts_a_file(catalog: Catalog, release: ReleaseSpan, previous: ReleaseSpan | None) -> bool:
    """Projects skip numbers within a file, but a series that is skipped between two files is a missing file."""
    if len(catalog.sources) < 2 or not release.span:
        return False
    source = catalog.located(release.start)[1]
    return not previous or (bool(previous.span) and catalog.located(previous.start)[1] != source)


def _name(series: tuple[int, int]) -> str:
    return f"{series[0]}.{series[1]}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else "")
