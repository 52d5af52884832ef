"""Follow imported names through one file's syntax tree.

This is no type checker. Whatever is called on, read from or assigned from a library's name comes from that library.
Each language's subclass has a `visit_TYPE` method for the node types that matter, which returns the node's origin, or
None if that is unknown.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import TYPE_CHECKING, Any, ClassVar

from relnotes.evidence.code.syntax import parse
from relnotes.evidence.code.uses import (
    FOREIGN,
    INSTANCE,
    LISTED,
    LONGEST_ROUTE,
    SUBCLASS,
    UNKNOWN,
    Brief,
    Origin,
    Role,
    Route,
    Signature,
    Traced,
    Use,
)

if TYPE_CHECKING:
    from tree_sitter import Node

Scope = dict[str, Origin | None]
_DOTTED = re.compile(rb"(?<![\w.:])\w++(?:(?:\.|::)\w++)+")
_LONGEST_PATH = 8
_LONGEST_TEXT = 80  # of a receiver or a literal that is worth keeping
# Keys of a scope that no variable can have: the base class in a method, and directly in a class's body.
_SELF, _BASE = " self", " base"
_TYPE_OF = " type of "  # before a variable's name


class Tracer:
    STANDARD: ClassVar[frozenset[str]]  # the global names and modules of the language and its standard library
    METHODS: ClassVar[frozenset[str]]  # the methods of its common types
    OTHER_MEMBERS: ClassVar[frozenset[str]] = frozenset()  # of its other types: a library's only if traced to it
    # Node types with the origin of what they hold, as `(x)` and `await x`, each with the steps that it adds.
    WRAPPERS: ClassVar[Mapping[str, Route]]
    LITERALS: ClassVar[frozenset[str]]  # node types
    TYPES_OF_NODES: ClassVar[Mapping[str, str]] = {}  # the type of each kind of literal
    BOXES: ClassVar[frozenset[str]] = frozenset()  # generic types that stand for their argument, as `Optional[X]`
    LISTS: ClassVar[frozenset[str]] = frozenset()  # and those that hold many of it
    HANDLER_PARAMETERS: ClassVar[frozenset[str]] = frozenset()
    _visitors: ClassVar[dict[str, Callable[[Any, "Node"], Origin | None]]]

    def __init_subclass__(cls) -> None:
        cls._visitors = dict.fromkeys(cls.WRAPPERS, cls.unwrap)
        cls._visitors |= {name[6:]: getattr(cls, name) for name in dir(cls) if name.startswith("visit_")}

    def __init__(self, source: bytes, path: str, brief: Brief) -> None:
        self.path = path
        self.found = Traced([], [], set(), set(), set(), {}, set())
        self.scope: Scope = {}
        self.fields: Scope = {}  # of all the file's own classes, by name alone
        self.wildcards: list[Origin] = []
        self.keys_of_variable: dict[str, list[Node]] = {}  # for `options = {"retries": 3}`, which a call may be given
        self._source = source
        self._brief = brief
        self._guards: list[tuple[range, bool]] = []  # the bytes of each, and whether it is a `try`
        self._last_use: tuple[int, int] = (-1, -1)  # where its name ends, and its index
        self._waiting: deque[tuple[Node, Scope, Scope]] = deque()

    def trace(self, grammar: str) -> Traced:
        self.visit(root := parse(self._source, grammar))
        self.found.handed_on.update((name, one) for name, one in self.scope.items() if one and one.library)
        while self._waiting:
            body, outer, parameters = self._waiting.popleft()
            self.scope = outer | parameters
            self.visit(body)
        if root.has_error:
            self._recover(root)
        self.found.uses.sort(key=lambda use: use.line)
        return self.found

    def _recover(self, root: "Node") -> None:
        """Add the dotted uses of imports that a syntax error hid."""
        seen = {(use.line, use.name) for use in self.found.uses}
        for found in _DOTTED.finditer(self._source):
            first, *names = re.split(r"\.|::", spelling := found[0].decode())
            origin = self.found.handed_on.get(first)
            node = root.descendant_for_byte_range(found.start(), found.start() + 1) if origin else None
            if (
                origin
                and node
                and node.type.endswith("identifier")
                and (node.start_point[0] + 1, names[-1]) not in seen
            ):
                role: Role = "member" if origin.is_value else "export"
                self.record(reduce(_with_name, names, origin), role, node, spelling=spelling)

    def visit(self, node: "Node | None") -> Origin | None:
        if node is None:
            return None
        visitors = self._visitors
        if visitor := visitors.get(node.type):
            return visitor(self, node)
        for child in node.named_children:
            visitors.get(child.type, Tracer.visit)(self, child)
        return None

    def field(self, node: "Node", name: str) -> Origin | None:
        return self.visit(node.child_by_field_name(name))

    def unwrap(self, node: "Node") -> Origin | None:
        origin = likeliest([self.visit(child) for child in node.named_children])
        return origin and origin.after(*self.WRAPPERS[node.type])

    def generic(self, head: "Node", arguments: "Iterable[Node]", generics: tuple[int, ...] = ()) -> Origin | None:
        """`Kiln[T]` is a `Kiln`, and so is `Optional[Kiln]`."""
        if (outer := self.visit(head)) and generics:
            self.amend(outer, head, generics=generics)
        inner = likeliest([self.visit(argument) for argument in arguments])
        if (outer and outer.library) or not inner or not inner.library:
            return outer
        name = self.text(head).replace("::", ".").rpartition(".")[2]
        return inner if name in self.BOXES else inner.after(*((INSTANCE, LISTED) if name in self.LISTS else (UNKNOWN,)))

    def text(self, node: "Node | None") -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def literal(self, node: "Node | None") -> str:
        """The value of a short string, number or constant."""
        if node is None or node.type not in self.LITERALS or node.end_byte - node.start_byte > _LONGEST_TEXT:
            return ""
        return self.text(node).strip("\"'`")

    def guard(self, *nodes: "Node | None", is_try: bool = False) -> None:
        """Uses within these nodes are guarded."""
        self._guards += [(range(node.start_byte, node.end_byte), is_try) for node in nodes if node]

    def _guards_around(self, node: "Node") -> list[bool]:
        return [is_try for span, is_try in self._guards if node.start_byte in span]

    def imported(self, candidates: Iterable[str], path: Iterable[str], route: Route = ()) -> Origin:
        """The origin of an import, which is of the first candidate that is a library under review."""
        for library in candidates:
            if library in self._brief.libraries:
                self.found.libraries.add(library)
                return Origin(library, tuple(path), route=route or tuple(path))
        return FOREIGN

    def handed_on(self, module: str, name: str) -> Origin | None:
        """The origin of a name in one of the user's own modules, as `client` in `from .api import client`."""
        if origin := self._brief.own_modules.get(module, {}).get(name):
            self.found.libraries.add(origin.library)
        else:
            self.found.unresolved.add((module, name))
        return origin

    def bind_import(self, name: str, origin: Origin | None, node: "Node", role: Role = "export") -> None:
        """A fallback, as in `except ImportError`, does not replace the import that it stands in for.

        A `try` around an import guards that name alone. A test of a version guards its members too.
        """
        known, guards = self.scope.get(name), self._guards_around(node)
        if origin and origin.library and guards:
            origin = origin._replace(guarded_steps=len(origin.route) if all(guards) else LONGEST_ROUTE)
        if not (known and known.guarded_steps and guards):
            self.scope[name] = origin
        if origin and not origin.is_value:
            self.record(origin, role, node, spelling=name, is_import=True)

    def record_module(self, origin: Origin | None, node: "Node") -> None:
        if origin and origin.library:
            self.record(origin, "module", node, is_import=True)

    def record(self, origin: Origin, role: Role, node: "Node", receiver: str = "", **details: Any) -> None:
        """A use of the last name in the origin's path."""
        name, owners = origin.path[-1], origin.path[:-1]
        details.setdefault("spelling", f"{receiver}.{name}" if receiver else name)
        details["is_guarded"] = 0 < len(origin.route) <= origin.guarded_steps or bool(self._guards_around(node))
        self._last_use = node.end_byte, len(self.found.uses)
        line = node.start_point[0] + 1
        use = Use(origin.library, role, name, owners, receiver, self.path, line, route=origin.route, **details)
        self.found.uses.append(use)

    def amend(self, origin: Origin | None, node: "Node | None", **details: Any) -> None:
        """Add details, such as a call's shape, to the use of the node that was visited last."""
        end, index = self._last_use
        if node and node.start_byte < end <= node.end_byte:
            use = self.found.uses[index]
            if use.route == origin.route if origin else not use.library and end == node.end_byte:
                self.found.uses[index] = use._replace(**details)

    def declare(self, name: "Node | None", kind: "Node | None", scope: Scope) -> None:
        """Note a variable's type as it is written, or that it has none."""
        scope[_TYPE_OF + self.text(name)] = Origin("", (self.text(kind),)) if kind else None

    def type_of(self, argument: "Node") -> str:
        """The type of a literal, or of a variable that is declared with one."""
        declared = self.scope.get(_TYPE_OF + self.text(argument)) if argument.type == "identifier" else None
        return declared.path[0] if declared else self.TYPES_OF_NODES.get(argument.type, "")

    def visit_identifier(self, node: "Node") -> Origin | None:
        name = self.text(node)
        if name not in self.scope:
            if name in self.STANDARD:
                return FOREIGN
            return likeliest([self.member(module, node) for module in self.wildcards]) if self.wildcards else None
        origin = self.scope[name]
        if origin and not origin.is_value and len(origin.route) > 1:
            self.record(origin, "export", node, spelling=name)
        return origin

    def access(self, node: "Node", receiver_field: str, name_field: str) -> Origin | None:
        """`receiver.name`"""
        receiver, name = node.child_by_field_name(receiver_field), node.child_by_field_name(name_field)
        owner = self.visit(receiver)
        if owner is FOREIGN or not receiver or not name:
            return owner
        written = self.text(receiver) if receiver.end_byte - receiver.start_byte < _LONGEST_TEXT else ""
        return self.member(owner, name, written)

    def member(self, owner: Origin | None, node: "Node", written: str = "", joint: str = ".") -> Origin | None:
        """`written` is the code before the joint."""
        if owner and not owner.library:
            return FOREIGN
        name, receiver = self.text(node), written.rpartition(".")[2]
        receiver = receiver if receiver.isidentifier() else ""
        is_dotted = written.replace(joint, "").isidentifier()
        spelling = joint.join(filter(None, (written if is_dotted else receiver, name)))
        origin = owner and _with_name(owner, name)
        if origin:
            self.record(origin, "member" if origin.is_value else "export", node, receiver, spelling=spelling)
        elif receiver in self.HANDLER_PARAMETERS:
            self.record(Origin("", (name,)), "handler", node, receiver)
        elif name not in self.OTHER_MEMBERS:
            self.record(Origin("", (name,)), "untraced", node, receiver)
        if name in self.fields and (owner is None or receiver in ("self", "this")):
            return self.fields[name]
        return origin

    def option(self, owner: Origin | None, key: "Node | None", value: "Node | None" = None) -> Origin | None:
        """A keyword, a key or a field that is given by name. Returns the owner of the options nested in it."""
        if not owner or not owner.library or not key:
            return None
        name = self.text(key).strip("\"'")
        self.record(_with_name(owner, name), "option", key, value=self.literal(value))
        return owner.after(name)

    def define(self, name: "Node | None", origin: Origin | None, signature: Signature | None = None) -> None:
        """A function or class of the user's own. In a subclass of a library's class it may override a member."""
        if name:
            self.found.defined.add(self.text(name))
            self.scope[self.text(name)] = value_of(origin)
            if self.base:
                self.record(_with_name(self.base, self.text(name)), "override", name, signature=signature)

    def define_field(self, name: "Node | None", origin: Origin | None) -> None:
        self.found.defined.add(self.text(name))
        if origin and origin.library:
            self.fields[self.text(name)] = origin.as_value()

    def class_body(self, body: "Node | None", base: Origin | None, header: "Node | None", is_only: bool = True) -> None:
        """`self` stands for the library's class that the class extends. Methods do not see the body's own names.

        `is_only` is false if the class has other bases too, which may supply any member.
        """
        outer, first_method, first_use = self.scope, len(self._waiting), len(self.found.uses)
        own = base.as_value(SUBCLASS, INSTANCE) if base and base.library else None
        instance = {_SELF: own}
        self.scope = outer | {_BASE: own}
        self.visit(body)
        if base and own and header:
            members = tuple(use.name for use in self.found.uses[first_use:] if use.role == "override")
            self.record(base if is_only else base.after(UNKNOWN), "base", header, members=members)
        methods = [self._waiting.pop() for _ in range(len(self._waiting) - first_method)]
        self._waiting += [(method, outer, instance | parameters) for method, _, parameters in reversed(methods)]
        self.scope = outer

    @property
    def instance(self) -> Origin | None:
        return self.scope.get(_SELF)

    @property
    def base(self) -> Origin | None:
        return self.scope.get(_BASE)

    @property
    def is_in_class_body(self) -> bool:
        return _BASE in self.scope

    def function_body(self, body: "Node | None", parameters: Scope) -> None:
        """A body is read after the code around it, because it may use names that are bound further down."""
        if body:
            self._waiting.append((body, self.scope, parameters))

    def names_in(self, pattern: "Node | None") -> list[str]:
        """The variables that a pattern such as `(a, [b, c])` binds."""
        if pattern is None:
            return []
        if pattern.type == "identifier":
            return [self.text(pattern)]
        return [name for child in pattern.named_children for name in self.names_in(child)]


def likeliest(origins: Iterable[Origin | None]) -> Origin | None:
    """A library's, as in `Optional[Kiln]`. Foreign only if all are."""
    best: Origin | None = None
    for number, origin in enumerate(origins):
        if origin and origin.library:
            return origin
        best = origin if best or not number else None
    return best


def value_of(origin: Origin | None, *steps: str) -> Origin | None:
    return origin and origin.as_value(*steps)


def _with_name(owner: Origin, name: str) -> Origin:
    return owner._replace(path=(*owner.path[-_LONGEST_PATH:], name)).after(name)
