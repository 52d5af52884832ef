"""From a lockfile's bytes to text, and from JSON, TOML or YAML to plain values. Each parser is imported on use."""

import codecs
import re
from collections.abc import Iterable
from typing import Any

from relnotes.ecosystems.pins import UnreadableError

_DEEPEST_YAML = 100
_CONFLICT_MARKER = re.compile(r"^(?:<{7,}|>{7,})(?: |$)", re.MULTILINE)
# One line for each wheel makes up nine tenths of a Python lockfile, and of the time that it takes to parse.
_DOWNLOAD_LINES = re.compile(r'^(?: +\{ ?(?:url|file) = ".*\},\n)+', re.MULTILINE)


class YamlText(str):
    """A scalar that knows where it ends, so that the comment after it can be found."""

    line: int
    column: int


def as_text(data: bytes) -> str:
    """Lockfiles are UTF-8, except that `pip freeze > requirements.txt` writes UTF-16 in PowerShell."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise UnreadableError("is not text", "Restore it, or save it as UTF-8.")
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT_MARKER.search(text)):
        line = text.count("\n", 0, marker.start()) + 1
        raise UnreadableError(f"has a conflict marker at line {line}", "Resolve the conflict first.")
    return text


def parse_json(text: str) -> Any:
    import json

    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise _invalid("JSON", f"line {error.lineno}") from None


def parse_toml(text: str) -> dict[str, Any]:
    """Of a Python lockfile's lines for wheels, only the first of each package is kept."""
    import tomllib

    try:
        return tomllib.loads(
            _DOWNLOAD_LINES.sub(lambda run: run[0].partition("\n")[0] + "\n" * run[0].count("\n"), text)
        )
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"(?<=\(at )line \d+", str(error))
        raise _invalid("TOML", place[0] if place else "its end") from None


def parse_yaml(text: str, with_places: bool = False) -> list[Any]:
    """Each document. All scalars stay text, since `1.10` is a version; `with_places` makes them `YamlText`."""
    import yaml

    try:
        return _yaml_documents(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)), with_places)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise _invalid("YAML", f"line {mark.line + 1}" if mark else "a control character") from None


def comment_after(value: YamlText, lines: list[str]) -> str:
    return lines[value.line][value.column :].partition("#")[2] if value.line < len(lines) else ""


def _yaml_documents(events: Iterable[Any], with_places: bool) -> list[Any]:
    """PyYAML's own builder takes several times as long, and overflows the stack on deep nesting."""
    import yaml

    anchors: dict[str | None, Any] = {}
    items: list[Any] = []
    outer: list[tuple[list[Any], str | None]] = []  # for each open collection, its parent's items and its anchor
    for event in events:
        if isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = _placed(event) if with_places else event.value
            items.append(anchors[event.anchor])
        elif isinstance(event, yaml.AliasEvent):
            items.append(anchors[event.anchor])
        elif isinstance(event, yaml.CollectionStartEvent):
            outer.append((items, event.anchor))
            items = []
            if len(outer) > _DEEPEST_YAML:
                raise RecursionError
        elif isinstance(event, yaml.CollectionEndEvent):
            value = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items
            items, anchor = outer.pop()
            anchors[anchor] = value
            items.append(value)
    return items


def _mapping(items: list[Any]) -> dict[str, Any]:
    """A template's `{{ name }}` parses as a mapping whose key is a mapping. Such a key is dropped."""
    return {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}


def _placed(event: Any) -> YamlText:
    text = YamlText(event.value)
    text.line, text.column = event.end_mark.line, event.end_mark.column
    return text


def _invalid(language: str, place: str) -> UnreadableError:
    return UnreadableError(f"is not valid {language} at {place}")
