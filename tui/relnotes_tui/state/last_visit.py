"""What the browser remembers between runs: recent sources, the place in each, and a theme from the palette.

All of it is a convenience, so a file that cannot be read or written is passed over in silence.
"""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from relnotes.sources.spelling import origin_of
from relnotes.storage import locations
from relnotes.storage.atomic import write_atomically
from relnotes.text.cleaning import clean, one_line
from relnotes_tui.settings.options import Options

FORMAT = 1
_MOST_VISITS = 50


class SavedView(NamedTuple):
    """Enough to come back to a view: it holds ids and names, which outlast a snapshot, and no positions."""

    query: str = ""
    from_version: str | None = None
    to_version: str | None = None
    sort: str = "release"
    node: tuple[str, ...] = ("all",)
    entry: str | None = None


def recent_sources() -> list[tuple[str, ...]]:
    return [tuple(visit["sources"]) for visit in _visits(_read())]


def first_view(options: Options, typed: str) -> SavedView:
    """Where the user left off, unless the command line or early typing asks for something else."""
    view = _last_view(_sources(options))
    asked = (options.request.from_version, options.request.to_version)
    if any(asked) and asked != (view.from_version, view.to_version):
        view = SavedView("", *asked, sort=view.sort)
    query = typed or one_line(options.query)
    return view._replace(query=query, node=SavedView().node, entry=None) if query and query != view.query else view


def forgotten_match(options: Options) -> str:
    """A reminder, if the last visit matched files and this one does not. The place alone would look the same."""
    paths = None if options.match else _last_visit(_sources(options)).get("match")
    flags = [f"--match {one_line(str(path))}" for path in paths] if isinstance(paths, list) else []
    return f"No files are matched. Last time you passed {' '.join(flags)}" if flags else ""


def _sources(options: Options) -> tuple[str, ...]:
    return tuple(map(origin_of, options.request.sources))


def _last_visit(sources: tuple[str, ...]) -> dict[str, Any]:
    return next((visit for visit in _visits(_read()) if tuple(visit["sources"]) == sources), {})


def _last_view(sources: tuple[str, ...]) -> SavedView:
    visit = _last_visit(sources)
    texts: dict[str, Any] = {name: clean(visit[name]) for name in SavedView._fields if isinstance(visit.get(name), str)}
    node = visit.get("node")
    return SavedView(**texts)._replace(node=tuple(map(str, node)) if isinstance(node, list) else SavedView().node)


def remember_view(options: Options, view: SavedView) -> None:
    sources, memory = _sources(options), _read()
    if "-" in sources:
        return
    others = [visit for visit in _visits(memory) if tuple(visit["sources"]) != sources]
    visit = {"sources": sources, "match": options.match, **view._asdict()}
    _write(memory | {"visits": [visit, *others][:_MOST_VISITS]})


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
