"""`config.toml`. A mistake is reported by the name of its setting, and the rest still applies."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from textual.keys import Keys

from relnotes.errors import SourceError, reason
from relnotes.storage import locations
from relnotes.text.cleaning import one_line
from relnotes.text.decoding import NotNotesError, decode
from relnotes_tui.settings.keymap import ACTIONS

_KEY = re.compile(r"(?:(?:ctrl|shift|alt|meta|super)\+)*(?P<name>\w+)")
_KEY_ALIASES = {"esc": "escape", "return": "enter", "pgup": "pageup", "pgdn": "pagedown", " ": "space"}


@dataclass(slots=True)
class Config:
    theme: str | None = None
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def complain(self, problem: str) -> None:
        self.problems.append(f"config.toml: {one_line(problem)}")


def read_config(themes: Collection[str]) -> Config:
    config = Config()
    try:
        text = decode((locations.config_dir() / "config.toml").read_bytes(), "it")
    except (FileNotFoundError, NotADirectoryError, NotNotesError):
        return config
    except (OSError, SourceError) as error:
        config.complain(f"cannot be read: {reason(error) if isinstance(error, OSError) else error}.")
        return config
    for name, value in _settings(text, config).items():
        if name == "theme" and isinstance(value, str) and (theme := _theme(value, themes)):
            config.theme = theme
        elif name == "theme":
            config.complain(f"theme {value!r} is unknown. Use one of {', '.join(sorted(themes))}.")
        elif name == "keys" and isinstance(value, dict):
            for action, keys in value.items():
                _bind(action, keys, config)
        else:
            config.complain(f"{name} is not a setting. Use theme, or a [keys] table.")
    return config


def _settings(text: str, config: Config) -> dict[str, object]:
    """Parse the file, leaving out each line that is not TOML."""
    import tomllib  # most users have no such file

    lines = text.split("\n")
    while True:
        try:
            return tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"at line (\d+)", str(error))
            number = min(int(place[1]), len(lines)) if place else len(lines)
            number = next(n for n in range(number, 0, -1) if lines[n - 1].strip())
            config.complain(
                f"line {number} is ignored ({one_line(lines[number - 1], 60)}): {str(error).partition(' (at')[0]}."
            )
            lines[number - 1] = ""


def _theme(name: str, themes: Collection[str]) -> str | None:
    name = name.strip().lower()
    return next((theme for theme in (name, f"textual-{name}") if theme in themes), None)


def _bind(action: str, value: object, config: Config) -> None:
    if all(action != known.id for known in ACTIONS):
        config.complain(f"keys.{action} is not an action. The manual's page on keys lists them.")
        return
    keys = [_key(name) for name in (value if isinstance(value, list) else [value])]
    taken = {key: other for other, bound in config.keys.items() for key in bound}
    if None in keys:
        config.complain(f'keys.{action} = {value!r} is not a key. Write it like "m", "ctrl+b" or ["m", "f2"].')
    elif clash := next((key for key in keys if key in taken), None):
        config.complain(f"keys.{action}: {clash!r} is already the key of keys.{taken[clash]}.")
    else:
        config.keys[action] = tuple(filter(None, keys))


def _key(name: object) -> str | None:
    if not isinstance(name, str):
        return None
    name = name.strip() or name
    name = _KEY_ALIASES.get(name.lower(), name if len(name) == 1 else name.lower())
    if len(name) == 1:
        return name if name.isprintable() else None
    if re.fullmatch(r"shift\+[a-z]", name):
        return name[-1].upper()
    match = _KEY.fullmatch(name)
    return name if match and (len(match["name"]) == 1 or match["name"] in {key.value for key in Keys}) else None
