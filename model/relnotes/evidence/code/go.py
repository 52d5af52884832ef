"""Go: `import level "example.test/weir/sluice/v2/gauge"`."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING, ClassVar

from relnotes.evidence.code.language import Language
from relnotes.evidence.code.syntax import go_method, parts_of, text_of
from relnotes.evidence.code.tracing import Scope, Tracer, value_of
from relnotes.evidence.code.uses import CALL, FOREIGN, INSTANCE, ITEM, LISTED, RETURNED, UNKNOWN, Call, Origin, OwnType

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
    WRAPPERS = (
        dict.fromkeys(("pointer_type", "unary_expression", "parenthesized_expression", "literal_element"), ())
        | dict.fromkeys(("slice_type", "array_type"), (INSTANCE, LISTED))
        | {"parameter_list": ()}
    )
    LITERALS = frozenset({"interpreted_string_literal", "int_literal", "float_literal", "true", "false", "nil"})
    TYPES_OF_NODES: ClassVar = {
        **dict.fromkeys(("interpreted_string_literal", "raw_string_literal"), "string"),
        **dict.fromkeys(("int_literal", "float_literal"), "int"),
        **dict.fromkeys(("true", "false"), "bool"),
    }

    def visit_source_file(self, node: "Node") -> None:
        """Also lists the types that may implement an interface. One that embeds another may have any method."""
        methods = defaultdict(list)
        for child in node.named_children:
            self.visit(child)
            for receiver in parts_of(child, "receiver"):
                methods[text_of(receiver, "type").lstrip("*").partition("[")[0]].append(go_method(child))
        for spec in (
            spec for child in node.named_children if child.type == "type_declaration" for spec in parts_of(child)
        ):
            fields = [field for listed in parts_of(spec, "type") for field in parts_of(listed)]
            embeds = any(one.type == "field_declaration" and not text_of(one, "name") for one in fields)
            if (name := text_of(spec, "name")) in methods and not embeds:
                self.found.own_types.append(OwnType(name, self.path, spec.start_point[0] + 1, tuple(methods[name])))

    def visit_import_spec(self, node: "Node") -> None:
        path = self.text(node.child_by_field_name("path"))[1:-1]
        parts = _MAJOR_VERSION.sub("", path).split("/")
        names = [_DECORATION.sub("", part) for part in parts]
        is_standard = "." not in parts[0]
        origin = FOREIGN if is_standard else self.imported(_libraries_of(path, parts), names[1:] or names, (path,))
        self.record_module(origin, node)
        alias = self.text(node.child_by_field_name("name"))
        if alias == "." and origin.library:
            self.wildcards.append(origin)
        # A package is known by the last part of its path, which is no use of a name in it.
        package = self.scope[alias or names[-1].replace("-", "")] = origin._replace(path=origin.path[-1:])
        if not alias and origin.library:  # the package in "sluice-gate" may be `gate`
            self.scope.setdefault(names[-1].rpartition("-")[2], package)

    visit_type_identifier = visit_package_identifier = Tracer.visit_identifier

    def visit_selector_expression(self, node: "Node") -> Origin | None:
        return self.access(node, "operand", "field")

    def visit_qualified_type(self, node: "Node") -> Origin | None:
        return self.access(node, "package", "name")

    def visit_index_expression(self, node: "Node") -> Origin | None:
        self.field(node, "index")
        return value_of(self.field(node, "operand"), ITEM)

    def visit_generic_type(self, node: "Node") -> Origin | None:
        return self.generic(node.named_children[0], node.named_children[1:])

    def visit_map_type(self, node: "Node") -> Origin | None:
        key, value = self.field(node, "key"), self.field(node, "value")
        return value.after(INSTANCE, LISTED) if value and value.library else key and key.after(UNKNOWN)

    def visit_type_assertion_expression(self, node: "Node") -> Origin | None:
        operand, asserted = self.field(node, "operand"), self.field(node, "type")
        return value_of(asserted, INSTANCE) if asserted and asserted.library else value_of(operand, UNKNOWN)

    def visit_call_expression(self, node: "Node") -> Origin | None:
        self.field(node, "type_arguments")
        callee = self.field(node, "function")
        arguments = parts_of(node, "arguments")
        # A lone call may give several arguments, as in `f(g())`.
        has_spread = any(one.type == "variadic_argument" for one in arguments)
        has_spread |= [one.type for one in arguments] == ["call_expression"]
        listed = node.parent if node.parent and node.parent.named_child_count == 1 else None
        is_assigned = (
            listed and listed.parent and listed.parent.type in ("short_var_declaration", "assignment_statement")
        )
        results = len(parts_of(listed.parent, "left")) if listed and is_assigned else 0
        types = tuple(map(self.type_of, arguments))
        call = Call(tuple(map(self.literal, arguments)), has_spread=has_spread, results=results, types=types)
        self.amend(callee, node.child_by_field_name("function"), call=call)
        self.field(node, "arguments")
        return value_of(callee, CALL)

    def visit_composite_literal(self, node: "Node") -> Origin | None:
        kind = value_of(self.field(node, "type"), INSTANCE)
        self._elements(node.child_by_field_name("body"), kind)
        return kind

    def _elements(self, body: "Node | None", kind: Origin | None) -> None:
        """The fields in `sluice.Config{Depth: 3}` are options, also in each `{Depth: 3}` of a slice."""
        for element in body.named_children if body else ():
            if element.type == "keyed_element":
                key, element = element.named_children[0], element.named_children[-1]
                if kind and kind.route[-1:] == (LISTED,):
                    self.visit(key)
                else:  # a quoted key is a map's
                    self.option(
                        kind if self.text(key).isidentifier() else value_of(kind, UNKNOWN), key, element.named_child(0)
                    )
            if element.named_child_count and element.named_children[0].type == "literal_value":
                self._elements(element.named_children[0], value_of(kind, ITEM))
            else:
                self.visit(element)

    def visit_short_var_declaration(self, node: "Node") -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        self._bind(left.named_children if left else [], right)
        for target in parts_of(left) if node.type == "short_var_declaration" else ():
            self.declare(target, None, self.scope)

    visit_assignment_statement = visit_short_var_declaration

    def visit_range_clause(self, node: "Node") -> None:
        collection = self.field(node, "right")
        for target, step in zip(parts_of(node, "left"), (UNKNOWN, ITEM), strict=False):
            self.scope[self.text(target)] = value_of(collection, step)
            self.declare(target, None, self.scope)

    def visit_type_switch_statement(self, node: "Node") -> None:
        """In each case of `switch event := event.(type)`, the variable has that case's type."""
        self.field(node, "initializer")
        self.field(node, "value")
        alias, outer = node.child_by_field_name("alias"), self.scope.get(text_of(node, "alias"))
        self.declare(alias, None, self.scope)
        for case in (one for one in parts_of(node) if one.type.endswith("_case")):
            types = case.children_by_field_name("type")
            origins = [self.visit(one) for one in types]
            self.scope[self.text(alias)] = value_of(origins[0], INSTANCE) if len(origins) == 1 else None
            for statement in (one for one in parts_of(case) if one not in types):
                self.visit(statement)
        self.scope[self.text(alias)] = outer

    def visit_var_spec(self, node: "Node") -> None:
        self._bind(node.children_by_field_name("name"), node.child_by_field_name("value"), self.field(node, "type"))
        for name in node.children_by_field_name("name"):
            self.declare(name, None, self.scope)

    def _bind(self, targets: "list[Node]", values: "Node | None", declared: Origin | None = None) -> None:
        listed = values.named_children if values and values.type == "expression_list" else [values]
        origins = [self.visit(value) for value in listed] or [None]
        for number, target in enumerate(targets):
            assigned = value_of(origins[number]) if number < len(origins) else value_of(origins[-1], UNKNOWN)
            origin = value_of(declared, INSTANCE) or assigned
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
                origin = value_of(self.field(parameter, "type"), INSTANCE)
                origin = value_of(origin, LISTED) if parameter.type.startswith("variadic") else origin
                kind = parameter.child_by_field_name("type") if parameter.type == "parameter_declaration" else None
                for variable in parameter.children_by_field_name("name"):
                    parameters[self.text(variable)] = origin
                    self.declare(variable, kind, parameters)
        name, result = node.child_by_field_name("name"), value_of(self.field(node, "result"), INSTANCE, RETURNED)
        if result and len(parts_of(node, "result")) > 1 and (listed := node.child_by_field_name("result")):
            is_first = listed.type != "parameter_list" or "." in self.text(listed.named_child(0))
            result = result if is_first else result.after(UNKNOWN)
        if node.type == "method_declaration":
            self.define_field(name, result)
        else:
            self.define(name, result)
        self.function_body(node.child_by_field_name("body"), parameters)

    visit_method_declaration = visit_func_literal = visit_function_declaration

    def visit_type_spec(self, node: "Node") -> None:
        self.define(node.child_by_field_name("name"), value_of(self.field(node, "type"), UNKNOWN))

    def visit_field_declaration(self, node: "Node") -> None:
        origin = value_of(self.field(node, "type"), INSTANCE)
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
    "Go",
    {".go": "tree_sitter_go.language"},
    _GoTracer,
    imports=re.compile(rb'"[\w-]{1,60}\.[\w./~-]{1,200}"'),
    spellings=lambda name: {name.lower()},
)
