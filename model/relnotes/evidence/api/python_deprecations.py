"""How Python code says that something is deprecated: a decorator, a docstring, or a warning that is always given."""

import re
from typing import TYPE_CHECKING

from relnotes.evidence.code.syntax import parts_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_OF_PARAMETERS = re.compile(r"arg|param|kw|option|renam|positional|keyword|passing|default|behavio", re.IGNORECASE)
_WARNER = re.compile(r"(?:^|\.)_*warn(?:_external|_explicit)?$")
_CATEGORY = re.compile(r"Deprecat|FutureWarning|RemovedIn|\bdeprecated\b")
_DIRECTIVE = re.compile(r"^( *)\.\. deprecated::.*((?:\n\1 +.*)*)", re.MULTILINE)
_IS_GIVEN = re.compile(r"(\w+)(?: (?:is not|!=) [\w.]+)?|[\"'](\w+)[\"'] in \w+")


def decorators_of(node: "Node") -> list[str]:
    """The last name of each, without its arguments."""
    return [text_of(one)[1:].partition("(")[0].rpartition(".")[2].strip() for one in _decorators(node)]


def _decorators(node: "Node") -> "list[Node]":
    return parts_of(node.parent)[:-1] if node.parent and node.parent.type == "decorated_definition" else []


def declared_deprecation(node: "Node") -> str | None:
    """The advice in a function's or class's decorator or docstring, unless that is only about its parameters."""
    for decorator, name in zip(_decorators(node), decorators_of(node), strict=True):
        if "deprecat" in name.lower() and not _OF_PARAMETERS.search(name):
            return _message(decorator)
    first = next(iter(parts_of(node, "body")), None)
    if first and first.named_child_count and first.named_children[0].type == "string":
        for found in _DIRECTIVE.finditer(text_of(first)):
            if (
                len(found[1]) == first.start_point[1]
                and not _OF_PARAMETERS.search(found[0])
                and "``" not in found[2][:30].split(" ``")[0]
            ):
                return ""
    return None


def warning_in(block: "Node | None") -> str | None:
    """The message of a deprecation warning that the block gives before it can return."""
    for statement in parts_of(block):
        call = statement.named_child(0) if statement.type == "expression_statement" else None
        if call and call.type == "call":
            callee = text_of(call, "function")
            if _WARNER.search(callee) and _CATEGORY.search(text_of(call, "arguments")):
                return _message(call)
            if (
                re.search(r"(?:^|\.|warn_|emit_)_?deprecated?(?:_?warning)?$|deprecation_?warn", callee, re.IGNORECASE)
                and block
                and block.type != "module"
            ):
                return _message(call)
        elif statement.type.endswith("_statement") and re.search(r"\breturn\b", text_of(statement)):
            break
    return None


def deprecated_keywords(function: "Node") -> dict[str, str]:
    """The parameters that give a warning whenever they are passed, as under `if app is not None:`."""
    found = {}
    for statement in parts_of(function, "body"):
        test = _IS_GIVEN.fullmatch(text_of(statement, "condition")) if statement.type == "if_statement" else None
        if test and (advice := warning_in(statement.child_by_field_name("consequence"))) is not None:
            found[test[1] or test[2]] = advice
    return found


def _message(node: "Node") -> str:
    """A call's first argument, if that is a plain sentence."""
    call = node.named_children[0] if node.type == "decorator" else node
    first = next(iter(parts_of(call, "arguments")), None)
    strings = parts_of(first) if first and first.type == "concatenated_string" else [first] if first else []
    pieces = [piece for string in strings for piece in parts_of(string)[1:-1]]
    is_plain = all(string.type == "string" for string in strings) and all(
        one.type == "string_content" for one in pieces
    )
    message = "".join(map(text_of, pieces)) if is_plain else ""
    return message if " " in message else ""
