"""Which imports belong to which project."""

import re
from collections.abc import Iterable

from relnotes.bump.locked import Locked
from relnotes.ecosystems.table import record_of
from relnotes.evidence.code.go import GO
from relnotes.evidence.code.javascript import JAVASCRIPT
from relnotes.evidence.code.language import Language
from relnotes.evidence.code.python import PYTHON
from relnotes.evidence.code.rust import RUST
from relnotes.evidence.code.uses import Use
from relnotes.evidence.user_files import UserFiles
from relnotes.projects.project import Identity

LANGUAGES = (PYTHON, JAVASCRIPT, GO, RUST)
_LANGUAGE_OF_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.grammars}
_AROUND_A_NAME = re.compile(r"^(?:node|rust)-|[-.](?:js|rs|git)$|-v?\d[\d.]*$")  # "node-loom", "loom.js", "loom-2.1.0"
_INTERPRETER = re.compile(rb"#![^\n]*\b(python|node|uv run)")
_VERSION = re.compile(r"(?<=.)@[^/]*$")  # a package that is locked twice is named "loom@2.0.0"


def package_name(identity: Identity) -> str:
    return _VERSION.sub("", identity.name)


def language_of(file: str) -> Language | None:
    return _LANGUAGE_OF_SUFFIX.get(file[file.rfind(".") :])


def suffix_of(file: str, files: UserFiles) -> str:
    """A script without a suffix has that of the interpreter in its first line."""
    if "." in (name := file.rpartition("/")[2]):
        return name[name.rfind(".") :]
    found = _INTERPRETER.match(files.read(file) or b"")
    return "" if not found else ".js" if found[1] == b"node" else ".py"


def libraries_of(identity: Identity, package: str | None, language: Language) -> set[str]:
    """What imports in a language may call a project, or one package of a monorepo."""
    if (record := record_of(identity.ecosystem)) and record.language != language.name:
        return set()
    names: Iterable[str] = (
        (*identity.import_names, package_name(identity)) if identity.ecosystem else _guesses(identity, package)
    )
    return {spelling for name in names for spelling in language.spellings(name)}


def aliases_of(locked: Locked | None, language: Language) -> set[str]:
    """What imports call a package that the user depends on under another name. Python has no such names."""
    aliases = locked.aliases if locked and language is not PYTHON else ()
    return {spelling for alias in aliases for spelling in language.spellings(alias)}


def without_alias(use: Use, identity: Identity, language: Language) -> Use:
    """A use through an alias, as if it imported the package by the name that its source and its notes have."""
    name = package_name(identity)
    library = max(language.spellings(name), key=len)
    start = name if name.lower() == library else library
    route = use.route
    if route and route[0].lower().startswith(use.library):
        route = (start + route[0][len(use.library) :], *route[1:])
    return use._replace(library=library, route=route)


def _guesses(identity: Identity, package: str | None) -> set[str]:
    """Notes that were not asked for as a package have only the names of their repository, title and folder."""
    known = [name for name in (identity.name, identity.repository, identity.product) if name]
    names = {*identity.import_names, *known, *(name.rpartition("/")[2] for name in known if "@" not in name)}
    names |= {_AROUND_A_NAME.sub("", name) for name in names}
    scopes = {f"@{name}" for name in names if "@" not in name}  # "loomery" has "@loomery/core"
    if not (part := package or identity.folder.rpartition("/")[2]):
        return names | scopes
    owners = {f"@{name.partition('/')[0]}" for name in names}
    parts = {part, *(f"{scope}/{part}" for scope in scopes | owners), *(f"{name}-{part}" for name in names)}
    return parts if package else parts | names
