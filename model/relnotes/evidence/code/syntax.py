"""Parse source code with tree-sitter, and read the parameters of a function in each language."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from relnotes.evidence.code.uses import Parameter, Signature

if TYPE_CHECKING:
    from tree_sitter import Language, Node


def parse(source: bytes, grammar: str) -> "Node":
    from tree_sitter import Parser

    return Parser(_language(grammar)).parse(source).root_node


@cache
def _language(grammar: str) -> "Language":
    from tree_sitter import Language

    module, _, function = grammar.partition(".")
    return Language(getattr(import_module(module), function)())


def text_of(node: "Node | None", field: str = "") -> str:
    """The text of a node, or of one of its fields."""
    node = node.child_by_field_name(field) if node and field else node
    return node.text.decode(errors="replace") if node and node.text else ""


def parts_of(node: "Node | None", field: str = "") -> "list[Node]":
    """The named children of a node, or of one of its fields, without comments."""
    node = node.child_by_field_name(field) if node and field else node
    return [child for child in node.named_children if not child.is_extra] if node else []


def python_signature(function: "Node", is_method: bool) -> Signature:
    parameters: list[Parameter] = []
    by_position, takes_more, takes_any_keyword = True, False, False
    for node in parts_of(function, "parameters"):
        name = text_of(node.named_children[0] if node.type.endswith("parameter") else node)
        if name == "/":
            parameters = [one._replace(by_name=False) for one in parameters]
        elif name.startswith("**"):
            takes_any_keyword = True
        elif name.startswith("*"):
            by_position, takes_more = False, name != "*"
        else:
            parameters.append(Parameter(name, "default" not in node.type, by_position, by_name=True))
    has_self = is_method and bool(parameters) and parameters[0].by_position
    return Signature(tuple(parameters[has_self:]), takes_more, takes_any_keyword)


def go_signature(function: "Node") -> Signature:
    listed = parts_of(function, "parameters")
    parameters = [
        Parameter(text_of(name), type=text_of(node, "type"))
        for node in listed
        if node.type == "parameter_declaration"
        for name in _go_names(node)
    ]
    result = function.child_by_field_name("result")
    is_list = result is not None and result.type == "parameter_list"
    results = sum(len(_go_names(node)) for node in parts_of(result)) if is_list else int(result is not None)
    return Signature(tuple(parameters), any(node.type.startswith("variadic") for node in listed), results=results)


def go_method(method: "Node") -> str:
    """What a type must have to implement an interface's method: "Name/number of parameters"."""
    return f"{text_of(method, 'name')}/{sum(len(_go_names(node)) for node in parts_of(method, 'parameters'))}"


def _go_names(declaration: "Node") -> "list[Node | None]":
    return [*declaration.children_by_field_name("name")] or [None]


def rust_generics(listed: "Node | None") -> tuple[int, int]:
    """How many lifetimes and how many types stand in `<'a, T>`."""
    parts = [text_of(part) for part in parts_of(listed) if part.type != "type_binding"]
    lifetimes = sum(part.startswith("'") for part in parts)
    return lifetimes, len(parts) - lifetimes


def rust_signature(function: "Node") -> Signature:
    listed = [node for node in parts_of(function, "parameters") if node.type == "parameter"]
    generic = {text_of(part, "name") for part in parts_of(function, "type_parameters")}
    types = ("" if (kind := text_of(node, "type")) in generic else kind for node in listed)
    parameters = [Parameter(text_of(node, "pattern"), type=kind) for node, kind in zip(listed, types, strict=True)]
    return Signature(tuple(one for one in parameters if one.name != "self"))
