"""Walk a YAML file as mappings, lists and text. Keys and scalars know their lines."""

import re
from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.syntax import YamlText, parse_yaml

KeyPath = tuple[YamlText, ...]

TEMPLATED = "$(template)"  # stands for a template's expression
_EXPRESSION = r"\{\{(?:(?!\{\{).){0,2000}?\}\}|\{%(?:(?!\{%).){0,2000}?%\}"
_LINE_OF_EXPRESSIONS = re.compile(rf"^[ \t]*(?:(?>{_EXPRESSION})[ \t]*)+$", re.MULTILINE | re.DOTALL)
_MOST_REPEATS = 50_000  # of keys that aliases share; a few nested aliases can stand for billions


def documents(text: str) -> list[Any]:
    """Each document, with `<<` merged. Raises `UnreadableError` if the text is not YAML."""
    try:
        found = parse_yaml(text, with_places=True)
    except (KeyError, RecursionError):
        raise UnreadableError("has an unknown alias, or is nested too deeply") from None
    if "<<" in text:
        for mapping in reversed([node for _, node in nodes(found) if isinstance(node, dict) and "<<" in node]):
            merged = mapping.pop("<<")
            for other in merged if isinstance(merged, list) else [merged]:
                mapping |= {key: value for key, value in entries(other).items() if key not in mapping}
    return found


def without_templates(text: str) -> str:
    """Blank out Go and Jinja template expressions, so that the rest parses. Lines keep their numbers."""
    if "{{" not in text and "{%" not in text:
        return text
    text = _LINE_OF_EXPRESSIONS.sub(lambda found: "\n" * found[0].count("\n"), text)
    return re.sub(_EXPRESSION, lambda found: TEMPLATED + "".join(re.findall(r"\n *", found[0])), text, flags=re.DOTALL)


def line_of(scalar: YamlText) -> int:
    """The line of a key or a one-line value, counted from 1."""
    return scalar.line + 1


def entries(node: Any, *keys: str) -> dict[YamlText, Any]:
    """The mapping under the keys; empty if there is none."""
    found = _under(node, keys)
    return found if isinstance(found, dict) else {}


def items(node: Any, *keys: str) -> list[Any]:
    """The list under the keys; empty if there is none."""
    found = _under(node, keys)
    return found if isinstance(found, list) else []


def text_at(node: Any, *keys: str) -> str:
    """The scalar under the keys; empty if there is none, or it is null."""
    found = _under(node, keys)
    return found if isinstance(found, str) and found not in ("null", "~") else ""


def first_text(node: Any, *alternatives: str) -> str:
    """The scalar under the first of these keys that has one."""
    return next(filter(None, (text_at(node, key) for key in alternatives)), "")


def nodes(root: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each mapping and list once, in order, with the way to it. An item of a list goes by its `name`, if it has one."""
    seen: set[int] = set()
    waiting: list[tuple[tuple[str, ...], Any]] = [((), root)]
    while waiting:
        path, node = waiting.pop()
        if not isinstance(node, dict | list) or id(node) in seen:
            continue
        seen.add(id(node))
        yield path, node
        inner = node.items() if isinstance(node, dict) else [(text_at(item, "name"), item) for item in node]
        waiting += [((*path, key), value) for key, value in reversed(inner)]


def key_paths(root: Any) -> Iterator[tuple[KeyPath, Any]]:
    """Each key with the keys above it, and its value. Lists add nothing to a path."""
    seen: set[int] = set()
    repeats = 0
    waiting: list[tuple[KeyPath, Any]] = [((), root)]
    while waiting:
        path, node = waiting.pop()
        if not isinstance(node, dict | list):
            continue
        if id(node) in seen and (repeats := repeats + len(node) + 1) > _MOST_REPEATS:
            continue
        seen.add(id(node))
        if isinstance(node, dict):
            inner = [((*path, key), value) for key, value in node.items()]
            yield from inner
        else:
            inner = [(path, item) for item in node]
        waiting += reversed(inner)


def _under(node: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node
