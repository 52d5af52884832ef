"""`package.json`: the dependencies that it declares, and the package manager that it pins."""

import re
from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.npm.node import GROUPS, OWN
from relnotes.ecosystems.pins import Wish
from relnotes.ecosystems.syntax import parse_json

_EXACT = re.compile(r"[=v]?(\d+\.\d+\.\d+(?:-[\w.-]+)?)")
_MANAGER = re.compile(r"(\w+)@(\d[\w.-]*)")  # pnpm@9.1.0+sha512.00


def read(text: str, _beside: Beside) -> Iterator[Wish]:
    manifest = parse_json(text)
    overrides = (manifest.get("overrides"), manifest.get("resolutions"), manifest.get("pnpm", {}).get("overrides"))
    wishes = [*wishes_of(manifest), *(wish for table in overrides for wish in _overridden(table or {}))]
    yield from (Wish(wish.name) if OWN.match(wish.text) else wish for wish in wishes)
    if manager := _MANAGER.match(str(manifest.get("packageManager"))):
        is_berry = manager[1] == "yarn" and not manager[2].startswith("1.")
        yield Wish("@yarnpkg/cli" if is_berry else manager[1], manager[2], True, manager[2], is_apart=True)


def declared(text: str) -> Iterator[Wish]:
    return wishes_of(parse_json(text))


def wishes_of(manifest: dict[str, Any]) -> Iterator[Wish]:
    for group in GROUPS:
        for name, text in (manifest.get(group) or {}).items():
            yield wish_of(name, str(text), group == "devDependencies")


def _overridden(table: dict[str, Any]) -> Iterator[Wish]:
    """A key may be a path to a package, and npm nests its tables."""
    for key, value in table.items():
        yield from _overridden(value) if isinstance(value, dict) else [Wish(key, str(value))]


def wish_of(name: str, text: str, is_dev: bool | None) -> Wish:
    exact = _EXACT.fullmatch(text)
    return Wish(name, text or "*", is_dev, exact[1] if exact else None)
