"""`pylock.toml` and `pylock.NAME.toml` (PEP 751). Only `pyproject.toml` says what is direct."""

from collections.abc import Iterator

from relnotes.ecosystems.manifests import names_in_pyproject
from relnotes.ecosystems.pins import Pin, is_among, repository_address, require_format, version_of_ref
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.syntax import parse_toml


def read(text: str, manifest: str | None) -> Iterator[Pin]:
    lock = parse_toml(text)
    require_format(lock.get("lock-version"), newest=1)
    direct = names_in_pyproject(manifest)
    for package in lock.get("packages", ()):
        name, vcs = python_name(package["name"]), package.get("vcs", {})
        version = package.get("version") or version_of_ref(vcs.get("commit-id", ""))
        if version and "directory" not in package:
            is_git = vcs.get("type") == "git" and "url" in vcs
            address = repository_address(vcs["url"], vcs.get("subdirectory")) if is_git else None
            yield Pin(name, version, is_among(name, direct), address)
