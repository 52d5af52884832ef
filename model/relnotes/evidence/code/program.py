"""Trace the user's source files once for a review, and sort the uses by package.

Parsing takes far longer than reading, so a file is parsed only if it seems to import a package under review. Files are
traced in rounds, since one may import what another of the user's modules hands on. A later run parses only the files
that have changed.
"""

import hashlib
import os
import re
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from relnotes.bump.locked import Locked
from relnotes.evidence.code.import_names import import_names
from relnotes.evidence.code.language import Language
from relnotes.evidence.code.libraries import LANGUAGES, aliases_of, language_of, libraries_of, suffix_of, without_alias
from relnotes.evidence.code.python import PYTHON
from relnotes.evidence.code.uses import DEFAULT_EXPORT, Brief, Origin, OwnType, Traced, Use
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles, is_generated
from relnotes.processes import PooledCall, ProcessPool
from relnotes.storage import cache

_WORD = re.compile(rb"[a-z0-9]+")
_ROUNDS = 6  # enough for a name that five of the user's own modules hand on in turn
_FILES_PER_REPORT = 100
_MOST_CHILDREN = 3  # more would wait for the process that reads the files
_THREADS = 4  # they wait for git
_MOST_QUEUED = 128  # files, which are held in memory

Report = Callable[[int, int], None]  # how many files are done, and of how many


class Usage(NamedTuple):
    """All uses of one package in one language, in the order of the files."""

    language: Language
    package: str | None  # of a monorepo whose notes were opened whole
    libraries: frozenset[str]  # what imports may call it
    uses: Sequence[Use] = ()
    is_framework: bool = False  # the code gives it web handlers, so the uses of their parameters count too
    own_types: Sequence[OwnType] = ()  # in the files that import it


class TracedProgram(NamedTuple):
    by_case: Mapping[str, Sequence[Usage]]  # only what some file imports
    files: frozenset[str]  # the source files that were read
    defined: frozenset[str]  # the names of the functions, methods and fields in the files that were traced


class _Sought(NamedTuple):
    case: Case
    package: str | None
    language: str
    libraries: frozenset[str]


_lock = threading.Lock()
_latest: WeakKeyDictionary[UserFiles, tuple[set[str], TracedProgram]] = WeakKeyDictionary()  # with its cases


def trace_program(review: Review, report: Report | None = None) -> TracedProgram:
    """The uses of each case's package. Asking again for the same review costs nothing."""
    keys = {case.key for case in review.cases}
    with _lock:
        latest = _latest.get(review.files)
        if not latest or not keys <= latest[0]:
            latest = _latest[review.files] = keys, _trace(review, report or (lambda done, total: None))
        return latest[1]


def _sought(case: Case, languages: Set[str]) -> list[_Sought]:
    identity, found = case.project.identity, []
    for package in [None] if identity.ecosystem else case.project.catalog.packages or [None]:
        for language in (language for language in LANGUAGES if language.name in languages):
            if libraries := libraries_of(identity, package, language):
                is_guessed = language is PYTHON and not package and not identity.import_names
                more = import_names(case, libraries) if is_guessed else aliases_of(case.project.loaded.locked, language)
                found.append(_Sought(case, package, language.name, frozenset((*libraries, *more))))
    return found


def _trace(review: Review, report: Report) -> TracedProgram:
    files = review.files
    suffixes = {file: suffix_of(file, files) for file in files.names}
    languages = {file: language for file, suffix in suffixes.items() if (language := language_of(suffix))}
    with ThreadPoolExecutor(_THREADS) as threads:
        in_use = {language.name for language in languages.values()}
        sought = [one for own in threads.map(lambda case: _sought(case, in_use), review.cases) for one in own]
    searches = {
        language.name: _LanguageTrace(
            language, {name for one in sought if one.language == language.name for name in one.libraries}
        )
        for language in LANGUAGES
    }
    sources = {file: searches[language.name] for file, language in languages.items()}
    were_read: set[str] = set()
    slot = cache.slot("uses", list(files.by_path), [sorted(one.libraries) for one in sought])
    earlier: dict[bytes, Traced | None] = stored.value if (stored := cache.recall(slot)) else {}
    results: dict[bytes, Traced | None] = {}  # by the digest of what a tracer is given

    def run(names: Sequence[str], report: Report) -> Iterator[tuple[str, Traced | None]]:
        queued: deque[tuple[str, bytes, PooledCall[Traced | None] | None]] = deque()

        def oldest() -> tuple[str, Traced | None]:
            file, key, call = queued.popleft()
            return file, results.setdefault(key, pool.result(call) if call else earlier[key])

        for done, file in enumerate(names):
            if done % _FILES_PER_REPORT == 0:
                report(done, len(names))
            if (data := files.read(file)) and (files.by_path.get(file) == [file] or not is_generated(data)):
                were_read.add(file)
                if brief := sources[file].brief_for(file, data):
                    given = ascii((file, sorted(brief.libraries), brief.own_modules)).encode()
                    key = hashlib.sha256(given + data).digest()
                    call = None if key in earlier else pool.submit(file, suffixes[file], data, brief, size=len(data))
                    queued.append((file, key, call))
            if len(queued) > _MOST_QUEUED:
                yield oldest()
        while queued:
            yield oldest()

    with closing(ProcessPool(trace_file, most_children=_MOST_CHILDREN)) as pool:
        waiting = list(sources)
        for number in range(_ROUNDS):
            for file, traced in run(waiting, (lambda done, total: None) if number else report):
                if traced:
                    sources[file].take(file, traced)
                else:
                    files.unread[file] = "nested too deeply"
            waiting = [file for search in searches.values() for file in search.outdated_files()]
    if results.keys() != earlier.keys():
        cache.keep(slot, results)
    by_case = defaultdict(list)
    for case, package, name, libraries in sought:
        if usage := searches[name].usage(package, libraries, case.project.loaded.locked):
            identity, language = case.project.identity, usage.language
            aliases = aliases_of(case.project.loaded.locked, language)
            uses = [without_alias(use, identity, language) if use.library in aliases else use for use in usage.uses]
            by_case[case.key].append(usage._replace(uses=uses))
    defined = frozenset(
        name for search in searches.values() for traced in search.traced.values() for name in traced.defined
    )
    return TracedProgram(dict(by_case), frozenset(were_read), defined)


def trace_file(file: str, suffix: str, data: bytes, brief: Brief) -> Traced | None:
    """None if the code is nested too deeply."""
    language = language_of(suffix)
    assert language
    try:
        return language.tracer(language.script_of(data, suffix), file, brief).trace(language.grammars[suffix])
    except RecursionError:
        return None


class _FileImports(NamedTuple):
    """What was known when a file was last read."""

    imports: frozenset[frozenset[bytes]]  # the words of each import
    has_handlers: bool
    lead_count: int


class _LanguageTrace:
    """The files of one language."""

    def __init__(self, language: Language, libraries: set[str]) -> None:
        self.language = language
        self.traced: dict[str, Traced] = {}
        self._libraries = libraries
        self._own_modules: dict[str, dict[str, Origin]] = defaultdict(dict)
        self._frameworks: set[str] = set()
        self._seen: dict[str, _FileImports] = {}
        self._modules_by_last_word: dict[bytes, dict[str, frozenset[bytes]]] = defaultdict(dict)
        for library in libraries:
            self._add_lead(library)

    def _add_lead(self, module: str) -> None:
        if words := _WORD.findall(module.lower().encode(errors="replace")):
            self._modules_by_last_word[words[-1]][module] = frozenset(words)

    def _leads(self, imports: frozenset[frozenset[bytes]]) -> set[str]:
        """A quick guess, which errs towards too many, at the libraries and the user's modules that a file imports."""
        by_word = self._modules_by_last_word
        return {
            module
            for words in imports
            for word in words & by_word.keys()
            for module, needed in by_word[word].items()
            if needed <= words
        }

    def brief_for(self, file: str, data: bytes) -> Brief | None:
        """None if parsing the file could tell nothing."""
        if not self._libraries:
            return None
        imports = frozenset(map(_words_of, self.language.imports.findall(data)))
        has_handlers = bool(self.language.handlers and self.language.handlers.search(data))
        leads = self._leads(imports)
        self._seen[file] = _FileImports(imports, has_handlers, len(leads))
        offered = {module: names for module in sorted(leads) if (names := self._offered(module, data))}
        if offered or leads & self._libraries or (has_handlers and self._frameworks):
            return Brief(frozenset(leads & self._libraries), offered)
        return None

    def _offered(self, module: str, data: bytes) -> dict[str, Origin]:
        """What this file may import from one of the user's own modules."""
        names = self._own_modules.get(module, {})
        return {name: origin for name, origin in names.items() if name == DEFAULT_EXPORT or name.encode() in data}

    def take(self, file: str, traced: Traced) -> None:
        self.traced[file] = traced
        self._frameworks |= traced.frameworks
        if self.language.follows_own_imports and traced.handed_on:
            self._own_modules[_module_of(file)] |= traced.handed_on
            self._add_lead(_module_of(file))

    def outdated_files(self) -> list[str]:
        """Those that a later file has shed light on: it set up their framework, or is a module that they import."""
        return [file for file, seen in self._seen.items() if self._is_outdated(self.traced.get(file), seen)]

    def _is_outdated(self, traced: Traced | None, seen: _FileImports) -> bool:
        if traced:
            return any(name in self._own_modules.get(module, ()) for module, name in traced.unresolved)
        return (seen.has_handlers and bool(self._frameworks)) or len(self._leads(seen.imports)) > seen.lead_count

    def usage(self, package: str | None, libraries: frozenset[str], locked: Locked | None) -> Usage | None:
        """Without the files of a project whose own lockfile keeps another version."""
        is_framework = not libraries.isdisjoint(self._frameworks)
        uses, own_types, is_imported = [], [], False
        for file in self._seen:
            if not (traced := self.traced.get(file)):
                continue
            is_here = not libraries.isdisjoint(traced.libraries)
            if (is_here or is_framework) and (not locked or locked.moves_for(os.path.abspath(file))):  # noqa: PTH100
                is_imported |= is_here
                own_types += traced.own_types if is_here else []
                uses += [
                    use
                    for use in traced.uses
                    if use.library in libraries
                    or (use.role == "handler" and is_framework)
                    or (is_here and not use.library and use.name not in traced.defined)
                ]
        return Usage(self.language, package, libraries, uses, is_framework, own_types) if is_imported else None


def _module_of(file: str) -> str:
    """Modules are told apart by the last part of their names alone, which saves resolving paths and aliases."""
    folder, _, name = file.rpartition("/")
    module = name.partition(".")[0]
    return folder.rpartition("/")[2] if module in ("index", "__init__") else module


@lru_cache(maxsize=1 << 14)
def _words_of(statement: bytes) -> frozenset[bytes]:
    return frozenset(_WORD.findall(statement.lower()))
