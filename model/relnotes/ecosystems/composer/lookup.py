"""PHP packages: composer.lock names each one's repository, else `composer show` does."""

from functools import partial
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client
from relnotes.ecosystems.ecosystem import Links, Lookup, Registry
from relnotes.fetching.sharing import shared

_COMPOSER = Client("composer", {}, says_unknown=r'Package "?\S+ not found', complaint=r"^In \S+ line \d+:\s+(.+)")


def _locked(lookup: Lookup) -> Links | None:
    for path in disk.matching(lookup.folders, "composer.lock", "vendor/composer/installed.json"):
        if links := shared(("composer", path), partial(_packages_in, path)).get(lookup.name.lower()):
            return links
    return None


def _packages_in(path: Path) -> dict[str, Links]:
    lock = disk.parsed_json(disk.text_of(path))
    packages = (*disk.list_at(lock, "packages"), *disk.list_at(lock, "packages-dev"))
    return {disk.text_at(package, "name").lower(): _links(package) for package in packages}


def _shown(lookup: Lookup) -> Links:
    options = ("--all", "--format=json", "--no-plugins", "--no-scripts", "--no-interaction")
    package = disk.parsed_json(_COMPOSER.ask(["show", *options, "--", lookup.name], lookup))
    if not isinstance(package, dict):
        raise _COMPOSER.failure("its answer is not JSON")
    return _links(package)


def _links(package: object) -> Links:
    return Links(
        repositories=disk.texts_at(package, "source.url", "support.source"),
        pages=disk.texts_at(package, "homepage", "support.issues"),
    )


COMPOSER = Registry(r"\w[\w.-]*/\w[\w.-]*", "VENDOR/NAME", _locked, _shown)
