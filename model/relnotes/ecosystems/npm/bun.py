"""`bun.lock`: JSON with trailing commas. A package's key is its place in `node_modules`, as in `desk/@lamps/wick`."""

import re
from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside, own_folder
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.npm.node import GROUPS, OWN, resolved_pin, split_at_version
from relnotes.ecosystems.pins import Pin, Wish, require_format, version_of_ref
from relnotes.ecosystems.syntax import parse_json

_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+")|,(?=\s*[}\]])')  # a string is matched to be kept
_STEP = re.compile(r"(?:@[^/]+/)?[^/]+")


def read(text: str, _beside: Beside) -> Iterator[Pin | Wish]:
    lock, graph = parse_json(_TRAILING_COMMA.sub(r"\1", text)), Graph()
    require_format(lock.get("lockfileVersion"), newest=2)
    packages = lock.get("packages", {})
    graph.knows_direct = "workspaces" in lock
    for folder, workspace in lock.get("workspaces", {}).items():
        for name, key, group in _needs(workspace, workspace.get("name", "") if folder else "", packages):
            graph.ask(own_folder(folder), name, key, group == "devDependencies", group in GROUPS[:2])
    for key, (descriptor, *rest) in packages.items():
        name, resolved = split_at_version(descriptor)
        if OWN.match(resolved) or resolved == "root:":
            graph.add_own(key)
        elif not (pin := _pin(name, resolved, rest)).version:
            yield Wish(name, resolved)
        else:
            number = graph.add(pin, key)
            for need, found, group in _needs(next((one for one in rest if isinstance(one, dict)), {}), key, packages):
                graph.link(number, "" if group == "peerDependencies" else need, found, group == "dependencies")
    yield from graph.entries()


def _pin(name: str, resolved: str, rest: list[Any]) -> Pin:
    """A registry's package has its address next, which is empty for the default. One from git has no version."""
    if resolved[:1].isdigit():
        return resolved_pin(name, resolved, rest[0]) if rest[0] else Pin(name, resolved, registry="")
    pin = resolved_pin(name, "-", resolved)
    return pin._replace(version=version_of_ref(pin.commit or resolved.partition("#")[2]))


def _needs(package: dict[str, Any], key: str, packages: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each dependency's name, the key of the nearest package of that name, and its group."""
    steps = _STEP.findall(key)
    for group in GROUPS:
        for name in package.get(group, ()):
            places = ("/".join([*steps[:depth], name]) for depth in range(len(steps), 0, -1))
            yield name, next((place for place in places if place in packages), name), group
