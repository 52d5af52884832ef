"""PHP packages: composer.lock names each one's repository, else `composer show` does."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client, variables_for
from relnotes.ecosystems.registry import Links, Lookup, Registry
from relnotes.fetching.sharing import shared
from relnotes.storage.locations import typed_path

_COMPOSER = Client("composer", {}, says_unknown=r'Package "?\S+ not found', complaint=r"^In \S+ line \d+:\s+(.+)")


def _locked(lookup: Lookup) -> Links | None:
    entry = _locked_entry(lookup)
    return _links(entry) if entry else None


def _locked_entry(lookup: Lookup) -> object:
    for path in disk.matching(lookup.folders, "composer.lock", "vendor/composer/installed.json"):
        if entry := shared(("composer", path), partial(_packages_in, path)).get(lookup.name.lower()):
            return entry
    return None


def _packages_in(path: Path) -> dict[str, object]:
    lock = disk.parsed_json(disk.text_of(path))
    packages = (*disk.list_at(lock, "packages"), *disk.list_at(lock, "packages-dev"))
    return {disk.text_at(package, "name").lower(): package for package in packages}


def _shown(lookup: Lookup) -> Links:
    options = ("--all", "--format=json", "--no-plugins", "--no-scripts", "--no-interaction")
    package = disk.parsed_json(_COMPOSER.ask(["show", *options, "--", lookup.name], lookup))
    if not isinstance(package, dict):
        raise _COMPOSER.failure("its answer is not JSON")
    return _links(package)


def _registries_in(paths: Iterable[Path]) -> list[str]:
    """`repositories` is a list, or a table by name. Those of other types than "composer" hold one package each."""
    files = [disk.parsed_json(disk.text_of(path)) for path in paths]
    listed = (
        one
        for file in files
        for one in disk.list_at(file, "repositories") or disk.table_at(file, "repositories").values()
    )
    return [disk.text_at(one, "url") for one in listed if disk.text_at(one, "type") == "composer"]


def _project_registries(lookup: Lookup) -> list[str]:
    """The lockfile notes where Packagist is told of an install, which only its own packages have."""
    is_public = "packagist.org" in disk.text_at(_locked_entry(lookup), "notification-url")
    return [] if is_public else _registries_in(disk.matching(lookup.folders, "composer.json")[:1])


def _user_registries(lookup: Lookup) -> list[str]:
    homes = [variables_for(lookup).get("COMPOSER_HOME") or "~/.config/composer", "~/.composer"]
    return _registries_in(typed_path(home) / "config.json" for home in homes)


def _links(package: object) -> Links:
    return Links(
        repositories=disk.texts_at(package, "source.url", "support.source"),
        pages=disk.texts_at(package, "homepage", "support.issues"),
    )


COMPOSER = Registry(
    r"\w[\w.-]*/\w[\w.-]*",
    "VENDOR/NAME",
    _locked,
    _shown,
    of_project=_project_registries,
    of_user=_user_registries,
)
