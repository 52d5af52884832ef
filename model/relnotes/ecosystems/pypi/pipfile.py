"""`Pipfile.lock`, in which each key but `_meta` is a group of packages, and `Pipfile`, which says what is direct."""

from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside, wishes_in
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import Pin, Wish, archive_place, pin_at_ref, repository_address, require_format
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.pypi.requirement import wishes_of_table
from relnotes.ecosystems.syntax import parse_json, parse_toml

_NO_GROUPS = ("source", "requires", "scripts", "pipenv")


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    groups = parse_json(text)
    meta = groups.pop("_meta")
    require_format(meta.get("pipfile-spec", 6), newest=6)
    indexes = {source.get("name"): source.get("url") for source in meta.get("sources", ())}
    graph = Graph()
    graph.ask_by_name(wishes_in(beside.text("Pipfile"), _declared))
    for title, group in groups.items():
        for written, package in group.items():
            pin = _pin(python_name(written), package, indexes)
            if pin.version and "path" not in package:
                graph.add(pin._replace(is_dev=title != "default"), pin.name)
            elif "://" in package.get("file", ""):
                yield Wish(pin.name, package["file"])
    yield from graph.entries()


def read_manifest(text: str, _beside: Beside) -> list[Wish]:
    indexes = " ".join(source["url"] for source in parse_toml(text).get("source", ()))
    return [wish._replace(registry=indexes or None) for wish in _declared(text)]


def _pin(name: str, package: dict[str, Any], indexes: dict[str, str]) -> Pin:
    """A package that names no index comes from the first."""
    pin = pin_at_ref(name, package.get("ref", ""))
    pin = pin._replace(version=package.get("version", "").lstrip("=") or pin.version)
    if "git" in package:
        return pin._replace(source=repository_address(package["git"], package.get("subdirectory")))
    if "file" in package and pin.version:
        return pin._replace(registry=archive_place(package["file"], pin.version))
    return pin._replace(registry=indexes.get(package.get("index", "")) or next(iter(indexes.values()), None))


def _declared(text: str) -> list[Wish]:
    groups = ((title, group) for title, group in parse_toml(text).items() if title not in _NO_GROUPS)
    return [wish for title, group in groups for wish in wishes_of_table(group, title != "packages")]
