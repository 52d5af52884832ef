"""`composer.lock`. It names each package's repository, and `composer.json` says what is direct."""

from collections.abc import Iterator

from relnotes.ecosystems.manifests import names_in_composer_json
from relnotes.ecosystems.pins import Pin, is_among, repository_address, without_v
from relnotes.ecosystems.syntax import parse_json


def read(text: str, manifest: str | None) -> Iterator[Pin]:
    lock = parse_json(text)
    direct = names_in_composer_json(manifest)
    for package in [*lock["packages"], *(lock.get("packages-dev") or ())]:
        name, source = package["name"].lower(), package.get("source") or {}
        if (package.get("dist") or {}).get("type") != "path":
            address = repository_address(source["url"]) if source.get("type") == "git" else None
            yield Pin(name, without_v(package["version"]), is_among(name, direct), address)
