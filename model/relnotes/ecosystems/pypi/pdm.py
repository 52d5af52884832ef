"""`pdm.lock`. `pyproject.toml` says what is direct, and which index a package is bound to."""

from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import (
    Pin,
    UnreadableError,
    Wish,
    archive_place,
    commit_in,
    cut_short,
    repository_address,
    require_format,
)
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.pypi.pyproject import direct_wishes
from relnotes.ecosystems.pypi.requirement import wish_of
from relnotes.ecosystems.syntax import parse_toml


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    lock = parse_toml(text)
    if "metadata" not in lock:
        raise cut_short("it has no [metadata]")
    require_format(lock["metadata"].get("lock_version", 1), newest=4)
    graph, indexes = Graph(), _indexes(beside)
    graph.ask_by_name(direct_wishes(beside))
    for package in lock.get("package", ()):  # a package is listed again for each set of extras
        name = python_name(package["name"])
        if "path" in package and not package["path"].endswith((".whl", ".gz", ".zip")):
            graph.add_own(name)
            continue
        pin = _pin(name, package, indexes)
        if groups := package.get("groups"):  # any other group may be an extra, which only the manifest tells
            pin = pin._replace(is_dev=False if "default" in groups else None if graph.knows_direct else True)
        number = graph.add(pin, name)
        for line in package.get("dependencies", ()):
            if (need := wish_of(line).name) != name:
                graph.link(number, need, need, is_required=";" not in line)
    return graph.entries()


def _pin(name: str, package: dict[str, Any], indexes: list[dict[str, Any]]) -> Pin:
    pin = Pin(name, package["version"], marker=package.get("marker", ""))
    if "git" in package:
        address = repository_address(package["git"], package.get("subdirectory"))
        return pin._replace(source=address, commit=commit_in(package.get("revision")))
    if archive := package.get("url") or package.get("path"):
        return pin._replace(registry=archive_place(archive, pin.version))
    bound = [one for one in indexes if any(fnmatchcase(name, glob) for glob in one.get("include_packages", ()))]
    chosen = bound or [one for one in indexes if one.get("name") == "pypi"]
    return pin._replace(registry=chosen[0].get("url") if chosen else "")


def _indexes(beside: Beside) -> list[dict[str, Any]]:
    with suppress(UnreadableError, KeyError):
        return list(parse_toml(beside.text("pyproject.toml") or "")["tool"]["pdm"]["source"])
    return []
