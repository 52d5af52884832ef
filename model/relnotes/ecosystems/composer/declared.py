"""The PHP version and the licence that a package declares."""

from relnotes.ecosystems import disk
from relnotes.ecosystems.declared import Declaration, Declarers, Need, first_text


def _composer(text: str) -> Declaration:
    data = disk.parsed_json(text)
    need = Need("PHP", "php", first_text(data, "config.platform.php", "require.php"))
    licence = first_text(data, "license") or " OR ".join(map(str, disk.list_at(data, "license")))
    return Declaration((need,), licence, first_text(data, "name"))


DECLARERS: Declarers = {"composer.json": _composer}
