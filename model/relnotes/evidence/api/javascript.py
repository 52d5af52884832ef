"""Find the files behind an npm package's entry points, from its package.json.

Entry points are often built, and so not in git. Their sources and declaration files then stand in for them.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from relnotes.evidence.api.definitions import ABSENT, SOMETHING, UNRESOLVED, Definition, Resolver, either
from relnotes.evidence.api.javascript_modules import ScriptModule
from relnotes.evidence.api.source import join
from relnotes.evidence.code.uses import REQUIRE

_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".jsx", ".d.ts", ".d.mts", ".d.cts")
_BUILT_FOLDERS = re.compile(
    r"^(?:(?:dist|lib|build|out|output|distribution|esm?|cjs|commonjs|types?|typings|node|module|mjs|src|dts)(?:-\w+)?/)+"
)
_FORMAT = re.compile(r"[.-](?:cjs|esm?|umd|module|common|node|min|modern|esm-bundler)\b")
_CONDITIONS = {"types", "node", "default", "module-sync", "import", "require"}
_LOADS_ESM = re.compile(
    r"(?:\s*(?:(?:\^|>=\s*)(?:20\.(?:19|[2-9]\d)|22\.(?:1[2-9]|[2-9]\d)|2[3-9]|[3-9]\d))[\d.]*\s*(?:\|\||$))+"
)


class NpmResolver(Resolver):
    SOURCES = re.compile(r"(?!.*\.(?:test|spec|min|stories)\.).+\.[cm]?[jt]sx?")
    MEMBERS = re.compile(
        rb"(?:\.prototype|exports)\.(\w+) = |\n(?:  |    |\t)(?:public |async )*(\w+)\([^()\n]*\)(?:: [^\n]+)? \{\n"
    )
    OPTIONS = re.compile(rb"(?:[Oo]pt(?:ion)?s|[Cc]onfig|[Ss]ettings)\??\.(\w+)")

    @cached_property
    def _modules(self) -> dict[str, ScriptModule]:
        return {}

    @cached_property
    def _package(self) -> tuple[str, dict[str, Any]]:
        """The package's folder and manifest. It is empty if no folder has a manifest with the package's name."""
        name = _split(self.imported[0])[0] if self.imported else ""
        alike = (
            folder for folder in self.source.folders_under("") if folder and name.endswith(folder.rpartition("/")[2])
        )
        for folders in ([self.source.folder], alike):
            for folder in folders:
                try:
                    manifest = json.loads(self.source.read(join(folder, "package.json")) or "{}")
                except ValueError:
                    continue
                if (
                    isinstance(manifest, dict)
                    and manifest
                    and manifest.get("name", None if "workspaces" in manifest else name) == name
                ):
                    published = manifest.get("publishConfig")
                    return folder, {"name": name} | manifest | (published if isinstance(published, dict) else {})
        return "", {}

    def source_files(self) -> list[str]:
        return self.source.sources_under([self._package[0]] if self._package[1] else [])

    def module(self, name: str) -> Definition:
        (folder, manifest), (package, subpath) = self._package, _split(name)
        if manifest.get("name") != package:
            return UNRESOLVED
        imported, required = (self._entries(subpath, _CONDITIONS - {other}) for other in ("require", "import"))
        if not imported and not required:
            is_rewritten = manifest.get("private") or "directory" in manifest  # another manifest is published
            return UNRESOLVED if is_rewritten or subpath == "." else ABSENT

        # Where the manifest names sources that are in git, a build publishes another, and may add a default export.
        is_dual = imported != required and not any(
            self.source.has_file(join(folder, entry)) for entry in imported if ".d." not in entry
        )

        def follow(step: str) -> Definition:
            if step != REQUIRE:
                return self._export(imported or required, step, is_dual)
            scripts = [entry for entry in required if ".d." not in entry]
            is_esm = all(map(self._is_esm, scripts)) and bool(scripts or not required)
            engines = manifest.get("engines")
            is_loadable = isinstance(engines, dict) and _LOADS_ESM.fullmatch(str(engines.get("node")))
            whole = self._export(required or imported, step)
            return replace(whole if whole.exists else SOMETHING, is_unrequirable=is_esm and not is_loadable)

        if "exports" not in manifest and subpath != "." and not self._files(imported):
            return self._unlisted(subpath)
        return Definition("module", follow)

    def _unlisted(self, subpath: str) -> Definition:
        """A file that git lacks may be built, unless the package builds nothing."""
        folder, manifest = self._package
        scripts = manifest.get("scripts")
        builds = isinstance(scripts, dict) and any(
            re.match("build|pre(?:pare|pack|publish)|compile|bundle", name) for name in scripts
        )
        parent, _, name = join(folder, subpath).rpartition("/")
        is_there = any(one == name or one.startswith(f"{name}.") for one in self.source.listing(parent))
        has_main = self.file_at(join(folder, str(manifest.get("main", "index.js"))))
        return SOMETHING if builds or is_there or not has_main else ABSENT

    def _is_esm(self, entry: str) -> bool:
        """In a built folder, a package.json that git lacks may say otherwise."""
        manifest = self._package[1]
        has_require = '"require"' in json.dumps(manifest.get("exports")) or re.search("cjs|commonjs|umd", entry)
        return entry.endswith(".mjs") or (
            manifest.get("type") == "module" and not has_require and not entry.endswith(".json")
        )

    def _entries(self, subpath: str, conditions: set[str]) -> list[str]:
        """The script that Node would load, and its declarations."""
        manifest = self._package[1]
        typed = [path for key in ("types", "typings") if isinstance(path := manifest.get(key), str) and subpath == "."]
        if (exports := manifest.get("exports")) is None:
            return [str(manifest.get("main") or "index.js"), *typed] if subpath == "." else [subpath]
        is_by_path = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
        by_path = exports if is_by_path else {".": exports}
        for key in sorted(by_path, key=lambda key: (key != subpath, -len(key))):
            start, star, end = (f"{key}*" if key.endswith("/") else key).partition("*")
            if key == subpath or (star and subpath.startswith(start) and subpath.endswith(end)):
                matched = subpath[len(start) : len(subpath) - len(end)]
                # A bundler knows more conditions than Node does, so any target counts if Node has none.
                found = list(_targets(by_path[key], conditions)) or (
                    [] if "require" in conditions else list(_targets(by_path[key], None))
                )
                found = [path + matched if key.endswith("/") else path.replace("*", matched) for path in found]
                return found + typed if found else []
        return []

    def _export(self, entries: list[str], step: str, is_dual: bool = False) -> Definition:
        """A step from the module: to an export, or to the whole as `require` or a default import gives it.

        `is_dual` says that `import` has an entry of its own, which is then an ES module.
        """
        is_esm = is_dual or any(map(self._is_esm, entries))
        files = self._files(entries)
        found = [self.script(file).entered(step, is_esm) for file in files]
        is_typed = any(".d." in entry for entry in entries)
        if step[:1].isupper() and is_typed and not any(re.search(r"\.[cm]?tsx?$", file) for file in files):
            found.append(UNRESOLVED)  # it may be a type
        return (
            either(
                [one for one in found if one.kind != "value"] if any(one.kind == "function" for one in found) else found
            )
            if found
            else UNRESOLVED
        )

    def _files(self, entries: list[str]) -> list[str]:
        """Each entry's file and declarations in git, or else its source."""
        folder = self._package[0]
        files: list[str] = []
        for entry in entries:
            if file := self.file_at(join(folder, entry)):
                declared = self.file_at(_SUFFIX.sub("", file) + ".d.ts") if len(entries) == 1 else None
                files += filter(None, (file, declared))
            elif ".d." not in entry or not files:
                inner = _FORMAT.sub("", _SUFFIX.sub("", _BUILT_FOLDERS.sub("", join(entry))))
                is_named_after_package = inner == str(self._package[1]["name"]).rpartition("/")[2]
                within = _SUFFIX.sub("", join(entry).partition("/")[2])  # "dist/node/a.js" may be "src/node/a.ts"
                names = (inner, "index" if is_named_after_package else within or inner)
                sources = (
                    self.file_at(join(folder, top, name)) for name in names for top in ("src", "source", "lib", "")
                )
                files += [source for source in sources if source][:1]
        return list(dict.fromkeys(files))

    def file_at(self, path: str) -> str | None:
        """As TypeScript resolves a path: "./a.js" may be "a.ts", and "./a" a folder."""
        stem = _SUFFIX.sub("", path)
        suffixes = [suffix for suffix in _SUFFIXES if ".d." not in path or suffix.startswith(".d.")]
        files = (path, *(stem + suffix for suffix in suffixes), *(join(path, f"index{suffix}") for suffix in suffixes))
        return next((file for file in files if _SUFFIX.search(file) and self.source.has_file(file)), None)

    def script(self, file: str) -> ScriptModule:
        if file not in self._modules:
            self._modules[file] = ScriptModule(self, file)
        return self._modules[file]


def _split(specifier: str) -> tuple[str, str]:
    """The package and the subpath: "@loomery/core" and "./warp"."""
    parts = specifier.split("/")
    length = 1 + specifier.startswith("@")
    return "/".join(parts[:length]), "/".join((".", *parts[length:]))


def _targets(target: object, conditions: set[str] | None) -> Iterator[str]:
    """Those of an entry in `exports`, up to the first that is a script."""
    if isinstance(target, str):
        yield target
        return
    listed = (
        [one for key, one in target.items() if conditions is None or key in conditions]
        if isinstance(target, dict)
        else target
    )
    for choice in listed if isinstance(listed, list) else ():
        yield from (found := list(_targets(choice, conditions)))
        if any(".d." not in path for path in found):
            return


RESOLVER = NpmResolver
