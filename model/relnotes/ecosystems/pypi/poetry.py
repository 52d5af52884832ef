"""`poetry.lock`, of Poetry 1 and 2. Only `pyproject.toml` says what is direct."""

from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import (
    Pin,
    Wish,
    any_marker,
    archive_place,
    commit_in,
    cut_short,
    repository_address,
    require_format,
)
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.pypi.pyproject import direct_wishes
from relnotes.ecosystems.syntax import parse_toml


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    lock = parse_toml(text)
    if "metadata" not in lock:
        raise cut_short("it does not end with [metadata]")
    require_format(lock["metadata"].get("lock-version", 1), newest=2)
    graph = Graph()
    graph.ask_by_name(direct_wishes(beside))
    for package in lock.get("package", ()):
        name, source = python_name(package["name"]), package.get("source", {})
        needs = {python_name(written): wish for written, wish in package.get("dependencies", {}).items()}
        if source.get("type") == "directory":
            graph.add_own(name)
            for need in needs:
                graph.ask(name, need, need, is_dev=_is_dev(package), is_required=False)
            continue
        number = graph.add(_pin(name, package, source), name)
        for need, wish in needs.items():
            graph.link(number, need, need, is_required=isinstance(wish, str))  # a table may hold a marker
    return graph.entries()


def _pin(name: str, package: dict[str, Any], source: dict[str, str]) -> Pin:
    markers = package.get("markers", "")  # or one for each group
    marker = markers if isinstance(markers, str) else any_marker(markers.values())
    pin = Pin(name, package["version"], is_dev=_is_dev(package), marker=marker)
    if source.get("type") == "git":
        commit = commit_in(source.get("resolved_reference") or source.get("reference"))
        return pin._replace(source=repository_address(source["url"], source.get("subdirectory")), commit=commit)
    is_archive = source.get("type") in ("url", "file")
    return pin._replace(registry=archive_place(source["url"], pin.version) if is_archive else source.get("url", ""))


def _is_dev(package: dict[str, Any]) -> bool | None:
    """Poetry 2 lists a package's groups, and Poetry before 1.5 gave it a category."""
    groups = package.get("groups") or ([package["category"]] if "category" in package else [])
    return "main" not in groups if groups else None
