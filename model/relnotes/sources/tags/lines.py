"""Sort a repository's tags into lines of releases: one for the product, and one for each package of a monorepo."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from relnotes.sources.document import Releases
from relnotes.sources.file_tree import FileTree
from relnotes.sources.request import Package
from relnotes.sources.tags.history import VersionTag
from relnotes.text.versions import Version, parse_version, split_tag

_DEEPEST_PACKAGE = 3  # packages/group/name
_MOST_FOLDERS_SEARCHED = 60
_HOLDS_NO_PACKAGES = re.compile(r"\..*|node_modules|vendor|third.party|tests?|testdata|fixtures|examples?|docs?")

_ByPrefix = dict[str | None, list[VersionTag]]  # by what stands before the version, as "deck" in deck-v1.2.3


class Line(NamedTuple):
    package: str | None  # as the catalog spells it
    tags: list[VersionTag]  # oldest first, each version once
    noted: frozenset[Version]  # the versions that the files have notes for
    is_doubtful: bool = False  # the prefix may be no package at all, as in debian/1.2.3


def repository_lines(tags: Mapping[str, str], releases: Releases, repository: str) -> list[Line]:
    by_prefix, packages = _by_prefix(tags), {package for package, _ in releases if package}
    of_package: _ByPrefix = {}
    for prefix, group in by_prefix.items():
        package = prefix and _package_called(prefix, packages)
        is_product = not package and _is_product(prefix, by_prefix, releases, repository)
        of_package.setdefault(None if is_product else package or prefix, []).extend(group)
    has_own = any(not tag.version.is_prerelease for tag in of_package.get(None, ()))
    doubtful = of_package.keys() - {None, *packages} if has_own else set()
    return [
        Line(name, _in_order(group), _noted(releases, name), name in doubtful) for name, group in of_package.items()
    ]


def package_lines(tags: Mapping[str, str], releases: Releases, repository: str, package: Package) -> list[Line]:
    """The package's own tags or, if it has none, the repository's."""
    by_prefix = _by_prefix(tags)
    names = {_plain(package.name), _plain(package.folder or "")}
    for wanted in (names, {_last_part(name) for name in names}):
        if own := [tag for prefix, group in by_prefix.items() if prefix and _plain(prefix) in wanted for tag in group]:
            break
    else:
        prefixes = [prefix for prefix in by_prefix if _is_product(prefix, by_prefix, releases, repository)]
        own = [tag for prefix in prefixes if not (prefix and package.folder) for tag in by_prefix[prefix]]
    return [Line(None, _in_order(own), _noted(releases, None))] if own else []


def is_same_package(one: str, other: str) -> bool:
    """`@lamps/wick`, `packages/wick` and `Wick` are all the same."""
    return _last_part(_plain(one)) == _last_part(_plain(other))


def folder_of(package: str, tree: FileTree) -> str:
    """The folder that is named after a package, nearest to the root; empty if there is none."""
    if "/" in package and ".." not in package and not package.startswith("/") and tree.listing(package):
        return package
    level = [""]
    for _ in range(_DEEPEST_PACKAGE):
        level = [
            f"{parent}/{name}".lstrip("/")
            for parent in level[:_MOST_FOLDERS_SEARCHED]
            for name, kind in sorted(tree.listing(parent).items())
            if kind == "folder" and not _HOLDS_NO_PACKAGES.fullmatch(name)
        ]
        if found := [folder for folder in level if is_same_package(folder, package)]:
            return found[0] if len(found) == 1 else ""  # a wrong folder would hide commits
    return ""


def _by_prefix(tags: Mapping[str, str]) -> _ByPrefix:
    by_prefix: _ByPrefix = {}
    for name, object_id in tags.items():
        if not name.endswith(".x") and (parts := split_tag(name)) and (version := parse_version(parts[1])):
            by_prefix.setdefault(parts[0], []).append(VersionTag(version, parts[1], name, object_id))
    return {prefix: kept for prefix, group in by_prefix.items() if (kept := _without_strays(group, prefix))}


def _without_strays(tags: list[VersionTag], prefix: str | None) -> list[VersionTag]:
    """Beside v4.1.2, neither the moving tag v4 nor the snapshot 20240101 is a release. Nor is a lone issue-123."""
    dotted = [tag for tag in tags if "." in tag.text]
    return dotted if dotted or (prefix and len(tags) < 3) else tags


def _in_order(tags: list[VersionTag]) -> list[VersionTag]:
    """Of v1.2 and v1.2.0, the first may move with each patch, so the longer spelling counts."""
    by_length = sorted(tags, key=lambda tag: (len(tag.text), -len(tag.name), tag.name))
    return sorted({tag.version: tag for tag in by_length}.values())


def _is_product(prefix: str | None, by_prefix: _ByPrefix, releases: Releases, repository: str) -> bool:
    """Whether tags such as ferry-1.2.3 are the repository's own releases."""
    if prefix is None or len(by_prefix) == 1 or is_same_package(prefix, repository):
        return True
    noted, tags = _versions(version for package, version in releases if not package), by_prefix[prefix]
    shares = {name: sum(tag.version in noted for tag in group) for name, group in by_prefix.items()}
    return 2 * shares[prefix] > min(len(tags), len(noted)) and shares[prefix] == max(shares.values()) > shares.get(
        None, 0
    )


def _package_called(prefix: str, packages: Iterable[str]) -> str | None:
    alike = sorted(package for package in packages if is_same_package(prefix, package))
    return prefix if prefix in alike else next(iter(alike), None)


def _noted(releases: Releases, package: str | None) -> frozenset[Version]:
    """Where packages are released in step under one tag, their changelogs are the notes of that tag."""
    own = _versions(version for name, version in releases if name == package)
    return own if own or package else _versions(version for _, version in releases)


def _versions(texts: Iterable[str]) -> frozenset[Version]:
    return frozenset(version for text in texts if text and (version := parse_version(text)))


def _plain(name: str) -> str:
    return re.sub("[_.]", "-", name.lower()).strip("@/")


def _last_part(name: str) -> str:
    return name.rpartition("/")[2]
