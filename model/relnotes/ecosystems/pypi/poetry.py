"""`poetry.lock`, of Poetry 1 and 2. Only `pyproject.toml` says what is direct."""

from collections.abc import Iterator

from relnotes.ecosystems.manifests import names_in_pyproject
from relnotes.ecosystems.pins import Pin, cut_short, is_among, repository_address, require_format
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.syntax import parse_toml


def read(text: str, manifest: str | None) -> Iterator[Pin]:
    lock = parse_toml(text)
    if "metadata" not in lock:
        raise cut_short("it does not end with [metadata]")
    require_format(lock["metadata"].get("lock-version", 1), newest=2)
    direct = names_in_pyproject(manifest)
    for package in lock.get("package", ()):
        name, source = python_name(package["name"]), package.get("source", {})
        if source.get("type") != "directory":
            is_git = source.get("type") == "git"
            address = repository_address(source["url"], source.get("subdirectory")) if is_git else None
            yield Pin(name, package["version"], is_among(name, direct), address)
