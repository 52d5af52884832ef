"""JavaScript and TypeScript: `import { weave } from "loom"` and `const loom = require("loom")`."""

import re
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from relnotes.evidence.code.language import Language
from relnotes.evidence.code.syntax import parts_of, text_of
from relnotes.evidence.code.tracing import Scope, Tracer, likeliest, value_of
from relnotes.evidence.code.uses import (
    AWAIT,
    CALL,
    DEFAULT_EXPORT,
    FIRST_ARGUMENT,
    FOREIGN,
    INSTANCE,
    ITEM,
    LISTED,
    REQUIRE,
    RETURNED,
    SUBCLASS,
    UNKNOWN,
    Call,
    Origin,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_GLOBALS = """
    AbortController AbortSignal Array ArrayBuffer BigInt Blob Boolean Buffer Date Error Event File FormData Function
    Headers Intl JSON Map Math Number Object Omit Partial Pick Promise Proxy RangeError ReadableStream Readonly Record
    Reflect RegExp Required Set String Symbol SyntaxError TypeError URL URLSearchParams Uint8Array WeakMap WeakSet
    XMLHttpRequest console crypto document fetch fs global globalThis http https localStorage navigator os path process
    setInterval setTimeout stream url util window"""
_METHODS = """
    add addEventListener apply at bind call catch charAt concat constructor delete endsWith entries every filter finally
    find findIndex flat flatMap forEach get has hasOwnProperty includes indexOf join keys length map match message name
    pop preventDefault prototype push reduce removeEventListener replace replaceAll set shift size slice some sort
    splice split stack startsWith stopPropagation substring then toFixed toISOString toJSON toLowerCase toString
    toUpperCase trim valueOf values"""
_OTHER_MEMBERS = """
    appendChild arrayBuffer byteLength classList currentTarget getAttribute getBoundingClientRect getFullYear
    getTime innerHTML isDirectory isFile lastIndexOf localeCompare padEnd padStart parentNode querySelector
    querySelectorAll removeChild searchParams setAttribute textContent toLocaleString trimEnd trimStart"""
_OWN_MODULE = (".", "/", "@/", "~", "#", "$")  # a relative path, or a bundler's alias for one
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_INSTALLING = frozenset({"use", "route", "listen", "register", "addHook"})  # as in `app.use(cookies())`
_HTTP_METHODS = frozenset({"get", "post", "put", "patch", "delete", "all"})
# "(req, res)" and "ctx =>". Looking behind is three times as quick as starting with a word boundary.
_HANDLER_PARAMETER = rb"(?:re(?<!\wre)(?:q|s|quest|ply)|ctx(?<!\wctx))(?:\s?[,:)]| =>)"
_TESTS_FOR_SUPPORT = re.compile(r"\btypeof [\w$]+\.|['\"] in |(?i:version).*[<>]|\bsemver\.")
_TAKES_NO_PROMISE = re.compile(r"\b(?:write(?:File)?(?:Sync)?|JSON\.\w+|Buffer\.from)$")
_AS_A_PROMISE = re.compile(
    rb"(?:await|return|yield) ([\w$]++)(?![.\[])|(?<![\w$])([\w$]++)\s*\.(?:then|catch)"
    rb"|Promise\.\w+\(([^)]{0,2000})|push\(([\w$]+)\)"
)
_LOOK_AHEAD = 3000  # bytes after a call in which its result may be awaited
_COMPONENTS = (".vue", ".svelte", ".astro")
_SCRIPT = re.compile(rb"(?:\A---|<script\b[^<>]{0,300}>)(.*?)(?:\n---\r?\n|</script>|\Z)", re.DOTALL)


class _JavaScriptTracer(Tracer):
    STANDARD = frozenset(_GLOBALS.split())
    METHODS = frozenset(_METHODS.split())
    OTHER_MEMBERS = frozenset(_OTHER_MEMBERS.split())
    WRAPPERS = (
        dict.fromkeys(("parenthesized_expression", "non_null_expression", "type_annotation", "union_type"), ())
        | dict.fromkeys(("intersection_type", "class_heritage", "extends_clause", "implements_clause"), ())
        | {"await_expression": (AWAIT,), "array_type": (INSTANCE, LISTED), "as_expression": (UNKNOWN,)}
    )
    LITERALS = frozenset({"string", "number", "true", "false", "null"})
    BOXES = frozenset({"Readonly", "Partial", "Required", "Promise"})
    LISTS = frozenset({"Array", "ReadonlyArray"})
    HANDLER_PARAMETERS = frozenset({"req", "res", "request", "response", "reply", "ctx"})

    def _module(self, literal: "Node") -> Origin | None:
        """None for the user's own modules, which may hand on anything."""
        specifier = self.text(literal)[1:-1].removeprefix("npm:")
        if specifier.startswith(_OWN_MODULE):
            return None
        parts = specifier.removesuffix(".js").split("/") if "/" in specifier else [specifier]
        length = 2 if specifier.startswith("@") else 1
        package = "/".join(parts[:length]).lower()
        return self.imported((package, parts[0].lower()), parts[length - 1 :] or parts, (specifier,))

    def visit_import_statement(self, node: "Node") -> None:
        """Also `export { weave } from "loom"` and `export default loom`."""
        source = node.child_by_field_name("source")
        for child in node.named_children:
            if source and child != source:
                self._bind_imports(child, source)
            elif child == node.child_by_field_name("value"):
                self.scope[DEFAULT_EXPORT] = self.visit(child)
            else:
                self.visit(child)
        if source:
            self.record_module(self._module(source), source)

    visit_export_statement = visit_import_require_clause = visit_import_statement

    def _bind_imports(self, node: "Node", source: "Node") -> None:
        if node.type in ("namespace_import", "namespace_export"):
            self.scope[self.text(node.named_children[0])] = self._export(source, "")
        elif node.type == "identifier":
            is_required = node.parent is not None and node.parent.type == "import_require_clause"
            self.bind_import(self.text(node), self._export(source, REQUIRE if is_required else DEFAULT_EXPORT), node)
        elif name := node.child_by_field_name("name"):
            alias = node.child_by_field_name("alias") or name
            self.bind_import(self.text(alias), self._export(source, self.text(name)), node)
        else:
            for child in node.named_children:
                self._bind_imports(child, source)

    def _export(self, source: "Node", step: str) -> Origin | None:
        """An export by its name, or the whole module: as `REQUIRE` gives it, or with no step as `import *` does."""
        is_whole = step in ("", REQUIRE, DEFAULT_EXPORT)
        if (module := self._module(source)) is None:
            name = self.text(source)[1:-1].rpartition("/")[2].partition(".")[0]
            return self.handed_on(name, DEFAULT_EXPORT if is_whole else step)
        if module.library and not is_whole:
            module = module._replace(path=(*module.path, step))
        return module.after(step) if step else module

    def visit_generic_type(self, node: "Node") -> Origin | None:
        return self.generic(node.named_children[0], node.named_children[-1].named_children)

    def visit_try_statement(self, node: "Node") -> None:
        """Also an `if` or a `? :` that tests for a name or a version."""
        if node.child_by_field_name("handler"):
            self.guard(node.child_by_field_name("body"), is_try=True)
        elif _TESTS_FOR_SUPPORT.search(text_of(node, "condition")[:200]):
            self.guard(node)
        for child in node.named_children:
            self.visit(child)

    visit_if_statement = visit_ternary_expression = visit_try_statement

    visit_type_identifier = visit_shorthand_property_identifier = Tracer.visit_identifier

    def visit_this(self, node: "Node") -> Origin | None:
        return self.instance

    visit_super = visit_this

    def visit_string(self, node: "Node") -> Origin:
        return FOREIGN

    def visit_member_expression(self, node: "Node") -> Origin | None:
        return self.access(node, "object", "property")

    def visit_nested_type_identifier(self, node: "Node") -> Origin | None:
        return self.access(node, "module", "name")

    def visit_subscript_expression(self, node: "Node") -> Origin | None:
        self.field(node, "index")
        container = self.field(node, "object")
        return container and container.after(ITEM)

    def visit_call_expression(self, node: "Node") -> Origin | None:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        listed = node.child_by_field_name("arguments")
        arguments = parts_of(listed)
        if arguments and arguments[0].type == "string" and self._is_loader(function):
            return self._load(arguments[0], is_required=self.text(function) == "require")
        if len(arguments) == 1 and self.text(function).endswith("promisify"):  # which needs a function
            wrapped = self.visit(arguments[0])
            self.amend(wrapped, arguments[0], call=Call(has_spread=True))
            return wrapped and wrapped.after(UNKNOWN)
        callee = self.visit(function)
        around = node.parent.type if node.parent else ""
        call = Call(
            tuple(map(self.literal, arguments)),
            has_spread=any(one.type == "spread_element" for one in arguments)
            or bool(listed and listed.type != "arguments"),
            is_awaited=around == "await_expression",
            is_result_used=bool(callee and callee.library) and self._is_taken_for_a_value(node),
        )
        self.amend(callee, function, call=call)
        self.field(node, "type_arguments")
        passed = [
            self._passed(argument, callee and callee.after(UNKNOWN if number else FIRST_ARGUMENT))
            for number, argument in enumerate(arguments)
        ]
        if callee and callee.library and self._takes_handlers(callee, arguments):
            self.found.frameworks.update(origin.library for origin in (callee, *passed) if origin)
        return value_of(callee, CALL)

    visit_new_expression = visit_call_expression

    def _is_taken_for_a_value(self, call: "Node") -> bool:
        """Whether the code uses a call's result in a way that a promise would not serve."""
        around = call.parent
        if around and around.type == "arguments":
            return bool(_TAKES_NO_PROMISE.search(text_of(around.parent, "function")))
        if around is None or around.type not in ("variable_declarator", "member_expression"):
            return around is not None and around.type == "template_substitution"
        if around.type == "member_expression":
            return text_of(around, "property") not in ("then", "catch", "finally")
        name, end = text_of(around, "name").encode(), call.end_byte
        is_awaited_soon = any(end <= place < end + _LOOK_AHEAD for place in self._promise_uses.get(name, ()))
        return not is_awaited_soon and b"promise" not in name.lower()

    @cached_property
    def _promise_uses(self) -> dict[bytes, list[int]]:
        """Where each name is treated as a promise."""
        places = defaultdict(list)
        for found in _AS_A_PROMISE.finditer(self._source):
            for name in re.findall(rb"[\w$]+", found[found.lastindex or 0]):
                places[name].append(found.start())
        return places

    def _load(self, source: "Node", is_required: bool) -> Origin | None:
        module = self._export(source, REQUIRE if is_required else "")
        if self._module(source):
            self.record_module(module, source)
        return module

    def _is_loader(self, function: "Node | None") -> bool:
        is_word = function is not None and function.type in ("identifier", "import")
        return is_word and self.text(function) in ("require", "import")

    def _takes_handlers(self, callee: Origin, arguments: "list[Node]") -> bool:
        """`app.use(x)` and `app.get("/", x)` do. A client's `api.post("/", x)` differs in that its result is used."""
        if callee.path[-1] not in _HTTP_METHODS:
            return callee.is_value and callee.path[-1] in _INSTALLING and "interceptors" not in callee.path
        call = arguments[0].parent.parent if len(arguments) > 1 and arguments[0].parent else None
        return bool(callee.is_value and call and call.parent and call.parent.type == "expression_statement")

    def _passed(self, node: "Node", callee: Origin | None) -> Origin | None:
        """The keys of an object are options of the call, at any depth, and a callback is given the library's values."""
        if not callee or not callee.library:
            return self.visit(node)
        if node.type in _FUNCTIONS:
            self._function(node, callee.as_value(UNKNOWN))
        elif node.type in ("object", "array", "spread_element"):
            for child in node.named_children:
                self._passed(child, callee.after(UNKNOWN) if node.type == "array" else callee)
        elif node.type == "pair":
            value = node.named_children[-1]
            self._passed(value, self.option(callee, node.child_by_field_name("key"), value))
        elif node.type == "method_definition":
            self.option(callee, node.child_by_field_name("name"))
            self._function(node, callee.as_value(UNKNOWN))
        else:
            self._pass_variable(node, callee)
            return self.visit(node)
        return None

    def _pass_variable(self, node: "Node", callee: Origin) -> None:
        if node.type == "shorthand_property_identifier":
            self.option(callee, node)
        elif node.type == "identifier":
            for key in self.keys_of_variable.get(self.text(node), ()):
                self.option(callee, key, key.next_named_sibling)

    def visit_jsx_opening_element(self, node: "Node") -> None:
        name = node.child_by_field_name("name")
        is_html = name is not None and name.type == "identifier" and self.text(name).islower()
        component = None if is_html else self.visit(name)
        for attribute in node.children_by_field_name("attribute"):
            if attribute.type == "jsx_attribute":
                self.option(component and component.after(FIRST_ARGUMENT), *attribute.named_children[:2])
            self.visit(attribute)

    visit_jsx_self_closing_element = visit_jsx_opening_element

    def visit_jsx_closing_element(self, node: "Node") -> None:
        return None

    def visit_variable_declarator(self, node: "Node") -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        declared = value_of(self.field(node, "type"), INSTANCE)
        assigned = self._passed(value, declared) if value else None
        if value and value.type == "object":
            keys = [pair.child_by_field_name("key") for pair in value.named_children]
            self.keys_of_variable[self.text(name)] = [key for key in keys if key]
        self._bind(name, declared if declared and declared.library else assigned, self.scope)

    def visit_assignment_expression(self, node: "Node") -> Origin | None:
        target, origin = node.child_by_field_name("left"), self.field(node, "right")
        if self.text(target) == "module.exports":
            self.scope[DEFAULT_EXPORT] = origin
        elif target and target.type == "member_expression":
            self.visit(target)
            if self.text(target.child_by_field_name("object")) == "this":
                self.define_field(target.child_by_field_name("property"), origin)
        elif origin:
            self._bind(target, origin, self.scope)
        return origin

    def visit_for_in_statement(self, node: "Node") -> None:
        self._bind(node.child_by_field_name("left"), value_of(self.field(node, "right"), ITEM), self.scope)
        self.field(node, "body")

    def _bind(self, pattern: "Node | None", origin: Origin | None, scope: Scope, receiver: str = "") -> None:
        """`{ query, body: form }` reads two members."""
        if pattern is None:
            return
        if pattern.type == "identifier":
            scope[self.text(pattern)] = origin
        elif pattern.type == "shorthand_property_identifier_pattern":
            scope[self.text(pattern)] = self.member(origin, pattern, receiver)
        elif pattern.type == "pair_pattern":
            self._bind(pattern.named_children[-1], self.member(origin, pattern.named_children[0], receiver), scope)
        elif pattern.type.endswith("assignment_pattern"):
            self.field(pattern, "right")
            self._bind(pattern.child_by_field_name("left"), origin, scope, receiver)
        elif pattern.type.endswith("_pattern"):
            source = pattern.parent and pattern.parent.child_by_field_name("value")
            receiver = self.text(source) if source and source.type == "identifier" else ""
            for part in pattern.named_children:
                is_named = pattern.type == "object_pattern"
                self._bind(part, origin if is_named else origin and origin.after(UNKNOWN), scope, receiver)

    def _function(self, node: "Node", given: Origin | None = None) -> None:
        parameters: Scope = {}
        listed = node.child_by_field_name("parameters")
        self._bind(node.child_by_field_name("parameter"), given, parameters)
        for parameter in listed.named_children if listed else ():
            pattern = parameter.child_by_field_name("pattern") or parameter
            declared = value_of(self.field(parameter, "type"), INSTANCE)
            self._bind(pattern, declared or given, parameters)
            self.field(parameter, "value")
            for modifier in parameter.named_children[:-1]:
                if modifier.type == "accessibility_modifier":  # `constructor(private loom: Loom)`
                    self.define_field(pattern, declared)
                elif modifier.type == "decorator":
                    self.visit(modifier)
        self.function_body(node.child_by_field_name("body"), parameters)

    def visit_function_declaration(self, node: "Node") -> None:
        result = value_of(self.field(node, "return_type"), INSTANCE, RETURNED)
        if node.type != "method_definition" or self.is_in_class_body:
            self.define(node.child_by_field_name("name"), result)
        self._function(node)

    visit_arrow_function = visit_function_expression = visit_method_definition = visit_function_declaration
    visit_generator_function = visit_generator_function_declaration = visit_function_declaration

    def visit_class_declaration(self, node: "Node") -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        origins = {child.type: self.visit(child) for child in node.named_children if child not in (name, body)}
        base = origins.get("class_heritage")
        self.define(name, base.after(SUBCLASS) if base and base.library else None)
        header = next((child for child in node.named_children if child.type == "class_heritage"), None)
        self.class_body(body, base, header, is_only=len(parts_of(header)) == 1)

    visit_class = visit_abstract_class_declaration = visit_class_declaration

    def visit_public_field_definition(self, node: "Node") -> None:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
        origins = {child.type: self.visit(child) for child in node.named_children}
        origin = likeliest([value_of(origins.pop("type_annotation", None), INSTANCE), *origins.values()])
        if self.is_in_class_body:
            self.define(name, origin)
        self.define_field(name, origin)

    visit_field_definition = visit_property_signature = visit_public_field_definition


def _spellings(name: str) -> set[str]:
    """The types of `loom` are `@types/loom`."""
    return {name.lower().removeprefix("@types/")}


def _script_of(data: bytes, suffix: str) -> bytes:
    """A component's scripts, each on its own lines."""
    if suffix not in _COMPONENTS:
        return data
    script, end = bytearray(), 0
    for found in _SCRIPT.finditer(data):
        script += b"\n" * data.count(b"\n", end, found.start(1)) + found[1]
        end = found.end(1)
    return bytes(script)


JAVASCRIPT = Language(
    "JavaScript",
    dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "tree_sitter_javascript.language")
    | dict.fromkeys((".ts", ".mts", ".cts", *_COMPONENTS), "tree_sitter_typescript.language_typescript")
    | {".tsx": "tree_sitter_typescript.language_tsx"},
    _JavaScriptTracer,
    imports=re.compile(rb"""(?:from|import|require)[\s(]{0,40}["'][^"'\n]{1,200}"""),
    spellings=_spellings,
    handlers=re.compile(_HANDLER_PARAMETER),
    follows_own_imports=True,
    script_of=_script_of,
)
