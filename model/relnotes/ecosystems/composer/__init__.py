"""PHP packages."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.declared import Declarers
    from relnotes.ecosystems.registry import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.composer.lookup import COMPOSER

    return COMPOSER


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.composer import composer_lock

    return (
        Format(r"composer\.lock", composer_lock.read),
        Format(r"composer\.json", composer_lock.read_manifest, is_manifest=True),
    )


def _declarers() -> "Declarers":
    from relnotes.ecosystems.composer.declared import DECLARERS

    return DECLARERS


RECORD = Ecosystem(
    "composer",
    "a PHP package",
    _registry,
    _formats,
    declarers=_declarers,
    language="PHP",
    public_registries=("packagist.org", "repo.packagist.org"),
    osv_name="Packagist",
    manifests=("composer.json",),
)
