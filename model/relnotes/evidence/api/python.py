"""Resolve names in a Python package: its modules, and what each binds."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from relnotes.evidence.api.definitions import (
    ABSENT,
    COMPUTED,
    EXTERNAL,
    SOMETHING,
    UNRESOLVED,
    Definition,
    Resolver,
    deprecated,
    either,
    first_of,
    has_word,
    present,
)
from relnotes.evidence.api.python_deprecations import warning_in
from relnotes.evidence.api.python_objects import PythonClass, function, statements, targets
from relnotes.evidence.api.source import join
from relnotes.evidence.code.syntax import parts_of, text_of
from relnotes.evidence.code.uses import CALL, INSTANCE, Route, is_name

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = "tree_sitter_python.language"
_MAKES_NAMES = re.compile(
    rb"globals\(\)(?!\.keys|\)|:)|sys\.modules\[[^\]]*\](?: =|,|\.__)|del sys\.modules\b|"
    rb"setattr\((?:module|sys\.modules)|meta_path\b|global_enum\b|(?P<local>\b(?:locals|vars)\(\)(?![):])|\bexec\()"
)
_MAKES_MODULES = re.compile(rb"\bsys\.modules\b|\bmeta_path\b|\b__path__\b")
_FORWARDS = re.compile(r"\bgetattr\(|import_module|__import__|\bin (?![({\[])|\[\w+\]|\.get\(")
_CLASS = re.compile(rb"^class (\w+)", re.MULTILINE)
_UNIONS = ("Optional", "Union", "Final", "ClassVar", "Annotated")


class _PythonResolver(Resolver):
    SOURCES = re.compile(r".+\.(?:pyi?|pyx|pxi)")
    MEMBERS = re.compile(rb"\n[ \t]+(?:async )?def (\w+)\(\s*(?:self|cls)\b|\n[ \t]+self\.(\w+)(?::[^=\n]+)? = ")

    @cached_property
    def _modules(self) -> "dict[tuple[str, ...], PythonModule]":
        return {}

    @cached_property
    def _root(self) -> str | None:
        """The folder that holds the top-level package, such as "src"."""
        names = [(top, f"{top}.py", f"{top}.pyi") for top in self.imported]
        for is_regular in (True, False):  # a namespace package has no `__init__.py`
            for folder in self.source.folders_under(self.source.folder):
                listing = self.source.listing(folder)
                if "__init__.py" in listing and folder != self.source.folder:
                    continue
                for top, *files in names:
                    has_package = (
                        "__init__.py" in self.source.listing(join(folder, top)) if is_regular else top in listing
                    )
                    if has_package or not listing.keys().isdisjoint(files):
                        return folder
        return None

    def source_files(self) -> Sequence[str]:
        if self._root is None:
            return []
        tops = sorted({join(self._root, name) for top in self.imported for name in (top, f"_{top}")})
        return [*self.source.sources_under(tops), *filter(self.source.has_file, (f"{top}.py" for top in tops))]

    def instance_called(self, variable: str, path: str, text: bytes) -> Route | None:
        names = [name.decode() for name in _CLASS.findall(text) if name.decode().lower() == variable.replace("_", "")]
        parts = path.removeprefix(self._root or "").strip("/").partition(".")[0].removesuffix("/__init__").split("/")
        return (*parts, names[0], INSTANCE) if names else None

    def module(self, name: str) -> Definition:
        module = self.module_at((name,))
        return module.definition if module else UNRESOLVED

    def module_at(self, parts: tuple[str, ...]) -> "PythonModule | None":
        if self._root is None or not parts or not all(parts):
            return None
        if parts not in self._modules:
            path = join(self._root, *parts)
            files = (f"{path}/__init__.py", f"{path}.py", f"{path}/__init__.pyi", f"{path}.pyi")
            file = next(filter(self.source.has_file, files), "")
            if not file and not self.source.listing(path):
                return None
            self._modules[parts] = PythonModule(self, parts, path, file)
        return self._modules[parts]


class PythonModule:
    def __init__(self, package: _PythonResolver, parts: tuple[str, ...], path: str, file: str) -> None:
        self._package, self._parts, self._path, self._file = package, parts, path, file
        self._is_package = file != f"{path}.py" and file != f"{path}.pyi"
        self.text = package.source.read(file) if file else b""
        self._classes: dict[int, PythonClass] = {}
        self._resolving: set[str] = set()

    @cached_property
    def _syntax(self) -> "Node":
        return self._package.source.parse(self.text, _GRAMMAR)

    @cached_property
    def _bindings(self) -> "dict[str, list[Node]]":
        """The nodes that bind each name. A star import is under "*"."""
        bindings = defaultdict(list)
        for statement in statements(self._syntax):
            for name, node in _bound_by(statement):
                bindings[name].append(node)
        return dict(bindings)

    @cached_property
    def _stub(self) -> "PythonModule | None":
        has_stub = self._package.source.has_file(f"{self._file}i")
        return PythonModule(self._package, self._parts, self._path, f"{self._file}i") if has_stub else None

    @cached_property
    def _makes_names(self) -> bool:
        """Whether its code may bind names that it does not spell. `locals()` does so only at the top level."""
        for found in _MAKES_NAMES.finditer(self.text):
            around = next((one for one in self._syntax.children if one.end_byte > found.start()), None)
            if not (found["local"] and around and around.type.endswith("_definition")):
                return True
        return False

    @cached_property
    def definition(self) -> Definition:
        advice = warning_in(self._syntax) if b"eprecat" in self.text else None
        return Definition("module", lambda step: self.member(step) if is_name(step) else UNRESOLVED, deprecation=advice)

    def member(self, name: str) -> Definition:
        inner = self._package.module_at((*self._parts, name)) if self._is_package else None
        found = either([self.lookup(name), inner.definition if inner else ABSENT])
        if inner and not found.exists:
            return inner.definition
        return (
            self._unbound(name) if found is ABSENT else inner.definition if inner and found.kind == "value" else found
        )

    def lookup(self, name: str) -> Definition:
        """What the name stands for in the module's own code."""
        self._package.source.count_look_up()
        if name in self._resolving:  # `from . import x` in a package, or `x = wrap(x)`
            return ABSENT
        self._resolving.add(name)
        try:
            if nodes := self._bindings.get(name):
                real = [
                    node
                    for node in nodes
                    if "overload" not in text_of(node.prev_named_sibling)[:30] or node.type != "function_definition"
                ]
                return either(present(self._bound(node)) for node in real or nodes)
            return first_of(self._starred(star, name) for star in self._bindings.get("*", ()))
        finally:
            self._resolving.discard(name)

    def _unbound(self, name: str) -> Definition:
        """A name that no statement binds may still be built, compiled, or made up when it is asked for."""
        listing = self._package.source.listing(self._path) if self._is_package else {}
        if not self._file or any(file.partition(".")[0] == name for file in listing):
            return UNRESOLVED
        is_named, stub = has_word(self.text, name), self._stub
        if stub and not name.startswith("_") and (self._makes_names or "__getattr__" in self._bindings):
            declared = stub.lookup(name)  # it lists what the code makes
            if declared.exists or (declared is ABSENT and not is_named and b"def __getattr__(name" not in stub.text):
                return declared
        for hook in self._bindings.get("__getattr__", ()):
            if is_named:
                return _answer_of(hook, name)
            if hook.type != "function_definition" or "raise AttributeError" not in text_of(hook):
                return UNRESOLVED
            if _FORWARDS.search(text_of(hook, "body")):
                return COMPUTED
        if "version" in name.lower() or name.startswith("__") or self._makes_names:
            return COMPUTED
        escaped = re.escape(name.encode())
        is_set_elsewhere = is_named and re.search(
            rb"\bglobal [\w, ]*\b%s\b|[\"']%s[\"']" % (escaped, escaped), self.text
        )
        is_doubtful = is_set_elsewhere or (stub and has_word(stub.text, name)) or (is_named and self._syntax.has_error)
        return UNRESOLVED if is_doubtful or (self._is_package and _MAKES_MODULES.search(self.text)) else ABSENT

    def _starred(self, statement: "Node", name: str) -> Definition:
        if not (source := self._imported_module(statement)):
            return EXTERNAL
        found = source.lookup(name)
        return UNRESOLVED if found is ABSENT and (not source.text or source._makes_names) else found

    def _imported_module(self, statement: "Node") -> "PythonModule | None":
        written = text_of(statement, "module_name")
        level = len(written) - len(written.lstrip("."))
        start = self._parts[: len(self._parts) - level + self._is_package] if level else ()
        return self._package.module_at((*start, *filter(None, written.split("."))))

    def _bound(self, node: "Node") -> Definition:
        if node.type == "function_definition":
            return function(node, self)
        if node.type == "class_definition":
            return self.class_at(node).definition
        if node.type == "assignment":
            return self.assigned(node)
        name = text_of(node, "name") or text_of(node)
        if node.parent and node.parent.type == "import_from_statement":
            source = self._imported_module(node.parent)
            return source.member(name) if source else EXTERNAL
        parts = tuple(name.split("."))
        is_import = node.parent is not None and node.parent.type == "import_statement"
        module = self._package.module_at(parts if node.type == "aliased_import" else parts[:1]) if is_import else None
        return module.definition if module else EXTERNAL if is_import else SOMETHING

    def class_at(self, node: "Node") -> PythonClass:
        if node.id not in self._classes:
            self._classes[node.id] = PythonClass(node, self)
        return self._classes[node.id]

    def assigned(self, assignment: "Node") -> Definition:
        declared = assignment.child_by_field_name("type")
        if declared and "TypeAlias" not in text_of(declared):
            return Definition("value", lambda step: self.instance_of(declared).follow(step))
        value = assignment.child_by_field_name("right")
        if value and value.type == "call":
            if "deprecat" in text_of(value, "function").lower():
                return deprecated(SOMETHING, "")
            return Definition("value", lambda step: self.evaluate(value).follow(step))
        return present(self.evaluate(value))

    def evaluate(self, node: "Node | None") -> Definition:
        """What a dotted name, a call or a generic class stands for."""
        if node is None:
            return UNRESOLVED
        if node.type == "identifier":
            found = self.lookup(text_of(node))
            found = EXTERNAL if found is ABSENT and hasattr(builtins, text_of(node)) else found
        elif node.type == "attribute":
            found = self.evaluate(node.child_by_field_name("object")).follow(text_of(node, "attribute"))
        elif node.type == "call":
            found = self.evaluate(node.child_by_field_name("function")).follow(CALL)
        elif node.type in ("subscript", "generic_type"):
            generic = self.evaluate(node.named_children[0])
            found = generic if generic.kind == "type" or generic.follow(INSTANCE) is EXTERNAL else UNRESOLVED
        else:
            found = UNRESOLVED
        return UNRESOLVED if found is ABSENT else found

    def instance_of(self, annotation: "Node | None") -> Definition:
        """A value of the annotated type. `None` in a union is passed over."""
        parts = parts_of(annotation)
        if annotation is None or (not parts and annotation.type != "identifier") or text_of(annotation).endswith("Any"):
            return UNRESOLVED
        if annotation.type == "string":
            inner = self._package.source.parse(text_of(annotation).strip("\"'").encode(), _GRAMMAR)
            return self.instance_of(inner.named_child(0)) if inner.named_child_count else UNRESOLVED
        if annotation.type in ("subscript", "generic_type") and text_of(parts[0]).rpartition(".")[2] in _UNIONS:
            parts = parts[1:]
        elif annotation.type not in ("type", "type_parameter", "union_type", "binary_operator", "expression_statement"):
            return self.evaluate(annotation).follow(INSTANCE)
        return (
            either(self.instance_of(part) for part in parts if text_of(part) != "None")
            if text_of(annotation) != "None"
            else UNRESOLVED
        )


def _answer_of(hook: "Node", name: str) -> Definition:
    """What a module's `__getattr__` does with a name that the module spells."""
    tests = (one for one in statements(hook.child_by_field_name("body")) if one.type in ("if_statement", "elif_clause"))
    test = next((one for one in tests if has_word(text_of(one, "condition").encode(), name)), None)
    if test and [one.type for one in parts_of(test, "consequence")] == ["raise_statement"]:
        return ABSENT
    code = text_of(test, "consequence") if test else text_of(hook)
    is_lazy = not test and "import_module" in code
    return deprecated(SOMETHING, "") if "deprecat" in code.lower() and not is_lazy else UNRESOLVED


def _bound_by(statement: "Node") -> "Iterator[tuple[str, Node]]":
    if statement.type in ("import_statement", "import_from_statement"):
        for node in statement.children_by_field_name("name"):
            yield text_of(node, "alias") or text_of(node).partition(".")[0], node
        if statement.named_children[-1].type == "wildcard_import":
            yield "*", statement
    else:
        yield from targets(statement)


RESOLVER = _PythonResolver
