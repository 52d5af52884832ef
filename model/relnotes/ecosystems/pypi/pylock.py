"""`pylock.toml` and `pylock.NAME.toml` (PEP 751). Only `pyproject.toml` says what is direct."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import Pin, Wish, archive_place, pin_at_ref, repository_address, require_format
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.pypi.pyproject import direct_wishes
from relnotes.ecosystems.syntax import parse_toml

_VERSION_IN_FILE = re.compile(r"-(\d[^-/]*)(?:(?:-[^-/]+){3,4}\.whl|\.tar\.gz|\.zip)$")  # quill-1.2-py3-none-any.whl
_GROUP = re.compile(r"""["']([\w.-]+)["'] in dependency_groups""")


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    lock = parse_toml(text)
    require_format(lock.get("lock-version"), newest=1)
    packages, wishes, graph = lock.get("packages", ()), direct_wishes(beside), Graph()
    if wishes and not any("dependencies" in package for package in packages):
        # Without the graph, any package may need a development tool too.
        wishes = [wish._replace(is_dev=None) if wish.is_dev else wish for wish in wishes]
    graph.ask_by_name(wishes)
    for package in (one for one in packages if "directory" not in one):
        pin = _pin(package)
        if not pin.version:
            yield Wish(pin.name, " ".join(_addresses(package)) or "*")
            continue
        if groups := set(_GROUP.findall(package.get("marker", ""))):
            pin = pin._replace(is_dev=groups.isdisjoint({"default", "main"}) and " in extras" not in package["marker"])
        number = graph.add(pin, pin.name, (pin.name, pin.version))
        for need in package.get("dependencies", ()):
            name = python_name(need.get("name", ""))
            graph.link(number, name, (name, need["version"]) if "version" in need else name)
    yield from graph.entries()


def _pin(package: dict[str, Any]) -> Pin:
    vcs, addresses = package.get("vcs", {}), _addresses(package)
    pin = pin_at_ref(python_name(package["name"]), vcs.get("commit-id", ""))
    in_files = (found[1] for address in addresses if (found := _VERSION_IN_FILE.search(unquote(address))))
    pin = pin._replace(
        version=package.get("version") or pin.version or next(in_files, ""), marker=package.get("marker", "")
    )
    if vcs.get("type") == "git" and "url" in vcs:
        return pin._replace(source=repository_address(vcs["url"], vcs.get("subdirectory")))
    if "archive" in package and addresses and pin.version:
        return pin._replace(registry=archive_place(addresses[0], pin.version))
    hosts = (found[0] for address in addresses if (found := re.match(r"\w+://[^/]+", address)))
    return pin._replace(registry=package.get("index") or next(hosts, None))


def _addresses(package: dict[str, Any]) -> list[str]:
    files = (package.get("archive", {}), package.get("sdist", {}), *package.get("wheels", ())[:1])
    return [file[key] for file in files for key in ("url", "path", "name") if key in file]
