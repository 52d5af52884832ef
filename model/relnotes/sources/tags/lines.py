"""Sort a repository's tags into lines of releases: one for the product, and one for each package of a monorepo."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from relnotes.ecosystems.table import record_of
from relnotes.fetching.request import Package
from relnotes.sources.gathered import Releases
from relnotes.sources.tags.history import VersionTag
from relnotes.text.versions import Version, parse_version, split_tag

_NO_RELEASE = re.compile(r"(?:\.x|-eol|-eom|-em)$")  # 1.2.x moves with its branch; 1.2-eol marks a branch's end

_ByPrefix = dict[str | None, list[VersionTag]]  # by what stands before the version, as "deck" in deck-v1.2.3


class Line(NamedTuple):
    package: str | None  # as the catalog spells it
    tags: list[VersionTag]  # oldest first, each version once
    noted: frozenset[Version]  # the versions that the files have notes for
    is_doubtful: bool = False  # the prefix may be no package at all, as in debian/1.2.3
    late: frozenset[VersionTag] = frozenset()  # numbered within the range, but not held by its target

    def with_notes(self, releases: Releases) -> "Line":
        return self._replace(noted=_noted(releases, self.package))


def repository_lines(
    tags: Mapping[str, str], releases: Releases, repository: str, ends: Collection[Version] = ()
) -> list[Line]:
    """`ends` are versions that one of the lines is known to have."""
    by_prefix = _by_prefix(tags, {*ends, *_versions(version for _, version in releases)})
    packages = {package for package, _ in releases if package}
    # If the root has no notes, v1.2.3 is a release of the package that is called like the repository.
    main = None if _noted_by(releases, None) else _package_called(repository, packages)
    of_package: _ByPrefix = {}
    for prefix, group in by_prefix.items():
        package = _package_called(prefix, packages) if prefix else None
        is_product = not package and _is_product(prefix, by_prefix, releases, repository)
        of_package.setdefault(main if is_product else package or prefix, []).extend(group)
    has_own = any(not tag.version.is_prerelease for tag in of_package.get(main, ()))
    doubtful = of_package.keys() - {None, *packages} if has_own else set()
    return [Line(name, _in_order(own), _noted(releases, name), name in doubtful) for name, own in of_package.items()]


def package_lines(
    tags: Mapping[str, str], releases: Releases, repository: str, package: Package, ends: Collection[Version]
) -> list[Line]:
    """The package's own tags or, if it has none, the repository's. `ends` are versions that it is known to have."""
    by_prefix = _by_prefix(tags, {*ends, *_noted(releases, None)})
    own, plain = _in_order(_own_tags(by_prefix, package, ends)), by_prefix.get(None, [])
    if own and not _holds(own, ends) and _holds([*plain, *own], ends):
        own = [*_same_line(plain, own, package, repository, ends), *own]
    chosen = own or _borrowed_tags(by_prefix, releases, repository, package, ends)
    label = _package_called(package.name, {name for name, _ in releases if name})  # as in a heading "wick@1.2.3"
    if ends and all(version < min(ends) for version in _noted_by(releases, label)):
        label = None
    return [Line(label, _in_order(chosen), _noted(releases, label))] if chosen else []


def is_numbered_apart(line: Line, tags: Mapping[str, str], repository: str) -> bool:
    """Whether a package's 1.2.0 is another release than the repository's 1.2.0. In step, they tag the same commit."""
    product = {(tag.version, tag.object_id) for tag in product_tags(tags, repository)}
    return bool(product) and product.isdisjoint((tag.version, tag.object_id) for tag in line.tags)


def product_tags(tags: Mapping[str, str], repository: str) -> list[VersionTag]:
    """The plain tags, and those with the repository's name."""
    groups = _by_prefix(tags).items()
    return [tag for prefix, group in groups if not prefix or is_same_package(prefix, repository) for tag in group]


def is_same_package(one: str, other: str) -> bool:
    """`@lamps/wick`, `packages/wick` and `Wick` are all the same."""
    return _last_part(_plain(one)) == _last_part(_plain(other))


def tag_of(line: Line, version: Version) -> VersionTag | None:
    """The tag of a version. A tag may leave out the build that a package adds to it, as in 1.2.3+engine-4."""
    by_version = {tag.version: tag for tag in line.tags}
    plain = (tag for tag in line.tags if version.canonical.startswith(f"{tag.version.canonical}- "))
    return by_version.get(version) or next(plain, None)


def _own_tags(by_prefix: _ByPrefix, package: Package, ends: Collection[Version]) -> list[VersionTag]:
    """Those that start with its name or its folder, whole or else by the last part.

    An ecosystem's own words may join the name or replace it, as in ferry-helm-chart-1.2.0 and helm-chart-1.2.0.
    """
    names = {_plain(package.name), _plain(package.folder or "")} - {""}
    prefixes = {prefix: _plain(prefix) for prefix in by_prefix if prefix}
    choices = [
        [prefix for prefix, plain in prefixes.items() if plain in own] for own in (names, set(map(_last_part, names)))
    ]
    if (record := record_of(package.ecosystem)) and (extra := set(record.tag_words)):
        own_words = _words(package.name) - extra
        worded = {prefix: _words(prefix) - extra for prefix in prefixes if _words(prefix) & extra}
        named, bare = ([one for one, rest in worded.items() if rest == wanted] for wanted in (own_words, set()))
        choices = [named, *choices, bare, [*named, *choices[1], *bare]]
    groups = [[tag for prefix in choice for tag in by_prefix[prefix]] for choice in choices if choice]
    return next((group for group in groups if _holds(group, ends)), groups[0] if groups else [])


def _same_line(
    plain: list[VersionTag], own: list[VersionTag], package: Package, repository: str, ends: Collection[Version]
) -> list[VersionTag]:
    """The plain tags that are releases of a package too, where it went from v1.2.3 to wick@1.2.4, or the other way."""
    record = record_of(package.ecosystem)
    commits = {(tag.version, tag.object_id) for tag in own}
    is_in_step = any((tag.version, tag.object_id) in commits for tag in plain)
    has_rejoined = _holds(plain, ends) and (len(own) == 1 or own[-1].version < min(ends))
    is_product = is_in_step or has_rejoined or is_same_package(package.name, repository)
    return plain if is_product and not (record and record.companion) else [tag for tag in plain if tag < own[0]]


def _borrowed_tags(
    by_prefix: _ByPrefix, releases: Releases, repository: str, package: Package, ends: Collection[Version]
) -> list[VersionTag]:
    """The repository's, unless only tags with a part of its name have its versions, as core-v2.1 for ferry-core."""
    prefixes = [prefix for prefix in by_prefix if _is_product(prefix, by_prefix, releases, repository)]
    product = [tag for prefix in prefixes for tag in by_prefix[prefix]]
    if _holds(product, ends) or not (ends or package.folder):
        return product
    name = _words(package.name)
    partly_named = (group for prefix, group in by_prefix.items() if prefix and _words(prefix) <= name)
    otherwise = by_prefix.get(None, []) if package.folder else product  # deck-1.2 says nothing of another package
    return next((group for group in partly_named if _holds(group, ends)), otherwise)


def _holds(tags: Iterable[VersionTag], versions: Collection[Version]) -> bool:
    """Whether there are versions, and each has a tag."""
    return bool(versions) and {tag.version for tag in tags}.issuperset(versions)


def _by_prefix(tags: Mapping[str, str], known: Collection[Version] = ()) -> _ByPrefix:
    """Where only 1.2.0 is known from the notes or the range, the build 1.2.0+0 is its tag."""
    by_prefix: _ByPrefix = {}
    for name, object_id in tags.items():
        if not _NO_RELEASE.search(name) and (parts := split_tag(name)) and (version := parse_version(parts[1])):
            text, plain = parts[1], parts[1].partition("+")[0]
            is_only_a_build = plain != text and version not in known and name.partition("+")[0] not in tags
            if is_only_a_build and (release := parse_version(plain)) and release in known:
                version, text = release, plain
            by_prefix.setdefault(parts[0], []).append(VersionTag(version, text, name, object_id))
    return {prefix: kept for prefix, group in by_prefix.items() if (kept := _without_strays(group, prefix))}


def _without_strays(tags: list[VersionTag], prefix: str | None) -> list[VersionTag]:
    """Beside v4.1.2, the moving v4, the build v4.1.2+debug and 20240101 are no releases. Nor is a lone issue-123."""
    texts = {tag.text for tag in tags}
    dotted = [tag for tag in tags if "." in tag.text and tag.text.rpartition("+")[0] not in texts]
    return dotted if dotted or (prefix and len(tags) < 3) else tags


def _in_order(tags: list[VersionTag]) -> list[VersionTag]:
    """Of v1.2 and v1.2.0, the first may move with each patch, so the longer spelling counts."""
    by_length = sorted(tags, key=lambda tag: (len(tag.text), -len(tag.name), tag.name))
    return sorted({tag.version: tag for tag in by_length}.values())


def _is_product(prefix: str | None, by_prefix: _ByPrefix, releases: Releases, repository: str) -> bool:
    """Whether tags such as ferry-1.2.3 are the repository's own releases."""
    if prefix is None or len(by_prefix) == 1 or is_same_package(prefix, repository):
        return True
    noted = _noted_by(releases, None)
    described = {name: sum(tag.version in noted for tag in group) for name, group in by_prefix.items()}
    is_mostly_described = 2 * described[prefix] > min(len(by_prefix[prefix]), len(noted))
    return is_mostly_described and described[prefix] == max(described.values()) > described.get(None, 0)


def _package_called(prefix: str, packages: Iterable[str]) -> str | None:
    alike = sorted(package for package in packages if is_same_package(prefix, package))
    return prefix if prefix in alike else next(iter(alike), None)


def _noted(releases: Releases, package: str | None) -> frozenset[Version]:
    """Where packages are released in step under one tag, their changelogs are the notes of that tag."""
    own = _noted_by(releases, package)
    return own if own or package else _versions(version for _, version in releases)


def _noted_by(releases: Releases, package: str | None) -> frozenset[Version]:
    return _versions(version for name, version in releases if name == package)


def _versions(texts: Iterable[str]) -> frozenset[Version]:
    return frozenset(version for text in texts if text and (version := parse_version(text)))


def _plain(name: str) -> str:
    return re.sub("[_.]", "-", name.lower()).strip("@/")


def _words(name: str) -> set[str]:
    return set(re.split("[-/]", _plain(name)))


def _last_part(name: str) -> str:
    return name.rpartition("/")[2]
