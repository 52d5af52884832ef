"""PHP packages."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.ecosystem import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.composer.lookup import COMPOSER

    return COMPOSER


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.composer import composer_lock

    return (Format(r"composer\.lock", composer_lock.read, "composer.json"),)


RECORD = Ecosystem(
    "composer",
    "a PHP package",
    _registry,
    _formats,
    language="PHP",
    osv_name="Packagist",
    manifests=("composer.json",),
)
