"""The two ends of a range, and which project or package each `--from` and `--to` is meant for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from relnotes.errors import UsageError
from relnotes.projects.project import answers_to
from relnotes.text.cleaning import one_line
from relnotes.text.ranges import WHOLE, parse_end, split_bound
from relnotes.text.versions import Scheme, Version
from relnotes.values import UNRELEASED

_NAMES_LISTED = 30

Names = Mapping[str, Sequence[str | None]]  # each project's name, and its packages
_Holder = tuple[str | None, str | None]  # a project and a package of it; (None, None) for a bare version


class Bounds(NamedTuple):
    """The versions that are installed and wanted, as they were written."""

    start: str | None = None
    target: str | None = None
    package: str | None = None


class Bound(NamedTuple):
    written: str
    version: Version
    numbers: int = WHOLE  # with fewer, it may stand for a series: 1.27, or 2


class Assigned(NamedTuple):
    ranges: dict[str, tuple[Bounds, ...]]  # by project; a monorepo may have one for each package
    named: set[str]  # the projects that were given a version by name
    warnings: list[str]


def read_bound(text: str, scheme: Scheme = "plain") -> Bound:
    end = parse_end(text, scheme)
    if not end.version or end.name:
        raise UsageError(f'"{one_line(text)}" is not a version. Write it like 1.28 or 1.28.3.')
    return Bound(end.written, end.version, end.numbers)


def is_unreleased(target: str | None) -> bool:
    return (target or "").strip().lower() == UNRELEASED


def check_bounds(starts: Iterable[str], targets: Iterable[str]) -> None:
    """Refuse a word that is no version before anything is loaded."""
    for start in starts:
        read_bound(split_bound(start)[1])
    for target in targets:
        if not is_unreleased(version := split_bound(target)[1]):
            read_bound(version)


def assign(starts: Sequence[str], targets: Sequence[str], names: Names, *, is_final: bool = True) -> Assigned:
    """Give each `NAME@VERSION` to its project. Until the names are final, an unknown one may yet arrive."""
    warnings: list[str] = []
    lows, highs = (_by_holder(words, names, is_final, warnings) for words in (starts, targets))
    ranges = {}
    for project in names:
        packages = dict.fromkeys(package for owner, package in (*lows, *highs) if owner == project and package)
        own = [
            Bounds(_version_for(project, package, lows), _version_for(project, package, highs), package)
            for package in packages or [None]
        ]
        ranges[project] = tuple(bounds for bounds in own if bounds.start or bounds.target)
    return Assigned(ranges, {project for project, _ in (*lows, *highs) if project}, warnings)


def unknown_name(name: str, names: Iterable[str]) -> UsageError:
    known = list(dict.fromkeys(names))
    listed = ", ".join(known[:_NAMES_LISTED]) + ", and more" * (len(known) > _NAMES_LISTED)
    return UsageError(f'There is no project or package "{one_line(name)}". These notes have: {listed or "none"}.')


def _version_for(project: str, package: str | None, versions: Mapping[_Holder, str]) -> str | None:
    return versions.get((project, package)) or versions.get((project, None)) or versions.get((None, None))


def _by_holder(words: Sequence[str], names: Names, is_final: bool, warnings: list[str]) -> dict[_Holder, str]:
    versions: dict[_Holder, str] = {}
    for word in words:
        name, version = split_bound(word)
        try:
            holder = _holder(name, names) if name else (None, None)
        except UsageError:
            if is_final:
                raise
            continue
        if (earlier := versions.get(holder, version)) != version:
            subject = f" for {one_line(name)}" if name else ""
            warnings.append(f"Two versions were given{subject}: {one_line(version)} counts, not {one_line(earlier)}.")
        versions[holder] = version
    return versions


def _holder(name: str, names: Names) -> _Holder:
    packages = [(project, package) for project, own in names.items() for package in own if package]
    found = next(filter(None, _meanings(name.lower(), list(names), packages)), [])
    if not found:
        raise unknown_name(name, [*names, *(package for _, package in packages)])
    if len(found) > 1:
        choices = ", ".join("/".join(filter(None, holder)) for holder in found)
        raise UsageError(f'"{one_line(name)}" could mean any of {choices}. Write the whole name.')
    return found[0]


def _meanings(name: str, projects: list[str], packages: list[tuple[str, str]]) -> Iterator[list[_Holder]]:
    """A project's whole name comes first, then its last part or a package, then `PROJECT/PACKAGE`."""
    package_of = {project: package for project, package in packages if package.lower() == name}
    yield [(project, package_of.get(project)) for project in projects if project.lower() == name]
    yield [(one, package_of.get(one)) for one in projects if answers_to(one, name) or one in package_of]
    yield [(project, package) for project, package in packages if f"{project}/{package}".lower() == name]
