"""Helm charts."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem

if TYPE_CHECKING:
    from relnotes.ecosystems.registry import Registry
    from relnotes.ecosystems.scanning import Companion, HeldAt, PinScanner
    from relnotes.fetching.request import Request


def _registry() -> "Registry":
    from relnotes.ecosystems.helm.lookup import HELM

    return HELM


def _scanner() -> "PinScanner":
    from relnotes.ecosystems.helm.files import SCANNER

    return SCANNER


def _split_source(typed: str) -> tuple[str, str | None]:
    address, _, name = typed.rstrip("/").rpartition("/")
    return (name, address) if "://" in address else (typed, None)


def _newest(request: "Request", name: str) -> str | None:
    from relnotes.ecosystems.helm.metadata import newest

    return newest(request, name)


def _application(request: "Request", name: str, held: "HeldAt | None") -> "Companion | None":
    from relnotes.ecosystems.helm.application import application_of

    return application_of(request, name, held)


RECORD = Ecosystem(
    "helm",
    "a Helm chart",
    _registry,
    scanner=_scanner,
    split_source=_split_source,
    manifests=("Chart.yaml", "Chart.template.yaml", "Chart.tmpl.yaml"),
    tag_words=("helm", "chart", "charts"),
    release_file="Chart.yaml",
    newest=_newest,
    companion=_application,
)
