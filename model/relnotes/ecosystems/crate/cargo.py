"""`Cargo.lock`, versions 1 to 4, and `Cargo.toml`. A crate without a `source` is the project's own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.graph import Graph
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
from relnotes.ecosystems.syntax import parse_toml

_GROUPS = ("dependencies", "build-dependencies", "dev-dependencies")
_RANGE_KEYS = ("version", "registry", "git", "branch", "tag", "rev")
_SERIES = re.compile(r"[=^~ ]*((?:0\.)*\d+)")  # 2 of "^2.1", and 0.7 of "0.7.3"


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    lock = parse_toml(text)
    require_format(lock.get("version", 1), newest=4)
    crates = [*lock.get("package", ()), *([lock["root"]] if "root" in lock else ())]
    if not crates:
        raise cut_short("it lists no crate")
    require_whole([crate["name"] for crate in crates], (need[0] for crate in crates for need in _needs(crate)))
    graph, (is_dev, renames) = Graph(), _from_manifests(beside)
    for crate in crates:
        name, keys = crate["name"], ((crate["name"],), (crate["name"], crate.get("version")))
        if source := crate.get("source"):
            number = graph.add(_pin(name, crate["version"], source), *keys)
            for need in _needs(crate):
                graph.link(number, need[0], need)
        else:
            graph.knows_direct = True
            graph.add_own(*keys)
            for need in _needs(crate):
                aliases = (alias for alias, wish in renames if _may_resolve_to(wish, *need))
                for called in (need[0], *aliases):
                    graph.ask(name, called, need, is_dev.get((name, need[0])))
    return graph.entries()


def read_manifest(text: str, _beside: Beside) -> Iterator[Wish]:
    manifest = parse_toml(text)
    patches = ({"dependencies": table} for table in manifest.get("patch", {}).values())
    return (wish for one in (manifest, *patches) for _, wish in _declared(one))


def _pin(name: str, version: str, source: str) -> Pin:
    kind, _, address = source.partition("+")
    if kind == "git":
        return Pin(name, version, source=repository_address(address), commit=commit_in(address))
    return Pin(name, version, registry=address)


def _needs(crate: dict[str, Any]) -> list[tuple[str, ...]]:
    """A dependency is "knot", "knot 1.0.9" or "knot 1.0.9 (SOURCE)"."""
    return [tuple(need.split()[:2]) for need in crate.get("dependencies", ())]


def _declared(manifest: dict[str, Any]) -> Iterator[tuple[str, Wish]]:
    """Each dependency with its key. A crate in a folder, or one whose range is the workspace's, has no text."""
    for table in (manifest, manifest.get("workspace", {}), *manifest.get("target", {}).values()):
        for group in _GROUPS:
            for name, value in table.get(group, {}).items():
                fields = value if isinstance(value, dict) else {"version": value}
                text = "" if "path" in fields else " ".join(fields[key] for key in _RANGE_KEYS if key in fields)
                exact = re.fullmatch(r"= *(\d+\.\d+\.\d\S*)", text)
                yield name, Wish(fields.get("package", name), text, group == _GROUPS[-1], exact[1] if exact else None)


def _may_resolve_to(wish: Wish, name: str, version: str = "") -> bool:
    """The lockfile gives a version only if it has several. Then the range's compatible series tells them apart."""
    series = _SERIES.match(wish.text)
    return wish.name == name and (not version or not series or f"{version}.".startswith(f"{series[1]}."))


def _from_manifests(beside: Beside) -> tuple[dict[tuple[str, str], bool], set[tuple[str, Wish]]]:
    """What the lockfile omits: whether a crate needs a dependency only for development, and the renamed ones."""
    is_dev: dict[tuple[str, str], bool] = {}
    renames: set[tuple[str, Wish]] = set()
    for text in beside.texts_below("Cargo.toml").values():
        with suppress(UnreadableError, *WRONG_SHAPE):
            manifest = parse_toml(text)
            renames |= {(alias, wish) for alias, wish in _declared(manifest) if alias != wish.name}
            for _, wish in _declared(manifest | {"workspace": {}}):
                key = manifest["package"]["name"], wish.name
                is_dev[key] = is_dev.get(key, True) and bool(wish.is_dev)
    return is_dev, renames
