"""JavaScript's functions and classes, and TypeScript's types, as definitions."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from relnotes.evidence.api.definitions import (
    ABSENT,
    SOMETHING,
    UNRESOLVED,
    Definition,
    deprecated,
    either,
    first_of,
    leading_to,
    present,
)
from relnotes.evidence.code.syntax import parts_of, text_of
from relnotes.evidence.code.uses import (
    AWAIT,
    CALL,
    FIRST_ARGUMENT,
    INSTANCE,
    ITEM,
    SUBCLASS,
    Parameter,
    Signature,
    is_name,
)

if TYPE_CHECKING:
    from tree_sitter import Node

    from relnotes.evidence.api.javascript_modules import ScriptModule

FUNCTIONS = (
    *("function_declaration", "function_expression", "arrow_function", "method_definition", "generator_function"),
    *("generator_function_declaration", "function_signature", "method_signature", "abstract_method_signature"),
    *("function_type", "call_signature"),
)
_DEPRECATED = re.compile(r"(?:^|\*)\s*@deprecated\b[ \t-]*([^\n]*(?:\n\s*\* *[^\s@/][^\n]*)*)")
_STATEMENTS = (
    "export_statement",
    "ambient_declaration",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
    "assignment_expression",
)
_WITHOUT_MEMBERS = re.compile(r"undefined|null|void|string|number|boolean|true|false|['\"].*")
_MAKES_MEMBERS = re.compile(r"\bthis\[|\(this,|\bProxy\b")


def deprecation_of(node: "Node") -> str | None:
    """The advice after `@deprecated` in the comment above a declaration."""
    while node.parent and node.parent.type in _STATEMENTS:
        node = node.parent
    comment = node.prev_named_sibling
    found = _DEPRECATED.search(text_of(comment)) if comment and comment.type == "comment" else None
    return re.sub(r"\n\s*\*|\*/|\{@link(?:code)? |\}", " ", found[1]) if found else None


def only_throws(node: "Node") -> bool:
    """A stub that stands where a function was removed."""
    return [statement.type for statement in parts_of(node, "body")] == ["throw_statement"] and not re.search(
        r"\bnever\b", text_of(node, "return_type")
    )


def function(node: "Node", module: "ScriptModule", instance: Definition = UNRESOLVED) -> Definition:
    """`instance` is what `this` stands for in a method."""
    declared, parameters = node.child_by_field_name("return_type"), parts_of(node, "parameters")
    parameters = [one for one in parameters if text_of(one, "pattern") != "this"]
    written = text_of(declared).lstrip(": ")
    is_async = any(child.type == "async" for child in node.children) or written.startswith("Promise<")
    is_generator = any(child.type == "*" for child in node.children)

    def follow(step: str) -> Definition:
        if step == FIRST_ARGUMENT and parameters:
            return value_of_type(parameters[0].child_by_field_name("type"), module)
        if step != CALL:
            is_plain = is_name(step) and step not in ("call", "apply", "bind", "name", "length", "prototype")
            return ABSENT if is_plain else UNRESOLVED
        returned = [
            one.named_child(0)
            for one in parts_of(node, "body")
            if one.type == "return_statement" and one.named_child_count
        ]
        if written == "this" or (not declared and [text_of(one) for one in returned] == ["this"]):
            return instance
        if (
            not declared
            and len(parts_of(node, "body")) == len(returned) == 1
            and returned[0]
            and returned[0].type in FUNCTIONS
        ):
            return module.evaluate(returned[0])
        return value_of_type(declared, module)

    return Definition(
        "function",
        follow,
        signatures=lambda: _signatures(parameters) if module.is_typed else (),
        is_async=None if is_generator or (not is_async and re.search(r"Promise|^any$|^\w$", written)) else is_async,
    )


def _signatures(parameters: "Sequence[Node]") -> Sequence[Signature]:
    """Further arguments do no harm at run time, so only those that the types require count."""
    needed = [
        one
        for one in parameters
        if one.type == "required_parameter" and not one.child_by_field_name("value")
        if not text_of(one).startswith("...")
        and not re.search(r"\b(?:void|undefined|any|unknown)\b", text_of(one, "type"))
    ]
    return [Signature(tuple(Parameter(text_of(one, "pattern")) for one in needed), takes_more=True)]


def value_of_type(node: "Node | None", module: "ScriptModule", name: str = "") -> Definition:
    """A value of a TypeScript type. `name` is that of the alias that it defines."""
    parts = parts_of(node)
    if node is None:
        return UNRESOLVED
    if node.type in ("type_annotation", "parenthesized_type", "union_type", "intersection_type"):
        found = either(
            value_of_type(part, module, name) for part in parts if not _WITHOUT_MEMBERS.fullmatch(text_of(part))
        )
        return found if found.exists else UNRESOLVED
    if node.type == "object_type":
        return ScriptType(node, module, name).instance
    if node.type == "function_type":
        return function(node, module)
    if node.type == "type_query":
        return present(module.evaluate(parts[0]))
    if node.type == "array_type":
        return Definition("value", leading_to(ITEM, lambda: value_of_type(parts[0], module)))
    if node.type == "generic_type" and (wrapper := text_of(parts[0])) in ("Promise", "Partial", "Readonly", "Required"):
        held = parts[-1].named_child(0)
        return (
            Definition("value", leading_to(AWAIT, lambda: value_of_type(held, module)))
            if wrapper == "Promise"
            else value_of_type(held, module)
        )
    return module.evaluate(parts[0] if node.type == "generic_type" else node).follow(INSTANCE)


class ScriptType:
    """A class, an interface, an enum or an object type."""

    def __init__(self, node: "Node", module: "ScriptModule", name: str = "") -> None:
        self._node, self._module = node, module
        self._name = text_of(node, "name") or name
        self._parts = parts_of(node, "body") if node.type != "object_type" else parts_of(node)
        self.instance = Definition("value", self._of_instance, self._name)
        self.definition = Definition(
            "type", self._of_type, signatures=lambda: self._constructor().signatures(), required=self._required
        )

    def _of_type(self, step: str) -> Definition:
        if step == FIRST_ARGUMENT:
            return self._constructor().follow(step)
        if step == SUBCLASS:
            return Definition("type", lambda step: UNRESOLVED if step == FIRST_ARGUMENT else self._of_type(step))
        if step in (CALL, INSTANCE):
            return self.instance
        return self._member(step, is_static=True) if is_name(step) and step not in ("prototype", "name") else UNRESOLVED

    def _of_instance(self, step: str) -> Definition:
        if is_name(step):
            return self._member(step, is_static=False)
        calls = [function(part, self._module) for part in self._parts if part.type == "call_signature"]
        return (
            self.instance
            if step == AWAIT
            else either(calls).follow(step)
            if calls and step in (CALL, FIRST_ARGUMENT)
            else UNRESOLVED
        )

    def _constructor(self) -> Definition:
        own = [function(part, self._module) for part in self._parts if text_of(part, "name") == "constructor"]
        return either(own) if own else UNRESOLVED

    def _bases(self) -> list[Definition]:
        clauses = [part for part in parts_of(self._node) if part.type in ("class_heritage", "extends_type_clause")]
        listed = [part for clause in clauses for part in parts_of(clause) if part.type != "implements_clause"]
        nodes = (part.named_children[0] if part.type in ("extends_clause", "generic_type") else part for part in listed)
        return [self._module.evaluate(node) for node in nodes]

    def _member(self, name: str, is_static: bool) -> Definition:
        is_enum = self._node.type == "enum_declaration"
        own = [
            deprecated(self._described(part), deprecation_of(part))
            for part in self._parts
            if (text_of(part, "name") or text_of(part, "property") or text_of(part)).strip("\"'") == name
            if is_enum or is_static == any(child.type == "static" for child in part.children)
        ]
        if own:
            return either(own)
        if re.search(
            rf"\bthis\.{re.escape(name)}\b|\b(?:public|readonly|protected) {re.escape(name)}\b", text_of(self._node)
        ):
            return SOMETHING
        inherited = first_of((base if is_static else base.follow(INSTANCE)).follow(name) for base in self._bases())
        is_open = (
            any(
                part.type == "index_signature"
                or (text_of(part, "name").startswith("[") and "Symbol" not in text_of(part, "name"))
                for part in self._parts
            )
            or self._node.has_error
            or (is_enum and not is_static)
            or _MAKES_MEMBERS.search(text_of(self._node))
            or re.search(
                rb"\b%s\.prototype\b|\.%s\s*=(?!=)" % (re.escape(self._name.encode()), re.escape(name.encode())),
                self._module.text,
            )
        )
        return UNRESOLVED if inherited is ABSENT and is_open else inherited

    def _described(self, part: "Node") -> Definition:
        is_accessor = any(child.type in ("get", "set") for child in part.children)
        if part.type in FUNCTIONS and not is_accessor:
            return function(part, self._module, self.instance)
        declared = part.child_by_field_name("type") or part.child_by_field_name("return_type")
        return Definition("value", lambda step: value_of_type(declared, self._module).follow(step))

    def _required(self) -> set[str] | None:
        is_interface = self._node.type == "interface_declaration"
        return {
            text_of(part, "name")
            for part in self._parts
            if text_of(part, "name").isidentifier()
            if (
                all(child.type != "?" for child in part.children)
                if is_interface
                else "abstract " in text_of(part).partition("(")[0]
            )
        }
