"""Programs that are pinned by a version alone: under a Renovate comment, in a git address, or by a chart."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem

if TYPE_CHECKING:
    from relnotes.ecosystems.registry import Registry
    from relnotes.ecosystems.scanning import PinScanner


def _registry() -> "Registry":
    from relnotes.ecosystems.app.lookup import APP

    return APP


def _scanner() -> "PinScanner":
    from relnotes.ecosystems.app.files import SCANNER

    return SCANNER


RECORD = Ecosystem("app", "a program", _registry, scanner=_scanner)
