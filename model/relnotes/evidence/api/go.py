"""Resolve names in a Go module: each folder is a package."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from relnotes.evidence.api.definitions import (
    ABSENT,
    EXTERNAL,
    UNRESOLVED,
    Definition,
    Resolver,
    deprecated,
    either,
    first_of,
    has_word,
    leading_to,
)
from relnotes.evidence.api.source import join
from relnotes.evidence.code.syntax import go_method, go_signature, parts_of, text_of
from relnotes.evidence.code.uses import CALL, INSTANCE, ITEM, is_name

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = "tree_sitter_go.language"
_MAJOR_VERSION = re.compile(r"[/.]v\d+$")
_MODULE_LINE = re.compile(rb'^module\s+"?([^\s"]+)', re.MULTILINE)
_IMPORT = re.compile(rb'^(?:import)?[ \t]*([\w.]+ )?"([^"\n]+)"', re.MULTILINE)
_IGNORED = re.compile(rb"^//(?:go:build| \+build) ignore\b|^package main\b", re.MULTILINE)
_DEPRECATED = re.compile(r"^Deprecated: ?(.*(?:\n.+)*)", re.MULTILINE)
_SORTS = [
    re.compile(sort) for sort in (r"string$", r"bool$", r"(?:u?int|float)\d*$", r"\*", r"\[", r"map\[", r"func\(")
]
_BUILT_IN = re.compile(r"string|bool|byte|rune|any|u?int\d*|float\d+")


class _GoResolver(Resolver):
    SOURCES = re.compile(r"[^_.].*(?<!_test)\.go")
    MEMBERS = re.compile(rb"\nfunc \([^()\n]+\) ([A-Z]\w+)\(|\n\t([A-Z]\w+) +[*\[a-zA-Z]")

    @cached_property
    def _packages(self) -> "dict[str, _GoPackage]":
        return {}

    def module(self, name: str) -> Definition:
        declared = _MODULE_LINE.search(self.source.read(join(self.source.folder, "go.mod")))
        paths = (declared[1].decode(errors="replace") if declared else "", self.library)
        for path in filter(None, paths):
            pattern = re.escape(_MAJOR_VERSION.sub("", path)) + r"(?:[/.]v(?:[2-9]|\d\d+)|\.v\d)?(?:/(.*))?"
            exact = re.fullmatch(re.escape(path) + "(?:/(.*))?", name, re.IGNORECASE)
            if (
                found := exact
                if exact and self.source.listing(join(self.source.folder, exact[1]))
                else re.fullmatch(pattern, name, re.IGNORECASE)
            ):
                return self._package(found[1] or "")
        return UNRESOLVED if name in self.imported else EXTERNAL

    def refuses(self, parameter: str, argument: str) -> bool:
        """A named type may be an alias or an interface, so only one that shows its sort is judged."""
        taken, given = (next((sort for sort in _SORTS if sort.match(one)), None) for one in (parameter, argument))
        return bool(taken and taken is not given and (given or parameter.startswith("*")))

    def qualifier(self, module: str) -> str:
        return _MAJOR_VERSION.sub("", module).rpartition("/")[2]

    def _package(self, inner: str) -> Definition:
        folder, parts = join(self.source.folder, inner), inner.split("/") if inner else []
        above = (join(self.source.folder, *parts[: end + 1], "go.mod") for end in range(len(parts)))
        if any(map(self.source.has_file, above)):  # it is a module of its own, with its own versions
            return UNRESOLVED
        if not (files := self.source.sources_in(folder)):
            is_elsewhere = (
                not inner
                or not self.source.listing(self.source.folder)
                or self.source.listing(folder.rpartition("/")[0]).get(parts[-1]) in ("link", "submodule")
            )
            return UNRESOLVED if is_elsewhere else ABSENT
        if folder not in self._packages:
            self._packages[folder] = _GoPackage(self, self.source.read_all(files))
        return self._packages[folder].definition


class _GoPackage:
    def __init__(self, module: _GoResolver, files: dict[str, bytes]) -> None:
        self._module = module
        self._texts = [text for text in files.values() if not _IGNORED.search(text)]
        self._indexed: set[bytes] = set()
        self._sought: set[str] = set()
        self._declared: dict[tuple[str, str], list[tuple[Node, bytes]]] = defaultdict(list)  # by receiver and name
        heads = ((b"\n" + text).partition(b"\npackage ")[0] for text in self._texts if b"Deprecated:" in text)
        advice = (_advice(head.decode(errors="replace").rpartition("\n\n")[2]) for head in heads if len(head) < 20_000)
        self.definition = Definition(
            "module", self._name, deprecation=next((one for one in advice if one is not None), None)
        )

    def _declarations(self, receiver: str, name: str) -> "list[tuple[Node, bytes]]":
        """Only the files that have the name are parsed."""
        self._module.source.count_look_up()
        for text in self._texts if name not in self._sought else ():
            if text not in self._indexed and has_word(text, name):
                for key, node in _declared_in(self._module.source.parse(text, _GRAMMAR)):
                    self._declared[key].append((node, text))
                self._indexed.add(text)
        self._sought.add(name)
        return self._declared.get((receiver, name), [])

    def _name(self, name: str, receiver: str = "") -> Definition:
        if not is_name(name):
            return UNRESOLVED
        found = either(
            deprecated(self._described(*one), _deprecation(one[0])) for one in self._declarations(receiver, name)
        )
        is_doubtful = found is ABSENT and any(
            has_word(text, name) and self._module.source.parse(text, _GRAMMAR).has_error for text in self._texts
        )
        return UNRESOLVED if is_doubtful else found

    def _described(self, node: "Node", file: bytes) -> Definition:
        if node.type in ("function_declaration", "method_declaration", "method_elem"):
            result = node.child_by_field_name("result")
            if result and result.type == "parameter_list":
                result = next((one.child_by_field_name("type") for one in parts_of(result)), None)
            return Definition(
                "function", leading_to(CALL, lambda: self._value(result, file)), signatures=lambda: [go_signature(node)]
            )
        if node.type == "type_spec":
            return self._named_type(node, file)
        declared = node.child_by_field_name("type")
        if node.type == "type_alias":
            target = self._type(declared, file)
            return Definition("type", target.follow, required=target.required)
        for value in parts_of(node, "value")[:1] if not declared else ():  # `var Default = &Config{}`
            declared = (value.child_by_field_name("operand") or value).child_by_field_name("type")
        return Definition("value", lambda step: self._value(declared, file).follow(step))

    def _named_type(self, spec: "Node", file: bytes) -> Definition:
        name, body = text_of(spec, "name"), spec.child_by_field_name("type")

        def member(step: str) -> Definition:
            if not is_name(step):
                return self._value(body, file).follow(step) if step == ITEM else UNRESOLVED
            return own if (own := self._name(step, name)) is not ABSENT else self._part(body, file, step)

        instance = Definition("value", member, name)
        return Definition(
            "type",
            lambda step: instance if step in (INSTANCE, CALL) else member(step),
            required=lambda: self._methods_of_interface(body, file),
        )

    def _part(self, body: "Node | None", file: bytes, name: str) -> Definition:
        """A struct's field or an interface's method, also of what they embed. `type A B` has the fields of `B`."""
        if (
            body is None
            or body.type in ("slice_type", "map_type", "function_type")
            or _BUILT_IN.fullmatch(text_of(body))
        ):
            return ABSENT
        if body.type not in ("struct_type", "interface_type"):
            return self._value(body, file).follow(name)
        embedded = []
        for part in parts_of(body.named_child(0) if body.type == "struct_type" else body):
            names = [text_of(one) for one in part.children_by_field_name("name")]
            if name in (names or [re.sub(r"\[.*", "", text_of(_embedded(part))).rpartition(".")[2]]):
                return deprecated(self._described(part, file), _deprecation(part))
            embedded += [] if names else [_embedded(part)]
        return first_of(self._value(one, file).follow(name) for one in embedded)

    def _methods_of_interface(self, body: "Node | None", file: bytes) -> set[str] | None:
        if body is None or body.type != "interface_type":
            return None
        inherited = (
            self._type(_embedded(part), file).required() for part in parts_of(body) if part.type != "method_elem"
        )
        return {go_method(part) for part in parts_of(body) if part.type == "method_elem"}.union(
            *filter(None, inherited)
        )

    def _type(self, node: "Node | None", file: bytes) -> Definition:
        if node is None:
            return UNRESOLVED
        if node.type in ("pointer_type", "generic_type", "parenthesized_type"):
            return self._type(node.named_child(0), file)
        if node.type == "qualified_type":
            package = text_of(node, "package")
            imports = ((alias.decode().strip(), path.decode(errors="replace")) for alias, path in _IMPORT.findall(file))
            paths = [path for alias, path in imports if package == (alias or self._module.qualifier(path))]
            found = self._module.module(paths[0]).follow(text_of(node, "name")) if paths else UNRESOLVED
        else:
            found = self._name(text_of(node)) if node.type == "type_identifier" else UNRESOLVED
        return (
            found if found.kind == "type" or found is EXTERNAL else EXTERNAL if text_of(node) == "error" else UNRESOLVED
        )

    def _value(self, declared: "Node | None", file: bytes) -> Definition:
        if declared and declared.type in ("slice_type", "array_type", "map_type"):
            return Definition("value", leading_to(ITEM, lambda: self._value(declared.named_children[-1], file)))
        return self._type(declared, file).follow(INSTANCE)


def _embedded(part: "Node") -> "Node | None":
    return part.child_by_field_name("type") or next(iter(parts_of(part)), None)


def _declared_in(parent: "Node") -> "Iterator[tuple[tuple[str, str], Node]]":
    for node in parts_of(parent):
        if node.type in ("type_declaration", "var_declaration", "const_declaration", "var_spec_list"):
            yield from _declared_in(node)
        else:
            receiver = "".join(text_of(one, "type") for one in parts_of(node, "receiver")).lstrip("*").partition("[")[0]
            yield from (((receiver, text_of(name)), node) for name in node.children_by_field_name("name"))


def _deprecation(node: "Node") -> str | None:
    """From the comment above a declaration, or above the group that it is in."""
    lines: list[str] = []
    below = node
    while (comment := below.prev_named_sibling) and comment.type == "comment":
        before = comment.prev_named_sibling
        if comment.end_point[0] + 1 < below.start_point[0] or (
            before and before.end_point[0] == comment.start_point[0]
        ):
            break
        lines.insert(0, text_of(below := comment))
    advice = _advice("\n".join(lines))
    is_grouped = node.parent is not None and node.type.endswith(("_spec", "_alias", "_spec_list"))
    return _deprecation(node.parent) if advice is None and is_grouped and node.parent else advice


def _advice(comment: str) -> str | None:
    found = _DEPRECATED.search(re.sub(r"(?m)^[ \t]*// ?", "", comment))
    return found[1] if found else None


RESOLVER = _GoResolver
