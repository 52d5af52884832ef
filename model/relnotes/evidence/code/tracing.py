"""Follow imported names through one file's syntax tree.

This is no type checker. Whatever is called on, read from or assigned from a library's name comes from that library.
Each language's subclass has a `visit_TYPE` method for the node types that matter, which returns the node's origin, or
None if that is unknown.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from relnotes.evidence.code.uses import FOREIGN, Brief, Origin, Role, Traced, Use

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

Scope = dict[str, Origin | None]
_LONGEST_PATH = 8
# Keys of a scope that no variable can have: the base class in a method, and directly in a class's body.
_SELF, _BASE = " self", " base"


class Tracer:
    STANDARD: ClassVar[frozenset[str]]  # the global names and modules of the language and its standard library
    METHODS: ClassVar[frozenset[str]]  # the methods of its common types
    OTHER_MEMBERS: ClassVar[frozenset[str]] = frozenset()  # of its other types: a library's only if traced to it
    WRAPPERS: ClassVar[frozenset[str]]  # node types with the origin of what they hold, as `await x` and `Box<X>`
    HANDLER_PARAMETERS: ClassVar[frozenset[str]] = frozenset()
    _visitors: ClassVar[dict[str, Callable[[Any, "Node"], Origin | None]]]

    def __init_subclass__(cls) -> None:
        cls._visitors = dict.fromkeys(cls.WRAPPERS, cls.unwrap)
        cls._visitors |= {name[6:]: getattr(cls, name) for name in dir(cls) if name.startswith("visit_")}

    def __init__(self, source: bytes, path: str, brief: Brief) -> None:
        self.path = path
        self.found = Traced({}, defaultdict(set), set(), set(), set(), {}, set())
        self.scope: Scope = {}
        self.fields: Scope = {}  # of all the file's own classes, by name alone
        self.wildcards: list[Origin] = []
        self.keys_of_variable: dict[str, list[Node]] = {}  # for `options = {"retries": 3}`, which a call may be given
        self._source = source
        self._brief = brief
        self._imports: list[tuple[Origin, Node]] = []
        self._waiting: deque[tuple[Node, Scope, Scope]] = deque()

    def trace(self, grammar: str) -> Traced:
        self.visit(_parser(grammar).parse(self._source).root_node)
        self.found.handed_on.update((name, one) for name, one in self.scope.items() if one and one.library)
        while self._waiting and (self._brief.wanted or not self.found.libraries):
            body, outer, parameters = self._waiting.popleft()
            self.scope = outer | parameters
            self.visit(body)
        for origin, node in self._imports:  # an import's line stands in only if nothing uses the name
            self._record_export(origin, node)
        return self.found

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
        return likeliest([self.visit(child) for child in node.named_children])

    def text(self, node: "Node | None") -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def imported(self, candidates: Iterable[str], path: Iterable[str]) -> Origin:
        """The origin of an import, which is of the first candidate that is a library under review."""
        for library in candidates:
            if library in self._brief.libraries:
                self.found.libraries.add(library)
                return Origin(library, tuple(path))
        return FOREIGN

    def handed_on(self, module: str, name: str) -> Origin | None:
        """The origin of a name in one of the user's own modules, as `client` in `from .api import client`."""
        if origin := self._brief.own_modules.get(module, {}).get(name):
            self.found.libraries.add(origin.library)
        else:
            self.found.unresolved.add((module, name))
        return origin

    def bind_import(self, name: str, origin: Origin | None, node: "Node") -> None:
        self.scope[name] = origin
        if origin and not origin.is_value and len(origin.path) > 1:
            self._imports.append((origin, node))

    def record(self, owner: Origin, role: Role, name: str, node: "Node", receiver: str = "") -> None:
        if owner.library:
            self.found.taken[owner.library].update(owner.path, (name,))
        if name in self._brief.wanted:
            self.found.uses.setdefault(Use(owner.library, role, name, owner.path, receiver), node.start_point[0] + 1)

    def _record_export(self, origin: Origin, node: "Node") -> None:
        self.record(Origin(origin.library, origin.path[:-1]), "export", origin.path[-1], node)

    def visit_identifier(self, node: "Node") -> Origin | None:
        name = self.text(node)
        if name not in self.scope:
            if name in self.STANDARD:
                return FOREIGN
            return likeliest([self.member(module, node) for module in self.wildcards]) if self.wildcards else None
        origin = self.scope[name]
        if origin and not origin.is_value and len(origin.path) > 1:
            self._record_export(origin, node)
        return origin

    def access(self, node: "Node", receiver_field: str, name_field: str) -> Origin | None:
        """`receiver.name`"""
        receiver, name = node.child_by_field_name(receiver_field), node.child_by_field_name(name_field)
        owner = self.visit(receiver)
        if owner is FOREIGN or not receiver or not name:
            return owner
        is_short = receiver.end_byte - receiver.start_byte < 80
        spelled = self.text(receiver).rpartition(".")[2] if is_short else ""
        return self.member(owner, name, spelled if spelled.isidentifier() else "")

    def member(self, owner: Origin | None, node: "Node", receiver: str = "") -> Origin | None:
        name = self.text(node)
        if owner and not owner.library:
            return FOREIGN
        if owner:
            self.record(owner, "member" if owner.is_value else "export", name, node, receiver)
        elif receiver in self.HANDLER_PARAMETERS:
            self.record(FOREIGN, "handler", name, node, receiver)
        elif name not in self.OTHER_MEMBERS:
            self.record(FOREIGN, "untraced", name, node, receiver)
        if name in self.fields and (owner is None or receiver in ("self", "this")):
            return self.fields[name]
        return owner and Origin(owner.library, (*owner.path[-_LONGEST_PATH:], name), owner.is_value)

    def option(self, callee: Origin | None, name: "Node | None") -> None:
        if callee and callee.library and name:
            self.record(callee, "option", self.text(name).strip("\"'"), name)

    def define(self, name: "Node | None", origin: Origin | None) -> None:
        """A function or class of the user's own. In a subclass of a library's class it may override a member."""
        if name:
            self.found.defined.add(self.text(name))
            self.scope[self.text(name)] = value_of(origin)
            if self.base:
                self.record(self.base, "member", self.text(name), name)

    def define_field(self, name: "Node | None", origin: Origin | None) -> None:
        self.found.defined.add(self.text(name))
        if origin and origin.library:
            self.fields[self.text(name)] = origin.as_value()

    def class_body(self, body: "Node | None", base: Origin | None) -> None:
        """`self` stands for the library's class that the class extends. Methods do not see the body's own names."""
        outer, first_method = self.scope, len(self._waiting)
        instance = {_SELF: base.as_value() if base and base.library else None}
        self.scope = outer | {_BASE: instance[_SELF]}
        self.visit(body)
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


def value_of(origin: Origin | None) -> Origin | None:
    return origin and origin.as_value()


@cache
def _parser(grammar: str) -> "Parser":
    from tree_sitter import Language, Parser

    module, _, function = grammar.partition(".")
    return Parser(Language(getattr(import_module(module), function)()))
