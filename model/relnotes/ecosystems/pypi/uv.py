"""`uv.lock`. The project is a package too, and what it depends on is direct."""

from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside, own_folder
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import (
    Pin,
    Wish,
    any_marker,
    archive_place,
    commit_in,
    repository_address,
    require_format,
    require_whole,
)
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.syntax import parse_toml

_OWN_SOURCES = ("editable", "virtual", "directory")
_FOR_DEVELOPMENT = ("dev-dependencies", "dependency-groups")


def read(text: str, _beside: Beside) -> Iterator[Pin | Wish]:
    lock = parse_toml(text)
    require_format(lock.get("version"), newest=1)
    packages = lock.get("package") or lock.get("distribution", [])  # the earliest releases of uv wrote the second
    require_whole([one["name"] for one in packages], (name for one in packages for name, _, _ in _needs(one)))
    graph = Graph()
    askers = [(".", lock["manifest"])] if any(_needs(lock.get("manifest", {}))) else []
    for package in packages:
        # A dependency gives its version only where its name is locked at several.
        source, keys = _source(package), {(package["name"], None), (package["name"], package.get("version"))}
        if folders := [source[kind] for kind in _OWN_SOURCES if kind in source]:
            graph.add_own(*keys)
            askers.append((own_folder(folders[0]), package))
            continue
        number = graph.add(_pin(package, source), *keys)
        for name, version, _ in _needs(package):
            graph.link(number, name, (name, version))
    graph.knows_direct = bool(askers)
    for folder, asker in askers:
        for name, version, group in _needs(asker):
            is_dev = group.startswith(_FOR_DEVELOPMENT)
            graph.ask(folder, name, (name, version), is_dev)
            if version and group:  # groups that conflict move one at a time
                graph.ask(folder, f"{name} in {group}", (name, version), is_dev, is_required=False)
    return graph.entries()


def _source(package: dict[str, Any]) -> dict[str, str]:
    source = package.get("source", {})
    return dict([source.split("+", 1)]) if isinstance(source, str) else source  # once written as "editable+."


def _pin(package: dict[str, Any], source: dict[str, str]) -> Pin:
    pin = Pin(
        python_name(package["name"]), package["version"], marker=any_marker(package.get("resolution-markers", ()))
    )
    if address := source.get("git"):
        return pin._replace(source=repository_address(address), commit=commit_in(address))
    archive = source.get("url") or source.get("path")
    return pin._replace(registry=archive_place(archive, pin.version) if archive else source.get("registry"))


def _needs(asker: dict[str, Any]) -> Iterator[tuple[str, str | None, str]]:
    """Each dependency's name and version, and the extra or the group that it is in, if any.

    The asker is a package, or the `[manifest]` of a script or of a workspace whose root is no package.
    """
    groups = [(asker.get(key, ()), "") for key in ("dependencies", "requirements")]
    for key in ("optional-dependencies", *_FOR_DEVELOPMENT):
        groups += [(group, f"{key}.{title}") for title, group in asker.get(key, {}).items()]
    return ((need["name"], need.get("version"), title) for group, title in groups for need in group)
