"""Rust crates: Cargo.toml in a vendor folder or in cargo's cache, else `cargo info`."""

import glob
import os
import re
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client, variables_for
from relnotes.ecosystems.crate import RECORD
from relnotes.ecosystems.registry import Links, Lookup, Registry
from relnotes.ecosystems.registry_choice import private_registries
from relnotes.storage.locations import typed_path

_CARGO = Client(
    "cargo",
    {"RUSTUP_AUTO_INSTALL": "0", "CARGO_TERM_COLOR": "never", "CARGO_NET_RETRY": "1"},
    says_unknown=r"could not find `\S+` in registry",
    complaint=r"^error: (.+)",
)
_REGISTRY_VARIABLE = re.compile(r"CARGO_REGISTRIES_(\w+)_INDEX")
_FIELD = re.compile(r"^(repository|homepage): (\S+)$", re.MULTILINE)


def _normalised(name: str) -> str:
    return name.lower().replace("_", "-")


def _cargo_home() -> Path:
    return typed_path(os.environ.get("CARGO_HOME") or "~/.cargo")


def _user_registries(lookup: Lookup) -> dict[str, str]:
    """The name that the user's settings give each index."""
    settings = disk.toml_of(_cargo_home() / "config") or disk.toml_of(_cargo_home() / "config.toml")
    names = {disk.text_at(table, "index"): name for name, table in disk.table_at(settings, "registries").items()}
    variables = ((_REGISTRY_VARIABLE.fullmatch(name), index) for name, index in variables_for(lookup).items())
    return names | {index: found[1].lower() for found, index in variables if found}


def _unpacked(lookup: Lookup) -> Links | None:
    """Cargo's cache has a folder HOST-HASH for each registry. A private crate's namesake may be in another."""
    private = private_registries(RECORD, lookup)
    hosts = [glob.escape(re.sub(r"^.*?://(?:[^/]*@)?|[:/].*", "", address)) for address in private] or ["*"]
    cached = disk.matching([_cargo_home()], *(f"registry/src/{host}-*" for host in hosts))
    stores = [*(folder / "vendor" for folder in lookup.folders), *cached]
    name = re.sub("[-_]", "[-_]", lookup.name)
    folders = disk.matching(stores, name, f"{name}-[0-9]*")
    return next(filter(None, (_links_in(folder, lookup.name) for folder in disk.newest_first(folders))), None)


def _links_in(folder: Path, name: str) -> Links | None:
    manifest = disk.toml_of(folder / "Cargo.toml")
    if _normalised(disk.text_at(manifest, "package", "name")) != _normalised(name):
        return None
    return Links(
        repositories=disk.texts_at(manifest, "package.repository"),
        pages=disk.texts_at(manifest, "package.homepage"),
        folder=disk.text_at(disk.parsed_json(disk.text_of(folder / ".cargo_vcs_info.json")), "path_in_vcs"),
        import_names=disk.texts_at(manifest, "lib.name"),  # the crate md-5 is md5 in code
    )


def _asked(lookup: Lookup) -> Links:
    """To answer, cargo unpacks the crate in its cache, which tells more than it prints.

    Unless the default registry is named, cargo refuses a user who has replaced it with a mirror.
    """
    registry = _user_registries(lookup)[lookup.registries[0]] if lookup.registries else "crates-io"
    fields = dict(_FIELD.findall(_CARGO.ask(["info", f"--registry={registry}", "--", lookup.name], lookup)))
    return _unpacked(lookup) or Links(disk.texts_at(fields, "repository"), disk.texts_at(fields, "homepage"))


CRATE: Registry = Registry(
    r"\w[\w-]*",
    "NAME",
    _unpacked,
    _asked,
    of_user=_user_registries,
)
