"""`Pipfile.lock`. Each key but `_meta` is a group of packages, and `Pipfile` says what is direct."""

from collections.abc import Iterator

from relnotes.ecosystems.manifests import names_in_pipfile
from relnotes.ecosystems.pins import Pin, is_among, repository_address, require_format, version_of_ref
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.syntax import parse_json


def read(text: str, manifest: str | None) -> Iterator[Pin]:
    groups = parse_json(text)
    require_format(groups.pop("_meta").get("pipfile-spec", 6), newest=6)
    direct = names_in_pipfile(manifest)
    for group in groups.values():
        for written, package in group.items():
            name, address = python_name(written), package.get("git")
            version = package.get("version", "").lstrip("=") or version_of_ref(package.get("ref", ""))
            if version and "path" not in package:
                source = address and repository_address(address, package.get("subdirectory"))
                yield Pin(name, version, is_among(name, direct), source)
