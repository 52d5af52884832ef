"""What the browser remembers between runs: recent sources, the place in each, and a theme from the palette.

All of it is a convenience, so a file that cannot be read or written is passed over in silence.
"""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from relnotes.loading.jobs import lasting_name, split_name
from relnotes.storage import locations
from relnotes.storage.atomic import write_atomically
from relnotes.text.cleaning import clean, one_line
from relnotes.workspace.overview import Focus
from relnotes.workspace.rows import ANY_PROJECT, RowId
from relnotes.workspace.tree import ALL
from relnotes_tui.settings.options import Options

FORMAT = 1
_MOST_VISITS = 50


class SavedView(NamedTuple):
    """Enough to come back to a view: it holds ids and names, which outlast a snapshot, and no positions."""

    focus: Focus
    node: tuple[str, ...] = ALL.path
    entry: RowId | None = None


def recent_sources() -> list[tuple[str, ...]]:
    return [tuple(visit["sources"]) for visit in _visits(_read())]


def first_view(options: Options, typed: str) -> SavedView:
    """Where the user left off, unless the command line or early typing asks for something else."""
    opening = options.opening
    view = SavedView(Focus(sort="pressing")) if opening.diff else _view_of(_last_visit(_sources(options)))
    asked = (opening.starts, opening.targets)
    if any(asked) and asked != (view.focus.starts, view.focus.targets):
        view = SavedView(Focus("", *asked, sort=view.focus.sort))
    if (query := typed or one_line(options.query)) and query != view.focus.query:
        view = SavedView(replace(view.focus, query=query))
    return view._replace(focus=replace(view.focus, show_hidden=True)) if options.show_hidden else view


def forgotten_match(options: Options) -> str:
    """A reminder, if the last visit matched files and this one does not. The place alone would look the same."""
    paths = () if options.opening.match else _texts(_last_visit(_sources(options)).get("match"))
    flags = [f"--match {one_line(path)}" for path in paths]
    return f"No files are matched. Last time you passed {' '.join(flags)}" if flags else ""


def remember_view(options: Options, view: SavedView) -> None:
    sources, memory, focus = _sources(options), _read(), view.focus
    if not sources or any(split_name(source)[1] == "-" for source in sources):
        return
    others = [visit for visit in _visits(memory) if tuple(visit["sources"]) != sources]
    visit = {"sources": sources, "match": options.opening.match, "path": view.node, "row": view.entry}
    visit |= {name: getattr(focus, name) for name in ("query", "starts", "targets", "show_hidden", "sort")}
    _write(memory | {"visits": [visit, *others][:_MOST_VISITS]})


def _sources(options: Options) -> tuple[str, ...]:
    return tuple(map(lasting_name, options.opening.sources))


def _last_visit(sources: tuple[str, ...]) -> dict[str, Any]:
    return next((visit for visit in _visits(_read()) if tuple(visit["sources"]) == sources), {})


def _view_of(visit: dict[str, Any]) -> SavedView:
    """A visit from before there were several projects has `from_version`, `to_version`, `node` and `entry`."""
    node, row = _texts(visit.get("node")), _texts(visit.get("row")) or (ANY_PROJECT, *_texts(visit.get("entry")))
    if len(node) > 1:
        node = ("section" if len(node) > 3 else node[0], ANY_PROJECT, *node[1:])
    focus = Focus(
        query="".join(_texts(visit.get("query"))),
        starts=_texts(visit.get("starts", visit.get("from_version"))),
        targets=_texts(visit.get("targets", visit.get("to_version"))),
        show_hidden=visit.get("show_hidden") is True,
        sort="".join(_texts(visit.get("sort"))),
    )
    return SavedView(focus, _texts(visit.get("path")) or node or ALL.path, RowId(*row) if len(row) == 2 else None)


def _texts(value: object) -> tuple[str, ...]:
    """The strings of a stored list, or a stored string alone."""
    return tuple(clean(one) for one in (value if isinstance(value, list) else [value]) if isinstance(one, str))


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
