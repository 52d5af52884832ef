"""`pnpm-lock.yaml`.

A package's key is `/wick/3.1.0_peer@2` in version 5, `/wick@3.1.0(peer@2)` in 6, and `wick@3.1.0` in 9.
"""

import re
from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.manifests import NODE_GROUPS
from relnotes.ecosystems.npm.node import git_source, split_at_version
from relnotes.ecosystems.pins import Pin, cut_short, repository_address, require_format, require_whole
from relnotes.ecosystems.syntax import parse_yaml

_GROUPS = (*NODE_GROUPS, "configDependencies", "packageManagerDependencies")
_KEY_OF_VERSION_5 = re.compile(r"[^/]*/((?:@[^/]+/)?[^/]+)/(\d[^/_]*)(?:_.*)?")  # a registry's host may come first


def read(text: str, _manifest: str | None) -> Iterator[Pin]:
    """pnpm may lock itself and its plug-ins in a document of their own, before the project's."""
    for lock in filter(None, parse_yaml(text)):
        version = require_format(lock.get("lockfileVersion"), newest=9)
        packages = {_plain_key(key, version): package for key, package in (lock.get("packages") or {}).items()}
        asked = list(_asked_for(lock, version))
        direct = {key for name, found in asked for key in (found, f"{name}@{found}")}
        pins = [_pin(key, package, key in direct) for key, package in packages.items() if not _is_own(key, package)]
        needed = (name for name, found in asked if re.fullmatch(r"\d[^@/]*", found))
        require_whole([pin.name for pin in pins], needed)
        yield from pins


def _plain_key(key: str, format_version: int) -> str:
    """A key, or the version that an importer resolved, as version 9 writes it and without its peers."""
    if format_version > 5:
        return key.partition("(")[0].removeprefix("/")
    if match := _KEY_OF_VERSION_5.fullmatch(key):
        return f"{match[1]}@{match[2]}"
    return key.partition("_")[0] if key[:1].isdigit() else key


def _asked_for(lock: dict[str, Any], format_version: int) -> Iterator[tuple[str, str]]:
    """Each direct name, with its version or, for an alias, its package's key. A lone project is its own importer."""
    for importer in (lock.get("importers") or {".": lock}).values():
        for group in _GROUPS if importer else ():
            for name, entry in (importer.get(group) or {}).items():
                yield name, _plain_key(entry if isinstance(entry, str) else entry["version"], format_version)


def _is_own(key: str, package: Any) -> bool:
    if not isinstance(package, dict):
        raise cut_short(f"nothing follows {key}")
    return "directory" in package.get("resolution", ()) or ("file:" in key and "version" not in package)


def _pin(key: str, package: dict[str, Any], is_direct: bool) -> Pin:
    """A package from git or an archive has an address in its key, and gives its version apart."""
    name, version = split_at_version(key)
    resolution = package.get("resolution", {})
    source = (
        repository_address(resolution["repo"]) if "repo" in resolution else git_source(resolution.get("tarball", ""))
    )
    return Pin(package.get("name", name), package.get("version", version), is_direct, source)
