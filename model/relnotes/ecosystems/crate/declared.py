"""The Rust version and the licence that a crate declares."""

from relnotes.ecosystems import disk
from relnotes.ecosystems.declared import Declaration, Declarers, Need, first_text, version_file

_RUST = "Rust"
_FIELDS = ("rust-version", "license")


def _cargo(text: str) -> Declaration:
    data = disk.parsed_toml(text)
    rust, licence = (first_text(data, f"package.{field}", f"workspace.package.{field}") for field in _FIELDS)
    inherits = any(disk.value_at(data, "package", field, "workspace") for field in _FIELDS)
    return Declaration((Need(_RUST, "rust-version", rust),), licence, first_text(data, "package.name"), inherits)


def _toolchain(text: str) -> Declaration:
    channel = first_text(disk.parsed_toml(text), "toolchain.channel")
    return Declaration((Need(_RUST, "channel", channel),)) if channel else version_file(_RUST)(text)


DECLARERS: Declarers = {"Cargo.toml": _cargo, "rust-toolchain.toml": _toolchain, "rust-toolchain": _toolchain}
