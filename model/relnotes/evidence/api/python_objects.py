"""Python's functions, classes and instances, as definitions."""

import builtins
import collections.abc
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from relnotes.evidence.api.definitions import (
    ABSENT,
    EXTERNAL,
    SOMETHING,
    UNRESOLVED,
    Definition,
    either,
    first_of,
    leading_to,
)
from relnotes.evidence.api.python_deprecations import (
    declared_deprecation,
    decorators_of,
    deprecated_keywords,
    warning_in,
)
from relnotes.evidence.code.syntax import parts_of, python_signature, text_of
from relnotes.evidence.code.uses import AWAIT, CALL, ENTER, INSTANCE, SUBCLASS, Parameter, Signature, is_name

if TYPE_CHECKING:
    from tree_sitter import Node

    from relnotes.evidence.api.python import PythonModule

_BLOCKS = re.compile(r"block|decorated_definition|expression_statement|(?:if|try|with|for|while)_statement|\w+_clause")
_PLAIN_DECORATORS = re.compile(
    r"(?:static|class|abstract)method|overload|final|override|(?:lru_)?cache|deprecated|no_type_check|(?:async)?contextmanager"
)
_PLAIN_CLASS_DECORATORS = re.compile(
    r"dataclass|final|implementer|runtime_checkable|total_ordering|deprecated|unique|s|attrs|define|frozen"
)
_PROPERTIES = re.compile(r"\w*property|setter|getter|deleter|reify")
_EMPTY_BASES = re.compile(r"object|ABC|Generic|Protocol|ABCMeta")
_STANDARD_BASES = {  # the members of each
    name.lower(): frozenset(dir(kind))
    for module in (builtins, collections, collections.abc, io)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and kind is not type
} | {
    **dict.fromkeys(
        ("enum", "intenum", "strenum", "flag", "intflag"), frozenset({"name", "value", *dir(str), *dir(int)})
    ),
    "namedtuple": frozenset({*dir(tuple), "_asdict", "_fields", "_make", "_replace"}),
    "typeddict": frozenset(dir(dict)),
}
_MAKES_ATTRIBUTES = re.compile(r"\bsetattr\((?:self|cls)|__dict__(?:\.update|\[| =)|\bvars\(self\)|\blocals\(\)")


def statements(block: "Node | None") -> "Iterator[Node]":
    """The statements that run with a module or a class's body, also under `if` and `try`."""
    for node in parts_of(block):
        yield node
        if _BLOCKS.fullmatch(node.type):
            yield from statements(node)


def targets(statement: "Node") -> "Iterator[tuple[str, Node]]":
    """The names that a statement defines or assigns, each with the node that says what it is."""
    if statement.type in ("function_definition", "class_definition"):
        yield text_of(statement, "name"), statement
    elif statement.type in ("assignment", "for_statement", "type_alias_statement"):
        left, right = statement.child_by_field_name("left"), statement.child_by_field_name("right")
        if left and left.type == "identifier":
            yield text_of(left), statement
        elif left and left.type not in ("attribute", "subscript"):
            yield from ((name, left) for name in re.findall(r"\w+", text_of(left)))
        if right and right.type == "assignment":
            yield from targets(right)


def function(
    node: "Node", module: "PythonModule", owner: "PythonClass | None" = None, is_bound: bool = False
) -> Definition:
    """`is_bound` says that a method is reached through an instance."""
    decorators = decorators_of(node)
    advice = declared_deprecation(node)
    advice = warning_in(node.child_by_field_name("body")) if advice is None else advice

    def result() -> Definition:
        declared = node.child_by_field_name("return_type")
        returned = [one for one in statements(node.child_by_field_name("body")) if one.type == "return_statement"]
        if owner and (text_of(declared).endswith("Self") or {text_of(one) for one in returned} == {"return self"}):
            return owner.instance()
        if declared or len(returned) != 1 or not (value := returned[0].named_child(0)) or value.type != "call":
            return module.instance_of(declared)
        made = module.evaluate(value.child_by_field_name("function"))
        return made.follow(CALL) if made.kind == "type" else UNRESOLVED

    if any(map(_PROPERTIES.fullmatch, decorators)):
        is_plain = decorators == ["property"] and re.fullmatch(
            r"bool|int|str|bytes|float|(?i:list|dict)\b.*", text_of(node, "return_type")
        )
        return Definition("property" if is_plain else "value", lambda step: result().follow(step), deprecation=advice)
    if not all(map(_PLAIN_DECORATORS.fullmatch, decorators)):
        return Definition("function", deprecation=advice)
    is_method = bool(owner) and "staticmethod" not in decorators and (is_bound or "classmethod" in decorators)
    is_wrapped = any(name.endswith("contextmanager") for name in decorators)
    is_async = text_of(node.child(0)) == "async"
    awaited = Definition("value", leading_to(AWAIT, result))
    return Definition(
        "function",
        leading_to(CALL, lambda: UNRESOLVED if is_wrapped else awaited if is_async else result()),
        signatures=lambda: [python_signature(node, is_method)],
        deprecation=advice,
        deprecated_keywords=deprecated_keywords(node),
        is_async=None if is_wrapped else is_async,
    )


def _standard(name: str) -> Definition | None:
    """A class of the standard library whose members are known."""
    if not (members := _STANDARD_BASES.get(name.lower())):
        return None
    kind: Definition = Definition(
        "type", lambda step: EXTERNAL if step in members else ABSENT if is_name(step) else kind
    )
    return kind


class PythonClass:
    def __init__(self, node: "Node", module: "PythonModule") -> None:
        self._node, self._module = node, module
        self._name = text_of(node, "name")
        self._text = text_of(node)
        self._members: dict[tuple[str, bool], Definition] = {}
        self._bindings: dict[str, list[Node]] = defaultdict(list)
        for statement in statements(node.child_by_field_name("body")):
            for name, target in targets(statement):
                self._bindings[name].append(target)

    @cached_property
    def _base_names(self) -> list[str]:
        """The last name of each base and of the metaclass."""
        written = (text_of(base).partition("[")[0] for base in parts_of(self._node, "superclasses"))
        return [re.split(r"[.=]", name)[-1] for name in written]

    @cached_property
    def _bases(self) -> Sequence[Definition]:
        """Without those that add no member. One that cannot be resolved may add any."""
        listed = zip(parts_of(self._node, "superclasses"), self._base_names, strict=True)
        bases = [(self._module.evaluate(base), name) for base, name in listed if not text_of(base).startswith("total")]
        return [
            base if base.kind == "type" else _standard(name) or base
            for base, name in bases
            if base.kind == "type" or not _EMPTY_BASES.fullmatch(name)
        ]

    @cached_property
    def definition(self) -> Definition:
        def follow(step: str) -> Definition:
            if step == SUBCLASS:
                return Definition("type", follow)
            if step in (CALL, INSTANCE):
                return self.instance()
            return self._member(step, False) if is_name(step) else UNRESOLVED

        own = [
            function(node, self._module)
            for node in self._bindings.get("__init__", ())
            if node.type == "function_definition"
        ]
        return Definition(
            "type",
            follow,
            signatures=self._constructor,
            deprecation=declared_deprecation(self._node),
            call_deprecation=own[-1].deprecation if own else None,
            deprecated_keywords=own[-1].deprecated_keywords if own else {},
            required=self._abstract_methods,
        )

    def instance(self) -> Definition:
        def follow(step: str) -> Definition:
            if step == ENTER:
                entered = first_of(self._member(name, True) for name in ("__enter__", "__aenter__")).follow(CALL)
                entered = entered.follow(AWAIT) if entered.exists and not entered.type_name else entered
                return self.instance() if entered.type_name and self._inherits_entering() else entered
            return self._member(step, True) if is_name(step) else UNRESOLVED

        return Definition("value", follow, self._name)

    def _inherits_entering(self) -> bool:
        return self._bindings.keys().isdisjoint(("__enter__", "__aenter__"))

    def _member(self, name: str, is_bound: bool) -> Definition:
        if (name, is_bound) not in self._members:
            self._members[name, is_bound] = self._own_or_inherited(name, is_bound)
        return self._members[name, is_bound]

    def _own_or_inherited(self, name: str, is_bound: bool) -> Definition:
        if nodes := self._bindings.get(name):
            real = [node for node in nodes if {"overload", "setter", "deleter"}.isdisjoint(decorators_of(node))]
            return either(self._bound(node, is_bound) for node in real or nodes)
        assignment = rf"\b(?:self|cls)\.{re.escape(name)}\b(?:[ \t]*[:,][^\n]*?)?[ \t]*=(?!=)"
        if f".{name}" in self._text and re.search(assignment, self._text):
            return Definition("value", lambda step: self._attribute(name).follow(step))
        inherited = first_of((base.follow(INSTANCE) if is_bound else base).follow(name) for base in self._bases)
        return UNRESOLVED if inherited is ABSENT and self._may_make(name) else inherited

    def _bound(self, node: "Node", is_bound: bool) -> Definition:
        if node.type == "function_definition":
            method = function(node, self._module, self, is_bound)
            return replace(method, deprecation=None) if text_of(node, "name") == "__init__" else method
        if node.type == "class_definition":
            return self._module.class_at(node).definition
        is_declared = node.type == "assignment" and node.child_by_field_name("type")
        if is_declared or "deprecat" in text_of(node.child_by_field_name("right"), "function").lower():
            return self._module.assigned(node)
        return SOMETHING

    def _attribute(self, name: str) -> Definition:
        """The value that `__init__` gives an attribute, by its annotation, its parameter's, or the class called."""
        for initializer in self._bindings.get("__init__", ())[-1:]:
            for node in statements(initializer.child_by_field_name("body")):
                if node.type == "assignment" and text_of(node, "left") == f"self.{name}":
                    value = node.child_by_field_name("right")
                    given = [
                        one
                        for one in parts_of(initializer, "parameters")
                        if text_of(one.named_child(0) if one.named_child_count else None) == text_of(value)
                    ]
                    declared = node.child_by_field_name("type") or (
                        given[0].child_by_field_name("type") if given else None
                    )
                    is_made = value is not None and value.type == "call" and not declared
                    return self._module.evaluate(value) if is_made else self._module.instance_of(declared)
        return UNRESOLVED

    @cached_property
    def _is_open(self) -> bool:
        """Whether it may have members of any name."""
        return bool(
            not self._bindings.keys().isdisjoint(("__getattr__", "__getattribute__", "__get__"))
            or not all(map(_PLAIN_CLASS_DECORATORS.fullmatch, decorators_of(self._node)))
            or _MAKES_ATTRIBUTES.search(self._text)
            or re.search(rf"setattr\(\s*{self._name}\b".encode(), self._module.text)
            or self._node.has_error
        )

    def _may_make(self, name: str) -> bool:
        """Whether a member that the class does not define may be there all the same."""
        is_quoted = f'"{name}"' in self._text or f"'{name}'" in self._text
        assignment = f".{name} = ".encode()
        is_set_outside = self._module.text.count(assignment) > self._module.text.count(b"self" + assignment)
        return self._is_open or name.startswith("__") or is_quoted or is_set_outside

    def _constructor(self) -> Sequence[Signature]:
        decorators = decorators_of(self._node)
        has_metaclass = any(
            text_of(base).startswith("metaclass") and "ABCMeta" not in text_of(base)
            for base in parts_of(self._node, "superclasses")
        )
        if has_metaclass or "__new__" in self._bindings or not all(map(_PLAIN_CLASS_DECORATORS.fullmatch, decorators)):
            return ()
        if "__init__" in self._bindings:
            return self._member("__init__", True).signatures()
        if "dataclass" in decorators or "NamedTuple" in self._base_names:
            return self._fields() if self._base_names in ([], ["NamedTuple"]) else ()
        has_fields = not {"s", "attrs", "define", "frozen"}.isdisjoint(decorators)
        return self._bases[0].signatures() if len(self._base_names) == len(self._bases) == 1 and not has_fields else ()

    def _fields(self) -> Sequence[Signature]:
        declared = [node for nodes in self._bindings.values() for node in nodes[:1] if node.child_by_field_name("type")]
        fields = [node for node in declared if not re.search("ClassVar|KW_ONLY|init=False", text_of(node))]
        return [
            Signature(
                tuple(Parameter(text_of(node, "left"), not text_of(node, "right"), by_name=True) for node in fields)
            )
        ]

    def _abstract_methods(self) -> set[str] | None:
        own = {name for name, nodes in self._bindings.items() if "abstractmethod" in decorators_of(nodes[0])}
        inherited = {name for base in self._bases for name in base.required() or ()}
        is_enforced = inherited or not {"ABC", "ABCMeta", "Protocol"}.isdisjoint(self._base_names)
        return (own if is_enforced else set()) | (inherited - self._bindings.keys() if len(self._bases) == 1 else set())
