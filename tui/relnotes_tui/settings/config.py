"""Read `config.toml`. A wrong setting is reported by name and skipped; a syntax error sets the whole file aside."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from relnotes.errors import SourceError, reason
from relnotes.storage import cache, locations
from relnotes.text.cleaning import clean, one_line
from relnotes.text.decoding import encoding_of
from relnotes_tui.settings.keymap import ACTIONS, key_named

OSV = "https://api.osv.dev"
_ERROR_LINE = re.compile(r"at line (\d+)")  # "Invalid value (at line 3, column 9)"


@dataclass(slots=True)
class Config:
    theme: str | None = None
    mouse: bool = True
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by action
    watch: tuple[str, ...] = ()  # words to look for in every project's notes
    sources: dict[str, str] = field(default_factory=dict)  # such as "pypi:quill" to "github:ink/quill"
    advisories: str | None = None  # the address of the OSV server, if they are asked for
    problems: list[str] = field(default_factory=list)
    is_unreadable: bool = False  # a setting that a gate rests on may have been set aside

    def complain(self, problem: str) -> None:
        self.problems.append(f"config.toml: {one_line(problem)}")


def read_config(themes: Collection[str] | None = None) -> Config:
    """Only the browser knows the `themes`. Without them the theme is not read."""
    config = Config()
    for name, value in _settings(config).items():
        match name, value:
            case "theme", _:
                _set_theme(value, themes, config)
            case "watch", _:
                _set_watch(value, config)
            case "mouse", _:
                _set_mouse(value, config)
            case "advisories", _:
                _set_advisories(value, config)
            case "keys", dict():
                for action, keys in value.items():
                    _bind(action, keys, config)
            case "sources", dict():
                for package, source in value.items():
                    _set_source(package, source, config)
            case _:
                config.complain(f"{name} is not a setting. Use theme, mouse, watch, advisories, [keys] or [sources].")
    return config


def _settings(config: Config) -> dict[str, object]:
    try:
        lines = _lines_of((locations.config_dir() / "config.toml").read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, SourceError) as error:
        problem = f"cannot be read: {reason(error) if isinstance(error, OSError) else error}."
    else:
        import tomllib  # most users have no such file

        try:
            return tomllib.loads("\n".join(lines) + "\n")
        except tomllib.TOMLDecodeError as error:
            problem = _syntax_problem(str(error), lines)
    config.complain(problem)
    config.is_unreadable = True
    return {}


def _lines_of(data: bytes) -> list[str]:
    """Each line is cleaned and stripped, because TOML refuses the wide and no-break spaces that some keyboards type."""
    slot = cache.slot("encoding", data, any_version=True)  # detecting it at every start would be slow
    text = data.decode(cache.cached(slot, lambda: encoding_of(data)), "replace")
    return [line.strip() for line in clean(text).splitlines()]


def _syntax_problem(message: str, lines: list[str]) -> str:
    """An error "at end of document", such as an unclosed list, is put on the last line that holds text."""
    found = _ERROR_LINE.search(message)
    number = min(int(found[1]), len(lines)) if found else len("\n".join(lines).rstrip().split("\n"))
    cause = message.partition(" (at")[0]
    return f"line {number} ({one_line(lines[number - 1], 60)}): {cause}. No setting applies until it is mended."


def _set_theme(value: object, themes: Collection[str] | None, config: Config) -> None:
    if themes is None:
        return
    name = str(value).strip().lower()
    config.theme = next((theme for theme in (name, f"textual-{name}") if theme in themes), None)
    if not config.theme:
        config.complain(f"theme {value!r} is unknown. Use one of {', '.join(sorted(themes))}.")


def _set_mouse(value: object, config: Config) -> None:
    if isinstance(value, bool):
        config.mouse = value
    else:
        config.complain(f"mouse = {value!r} is neither true nor false. Write it like mouse = false.")


def _set_advisories(value: object, config: Config) -> None:
    if isinstance(value, bool):
        config.advisories = OSV if value else None
    elif isinstance(value, str) and value.strip().lower().startswith(("https://", "http://")):
        config.advisories = value.strip().rstrip("/")
    else:
        config.complain(f"advisories = {value!r} is neither true, false nor the address of an OSV server.")
        config.is_unreadable = True


def _set_watch(value: object, config: Config) -> None:
    for word in _as_list(value):
        if isinstance(word, str) and word.strip():
            config.watch += (word.strip(),)
        else:
            config.complain(f'watch holds {word!r}, which is not a word. Write it like watch = ["TLS", "cgroup"].')


def _set_source(package: str, source: object, config: Config) -> None:
    if isinstance(source, str) and source.strip():
        config.sources[package.strip()] = source.strip()
    else:
        config.complain(f'sources.{package} is not a source. Write it like "pypi:quill" = "github:ink/quill".')


def _bind(action: str, value: object, config: Config) -> None:
    if all(action != known.id for known in ACTIONS):
        config.complain(f"keys.{action} is not an action. The manual's page on keys lists them.")
        return
    keys = [key_named(name) if isinstance(name, str) else None for name in _as_list(value)]
    taken = {key: other for other, bound in config.keys.items() for key in bound}
    if None in keys:
        config.complain(f'keys.{action} = {value!r} is not a key. Write it like "m", "ctrl+b" or ["m", "f2"].')
    elif clash := next((key for key in keys if key in taken), None):
        config.complain(f"keys.{action}: {clash!r} is already the key of keys.{taken[clash]}.")
    else:
        config.keys[action] = tuple(filter(None, keys))


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
