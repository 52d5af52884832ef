"""Rust crates: Cargo.toml in a vendor folder or in cargo's cache, else `cargo info`."""

import os
import re
import tomllib
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client
from relnotes.ecosystems.ecosystem import Links, Lookup, Registry
from relnotes.storage.locations import typed_path

_CARGO = Client(
    "cargo",
    {"RUSTUP_AUTO_INSTALL": "0", "CARGO_TERM_COLOR": "never", "CARGO_NET_RETRY": "1"},
    says_unknown=r"could not find `\S+` in registry",
    complaint=r"^error: (.+)",
)
_FIELD = re.compile(r"^(repository|homepage): (\S+)$", re.MULTILINE)


def _normalised(name: str) -> str:
    return name.lower().replace("_", "-")


def _unpacked(lookup: Lookup) -> Links | None:
    cargo_home = typed_path(os.environ.get("CARGO_HOME") or "~/.cargo")
    stores = [*(folder / "vendor" for folder in lookup.folders), *disk.matching([cargo_home], "registry/src/*")]
    name = re.sub("[-_]", "[-_]", lookup.name)
    folders = disk.matching(stores, name, f"{name}-[0-9]*")
    return next(filter(None, (_links_in(folder, lookup.name) for folder in disk.newest_first(folders))), None)


def _links_in(folder: Path, name: str) -> Links | None:
    try:
        manifest = tomllib.loads(disk.text_of(folder / "Cargo.toml"))
    except (ValueError, RecursionError):
        return None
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
    fields = dict(_FIELD.findall(_CARGO.ask(["info", "--registry=crates-io", "--", lookup.name], lookup)))
    return _unpacked(lookup) or Links(disk.texts_at(fields, "repository"), disk.texts_at(fields, "homepage"))


CRATE = Registry(r"\w[\w-]*", "NAME", _unpacked, _asked, normalised=_normalised)
