"""Rust crates."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.declared import Declarers
    from relnotes.ecosystems.registry import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.crate.lookup import CRATE

    return CRATE


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.crate import cargo

    return (
        Format(r"Cargo\.lock", cargo.read),
        Format(r"Cargo\.toml", cargo.read_manifest, is_manifest=True),
    )


def _declarers() -> "Declarers":
    from relnotes.ecosystems.crate.declared import DECLARERS

    return DECLARERS


RECORD = Ecosystem(
    "crate",
    "a Rust crate",
    _registry,
    _formats,
    checksums=(r'name = "(.+)"\nversion = "(.+)"\nsource = .*\nchecksum = "(.+)"',),
    declarers=_declarers,
    language="Rust",
    normalised=lambda name: name.lower().replace("_", "-"),
    public_registries=("github.com/rust-lang/crates.io-index", "index.crates.io"),
    osv_name="crates.io",
    manifests=("Cargo.toml",),
)
