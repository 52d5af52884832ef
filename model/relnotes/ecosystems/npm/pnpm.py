"""`pnpm-lock.yaml`, and the catalogs of `pnpm-workspace.yaml`.

A package's key is `/wick/3.1.0_peer@2` in version 5, `/wick@3.1.0(peer@2)` in 6, and `wick@3.1.0` in 9.
One from a named registry is `wick@work:3.1.0`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from relnotes.ecosystems.beside import Beside, own_folder
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.npm.node import GROUPS, OWN, resolved_pin, split_at_version
from relnotes.ecosystems.npm.package_json import wish_of
from relnotes.ecosystems.pins import (
    WRONG_SHAPE,
    Pin,
    UnreadableError,
    Wish,
    commit_in,
    cut_short,
    repository_address,
    require_format,
    require_whole,
)
from relnotes.ecosystems.syntax import parse_yaml

_TOOLS = ("devDependencies", "configDependencies", "packageManagerDependencies")
_KEY_OF_VERSION_5 = re.compile(r"[^/]*/((?:@[^/]+/)?[^/]+)/(\d[^/_]*)(?:_.*)?")  # a registry's host may come first
_FROM_NAMED_REGISTRY = re.compile(r"([A-Za-z][\w.-]*):(\d[\w.+-]*)")
_BUILT_IN_REGISTRIES = {"gh": "https://npm.pkg.github.com", "npmjs": "", "runtime": ""}


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    """pnpm may lock itself and its plug-ins in a document of their own, before the project's."""
    for lock in filter(None, parse_yaml(text)):
        yield from _document(lock, require_format(lock.get("lockfileVersion"), newest=9), beside)


def read_catalogs(text: str, _beside: Beside) -> Iterator[Wish]:
    for settings in filter(None, parse_yaml(text)):
        for catalog in (settings.get("catalog"), *(settings.get("catalogs") or {}).values()):
            yield from (wish_of(name, wish, None) for name, wish in (catalog or {}).items())


def _document(lock: dict[str, Any], format_version: int, beside: Beside) -> Iterator[Pin | Wish]:
    graph = Graph()
    graph.knows_direct = True
    packages = {_plain_key(key, format_version): package for key, package in (lock.get("packages") or {}).items()}
    pins = {key: _pin(key, package, beside) for key, package in packages.items() if not _is_own(key, package)}
    numbers = {key: graph.add(pin, key) for key, pin in pins.items()}
    graph.add_own(*packages)

    def needs(package: Any, groups: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
        """Each dependency's name, its package's key and its group. An alias gives the whole key."""
        for group in groups if package else ():
            for name, entry in (package.get(group) or {}).items():
                found = _plain_key(entry if isinstance(entry, str) else entry["version"], format_version)
                if not OWN.match(found):
                    yield name, found if found in packages else f"{name}@{found}", group

    asked = []
    for folder, importer in (lock.get("importers") or {".": lock}).items():  # a lone project is its own importer
        for name, key, group in needs(importer, (*GROUPS, *_TOOLS[1:])):
            graph.ask(own_folder(folder), name, key, group in _TOOLS)
            asked += [name] if re.fullmatch(r"\d[^@/]*", key[len(name) + 1 :]) else []
    require_whole([pin.name for pin in pins.values()], asked)
    for written, snapshot in (lock.get("snapshots") or lock.get("packages") or {}).items():
        if (key := _plain_key(written, format_version)) in numbers:
            peers = packages[key].get("peerDependencies", ())
            for name, found, _ in needs(snapshot, ("dependencies", "optionalDependencies")):
                graph.link(numbers[key], "" if name in peers else name, found)
    return graph.entries()


def _plain_key(key: str, format_version: int) -> str:
    """A key, or the version that an importer resolved, as version 9 writes it and without its peers."""
    if format_version > 5:
        return key.partition("(")[0].removeprefix("/")
    if match := _KEY_OF_VERSION_5.fullmatch(key):
        return f"{match[1]}@{match[2]}"
    return key.partition("_")[0] if key[:1].isdigit() else key


def _is_own(key: str, package: Any) -> bool:
    if not isinstance(package, dict):
        raise cut_short(f"nothing follows {key}")
    return "directory" in package.get("resolution", ()) or ("file:" in key and "version" not in package)


def _pin(key: str, package: dict[str, Any], beside: Beside) -> Pin:
    """A package from git or an archive has an address in its key, and gives its version apart."""
    name, version = split_at_version(key)
    resolution, named = package.get("resolution", {}), _FROM_NAMED_REGISTRY.fullmatch(version)
    name, version = package.get("name") or name, package.get("version") or (named[2] if named else version)
    if "repo" in resolution:
        return Pin(name, version, None, repository_address(resolution["repo"]), commit_in(resolution.get("commit")))
    if "tarball" in resolution:
        return resolved_pin(name, version, resolution["tarball"])
    return Pin(name, version, registry=_named_registry(named[1], beside) if named else "")


def _named_registry(prefix: str, beside: Beside) -> str:
    """Its address in `pnpm-workspace.yaml`. One that only the user's own settings name is known by its prefix."""
    addresses = dict(_BUILT_IN_REGISTRIES)
    with suppress(UnreadableError, *WRONG_SHAPE):
        (settings,) = parse_yaml(beside.text("pnpm-workspace.yaml") or "")
        addresses |= settings.get("namedRegistries", {})
        for address, registry in settings.get("registries", {}).items():
            prefixes = registry.get("prefix", [])
            addresses |= dict.fromkeys([prefixes] if isinstance(prefixes, str) else prefixes, address)
    return addresses.get(prefix, f"{prefix}:")
