"""Resolve paths in a Rust crate: its modules, its `use` declarations, and the workspace's crates that it re-exports."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from relnotes.evidence.api.definitions import (
    ABSENT,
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
from relnotes.evidence.api.rust_items import RustItem, described, items_in
from relnotes.evidence.api.source import PackageSource, join
from relnotes.evidence.code.syntax import parts_of, text_of
from relnotes.evidence.code.uses import is_name

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = "tree_sitter_rust.language"
_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]+)"')
_MACROS = (re.compile(rb"macro_rules!\s*(\w+)"), re.compile(rb"proc_macro_derive\(\s*(\w+)"))
_IMPL_HEADER = re.compile(rb"impl[ <][^{;]{1,400}")
_SORTS = [
    re.compile(sort)
    for sort in ("&", "String$", "char$", "bool$", r"[iu](?:\d+|size)$", r"f\d\d$", "Option<", "Vec<", r"\(")
]
_MAKES_NAMES = re.compile(r"\b(?:include|paste|concat_idents)!")


class _RustResolver(Resolver):
    SOURCES = re.compile(r".+\.rs")
    MEMBERS = re.compile(
        rb"\n +pub (?:const |async |unsafe )*fn (\w+)[^(\n]*\(\s*(?:&|mut )?(?:'\w+ )?(?:mut )?self|\n +pub (\w+): "
    )
    JOINT = "::"

    @cached_property
    def _crates(self) -> "dict[str, Crate | None]":
        return {}

    def module(self, name: str) -> Definition:
        crate = self.crate(name)
        return crate.root.definition() if crate else UNRESOLVED

    def source_files(self) -> Sequence[str]:
        """With the crates beside it, to which its code may have moved."""
        crate = self.crate(self.library)
        inner = [self.crate(name) for name in crate.local_dependencies] if crate else []
        return self.source.sources_under(one.folder for one in (crate, *inner) if one)

    def refuses(self, parameter: str, argument: str) -> bool:
        """A named type may be an alias of most sorts, so it only refuses a reference."""
        if parameter.startswith("impl") and "'static" in parameter:
            return argument.startswith("&") and "'static" not in argument
        taken, given = (next((sort for sort in _SORTS if sort.match(one)), None) for one in (parameter, argument))
        is_by_value = argument.startswith("&") and re.fullmatch(r"[A-Z][a-z]\w+", parameter)
        return bool(is_by_value or (taken and given and taken is not given))

    def crate(self, name: str) -> "Crate | None":
        if name not in self._crates:
            self._crates[name] = self._crate_in([self.source.folder], name) or self._crate_in(
                self._folders_like(name), name
            )
        return self._crates[name]

    def _folders_like(self, name: str) -> list[str]:
        return [folder for folder in self._crate_folders if name.endswith(folder.rpartition("/")[2].replace("-", "_"))]

    @cached_property
    def _crate_folders(self) -> list[str]:
        return [folder for folder in self.source.folders_under("") if "Cargo.toml" in self.source.listing(folder)]

    def _crate_in(self, folders: Sequence[str], name: str) -> "Crate | None":
        for folder in folders:
            manifest = _parsed_manifest(self.source.read(join(folder, "Cargo.toml")))
            names = (str(_table(manifest, part).get("name")).replace("-", "_") for part in ("lib", "package"))
            root = join(folder, str(_table(manifest, "lib").get("path", "src/lib.rs")))
            if name in names and self.source.has_file(root):
                needed = _table(manifest, "dependencies").items()
                local = [
                    key.replace("-", "_")
                    for key, how in needed
                    if isinstance(how, dict) and {"path", "workspace"} & how.keys()
                ]
                return Crate(self, root, local)
        return None


@lru_cache(maxsize=64)  # a manifest is asked for again while its crate's files are being fetched
def _parsed_manifest(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(data.decode(errors="replace"))
    except tomllib.TOMLDecodeError:
        return {}


def _table(manifest: dict[str, Any], name: str) -> dict[str, Any]:
    return table if isinstance(table := manifest.get(name), dict) else {}


class Crate:
    def __init__(self, workspace: _RustResolver, root_file: str, local_dependencies: Sequence[str]) -> None:
        self.workspace = workspace
        self.source: PackageSource = workspace.source
        self.local_dependencies = local_dependencies
        self.folder = root_file.rpartition("/")[0]
        self.root = RustModule(self, None, root_file, self.folder)
        self._items_with: dict[tuple[str, ...], list[tuple[RustItem, RustModule]]] = {}

    @cached_property
    def files(self) -> dict[str, bytes]:
        return self.source.read_all(self._paths)

    @cached_property
    def _paths(self) -> list[str]:
        return self.source.sources_under([self.folder])

    def items_with(self, *words: str) -> "list[tuple[RustItem, RustModule]]":
        """All items of the files that have these words. An `impl` or a macro may stand in any file."""
        if words not in self._items_with:
            paths = (path for path, text in self.files.items() if all(has_word(text, word) for word in words))
            self._items_with[words] = [item for path in paths for item in self._module_in(path).all_items()]
        return self._items_with[words]

    def _module_in(self, path: str) -> "RustModule":
        """A file that no `mod` names by its path is given a place under the nearest module that exists."""
        module = self.root
        for name in path.removeprefix(self.folder).removesuffix(".rs").removesuffix("/mod").strip("/").split("/"):
            module = next(iter(module.inner_modules(name)), module)
        return module if module.file == path else module.stand_in(path)

    @cached_property
    def macros(self) -> set[str]:
        return {name.decode() for text in self.files.values() for pattern in _MACROS for name in pattern.findall(text)}

    @cached_property
    def trait_impls(self) -> bytes:
        """The header of each `impl Trait for Type`, one a line."""
        headers = (header for text in self.files.values() for header in _IMPL_HEADER.findall(text))
        return b"\n".join(b" ".join(words) for header in headers if b"for" in (words := header.split()))


class RustModule:
    def __init__(
        self, crate: Crate, parent: "RustModule | None", file: str, folder: str, body: "Node | None" = None
    ) -> None:
        """`folder` holds the files of its inner modules. `body` is that of an inline module."""
        self.crate, self.file = crate, file
        self._parent, self._folder, self._body = parent, folder, body
        self._inner: dict[object, RustModule] = {}
        self._resolving: set[tuple[str, bool]] = set()
        self._described: dict[int, Definition] = {}

    @cached_property
    def _syntax(self) -> "Node":
        return self._body or self.crate.source.syntax(self.file, _GRAMMAR)

    @cached_property
    def _items(self) -> list[RustItem]:
        return list(items_in(self._syntax, lambda text: self.crate.source.parse(text, _GRAMMAR)))

    @cached_property
    def _names(self) -> dict[str, list[tuple[RustItem, tuple[str, ...]]]]:
        """The items by name, each with the path that it imports. Globs are under "*"."""
        names = defaultdict(list)
        for item in self._items:
            if item.node.type == "use_declaration":
                for name, path in _imports(item.node.child_by_field_name("argument"), ()):
                    names[name].append((item, path))
            elif item.node.type != "macro_definition":
                names[text_of(item.node, "alias") or text_of(item.node, "name")].append((item, ()))
        return dict(names)

    def all_items(self) -> "Iterator[tuple[RustItem, RustModule]]":
        for item in self._items:
            yield item, self
            if item.node.type == "mod_item" and item.node.child_by_field_name("body") and (inner := self._module(item)):
                yield from inner.all_items()

    def inner_modules(self, name: str) -> "list[RustModule]":
        found = (self._module(item) for item, _ in self._names.get(name, ()) if item.node.type == "mod_item")
        return [module for module in found if module]

    def stand_in(self, file: str) -> "RustModule":
        return self._inner.setdefault(file, RustModule(self.crate, self, file, file.removesuffix(".rs")))

    def _module(self, item: RustItem) -> "RustModule | None":
        folder = join(self._folder, text_of(item.node, "name").removeprefix("r#"))
        if body := item.node.child_by_field_name("body"):
            return self._inner.setdefault(item.node.id, RustModule(self.crate, self, self.file, folder, body))
        files = [f"{folder}.rs", f"{folder}/mod.rs"]
        if written := _PATH_ATTRIBUTE.search(item.attributes):
            files = [join(self._folder if self._body else self.file.rpartition("/")[0], written[1])]
            folder = files[0].rpartition("/")[0]
        file = next(filter(self.crate.source.has_file, files), None)
        return self._inner.setdefault(file, RustModule(self.crate, self, file, folder)) if file else None

    def definition(self, is_inside: bool = False) -> Definition:
        """From inside the crate, private items are seen too."""

        def follow(step: str) -> Definition:
            if step in ("self", "super"):
                return (self._parent or self if step == "super" else self).definition(is_inside)
            found = self._lookup(step, is_inside) if is_name(step) else UNRESOLVED
            if found is ABSENT and not self._parent and not is_inside:
                found = SOMETHING if step in self.crate.macros else ABSENT
            return UNRESOLVED if found is ABSENT and self._may_make(step) else found

        return Definition("module", follow)

    def _may_make(self, name: str) -> bool:
        """Whether a macro, or code that could not be parsed, may define the name."""
        macros = [text_of(item.node) for item in self._items if item.node.type == "macro_invocation"]
        is_in_macros = any(has_word(text.encode(), name) or _MAKES_NAMES.search(text) for text in macros)
        is_in_rules = macros and any(
            item.node.type == "macro_definition"
            and re.search(rf"\bpub [^;{{(]*\b{name}\b|\buse [^;]*\b{name}\b", text_of(item.node))
            for item, _ in self.crate.items_with(name, "macro_rules")
        )
        return bool(is_in_macros or is_in_rules or (self._syntax.has_error and has_word(self._syntax.text, name)))

    def _lookup(self, name: str, is_inside: bool) -> Definition:
        self.crate.source.count_look_up()
        if (name, is_inside) in self._resolving:
            return ABSENT
        self._resolving.add((name, is_inside))
        try:
            named, globs = (
                [one for one in self._names.get(key, ()) if is_inside or one[0].is_public] for key in (name, "*")
            )
            if named:
                return either(
                    deprecated(
                        present(self.at(path)) if path else self.describe(item), item.deprecation if not path else None
                    )
                    for item, path in named
                )
            return first_of(
                (*self._declared_in_macros(name), *(self.at(path, is_inside).follow(name) for _, path in globs))
            )
        finally:
            self._resolving.discard((name, is_inside))

    def _declared_in_macros(self, name: str) -> Iterator[Definition]:
        """A type in a macro such as `bitflags!`, with the constants or variants that it lists."""
        for item in (item for item in self._items if item.node.type == "macro_invocation"):
            text = item.node.text or b""
            if has_word(text, name) and re.search(rb"\bpub (?:struct|enum) %s\b" % re.escape(name.encode()), text):
                yield Definition("type", partial(_listed_in, text))

    def describe(self, item: RustItem) -> Definition:
        if item.node.type == "mod_item":
            inner = self._module(item)
            return inner.definition() if inner else SOMETHING
        if item.node.type == "extern_crate_declaration":
            return present(self._other_crate(text_of(item.node, "name")))
        if item.node.id not in self._described:
            self._described[item.node.id] = described(item, self)
        return self._described[item.node.id]

    def at(self, path: Sequence[str], is_inside: bool = True) -> Definition:
        """What a path stands for in this module. `is_inside` is about a module that the path ends at."""
        module: RustModule = self
        rest = list(path)
        while rest:
            name = rest[0]
            named = {"crate": [self.crate.root], "self": [module], "super": [module._parent or module]}.get(name)
            if len(inner := named or module.inner_modules(name)) != 1 or (
                len(rest) == 1 and len(module._names.get(name, ())) > 1
            ):
                break
            module, rest = inner[0], rest[1:]
        if not rest:
            return module.definition(is_inside and path[-1] in ("crate", "self", "super"))
        found = module._lookup(rest[0], True)
        if not found.exists and len(rest) == len(path):  # another crate, or a path from the root as in the 2015 edition
            found = first_of((self._other_crate(rest[0]), self.crate.root._lookup(rest[0], True)))
        for name in rest[1:]:
            found = found.follow(name)
        return found if found.exists else UNRESOLVED

    def _other_crate(self, name: str) -> Definition:
        return self.crate.workspace.module(name) if name in self.crate.local_dependencies else UNRESOLVED


def _listed_in(macro: bytes, step: str) -> Definition:
    return SOMETHING if step[:1].isupper() and has_word(macro, step) else UNRESOLVED


def _imports(node: "Node | None", start: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each name that a `use` binds, with its path."""
    if node is None:
        return
    if node.type == "use_list":
        for part in parts_of(node):
            yield from _imports(part, start)
        return
    has_path = node.type in ("scoped_use_list", "use_as_clause")
    path = (*start, *re.findall(r"(?:r#)?\w+", text_of(node, "path" if has_path else "")))
    if node.type == "scoped_use_list":
        yield from _imports(node.child_by_field_name("list"), path)
    elif path := path[:-1] if start and path[-1] == "self" else path:
        yield "*" if node.type == "use_wildcard" else text_of(node, "alias") or path[-1], path


RESOLVER = _RustResolver
