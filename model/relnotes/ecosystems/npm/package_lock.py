"""`package-lock.json`. Version 1 nests `dependencies`, later ones list `packages` by folder, and 2 has both."""

from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside, own_folder, wishes_in
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.npm.node import GROUPS, OWN, resolved_pin, split_at_version
from relnotes.ecosystems.npm.package_json import declared
from relnotes.ecosystems.pins import Pin, Wish, require_format, version_of_ref
from relnotes.ecosystems.syntax import parse_json

_MODULES = "node_modules/"


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    """A folder outside `node_modules` is the project or a workspace, and a link leads to one of those."""
    lock, graph = parse_json(text), Graph()
    is_flat = require_format(lock.get("lockfileVersion", 1), newest=4) > 2 or "packages" in lock
    packages = lock["packages"] if is_flat else dict(_flattened(lock, ""))
    graph.knows_direct = any(_MODULES not in folder for folder in packages)
    if not any(group in packages.get("", ()) for group in GROUPS):
        wishes = wishes_in(beside.text("package.json"), declared)
        graph.knows_direct |= wishes is not None
        for wish in wishes or ():
            graph.ask(".", wish.name, _MODULES + wish.name, wish.is_dev, is_required=False)
    for folder, package in packages.items():
        needs = [(name, group) for group in GROUPS for name in package.get(group, ())]
        name = package.get("name") or folder.rpartition(_MODULES)[2]  # an alias gives the real name
        if _MODULES not in folder:
            for need, group in needs:
                key = _installed_at(need, folder, packages)
                graph.ask(own_folder(folder), need, key, group == "devDependencies", group in GROUPS[:2])
        elif package.get("link"):
            graph.add_own(folder)
        elif "version" not in package:
            yield Wish(name, package.get("resolved") or "")
        else:
            pin = resolved_pin(name, package["version"], package.get("resolved") or "")
            number = graph.add(pin._replace(is_dev=package.get("dev") or None), folder)
            for need, group in needs:
                asked = "" if group == "peerDependencies" else need
                graph.link(number, asked, _installed_at(need, folder, packages), group == "dependencies")
    yield from graph.entries()


def _installed_at(name: str, folder: str, packages: dict[str, Any]) -> str:
    """Where Node finds a package: in the nearest `node_modules` from the folder upwards."""
    while folder and f"{folder}/{_MODULES}{name}" not in packages:
        folder = folder.rpartition("/")[0]
    return f"{folder}/{_MODULES}{name}".removeprefix("/")


def _flattened(parent: dict[str, Any], start: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The packages of version 1 as later versions list them. There, `version` may be an alias or an address."""
    for key, package in parent.get("dependencies", {}).items():
        name, version, resolved = key, package.get("version", ""), package.get("resolved")
        if version.startswith("npm:"):
            name, version = split_at_version(version.removeprefix("npm:"))
        if ":" in version:
            version, resolved = version_of_ref(version.partition("#")[2]), version
        requires = package.get("requires")
        flat = {"name": name, "resolved": resolved, "link": OWN.match(resolved or ""), "dev": package.get("dev")}
        flat |= {"version": version} if version else {}
        yield f"{start}{_MODULES}{key}", flat | {"dependencies": requires if isinstance(requires, dict) else {}}
        yield from _flattened(package, f"{start}{_MODULES}{key}/")
