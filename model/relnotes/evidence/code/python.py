"""Python: `import kilnwork as kw` and `from kilnwork.glaze import Recipe`."""

import builtins
import io
import os
import re
import sys
from concurrent.futures import Future
from datetime import datetime, timedelta
from logging import Logger
from pathlib import Path, PurePath
from queue import Queue
from subprocess import Popen
from threading import Thread
from typing import TYPE_CHECKING
from urllib.parse import ParseResult

from relnotes.evidence.code.language import Language
from relnotes.evidence.code.syntax import parts_of, python_signature, text_of
from relnotes.evidence.code.tracing import Scope, Tracer, likeliest, value_of
from relnotes.evidence.code.uses import (
    AWAIT,
    CALL,
    ENTER,
    FOREIGN,
    INSTANCE,
    ITEM,
    RETURNED,
    SUBCLASS,
    UNKNOWN,
    Call,
    Origin,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMON_TYPES = (str, bytes, int, list, dict, set, io.TextIOWrapper, Path, re.Pattern, re.Match)
_OTHER_TYPES = (os.stat_result, os.DirEntry, datetime, timedelta, ParseResult, Popen, Thread, Future, Logger, Queue)
_AFFIX = re.compile(r"^python_|^py_?|_py$|_python$|_binary$")  # "python-dotenv" is `dotenv`, and "PyYAML" `yaml`
_ROUTING = frozenset({"route", "Route", "path", "re_path", "add_route", "add_routes", "api_view", "APIRouter"})
_BY_DOTTED_NAME = ("patch", "setattr", "delattr", "import_module")
_CATCHES_A_BREAK = re.compile(r"\b(?:(?:Import|ModuleNotFound|Attribute|Type)Error|(?:Base)?Exception)\b|^$")
_TESTS_FOR_SUPPORT = re.compile(
    r"\b(?:hasattr|getattr|find_spec)\(|(?i:version).*[<>]|[<>].*(?i:version)|\b[A-Z_]+_(?:V|GE_?|LT_?)\d|"
    r"^(?:not )?(?:\w+\.)?(?:[A-Za-z_]+_?\d[\d_]+|(?:HAS|IS|SUPPORTS)_[A-Z\d_]+)$"  # a flag, as in `if quill_14:`
)


class _PythonTracer(Tracer):
    STANDARD = frozenset({*dir(builtins), *sys.stdlib_module_names})
    METHODS = frozenset(name for kind in _COMMON_TYPES for name in dir(kind))
    OTHER_MEMBERS = frozenset(
        name for kind in _OTHER_TYPES for name in dir(kind) if "_" in name.strip("_") or not name.islower()
    )
    WRAPPERS = dict.fromkeys(("parenthesized_expression", "boolean_operator", "type", "union_type"), ()) | {
        "await": (AWAIT,)
    }
    LITERALS = frozenset({"string", "integer", "float", "true", "false", "none"})
    BOXES = frozenset({"Optional", "Union", "Annotated", "Final", "ClassVar"})
    LISTS = frozenset({"list", "List", "Sequence", "Iterable", "Iterator", "set", "Set"})
    HANDLER_PARAMETERS = frozenset({"request"})

    def visit_import_statement(self, node: "Node") -> None:
        for child in node.children_by_field_name("name"):
            path, alias = self._path_and_alias(child)
            origin = self._module(path)
            if alias or len(path) == 1:
                self.bind_import(alias or path[0], origin, child, "module")
                continue
            self.record_module(origin, child)
            if not (known := self.scope.get(path[0])) or not known.library:  # `import a.b` binds `a`
                self.scope[path[0]] = origin and origin._replace(path=origin.path[:1], route=origin.route[:1])

    def visit_import_from_statement(self, node: "Node") -> None:
        module = self.text(node.child_by_field_name("module_name")).split(".")
        self.record_module(self._module(module), node)
        for child in node.children_by_field_name("name"):
            path, alias = self._path_and_alias(child)
            origin = self._module(module + path)
            if not (origin and origin.library) and module[0] not in sys.stdlib_module_names:
                origin = self.handed_on(module[-1], path[-1]) or origin
            self.bind_import(alias or path[-1], origin, child)
        if node.named_children[-1].type == "wildcard_import" and (origin := self._module(module)) and origin.library:
            self.wildcards.append(origin)

    def _path_and_alias(self, node: "Node") -> tuple[list[str], str]:
        name = node.child_by_field_name("name") or node
        return self.text(name).split("."), self.text(node.child_by_field_name("alias"))

    def _module(self, path: list[str]) -> Origin | None:
        """None for the user's own modules, which may hand on anything, and for `Any`."""
        if not path[0]:
            return None
        if path[0] in sys.stdlib_module_names:
            return None if path == ["typing", "Any"] else FOREIGN
        origin = self.imported(("_".join(path[:end]).lower() for end in range(min(len(path), 5), 0, -1)), path)
        return None if not origin.library and path[0] in PurePath(self.path).parts else origin

    def visit_attribute(self, node: "Node") -> Origin | None:
        return self.access(node, "object", "attribute")

    def visit_subscript(self, node: "Node") -> Origin | None:
        head, *items = node.named_children
        if text_of(head).rpartition(".")[2] in self.BOXES | self.LISTS:  # `t.Optional[Kiln]`
            return self.generic(head, items)
        container, *_ = map(self.visit, node.named_children)
        return container.after(ITEM) if container and container.is_value else container

    def visit_generic_type(self, node: "Node") -> Origin | None:
        return self.generic(node.named_children[0], node.named_children[-1].named_children)

    def visit_binary_operator(self, node: "Node") -> Origin | None:
        origin = likeliest([self.visit(child) for child in node.named_children])
        return origin.after(UNKNOWN) if origin and origin.is_value else origin  # `Kiln | None` is a `Kiln`

    def visit_try_statement(self, node: "Node") -> None:
        handlers = [child for child in node.named_children if child.type == "except_clause"]
        if catching := [one for one in handlers if _CATCHES_A_BREAK.search(text_of(one, "value"))]:
            self.guard(node.child_by_field_name("body"), is_try=True)
            self.guard(*(one for one in catching if "Exception" not in text_of(one, "value")))
        for child in node.named_children:
            self.visit(child)

    def visit_if_statement(self, node: "Node") -> None:
        """Also `a if test else b`, and `with suppress(ImportError)`."""
        test = text_of(parts_of(node)[node.type == "conditional_expression"])[:200]
        if node.type == "with_statement":
            is_guard = "suppress(" in test and _CATCHES_A_BREAK.search(test)
        else:
            is_guard = _TESTS_FOR_SUPPORT.search(test)
        if is_guard:
            self.guard(node)
        for child in node.named_children:
            self.visit(child)

    visit_conditional_expression = visit_with_statement = visit_if_statement

    def visit_string(self, node: "Node") -> Origin:
        for child in node.named_children[1:-1]:
            if child.type == "interpolation":
                self.visit(child)
        return FOREIGN

    def visit_call(self, node: "Node") -> Origin | None:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function and function.type == "identifier" and self.text(function) == "super":
            return self.instance and self.instance._replace(route=(*self.instance.route[:-2], INSTANCE))
        name = text_of(function, "attribute") or (
            self.text(function) if function and function.type == "identifier" else ""
        )
        if name == "getattr" and [one.type for one in parts_of(arguments)][1:] == ["string"]:  # it has no default
            holder, key = parts_of(arguments)
            if self.literal(key).isidentifier():
                return self.member(self.visit(holder), key.named_children[1], self.text(holder)[:80])
        callee = self.visit(function)
        if callee and callee.library and callee.path[-1] in _ROUTING:
            self.found.frameworks.add(callee.library)
        if arguments and arguments.type == "argument_list":
            self.amend(callee, function, call=self._shape(node, parts_of(arguments)))
            if (
                name in _BY_DOTTED_NAME
                and (named := self._dotted_name(parts_of(arguments)))
                and name == "import_module"
            ):
                return named
            self._arguments(arguments, callee and callee.after(CALL, UNKNOWN))
        else:
            self.visit(arguments)
        return value_of(callee, CALL)

    def _dotted_name(self, arguments: "list[Node]") -> Origin | None:
        """`patch("kilnwork.Kiln.fire")` fails if the name is gone, unless it is told to create it."""
        path = self.literal(arguments[0]).split(".") if arguments else []
        may_create = any(text_of(one, "name") in ("create", "raising") for one in arguments)
        origin = self._module(path) if path and all(map(str.isidentifier, path)) else None
        if not origin or not origin.library or may_create:
            return None
        self.record(origin, "export" if path[1:] else "module", arguments[0], spelling=".".join(path))
        return origin

    def _shape(self, call: "Node", arguments: "list[Node]") -> Call:
        kinds = [argument.type for argument in arguments]
        positional = [
            one for one in arguments if one.type not in ("keyword_argument", "list_splat", "dictionary_splat")
        ]
        around = call.parent.type if call.parent else ""
        return Call(
            tuple(map(self.literal, positional)),
            tuple(text_of(one, "name") for one in arguments if one.type == "keyword_argument"),
            has_spread="list_splat" in kinds,
            has_keyword_spread="dictionary_splat" in kinds,
            variables=tuple(
                text_of(one, "attribute") or (text_of(one) if one.type == "identifier" else "") for one in positional
            ),
            is_awaited=around == "await",
            is_result_used=around in ("attribute", "subscript", "expression_statement"),
        )

    def _arguments(self, node: "Node", callee: Origin | None) -> None:
        for argument in node.named_children:
            if argument.type == "keyword_argument":
                self.option(callee, argument.child_by_field_name("name"), argument.child_by_field_name("value"))
            elif argument.type == "dictionary_splat":
                for key in self._keys_in(argument.named_children[-1]):
                    self.option(callee, key, key.next_named_sibling)
            self.visit(argument)

    def _keys_in(self, node: "Node") -> "list[Node]":
        """Those of `{"litres": 60}`, of `dict(litres=60)`, or of a variable that was set to either."""
        if node.type == "identifier":
            return self.keys_of_variable.get(self.text(node), [])
        if node.type == "call" and self.text(node.child_by_field_name("function")) == "dict":
            items, field = node.named_children[-1].named_children, "name"
        else:
            items, field = node.named_children if node.type == "dictionary" else [], "key"
        return [key for item in items if (key := item.child_by_field_name(field))]

    def visit_class_pattern(self, node: "Node") -> None:
        """`case kw.Kiln(litres=60)`"""
        name, *patterns = node.named_children
        origin = self.visit(name.named_children[0])
        for part in name.named_children[1:]:
            origin = self.member(origin, part)
        for pattern in patterns:
            self.visit(pattern)

    def visit_keyword_argument(self, node: "Node") -> None:
        self.field(node, "value")

    def visit_assignment(self, node: "Node") -> Origin | None:
        declared, assigned = self._annotation(node.child_by_field_name("type")), self.field(node, "right")
        origin = declared if declared and declared.library else assigned
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        self.keys_of_variable[self.text(left)] = self._keys_in(right) if right else []
        self._bind(left, origin)
        return origin

    def visit_named_expression(self, node: "Node") -> Origin | None:
        self._bind(node.child_by_field_name("name"), origin := self.field(node, "value"))
        return origin

    def visit_as_pattern(self, node: "Node") -> None:
        step = ENTER if node.parent and node.parent.type == "with_item" else INSTANCE  # or `except Error as error`
        self._bind(node.child_by_field_name("alias"), value_of(self.visit(node.named_children[0]), step))

    def visit_for_statement(self, node: "Node") -> None:
        self._bind(node.child_by_field_name("left"), value_of(self.field(node, "right"), ITEM))
        self.field(node, "body")
        self.field(node, "alternative")

    visit_for_in_clause = visit_for_statement

    def _bind(self, target: "Node | None", origin: Origin | None) -> None:
        if target is None:
            return
        if target.type == "identifier":
            self._bind_variable(target, origin)
        elif target.type in ("attribute", "subscript"):
            self.visit(target)
            if self.text(target.child_by_field_name("object")) == "self":
                self.define_field(target.child_by_field_name("attribute"), origin)
        else:
            for part in target.named_children:
                self._bind(part, origin if target.type == "as_pattern_target" else origin and origin.after(UNKNOWN))

    def _bind_variable(self, target: "Node", origin: Origin | None) -> None:
        known = self.scope.get(self.text(target))
        if self.is_in_class_body:
            self.define(target, origin)
            self.define_field(target, origin)
        elif origin or not known or known.is_value:  # `except ImportError: kilnwork = None` keeps the import
            self.scope[self.text(target)] = origin

    def _annotation(self, node: "Node | None") -> Origin | None:
        origin = self.visit(node)
        if origin is FOREIGN and (quoted := self.text(node)).endswith(('"', "'")):
            origin = self.scope.get(quoted.strip("\"'"))
        return value_of(origin, INSTANCE)

    def visit_function_definition(self, node: "Node") -> None:
        parameters: Scope = {}
        listed = node.child_by_field_name("parameters")
        for parameter in listed.named_children if listed else ():
            self.field(parameter, "value")
            origin = self._annotation(parameter.child_by_field_name("type"))
            for name in self.names_in(parameter.named_children[0] if parameter.named_child_count else parameter):
                parameters[name] = origin
        if self.is_in_class_body:
            parameters |= dict.fromkeys(parameters.keys() & {"self", "cls"}, self.base)
        result = self._annotation(node.child_by_field_name("return_type"))
        decorators = (
            text_of(node.prev_named_sibling) if node.parent and node.parent.type == "decorated_definition" else ""
        )
        result = result if decorators.endswith("property") else value_of(result, RETURNED)
        signature = python_signature(node, is_method=True) if self.base and not decorators else None
        self.define(node.child_by_field_name("name"), result, signature)
        if self.is_in_class_body:
            self.define_field(node.child_by_field_name("name"), result)
        self.function_body(node.child_by_field_name("body"), parameters)

    visit_lambda = visit_function_definition

    def visit_class_definition(self, node: "Node") -> None:
        listed = node.child_by_field_name("superclasses")
        arguments = listed.named_children if listed else []
        base = likeliest([self.visit(argument) for argument in arguments])
        for argument in arguments:
            self.option(base and base.after(UNKNOWN), argument.child_by_field_name("name"))
        self.define(node.child_by_field_name("name"), base.after(SUBCLASS) if base and base.library else None)
        is_only = sum(argument.type != "keyword_argument" for argument in arguments) == 1
        self.class_body(node.child_by_field_name("body"), base, listed, is_only)


def _spellings(name: str) -> set[str]:
    plain = re.sub(r"[-.]", "_", name.lower())
    return {plain, _AFFIX.sub("", plain)}


PYTHON = Language(
    "Python",
    dict.fromkeys((".py", ".pyi", ".pyw", ".ipynb"), "tree_sitter_python.language"),
    _PythonTracer,
    imports=re.compile(
        rb"from [\w.]{1,200}|import[ \t](?:\([^()]{0,2000}|.*)|"
        rb"(?:patch|import_module)\(\s{0,99}['\"][\w.]{1,200}"
    ),
    spellings=_spellings,
    handlers=re.compile(rb"def \w{1,99}\(\s{0,99}(?:self,\s{0,99})?request\b"),
    follows_own_imports=True,
)
