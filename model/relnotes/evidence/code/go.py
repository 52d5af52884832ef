"""Go: `import level "example.test/weir/sluice/v2/gauge"`."""

import re
from typing import TYPE_CHECKING

from relnotes.evidence.code.language import Language
from relnotes.evidence.code.tracing import Scope, Tracer, value_of
from relnotes.evidence.code.uses import FOREIGN, Origin

if TYPE_CHECKING:
    from tree_sitter import Node

_STANDARD = """
    any append bool byte cap close copy delete error float64 int int32 int64 len make new panic rune string uint uint64
    bufio bytes context errors filepath fmt http io ioutil json log net os reflect regexp slices slog sort sql strconv
    strings sync testing time tls url"""
_METHODS = "Add Close Done Err Error Get Len Lock Name Read Set String Unlock Unwrap Value Wait Write WriteString"
_MAJOR_VERSION = re.compile(r"[/.]v\d+(?=/|$)")  # "sluice/v2" and "yaml.v3"
_DECORATION = re.compile(r"^go-|[-.]go$")  # the package in "go-sluice" is `sluice`


class _GoTracer(Tracer):
    STANDARD = frozenset(_STANDARD.split())
    METHODS = frozenset(_METHODS.split())
    WRAPPERS = frozenset(
        {"pointer_type", "slice_type", "array_type", "map_type", "generic_type", "unary_expression"}
        | {"parenthesized_expression", "literal_element", "type_assertion_expression", "parameter_list"}
    )

    def visit_import_spec(self, node: "Node") -> None:
        path = self.text(node.child_by_field_name("path"))[1:-1]
        parts = _MAJOR_VERSION.sub("", path).split("/")
        names = [_DECORATION.sub("", part) for part in parts]
        is_standard = "." not in parts[0]
        origin = FOREIGN if is_standard else self.imported(_libraries_of(path, parts), names[1:] or names)
        alias = self.text(node.child_by_field_name("name"))
        if alias == "." and origin.library:
            self.wildcards.append(origin)
        # A package is known by the last part of its path, which is no use of a name in it.
        self.scope[alias or names[-1].replace("-", "")] = origin._replace(path=origin.path[-1:])

    visit_type_identifier = visit_package_identifier = Tracer.visit_identifier

    def visit_selector_expression(self, node: "Node") -> Origin | None:
        return self.access(node, "operand", "field")

    def visit_qualified_type(self, node: "Node") -> Origin | None:
        return self.access(node, "package", "name")

    def visit_index_expression(self, node: "Node") -> Origin | None:
        self.field(node, "index")
        return self.field(node, "operand")

    def visit_call_expression(self, node: "Node") -> Origin | None:
        self.field(node, "type_arguments")
        callee = self.field(node, "function")
        self.field(node, "arguments")
        return value_of(callee)

    def visit_composite_literal(self, node: "Node") -> Origin | None:
        kind = self.field(node, "type")
        self._elements(node.child_by_field_name("body"), kind)
        return value_of(kind)

    def _elements(self, body: "Node | None", kind: Origin | None) -> None:
        """The fields in `sluice.Config{Depth: 3}` are options, also in each `{Depth: 3}` of a slice."""
        for element in body.named_children if body else ():
            if element.type == "keyed_element":
                self.option(kind, element.named_children[0])
                element = element.named_children[-1]
            if element.named_child_count and element.named_children[0].type == "literal_value":
                self._elements(element.named_children[0], kind)
            else:
                self.visit(element)

    def visit_short_var_declaration(self, node: "Node") -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        self._bind(left.named_children if left else [], right)

    visit_assignment_statement = visit_range_clause = visit_short_var_declaration

    def visit_var_spec(self, node: "Node") -> None:
        self._bind(node.children_by_field_name("name"), node.child_by_field_name("value"), self.field(node, "type"))

    def _bind(self, targets: "list[Node]", values: "Node | None", declared: Origin | None = None) -> None:
        listed = values.named_children if values and values.type == "expression_list" else [values]
        origins = [self.visit(value) for value in listed] or [None]
        for number, target in enumerate(targets):
            origin = value_of(declared or origins[min(number, len(origins) - 1)])
            if target.type != "identifier":
                self.visit(target)
            elif (name := self.text(target)) == "err":
                self.scope[name] = FOREIGN
            elif origin or name not in self.scope or not (known := self.scope[name]) or not known.is_value:
                self.scope[name] = origin

    def visit_parameter_declaration(self, node: "Node") -> Origin | None:
        return self.field(node, "type")

    def visit_function_declaration(self, node: "Node") -> None:
        parameters: Scope = {}
        for listed in (node.child_by_field_name("receiver"), node.child_by_field_name("parameters")):
            for parameter in listed.named_children if listed else ():
                origin = value_of(self.field(parameter, "type"))
                parameters |= {self.text(name): origin for name in parameter.children_by_field_name("name")}
        name, result = node.child_by_field_name("name"), self.field(node, "result")
        if node.type == "method_declaration":
            self.define_field(name, result)
        else:
            self.define(name, result)
        self.function_body(node.child_by_field_name("body"), parameters)

    visit_method_declaration = visit_func_literal = visit_function_declaration

    def visit_type_spec(self, node: "Node") -> None:
        self.define(node.child_by_field_name("name"), self.field(node, "type"))

    def visit_field_declaration(self, node: "Node") -> None:
        origin = self.field(node, "type")
        for name in node.children_by_field_name("name"):
            self.define_field(name, origin)


def _libraries_of(path: str, parts: list[str]) -> list[str]:
    """The modules that an import may be of, longest first; then its "owner/repo" and its bare name."""
    whole = path.lower().split("/")
    # "sluice/v2" is another module than "sluice".
    ends = [end for end in range(len(whole), 1, -1) if not _MAJOR_VERSION.match("/" + "/".join(whole[end:]))]
    short = [part.lower() for part in parts[1:3]]
    return [*("/".join(whole[:end]) for end in ends), whole[0], "/".join(short), *reversed(short)]


GO = Language(
    "go",
    {".go": "tree_sitter_go.language"},
    _GoTracer,
    imports=re.compile(rb'"[\w-]{1,60}\.[\w./~-]{1,200}"'),
    spellings=lambda name: {name.lower()},
)
