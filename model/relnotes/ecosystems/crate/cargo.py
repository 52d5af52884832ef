"""`Cargo.lock`, versions 1 to 4. A crate without a `source` is the project's own, and what it depends on is direct."""

from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.pins import Pin, cut_short, repository_address, require_format, require_whole
from relnotes.ecosystems.syntax import parse_toml


def read(text: str, _manifest: str | None) -> Iterator[Pin]:
    lock = parse_toml(text)
    require_format(lock.get("version", 1), newest=4)
    crates = [*lock.get("package", ()), *([lock["root"]] if "root" in lock else ())]
    if not crates:
        raise cut_short("it lists no crate")
    require_whole([crate["name"] for crate in crates], (need[0] for crate in crates for need in _needs(crate)))
    own = [crate for crate in crates if "source" not in crate]
    direct = {need for crate in own for need in _needs(crate)}
    for crate in crates:
        if source := crate.get("source"):
            name, version = crate["name"], crate["version"]
            is_direct = (name,) in direct or (name, version) in direct
            address = repository_address(source) if source.startswith("git+") else None  # else it is an index
            yield Pin(name, version, is_direct if own else None, address)


def _needs(crate: dict[str, Any]) -> list[tuple[str, ...]]:
    """A dependency is "knot", "knot 1.0.9" or "knot 1.0.9 (SOURCE)"."""
    return [tuple(need.split()[:2]) for need in crate.get("dependencies", ())]
