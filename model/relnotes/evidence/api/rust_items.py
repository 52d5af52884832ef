"""Rust's functions, types and traits, as definitions."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from relnotes.evidence.api.definitions import (
    ABSENT,
    EXTERNAL,
    SOMETHING,
    UNRESOLVED,
    Definition,
    deprecated,
    either,
    has_word,
    leading_to,
    present,
)
from relnotes.evidence.code.syntax import parts_of, rust_generics, rust_signature, text_of
from relnotes.evidence.code.uses import AWAIT, CALL, INSTANCE, ITEM, SUBCLASS, UNWRAP, Parameter, Signature, is_name

if TYPE_CHECKING:
    from tree_sitter import Node

    from relnotes.evidence.api.rust import RustModule

_DEPRECATED = re.compile(r'#\[deprecated\b(?:(?:\s*=|[^\]]*?\bnote\s*=)\s*"((?:[^"\\]|\\.)*)")?', re.DOTALL)
_DERIVES = re.compile(r"derive\(([^)]*)\)")
_ADDS_NO_METHOD = re.compile(
    r"(?:\w+::)*(?:Clone|Copy|Debug|Default|Display|Error|Hash|(?:Partial)?(?:Eq|Ord)|Serialize|Deserialize|Send|Sync|Sized|'\w+|)"
)
_OF_STANDARD_TRAITS = re.compile(
    r"clone|default|eq|ne|cmp|max|min|(?:try_)?(?:from|into)|to_string|to_owned|into_iter|borrow|source|description"
)
_OF_WRAPPERS = re.compile(
    r"(?:and|as|clone|copied|err|expect|filter|flatten|get|insert|inspect|into|is|iter|map|ok|or|replace|take|transpose|"
    r"unwrap|xor|zip|(?:with_)?context)\w*"
)
_OF_ONE_WRAPPER = {"Option": re.compile(r"ok_or\w*|is_some|is_none"), "Result": re.compile(r"map_err|is_ok|is_err|ok")}
_STANDARD_TYPE = re.compile(r"String|str|bool|char|[iuf](?:\d+|size)|Path(?:Buf)?|\[.*")
_FUNCTIONS = ("function_item", "function_signature_item")


class RustItem(NamedTuple):
    node: "Node"
    attributes: str

    @property
    def is_public(self) -> bool:
        return text_of(self.node.child(0)) == "pub"

    @property
    def deprecation(self) -> str | None:
        found = _DEPRECATED.search(self.attributes)
        return re.sub(r"\\(\n\s*)?", "", found[1] or "") if found else None


def items_in(body: "Node | None", parse: "Callable[[bytes], Node] | None" = None) -> Iterator[RustItem]:
    """With `parse`, also the items that a macro such as `cfg_if!` wraps. Tests are left out."""
    attributes = ""
    for node in parts_of(body):
        if node.type == "attribute_item":
            attributes += text_of(node)
            continue
        node = node.named_children[0] if node.type == "expression_statement" else node
        if "#[cfg(test)]" not in attributes:
            yield RustItem(node, attributes)
            if parse and node.type in ("macro_invocation", "foreign_mod_item"):
                whole = node.named_children[-1]
                for block in parts_of(whole) if text_of(node, "macro").endswith("cfg_if") else [whole]:
                    if (text := block.text or b"").startswith(b"{") and not (inner := parse(text[1:-1])).has_error:
                        yield from items_in(inner, parse)
        attributes = ""


def described(item: RustItem, module: "RustModule") -> Definition:
    node = item.node
    if node.type in _FUNCTIONS:
        return _function(node, module, None, is_bound=False)
    if node.type in ("struct_item", "enum_item", "union_item", "trait_item"):
        return _RustType(item, module).definition
    if node.type == "type_item":
        aliased = _RustType(item, module)  # an `impl` may name the alias

        def follow(step: str) -> Definition:
            found = _type(node.child_by_field_name("type"), module, None).follow(step)
            return UNRESOLVED if aliased.has_impls else found

        return Definition("type", follow, generics=rust_generics(node.child_by_field_name("type_parameters")))
    return Definition("value", lambda step: _value(node.child_by_field_name("type"), module, None).follow(step))


def _function(node: "Node", module: "RustModule", owner: "_RustType | None", is_bound: bool) -> Definition:
    signature = rust_signature(node)
    if not is_bound and re.search(
        r"\bself\b", text_of(next(iter(parts_of(node, "parameters")), None)).partition(":")[0]
    ):
        signature = signature._replace(parameters=(Parameter("self"), *signature.parameters))
    declared = node.child_by_field_name("return_type")
    is_async = any(part.type == "function_modifiers" and "async" in text_of(part) for part in node.children)
    awaited = Definition("value", leading_to(AWAIT, lambda: _value(declared, module, owner)))
    is_uncertain = "#[cfg" in text_of(node, "parameters") or "..." in text_of(node, "parameters")
    return Definition(
        "function",
        leading_to(CALL, lambda: awaited if is_async else _value(declared, module, owner)),
        signatures=lambda: () if is_uncertain else [signature],
        is_async=is_async or (None if "Fut" in text_of(declared) else False),
    )


def _type(node: "Node | None", module: "RustModule", owner: "_RustType | None") -> Definition:
    if node is None:
        return UNRESOLVED
    if node.type in ("reference_type", "generic_type"):
        return _type(node.child_by_field_name("type"), module, owner)
    if text_of(node) == "Self":
        return owner.definition if owner else UNRESOLVED
    is_path = node.type in ("type_identifier", "scoped_type_identifier") and len(text_of(node)) > 1  # not a `T`
    found = module.at(text_of(node).strip(":").split("::")) if is_path else UNRESOLVED
    return found if found.kind == "type" else UNRESOLVED


def _value(node: "Node | None", module: "RustModule", owner: "_RustType | None") -> Definition:
    """A value of the declared type. The standard wrappers are seen through."""
    if node and node.type == "reference_type":
        return _value(node.child_by_field_name("type"), module, owner)
    wrapper = text_of(node, "type").rpartition("::")[2] if node and node.type == "generic_type" else ""
    held = next((one for one in parts_of(node, "type_arguments") if one.type != "lifetime"), None)
    if wrapper in ("Box", "Arc", "Rc"):
        return _value(held, module, owner)
    if wrapper == "Vec":
        return Definition("value", lambda step: _value(held, module, owner) if step == ITEM else EXTERNAL)
    if wrapper in ("Result", "Option"):
        unwrap = Definition("function", leading_to(CALL, lambda: _value(held, module, owner)))

        def follow(step: str) -> Definition:
            if step in ("unwrap", "expect", UNWRAP):
                return unwrap.follow(CALL) if step == UNWRAP else unwrap
            if only := next((name for name, methods in _OF_ONE_WRAPPER.items() if methods.fullmatch(step)), None):
                return present(EXTERNAL) if only == wrapper else ABSENT
            return ABSENT if is_name(step) and not _OF_WRAPPERS.fullmatch(step) else EXTERNAL

        return Definition("value", follow, wrapper=wrapper)
    if _STANDARD_TYPE.fullmatch(text_of(node)):
        return EXTERNAL
    return _type(node, module, owner).follow(INSTANCE)


class _RustType:
    """A struct, an enum or a trait."""

    def __init__(self, item: RustItem, module: "RustModule") -> None:
        self._item, self._module = item, module
        self._name = text_of(item.node, "name")
        self._is_trait = item.node.type == "trait_item"
        self._parts = list(items_in(item.node.child_by_field_name("body")))
        self._instance = Definition("value", lambda step: self._member(step, True), self._name)
        self.definition = Definition(
            "type",
            self._follow,
            signatures=lambda: _constructor(item.node),
            required=self._required,
            generics=rust_generics(item.node.child_by_field_name("type_parameters")),
        )

    def _follow(self, step: str) -> Definition:
        if step in (INSTANCE, CALL):
            return self._instance
        return self.definition if step == SUBCLASS else self._member(step, False)

    @cached_property
    def _impls(self) -> "list[tuple[Node, RustModule]]":
        """Where two types share the name, only those in the type's own file are sure to be its."""
        found = [(item.node, module) for item, module in self._module.crate.items_with(self._name, "impl")]
        return [
            (node, module)
            for node, module in found
            if node.type == "impl_item"
            and re.sub(r"<.*|.*::|^dyn ", "", text_of(node, "type").partition("<")[0]) == self._name
            if module is self._module
            or not any(
                other is module and one.type.endswith("_item") and text_of(one, "name") == self._name
                for one, other in found
            )
        ]

    @property
    def has_impls(self) -> bool:
        return bool(self._impls)

    def _member(self, name: str, is_bound: bool) -> Definition:
        if not is_name(name) or name.isdigit():
            return UNRESOLVED
        own = [self._part(part, is_bound) for part in self._parts if text_of(part.node, "name") == name]
        if own and self._item.node.type != "struct_item":
            return either(own)
        methods = [
            deprecated(
                _function(part.node, module, self, is_bound) if part.node.type in _FUNCTIONS else SOMETHING,
                part.deprecation,
            )
            for impl, module in self._impls
            for part in items_in(impl.child_by_field_name("body"))
            if text_of(part.node, "name") == name and (part.is_public or impl.child_by_field_name("trait"))
        ]
        found = either((*own, *methods))
        if found is ABSENT and name in ("default", "clone") and name.title() in self._item.attributes:  # it is derived
            return Definition("function", leading_to(CALL, lambda: self._instance))
        found = either(self._from_traits(name, is_bound)) if found is ABSENT else found
        return UNRESOLVED if found is ABSENT and self._may_have(name) else found

    def _from_traits(self, name: str, is_bound: bool) -> Iterator[Definition]:
        """The method in each of the crate's traits that this type may implement."""
        crate = self._module.crate
        for item, module in crate.items_with(name):
            parts = items_in(item.node.child_by_field_name("body")) if item.node.type == "trait_item" else ()
            for part in (part for part in parts if text_of(part.node, "name") == name):
                header = rf"{text_of(item.node, 'name')}\b.* for [&\w' ]*?(?:{self._name}\b|[A-Z]\b|\$)"
                if self._is_trait or re.search(header.encode(), crate.trait_impls):
                    is_function = part.node.type in _FUNCTIONS
                    yield deprecated(
                        _function(part.node, module, self, is_bound) if is_function else SOMETHING, part.deprecation
                    )

    def _part(self, part: RustItem, is_bound: bool) -> Definition:
        """A field, a variant, or a member of a trait."""
        node = part.node
        if node.type in _FUNCTIONS:
            found = _function(node, self._module, self, is_bound)
        elif node.type == "enum_variant":
            found = Definition("value", leading_to(CALL, lambda: self._instance), signatures=lambda: _constructor(node))
        elif node.type == "field_declaration" and not (part.is_public and is_bound):
            found = ABSENT
        else:
            found = Definition(
                "value", lambda step: _value(node.child_by_field_name("type"), self._module, self).follow(step)
            )
        return deprecated(found, part.deprecation)

    def _may_have(self, name: str) -> bool:
        """Whether another crate's trait, a macro or `Deref` may supply a member that the type's own code lacks."""
        sources = [
            *",".join(_DERIVES.findall(self._item.attributes)).split(","),
            *text_of(self._item.node, "bounds")[1:].split("+"),
        ]
        bodies = [self._item.node, *(impl for impl, _ in self._impls)]
        if (
            _OF_STANDARD_TRAITS.fullmatch(name)
            or (name[:1].islower() and not all(_ADDS_NO_METHOD.fullmatch(source.strip()) for source in sources))
            or any(
                re.search(r"\b(?:Deref|Iterator|Read|Write)\b", text_of(body, "trait")) or body.has_error
                for body in bodies
            )
            or any(
                part.node.type == "macro_invocation"
                for body in bodies
                for part in items_in(body.child_by_field_name("body"))
            )
        ):
            return True
        macros = (item.node for item, _ in self._module.crate.items_with(name) if item.node.type.startswith("macro_"))
        return any(
            macro.type == "macro_invocation" or re.search(rf"\b(?:fn|const) {name}\b", text_of(macro))
            for macro in macros
            if has_word(macro.text, name)
        )

    def _required(self) -> set[str] | None:
        parts = (part for part in self._parts if "#[cfg" not in part.attributes)
        needed = {
            text_of(part.node, "name")
            for part in parts
            if part.node.type in ("function_signature_item", "associated_type")
        }
        return needed if self._is_trait else None


def _constructor(node: "Node") -> Sequence[Signature]:
    """How a struct or a variant is written as a literal."""
    body = node.child_by_field_name("body")
    if body and body.type == "ordered_field_declaration_list" and "#[cfg" not in text_of(body):
        return [
            Signature(tuple(Parameter(str(number)) for number, _ in enumerate(body.children_by_field_name("type"))))
        ]
    if body and body.type == "field_declaration_list":
        fields = (
            Parameter(text_of(one.node, "name"), "#[cfg" not in one.attributes, False, True) for one in items_in(body)
        )
        return [Signature(tuple(fields), takes_any_keyword=node.type == "struct_item")]  # a field is resolved by itself
    return ()
