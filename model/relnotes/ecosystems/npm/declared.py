"""The Node.js version and the licence that a package declares."""

from relnotes.ecosystems import disk
from relnotes.ecosystems.declared import Declaration, Declarers, Need, first_text, version_file

_NODE = "Node.js"


def _package(text: str) -> Declaration:
    data = disk.parsed_json(text)
    need = Need(_NODE, "node", first_text(data, "engines.node", "volta.node"))
    return Declaration((need,), first_text(data, "license", "license.type"), first_text(data, "name"))


DECLARERS: Declarers = {"package.json": _package, ".nvmrc": version_file(_NODE), ".node-version": version_file(_NODE)}
