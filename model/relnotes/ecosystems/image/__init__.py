"""Container images."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem

if TYPE_CHECKING:
    from relnotes.ecosystems.registry import Registry
    from relnotes.ecosystems.scanning import PinScanner
    from relnotes.fetching.request import Request


def _registry() -> "Registry":
    from relnotes.ecosystems.image.lookup import IMAGE

    return IMAGE


def _scanner() -> "PinScanner":
    from relnotes.ecosystems.image.files import SCANNER

    return SCANNER


def _normalised(name: str) -> str:
    from relnotes.ecosystems.image.reference import ImageReference

    return "/".join(ImageReference(name.lower()).host_and_path)


def _split_source(typed: str) -> tuple[str, str | None]:
    from relnotes.ecosystems.image.reference import parse_reference

    image = parse_reference(typed)
    return (image.name, typed) if image and image.name != typed else (typed, None)


def _newest(request: "Request", name: str) -> str | None:
    from relnotes.ecosystems.image.lookup import newest

    return newest(request, name)


RECORD = Ecosystem(
    "image",
    "a container image",
    _registry,
    scanner=_scanner,
    normalised=_normalised,
    split_source=_split_source,
    has_moving_tags=True,
    newest=_newest,
)
