"""What a JavaScript or TypeScript file exports, as an ES module or through `module.exports`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from relnotes.evidence.api.definitions import (
    ABSENT,
    EXTERNAL,
    SOMETHING,
    UNRESOLVED,
    Definition,
    deprecated,
    either,
    first_of,
    has_word,
    present,
)
from relnotes.evidence.api.javascript_objects import (
    FUNCTIONS,
    ScriptType,
    deprecation_of,
    function,
    only_throws,
    value_of_type,
)
from relnotes.evidence.api.source import join
from relnotes.evidence.code.javascript import JAVASCRIPT
from relnotes.evidence.code.syntax import parts_of, text_of
from relnotes.evidence.code.uses import AWAIT, CALL, DEFAULT_EXPORT, INSTANCE, REQUIRE, UNKNOWN, is_name

if TYPE_CHECKING:
    from tree_sitter import Node

    from relnotes.evidence.api.javascript import NpmResolver

_TYPES = ("class_declaration", "abstract_class_declaration", "class", "interface_declaration", "enum_declaration")
_WRAPPERS = ("ambient_declaration", "expression_statement", "lexical_declaration", "variable_declaration")
_EXPORTS = "module.exports"


class ScriptModule:
    """A file, or a `namespace` in one."""

    def __init__(
        self, package: "NpmResolver", file: str, body: "Node | None" = None, outer: "ScriptModule | None" = None
    ) -> None:
        self._package, self._file, self._outer = package, file, outer
        self._syntax = body or package.source.syntax(file, JAVASCRIPT.grammars[file[file.rfind(".") :]])
        self.text = self._syntax.text or b""
        self.is_typed = bool(re.search(r"\.[cm]?tsx?$", file))
        self._locals: dict[str, list[Callable[[], Definition]]] = defaultdict(list)
        self._exports: dict[str, list[Callable[[], Definition]]] = defaultdict(list)
        self._stars: list[Node] = []
        self._assigned: dict[str, list[Node]] = defaultdict(list)  # the values, by the text of each target
        self._resolving: set[object] = set()
        self._is_esm = False
        for statement in parts_of(self._syntax):
            self._read(statement, is_exported=".d." in file)

    def _read(self, node: "Node", is_exported: bool) -> None:
        if node.type in _WRAPPERS:
            for part in parts_of(node):
                self._read(part, is_exported)
        elif node.type == "export_statement":
            self._read_export(node)
        elif node.type == "import_statement":
            self._read_import(node, node)
        elif node.type == "assignment_expression":
            self._read_assignment([], node)
        elif name := node.child_by_field_name("name"):
            for bound, path in _bound_by(name):
                self._locals[bound].append(partial(self._declared, node, path))
                if is_exported:
                    self._exports[bound].append(self._locals[bound][-1])
            if (value := node.child_by_field_name("value")) and value.type == "assignment_expression":
                self._read_assignment([text_of(name)], value)

    def _read_assignment(self, targets: list[str], value: "Node") -> None:
        """`exports = module.exports = x` gives both the same value, and makes them one object."""
        while value.type == "assignment_expression":
            targets.append(re.sub(r"^exports\b", _EXPORTS, text_of(value, "left")))
            value = value.named_children[-1]
        for target in set(targets):
            self._assigned[target].append(value)

    def _read_export(self, node: "Node") -> None:
        tokens = {child.type for child in node.children}
        declared, value = node.child_by_field_name("declaration"), node.child_by_field_name("value")
        if "=" in tokens:
            self._assigned[_EXPORTS].append(parts_of(node)[-1])
            return
        self._is_esm |= "namespace" not in tokens
        if declared:
            self._read(declared, is_exported="default" not in tokens)
        if "default" in tokens:
            self._exports[DEFAULT_EXPORT].append(
                lambda: self._declared(declared, ()) if declared else self.evaluate(value)
            )
        elif "*" in tokens:
            self._stars.append(node)
        elif not declared:
            for part in parts_of(node):
                for specifier in (
                    parts_of(part)
                    if part.type == "export_clause"
                    else [part]
                    if part.type == "namespace_export"
                    else ()
                ):
                    name = text_of(specifier, "alias") or text_of(
                        specifier.named_child(0) if specifier.named_child_count else specifier
                    )
                    self._exports[name.strip("\"'")].append(partial(self._reexported, node, specifier))

    def _reexported(self, statement: "Node", specifier: "Node") -> Definition:
        return deprecated(present(self._specified(statement, specifier)), deprecation_of(specifier))

    def _read_import(self, statement: "Node", node: "Node") -> None:
        if node.type in ("identifier", "import_specifier", "namespace_import", "import_require_clause"):
            name = text_of(node, "alias") or text_of(next(iter(parts_of(node)), node))
            self._locals[name].append(
                lambda: self._specified(node if node.child_by_field_name("source") else statement, node)
            )
        else:
            for part in parts_of(node):
                self._read_import(statement, part)

    def _specified(self, statement: "Node", node: "Node") -> Definition:
        """One name of an import or export statement."""
        if not (source := statement.child_by_field_name("source")):
            return self.local(text_of(node, "name"))
        if not (module := self._module(source)):
            return SOMETHING
        if node.type.startswith("namespace"):
            return module.namespace
        return module.entered(
            REQUIRE if node.type == "import_require_clause" else text_of(node, "name") or DEFAULT_EXPORT
        )

    def _module(self, source: "Node | None") -> "ScriptModule | None":
        written = text_of(source)[1:-1]
        path = join(self._file.rpartition("/")[0], written) if written.startswith(".") else None
        declared = (
            path and ".d." in self._file and self._package.file_at(re.sub(r"(?:\.[cm]?js)?$", ".d.ts", path, count=1))
        )
        file = declared or (path is not None and self._package.file_at(path))
        return self._package.script(file) if file else None

    def entered(self, step: str, is_native: bool = True) -> Definition:
        """An export, or the whole module as `require` or a default import gives it.

        Unless `is_native`, an ES module is shipped as CommonJS, where its default export and the whole may be one.
        """
        if not self._is_esm or _EXPORTS in self._assigned:
            whole = self._common_exports()
            if step == DEFAULT_EXPORT and f"{_EXPORTS}.default" in self._assigned:
                return either((whole, whole.follow(step)))
            return (
                whole if step in (REQUIRE, DEFAULT_EXPORT) else whole.follow(step) if step != AWAIT else self.namespace
            )
        has_default = DEFAULT_EXPORT in self._exports
        if step == REQUIRE and ((has_default and not is_native) or "module.exports" in self._exports):
            return either((self.namespace, self._export(DEFAULT_EXPORT)))
        if step in (REQUIRE, AWAIT) or (step == DEFAULT_EXPORT and not has_default and not is_native):
            return self.namespace
        found = self._export(step)
        return (
            UNRESOLVED
            if found is ABSENT and has_default and not is_native and self._export(DEFAULT_EXPORT).follow(step).exists
            else found
        )

    @cached_property
    def namespace(self) -> Definition:
        return Definition(
            "module", lambda step: self._export(step) if self._is_esm or self._outer else self.entered(step)
        )

    def _export(self, name: str) -> Definition:
        with self._once(("export", name)) as is_first:
            if not is_first or not is_name(name):
                return ABSENT if is_name(name) else UNRESOLVED
            if name in self._exports:
                return _bound_to([make() for make in self._exports[name]])
            modules = (
                self._module(star.child_by_field_name("source")) for star in self._stars if name != DEFAULT_EXPORT
            )
            starred = first_of(module.namespace.follow(name) if module else EXTERNAL for module in modules)
            return UNRESOLVED if starred is ABSENT and self._syntax.has_error and has_word(self.text, name) else starred

    def _common_exports(self) -> Definition:
        values = self._assigned.get(_EXPORTS, [])
        mentions = len(re.findall(rb"\bmodule\.exports\s*=(?!=)", self.text))
        if mentions > len(values) or not any(target.startswith(_EXPORTS) for target in self._assigned):
            return SOMETHING
        whole = (
            either(present(self.evaluate(value)) for value in values)
            if values
            else Definition("module", lambda step: ABSENT if is_name(step) else UNRESOLVED)
        )
        return self._with_properties(whole, _EXPORTS)

    def _with_properties(self, holder: Definition, name: str) -> Definition:
        """Add what the file assigns to an object, as in `parse.strict = ...`."""
        spelled = re.escape(name.removeprefix("module.").encode())

        def follow(step: str) -> Definition:
            if values := self._assigned.get(f"{name}.{step}"):
                return _bound_to([deprecated(self.evaluate(value), deprecation_of(value)) for value in values])
            found = holder.follow(step)
            # It is indexed, passed on, given another name, or assigned to within a block.
            may_be_set = (
                rb"\b%s(?:\[|\.%s\s*=(?!=))|[(,]\s*(?:module\.)?%s\s*[,)]|(?<!exports) = (?:module\.)?%s\s*[;\n]"
                % (spelled, re.escape(step.encode()), spelled, spelled)
            )
            return UNRESOLVED if found is ABSENT and re.search(may_be_set, self.text) else found

        return replace(holder, follow=follow) if holder.exists else holder

    def local(self, name: str) -> Definition:
        if name not in self._locals:
            return self._outer.local(name) if self._outer else UNRESOLVED
        with self._once(name) as is_first:
            return either(make() for make in self._locals[name]) if is_first else UNRESOLVED

    def _declared(self, node: "Node", path: tuple[str, ...]) -> Definition:
        """`path` leads into the value of `const { a } = b`."""
        if node.type in ("internal_module", "module"):
            body = node.child_by_field_name("body")
            return ScriptModule(self._package, self._file, body, self).namespace if body else SOMETHING
        if node.type == "type_alias_declaration":
            aliased = node.child_by_field_name("value")
            found = Definition(
                "type",
                lambda step: value_of_type(aliased, self, text_of(node, "name")) if step == INSTANCE else UNRESOLVED,
            )
        elif node.type != "variable_declarator":
            found = self.evaluate(node)
        elif (declared := node.child_by_field_name("type")) and not path:
            found = present(value_of_type(declared, self))
        else:
            found = self.evaluate(node.child_by_field_name("value"))
            for step in path:
                found = present(found.follow(step))
        found = deprecated(_bound_to([found]), deprecation_of(node))
        return self._with_properties(found, text_of(node, "name")) if node.type != "interface_declaration" else found

    def evaluate(self, node: "Node | None") -> Definition:
        """What an expression or a declaration stands for. A function that only throws counts as absent."""
        if node is None:
            return UNRESOLVED
        if node.type in FUNCTIONS:
            return ABSENT if only_throws(node) else function(node, self)
        if node.type in _TYPES:
            return ScriptType(node, self).definition
        if node.type == "object":
            return Definition("module", lambda step: self._property(node, step))
        if node.type in ("identifier", "type_identifier", "shorthand_property_identifier"):
            return self.local(text_of(node))
        if node.type in ("member_expression", "nested_type_identifier", "nested_identifier"):
            found = self.evaluate(node.named_children[0]).follow(text_of(node.named_children[-1]))
            return found if found.exists else UNRESOLVED
        if node.type in ("parenthesized_expression", "satisfies_expression"):
            return self.evaluate(node.named_children[0])
        if node.type in ("call_expression", "new_expression"):
            return self._result(node)
        return UNRESOLVED

    def _result(self, call: "Node") -> Definition:
        callee, first = call.named_children[0], next(iter(parts_of(call, "arguments")), None)
        if text_of(callee) == "require":
            module = self._module(first)
            return module.entered(REQUIRE) if module else UNRESOLVED
        if text_of(callee).rpartition(".")[2] in ("deprecate", "deprecated"):
            return deprecated(SOMETHING, "")
        return self.evaluate(callee).follow(CALL)

    def _property(self, literal: "Node", name: str) -> Definition:
        found = ABSENT if is_name(name) else UNRESOLVED
        for part in parts_of(literal):
            key = text_of(part, "key") or text_of(part, "name") or text_of(part)
            if key.strip("\"'") == name:
                value = self.evaluate(part.child_by_field_name("value") or part)
                return deprecated(_bound_to([value]), deprecation_of(part))
            if key.startswith(("...", "[")):
                found = first_of((found, self.evaluate(part.named_child(0)).follow(name)))
        return found

    @contextmanager
    def _once(self, key: object) -> Iterator[bool]:
        """False if this is being resolved already, further up."""
        self._package.source.count_look_up()
        is_first = key not in self._resolving
        self._resolving.add(key)
        try:
            yield is_first
        finally:
            if is_first:
                self._resolving.discard(key)


def _bound_to(values: list[Definition]) -> Definition:
    """A name that is given these values exists, unless all are stubs that throw."""
    return ABSENT if all(one is ABSENT for one in values) else either(map(present, values))


def _bound_by(pattern: "Node") -> Iterator[tuple[str, tuple[str, ...]]]:
    """The names of a declaration, each with the property that it takes in `const { a, b: c } = d`."""
    if not pattern.type.endswith("_pattern"):
        yield text_of(pattern), ()
    for part in parts_of(pattern) if pattern.type.endswith("_pattern") else ():
        name = text_of(part, "value") or text_of(part, "left") or text_of(part)
        yield name, (text_of(part, "key") or name if pattern.type == "object_pattern" else UNKNOWN,)
