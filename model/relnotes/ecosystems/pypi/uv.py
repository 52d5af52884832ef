"""`uv.lock`. The project is a package too, and what it depends on is direct."""

from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.pins import Pin, repository_address, require_format, require_whole
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.syntax import parse_toml

_OWN_SOURCES = {"editable", "virtual", "directory"}


def read(text: str, _manifest: str | None) -> Iterator[Pin]:
    lock = parse_toml(text)
    require_format(lock.get("version"), newest=1)
    packages = lock.get("package") or lock.get("distribution", [])  # the earliest releases of uv wrote the second
    require_whole([one["name"] for one in packages], (need["name"] for one in packages for need in _needs(one)))
    askers = [*filter(_is_own, packages), lock.get("manifest", {})]
    # A dependency gives its version only where its name is locked at several.
    direct = {(need["name"], need.get("version")) for asker in askers for need in _needs(asker)}
    is_known = bool(direct) or len(askers) > 1
    for package in packages:
        if not _is_own(package):
            name, version = package["name"], package["version"]
            is_direct = (name, None) in direct or (name, version) in direct
            address = _source(package).get("git")
            yield Pin(
                python_name(name), version, is_direct if is_known else None, address and repository_address(address)
            )


def _source(package: dict[str, Any]) -> dict[str, str]:
    source = package.get("source", {})
    return dict([source.split("+", 1)]) if isinstance(source, str) else source  # once written as "editable+."


def _is_own(package: dict[str, Any]) -> bool:
    return not _OWN_SOURCES.isdisjoint(_source(package))


def _needs(asker: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """What a package depends on, or the `[manifest]` of a workspace whose root is no package."""
    yield from asker.get("dependencies", ())
    yield from asker.get("requirements", ())
    for groups in ("optional-dependencies", "dev-dependencies", "dependency-groups"):
        for group in asker.get(groups, {}).values():
            yield from group
