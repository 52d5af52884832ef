"""Ruby gems."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.declared import Declarers
    from relnotes.ecosystems.registry import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.gem.lookup import GEM

    return GEM


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.gem import gemfile

    return (
        Format(r"Gemfile[^/]*\.lock|[^/]+\.gemfile\.lock|gems\.locked", gemfile.read),
        Format(r"Gemfile|gems\.rb|[^/]+\.gem(?:spec|file)", gemfile.read_manifest, is_manifest=True),
    )


def _declarers() -> "Declarers":
    from relnotes.ecosystems.gem.declared import DECLARERS

    return DECLARERS


RECORD = Ecosystem(
    "gem",
    "a Ruby gem",
    _registry,
    _formats,
    checksums=(r"\n  (\S+) \((\S+)\) sha256=(\w+)",),
    declarers=_declarers,
    language="Ruby",
    normalised=str,
    public_registries=("rubygems.org",),
    osv_name="RubyGems",
    manifests=(".gemspec",),
)
