"""`package-lock.json`. Version 1 nests `dependencies`, version 3 lists `packages` by folder, and 2 has both."""

from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.manifests import NODE_GROUPS, read_package_json
from relnotes.ecosystems.npm.node import git_source, split_at_version
from relnotes.ecosystems.pins import Pin, is_among, require_format, version_of_ref
from relnotes.ecosystems.syntax import parse_json

_MODULES = "node_modules/"


def read(text: str, manifest: str | None) -> Iterator[Pin]:
    lock = parse_json(text)
    version = require_format(lock.get("lockfileVersion", 1), newest=3)
    package_json = read_package_json(manifest)
    wanted = {name for name, _ in package_json.wanted} if package_json else None
    if "packages" in lock or version > 2:
        return _listed(lock["packages"], wanted)
    return _nested(lock.get("dependencies", {}), wanted)


def _listed(packages: dict[str, Any], wanted: set[str] | None) -> Iterator[Pin]:
    """A folder outside `node_modules` is the project or a workspace, and a link leads to one of those."""
    own = {
        folder: {name for group in NODE_GROUPS for name in package.get(group, ())}
        for folder, package in packages.items()
        if _MODULES not in folder
    }
    if not own.get("") and wanted is not None:
        own[""] = wanted
    direct = {_installed_at(name, folder, packages) for folder, names in own.items() for name in names}
    for folder, package in packages.items():
        if folder not in own and not package.get("link") and "version" in package:
            name = package.get("name") or folder.rpartition(_MODULES)[2]  # an alias gives the real name
            source = git_source(package.get("resolved") or "")
            yield Pin(name, package["version"], folder in direct if own else None, source)


def _installed_at(name: str, folder: str, packages: dict[str, Any]) -> str:
    """Where Node finds a package: in the nearest `node_modules` from the folder upwards."""
    while folder and f"{folder}/{_MODULES}{name}" not in packages:
        folder = folder.rpartition("/")[0]
    return f"{folder}/{_MODULES}{name}".removeprefix("/")


def _nested(dependencies: dict[str, Any], wanted: set[str] | None) -> Iterator[Pin]:
    for key, package in dependencies.items():
        name, version = key, package.get("version", "")
        if version.startswith("npm:"):
            name, version = split_at_version(version.removeprefix("npm:"))
        if source := git_source(version):
            version = version_of_ref(version.partition("#")[2])
        if version and ":" not in version:  # a folder or an archive's address is no version
            yield Pin(name, version, is_among(key, wanted), source)
        yield from _nested(package.get("dependencies", {}), set())
