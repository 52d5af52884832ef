"""Read deployment files leniently: templates are blanked out, and YAML inside a string is opened."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.syntax import YamlText
from relnotes.ecosystems.yaml_tree import documents, key_paths, nodes, text_at, without_templates

Slot = tuple[str, ...]

_HOLDS_YAML = re.compile(r"values(?:Content)?|patch|.*\.ya?ml")
_DOCUMENT_START = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)


@lru_cache(maxsize=8)  # each ecosystem scans the same text
def manifests(text: str) -> list[Any]:
    """The documents that parse. One that does not hides no other."""
    with suppress(UnreadableError):
        return documents(without_templates(text))
    found, lines_before = [], 0
    for part in _DOCUMENT_START.split(text):
        found += _documents_at(without_templates(part), lines_before) or _documents_at(part, lines_before)
        lines_before += part.count("\n")
    return found


@lru_cache(maxsize=2)
def mappings(text: str) -> list[tuple[Slot, dict[YamlText, Any]]]:
    """Each mapping of a file with the way to it, which starts with its document's kind and name."""
    return list(_mappings(text))


def _mappings(text: str) -> Iterator[tuple[Slot, dict[YamlText, Any]]]:
    for document in manifests(text):
        start = (text_at(document, "kind"), text_at(document, "metadata", "name"))
        for path, node in nodes(document):
            if isinstance(node, dict):
                yield (*start, *path), node
                for key in (key for key in node if isinstance(node[key], str) and _HOLDS_YAML.fullmatch(key)):
                    inner = nodes(opened(node, key))
                    yield from (((*start, *path, key, *way), one) for way, one in inner if isinstance(one, dict))


def opened(mapping: Any, key: str) -> Any:
    """The value under a key. If that is a string, the YAML in it, with the lines that it has in the file."""
    value = mapping.get(key) if isinstance(mapping, dict) else None
    if not isinstance(value, YamlText):
        return value
    key_line = next(one for one in mapping if one == key).line
    is_block = value.line - key_line >= max(1, value.count("\n"))
    found = _documents_at(without_templates(value), key_line + is_block, is_one_line=not is_block)
    return found[0] if found else None


def is_kind(node: Any, kind: str) -> bool:
    return text_at(node, "kind") == kind


def _documents_at(text: str, first_line: int, is_one_line: bool = False) -> list[Any]:
    try:
        found = documents(str(text))  # the parser takes no subclass
    except UnreadableError:
        return []
    keys_and_values = (one for path, value in key_paths(found) for one in (path[-1], value))
    listed = (one for _, node in nodes(found) if isinstance(node, list) for one in node)
    for scalar in {id(one): one for one in (*keys_and_values, *listed) if isinstance(one, YamlText)}.values():
        scalar.line = first_line + (0 if is_one_line else scalar.line)
    return found
