"""`memory.json`: what the browser remembers between runs. Light to import, because the loader waits for it.

All of it is a convenience, so a file that cannot be read or written is passed over in silence.
"""

import json
from contextlib import suppress
from typing import Any

from relnotes.storage import locations

FORMAT = 1


def read() -> dict[str, Any]:
    try:
        memory = json.loads((locations.state_dir() / "memory.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return memory if isinstance(memory, dict) else {}


def update(**values: object) -> None:
    """A file of a newer format is left as it is."""
    from relnotes.storage.atomic import write_atomically

    if (memory := read()).get("format", FORMAT) == FORMAT:
        with suppress(OSError):
            text = json.dumps({"format": FORMAT, **memory, **values})
            write_atomically(locations.state_dir() / "memory.json", text.encode())


def strings(value: object) -> tuple[str, ...]:
    """The strings of a stored list, or a stored string alone."""
    return tuple(one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str))


def records(value: object) -> list[dict[str, Any]]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def chosen_theme(configured: str | None) -> str | None:
    """The palette's choice holds until `config.toml` names another theme."""
    memory = read()
    return str(memory["theme"]) if "theme" in memory and memory.get("configured_theme") == configured else configured


def remember_theme(theme: str, configured: str | None) -> None:
    update(theme=theme, configured_theme=configured)
