"""What the browser remembers between runs: recent sources, the place in each, and a theme from the palette.

All of it is a convenience, so a file that cannot be read or written is passed over in silence.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from relnotes import locations
from relnotes.atomic import write_atomically

FORMAT = 1
_MOST_PLACES = 50


@dataclass(frozen=True, slots=True)
class Place:
    query: str = ""
    from_version: str | None = None
    to_version: str | None = None
    sort: str = "release"
    node: tuple[str, ...] = ("all",)
    entry: str | None = None


def recent_sources() -> list[tuple[str, ...]]:
    return [tuple(visit["sources"]) for visit in _visits(_read())]


def last_place(sources: tuple[str, ...]) -> Place:
    visit = next((visit for visit in _visits(_read()) if tuple(visit["sources"]) == sources), {})
    texts = {one.name: visit[one.name] for one in fields(Place) if isinstance(visit.get(one.name), str)}
    node = visit.get("node")
    return replace(Place(**texts), node=tuple(map(str, node)) if isinstance(node, list) else Place().node)


def remember_place(sources: tuple[str, ...], place: Place) -> None:
    memory = _read()
    others = [visit for visit in _visits(memory) if tuple(visit["sources"]) != sources]
    _write(memory | {"visits": [{"sources": sources, **asdict(place)}, *others][:_MOST_PLACES]})


def chosen_theme(configured: str | None) -> str | None:
    """The palette's choice holds until `config.toml` names another theme."""
    memory = _read()
    return str(memory["theme"]) if "theme" in memory and memory.get("configured_theme") == configured else configured


def remember_theme(theme: str, configured: str | None) -> None:
    _write(_read() | {"theme": theme, "configured_theme": configured})


def _visits(memory: dict[str, Any]) -> list[dict[str, Any]]:
    visits = memory.get("visits")
    return [
        visit
        for visit in (visits if isinstance(visits, list) else [])
        if isinstance(visit, dict) and isinstance(visit.get("sources"), list)
        if all(isinstance(source, str) for source in visit["sources"])
    ]


def _read() -> dict[str, Any]:
    try:
        memory = json.loads((locations.state_dir() / "memory.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return memory if isinstance(memory, dict) else {}


def _write(memory: dict[str, Any]) -> None:
    if memory.get("format", FORMAT) == FORMAT:
        with suppress(OSError):
            write_atomically(locations.state_dir() / "memory.json", json.dumps({"format": FORMAT, **memory}).encode())
