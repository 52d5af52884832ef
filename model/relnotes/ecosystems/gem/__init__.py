"""Ruby gems."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.ecosystem import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.gem.lookup import GEM

    return GEM


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.gem import gemfile

    return (Format(r"Gemfile\.lock", gemfile.read),)


RECORD = Ecosystem(
    "gem",
    "a Ruby gem",
    _registry,
    _formats,
    language="Ruby",
    normalised=str,
    osv_name="RubyGems",
    manifests=(".gemspec",),
)
