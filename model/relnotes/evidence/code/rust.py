"""Rust: `use tide_gauge::{reading, sample::Window as Span}`, and full paths such as `tide_gauge::predict`."""

import re
from typing import TYPE_CHECKING, ClassVar

from relnotes.evidence.code.language import Language
from relnotes.evidence.code.syntax import parts_of, rust_generics, rust_signature, text_of
from relnotes.evidence.code.tracing import Scope, Tracer, likeliest, value_of
from relnotes.evidence.code.uses import AWAIT, CALL, FOREIGN, INSTANCE, ITEM, RETURNED, UNKNOWN, UNWRAP, Call, Origin

if TYPE_CHECKING:
    from tree_sitter import Node

_STANDARD = """
    Arc AsRef Box Clone Copy Debug Default Display Drop Eq Err From Hash HashMap Into Iterator None Ok Option Ord
    PartialEq PartialOrd Rc Result Self Send Some String Sync Vec alloc assert assert_eq core drop eprintln format
    matches panic println std todo unreachable vec write writeln"""
_METHODS = """
    and_then as_bytes as_mut as_ref as_slice as_str clone cloned collect contains default expect extend filter fmt from
    get get_mut insert into into_iter is_empty is_err is_none is_ok is_some iter iter_mut join len map map_err new next
    ok ok_or parse pop push remove take to_owned to_string to_vec try_from try_into unwrap unwrap_or unwrap_or_default
    unwrap_or_else"""
_OWN_ROOTS = ("crate", "self", "super", "Self")
_ATTRIBUTES_OF_RUST = ("allow", "cfg", "deny", "deprecated", "doc", "expect", "inline", "repr", "warn")


class _RustTracer(Tracer):
    STANDARD = frozenset(_STANDARD.split())
    METHODS = frozenset(_METHODS.split())
    WRAPPERS = (
        dict.fromkeys(("reference_expression", "parenthesized_expression", "unary_expression"), ())
        | dict.fromkeys(("reference_type", "abstract_type", "dynamic_type", "bounded_type"), ())
        | {"await_expression": (AWAIT,), "try_expression": (UNWRAP,)}
    )
    LITERALS = frozenset({"string_literal", "integer_literal", "float_literal", "boolean_literal"})
    TYPES_OF_NODES: ClassVar = {
        "string_literal": "&'static str",
        "char_literal": "char",
        "boolean_literal": "bool",
        "integer_literal": "usize",
        "float_literal": "f64",
        "reference_expression": "&_",
    }
    BOXES = frozenset({"Box", "Arc", "Rc"})
    LISTS = frozenset({"Vec"})
    _derived: Origin | None = None  # the last `#[derive(X)]`, which owns helper attributes such as `#[arg(short)]`

    def visit_source_file(self, node: "Node") -> None:
        """Imports and items hold for the whole module, wherever they stand, and items hide the names of a glob."""
        self.scope |= {
            name: None
            for child in node.named_children
            if child.type.endswith("_item") and (name := text_of(child, "name"))
        }
        for child in sorted(node.named_children, key=lambda child: child.type not in ("mod_item", "use_declaration")):
            self.visit(child)

    def visit_mod_item(self, node: "Node") -> None:
        self.scope[self.text(node.child_by_field_name("name"))] = None
        self.function_body(node.child_by_field_name("body"), {})

    def visit_extern_crate_declaration(self, node: "Node") -> None:
        name = self.text(node.child_by_field_name("name"))
        crate = self.scope[self.text(node.child_by_field_name("alias")) or name] = self._path([name])
        if crate and crate.library and "macro_use" in self.text(node.prev_named_sibling):
            self.wildcards.append(crate)

    def visit_use_declaration(self, node: "Node") -> None:
        self._use(node.child_by_field_name("argument"), [])

    def _use(self, node: "Node | None", start: list[str]) -> None:
        if node is None or node.type.endswith("comment"):
            return
        if node.type == "use_list":
            for item in node.named_children:
                self._use(item, start)
        elif node.type == "scoped_use_list":
            self._use(node.child_by_field_name("list"), start + self._parts(node.child_by_field_name("path")))
        elif node.type == "use_wildcard":
            if (module := self._path(start + self._parts(node))) and module.library:
                self.wildcards.append(module)
                self.record_module(module, node)
        else:
            path = start + self._parts(node.child_by_field_name("path") if node.type == "use_as_clause" else node)
            path = path[:-1] if start and path[-1] == "self" else path
            alias = self.text(node.child_by_field_name("alias"))
            self.bind_import(alias or "".join(path[-1:]), self._path(path), node)

    def _parts(self, node: "Node | None") -> list[str]:
        return re.findall(r"\w+", self.text(node))

    def _path(self, path: list[str]) -> Origin | None:
        """A path starts at a name in scope, or else at a crate. None for the user's own modules."""
        if not path or path[0] in _OWN_ROOTS:
            return None
        if path[0] not in self.scope:
            return self.imported([path[0].lower()], path)
        start = self.scope[path[0]]
        return start._replace(path=(*start.path, *path[1:])).after(*path[1:]) if start and start.library else start

    visit_type_identifier = Tracer.visit_identifier

    def visit_scoped_identifier(self, node: "Node") -> Origin | None:
        path, name = node.child_by_field_name("path"), node.child_by_field_name("name")
        if not path or not name:
            return self._path([self.text(name)])  # `::tide_gauge`
        owner = self._path_start(path) if path.type == "identifier" else self.visit(path)
        return owner and self.member(owner, name, self.text(path), "::")

    visit_scoped_type_identifier = visit_scoped_identifier

    def visit_generic_type(self, node: "Node") -> Origin | None:
        head, *_, arguments = node.named_children
        return self.generic(head, parts_of(arguments), rust_generics(arguments))

    visit_generic_type_with_turbofish = visit_generic_function = visit_generic_type

    def _path_start(self, node: "Node") -> Origin | None:
        name = self.text(node)
        known = self.scope.get(name)
        if name.islower() and (name not in self.scope or (known and known.is_value)):  # a variable hides no crate
            crate = self.imported([name], [name])
            return crate if crate.library or not self.wildcards else self.visit_identifier(node)
        return self.visit_identifier(node)

    def visit_field_expression(self, node: "Node") -> Origin | None:
        return self.access(node, "value", "field")

    def visit_call_expression(self, node: "Node") -> Origin | None:
        function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        called = self.visit(function)
        arguments = [one for one in parts_of(listed) if one.type != "attribute_item"]
        is_awaited = node.parent is not None and node.parent.type == "await_expression"
        is_used = node.parent is not None and node.parent.type in ("try_expression", "expression_statement")
        types = tuple(map(self.type_of, arguments))
        call = Call(tuple(map(self.literal, arguments)), is_awaited=is_awaited, is_result_used=is_used, types=types)
        self.amend(called, function, call=call)
        callee = value_of(called, CALL)
        passed = [
            self._function(argument, value_of(callee, UNKNOWN))
            if argument.type == "closure_expression"
            else self.visit(argument)
            for argument in (listed.named_children if listed else ())
        ]
        is_wrapper = callee is FOREIGN and self.text(function) in ("Arc::new", "Box::new", "Rc::new", "Some", "Ok")
        is_boxed = is_wrapper and self.text(function).endswith("::new")
        return value_of(likeliest(passed), *(() if is_boxed else (UNKNOWN,))) if is_wrapper else callee

    def visit_struct_expression(self, node: "Node") -> Origin | None:
        kind, listed = self.field(node, "name"), parts_of(node, "body")
        fields = [one for one in listed if one.type in ("field_initializer", "shorthand_field_initializer")]
        names = tuple(self.text(one.named_children[0]) for one in fields)
        self.amend(kind, node.child_by_field_name("name"), call=Call((), names, has_keyword_spread=fields != listed))
        for field in listed:
            if field in fields:
                self.option(value_of(kind, INSTANCE), field.named_children[0], field.child_by_field_name("value"))
            self.visit(field)
        return value_of(kind, INSTANCE)

    def visit_macro_invocation(self, node: "Node") -> Origin | None:
        macro = self.field(node, "macro")
        self.visit(node.named_children[-1])
        return value_of(macro, UNKNOWN)

    def visit_token_tree(self, node: "Node") -> Origin | None:
        """A macro's arguments are not parsed, so follow chains such as `a::b(c).d` token by token."""
        origins: list[Origin | None] = [None]
        tokens = node.children
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if token.type == "token_tree":
                self.visit(token)
                origins[-1] = value_of(
                    origins[-1], CALL if self.text(token)[0] == "(" and before.type != "!" else UNKNOWN
                )
            elif token.type in ("identifier", "self"):
                if before.type in (".", "::"):
                    origins[-1] = self.member(origins[-1], token)
                elif after.type == "::":
                    origins.append(self._path_start(token))
                else:  # a bare word may be the macro's own syntax, so no glob is taken to supply it
                    origins.append(
                        self.visit(token) if self.text(token) in self.scope or not self.text(token).islower() else None
                    )
        return likeliest(origins)

    def visit_attribute(self, node: "Node") -> None:
        """`#[tide_gauge::main(flavor = "calm")]` passes an option."""
        path, arguments = node.named_children[0], node.child_by_field_name("arguments")
        if (name := self.text(path)) in ("derive", "cfg_attr"):
            self._derived = self.visit(arguments)
        elif name not in _ATTRIBUTES_OF_RUST:
            self.visit(arguments)
            macro = likeliest([self.visit(path), self.imported([name], [name]), self._derived])
            for token in arguments.named_children if arguments else ():
                if token.type == "identifier":
                    self.option(macro and macro.after(UNKNOWN), token)

    def visit_let_declaration(self, node: "Node") -> None:
        declared, assigned = value_of(self.field(node, "type"), INSTANCE), self.field(node, "value")
        assigned = value_of(assigned, ITEM) if node.type == "for_expression" else assigned
        self.field(node, "alternative")
        self._bind(node.child_by_field_name("pattern"), likeliest([declared or assigned, assigned]), self.scope)
        self.field(node, "body")

    visit_let_condition = visit_for_expression = visit_let_declaration

    def visit_match_expression(self, node: "Node") -> Origin | None:
        value, results = self.field(node, "value"), []
        for arm in parts_of(node, "body"):
            pattern = arm.child_by_field_name("pattern")
            if pattern and pattern.named_child_count:
                self._bind(pattern.named_children[0], value, self.scope)
                self.field(pattern, "condition")
            results.append(self.field(arm, "value"))
        return likeliest(results)

    def visit_block(self, node: "Node") -> Origin | None:
        """Its value is that of its last expression, and so is that of an `if`."""
        return [None, *map(self.visit, parts_of(node))][-1]

    visit_if_expression = visit_else_clause = visit_unsafe_block = visit_block

    def _bind(self, pattern: "Node | None", origin: Origin | None, scope: Scope) -> None:
        if pattern is None:
            return
        if pattern.type == "identifier" and not self.text(pattern)[:1].isupper():
            scope[self.text(pattern)] = value_of(origin)
            is_declared = pattern.parent is not None and pattern.parent.type == "parameter"
            self.declare(
                pattern, pattern.parent.child_by_field_name("type") if pattern.parent and is_declared else None, scope
            )
        elif pattern.type.endswith("identifier"):
            self.visit(pattern)
        else:
            is_unwrapped = self.text(pattern.child_by_field_name("type")) in ("Some", "Ok")
            steps = () if pattern.type in ("mut_pattern", "ref_pattern") else (UNWRAP if is_unwrapped else UNKNOWN,)
            for part in pattern.named_children:
                self._bind(part, value_of(origin, *steps), scope)

    def _function(self, node: "Node", given: Origin | None = None) -> Origin | None:
        parameters: Scope = {}
        listed = node.child_by_field_name("parameters")
        for parameter in listed.named_children if listed else ():
            origin = value_of(self.field(parameter, "type"), INSTANCE) or (given if given is not FOREIGN else None)
            self._bind(parameter.child_by_field_name("pattern") or parameter, origin, parameters)
        self.function_body(node.child_by_field_name("body"), parameters)
        return self.field(node, "return_type") if node.type == "function_item" else None

    visit_closure_expression = _function

    def visit_function_item(self, node: "Node") -> None:
        self.field(node, "type_parameters")
        result = value_of(self._function(node), INSTANCE, RETURNED)
        self.define(node.child_by_field_name("name"), result, rust_signature(node) if self.base else None)

    def visit_type_item(self, node: "Node") -> None:
        """Also a constant. In an `impl`, either is a member that the trait may ask for."""
        self.field(node, "value")
        origin = self.field(node, "type")
        if self.is_in_class_body:
            self.define(node.child_by_field_name("name"), value_of(origin, UNKNOWN))

    visit_const_item = visit_type_item

    def visit_impl_item(self, node: "Node") -> None:
        self.field(node, "type_parameters")
        self.field(node, "type")
        body = node.child_by_field_name("body")
        has_macros = any(child.type in ("macro_invocation", "expression_statement") for child in parts_of(body))
        self.class_body(body, self.field(node, "trait"), node.child_by_field_name("trait"), not has_macros)

    def visit_struct_item(self, node: "Node") -> None:
        self.define(node.child_by_field_name("name"), None)
        self.field(node, "body")
        self._derived = None

    visit_enum_item = visit_trait_item = visit_struct_item

    def visit_field_declaration(self, node: "Node") -> None:
        self.define_field(node.child_by_field_name("name"), value_of(self.field(node, "type"), INSTANCE))


RUST = Language(
    "Rust",
    {".rs": "tree_sitter_rust.language"},
    _RustTracer,
    imports=re.compile(rb"\b(?:(?:use|crate) \w+|[a-z]\w*+(?=::))"),
    spellings=lambda name: {(plain := name.lower().replace("-", "_")), plain.removesuffix("_rs")},
)
