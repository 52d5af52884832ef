"""`composer.lock`, which names each package's repository, and `composer.json`, which says what is direct."""

import re
from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside, wishes_in
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import Pin, Wish, commit_in, repository_address, without_v
from relnotes.ecosystems.syntax import parse_json

# https://github.com/desk/ink.git, git@github.com:desk/ink, https://api.github.com/repos/desk/ink/zipball/3b4bc03
_PLACE = re.compile(
    r"(?:\w+://|git@)(?:[^/@]*@)?(?:api\.)?(?P<host>[^/:]+)"
    r"(?:(?<=github\.com)[/:](?:repos/)?(?P<repository>[^/]+/[^/]+?)(?:\.git)?(?:/|$))?"
)


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    lock, graph = parse_json(text), Graph()
    graph.ask_by_name(wishes_in(beside.text("composer.json"), _declared))
    for is_dev, packages in ((False, lock["packages"]), (True, lock.get("packages-dev") or ())):
        for package in packages:
            if (package.get("dist") or {}).get("type") != "path":
                pin = _pin(package)._replace(is_dev=is_dev)
                number = graph.add(pin, pin.name)
                for need in map(str.lower, package.get("require", ())):
                    graph.link(number, need, need, is_required=False)  # another package may replace it
    yield from graph.entries()
    places = {_foreign_archive(package) for package in (*lock["packages"], *(lock.get("packages-dev") or ()))}
    yield from (Wish("", f"the download address {place}") for place in sorted(filter(None, places)))


def read_manifest(text: str, _beside: Beside) -> Iterator[Wish]:
    return _declared(text)


def _pin(package: dict[str, Any]) -> Pin:
    pin, source = Pin(package["name"].lower(), without_v(package["version"])), package.get("source") or {}
    if source.get("type") == "git":
        return pin._replace(source=repository_address(source["url"]), commit=commit_in(source.get("reference")))
    archive = package.get("dist") or {}
    host = re.match(r"\w+://[^/]+", archive.get("url") or "")
    return pin._replace(registry=host[0] if host else None, commit=commit_in(archive.get("reference")))


def _foreign_archive(package: dict[str, Any]) -> str | None:
    """Composer installs the archive. Where it is from, if that is not the repository that the package names."""
    archive = _PLACE.match((package.get("dist") or {}).get("url") or "")
    source = _PLACE.match((package.get("source") or {}).get("url") or "")
    if not (archive and source):
        return None
    if archive["host"] != source["host"]:
        return archive["host"]
    is_same = not archive["repository"] or archive["repository"].lower() == (source["repository"] or "").lower()
    return None if is_same else f"{archive['host']}/{archive['repository']}"


def _declared(text: str) -> Iterator[Wish]:
    """A name without a vendor is PHP itself or an extension."""
    manifest = parse_json(text)
    for group in ("require", "require-dev"):
        for name, wish in (manifest.get(group) or {}).items():
            exact = re.fullmatch(r"v?(\d+\.\d+\.\d+)", wish)
            if "/" in name:
                yield Wish(name.lower(), wish, group == "require-dev", exact[1] if exact else None)
