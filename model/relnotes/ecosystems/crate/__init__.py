"""Rust crates."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.ecosystem import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.crate.lookup import CRATE

    return CRATE


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.crate import cargo

    return (Format(r"Cargo\.lock", cargo.read),)


RECORD = Ecosystem(
    "crate",
    "a Rust crate",
    _registry,
    _formats,
    language="Rust",
    normalised=lambda name: name.lower().replace("_", "-"),
    osv_name="crates.io",
    manifests=("Cargo.toml",),
)
