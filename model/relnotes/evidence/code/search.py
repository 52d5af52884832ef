"""Match source files against the notes of the libraries that they import.

Parsing takes far longer than reading. So a file is parsed only if it seems to import a library, and also has a word
for which that library's notes are still looking.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from relnotes.evidence.code.language import Language
from relnotes.evidence.code.libraries import LANGUAGES, language_of, libraries_of
from relnotes.evidence.code.uses import DEFAULT_EXPORT, Brief, Origin, Traced
from relnotes.evidence.code.workers import Task, Workers
from relnotes.evidence.mentions.library_notes import LibraryNotes
from relnotes.evidence.mentions.spelling import words_in
from relnotes.projects.project import Project
from relnotes.text.cleaning import one_line
from relnotes.values import Mention

_WORD = re.compile(rb"[a-z0-9]+")


class CodeSearch:
    def __init__(self, projects: Sequence[Project]) -> None:
        self.too_deep: list[str] = []  # the files that could not be traced
        self._workers = Workers()
        self._of_project: dict[str, list[LibraryNotes]] = defaultdict(list)
        self._searches = {language.name: _LanguageSearch(language) for language in LANGUAGES}
        for project in projects:
            packages = [None] if project.identity.ecosystem else project.catalog.packages or [None]
            for package in packages if project.catalog.size else ():
                for language in LANGUAGES:
                    if libraries := libraries_of(project.identity, package, language):
                        notes = LibraryNotes(project, package, language, libraries)
                        self._of_project[project.loaded.key].append(notes)
                        self._searches[language.name].add(notes)

    def read(self, file: str, data: bytes) -> None:
        if task := self._search_of(file).task_for(file, data):
            self._workers.give(task)
        if self._workers.is_full:
            self._take_result()

    def wait(self) -> None:
        while self._workers:
            self._take_result()

    def close(self) -> None:
        self._workers.close()

    def _take_result(self) -> None:
        file, traced = self._workers.take()
        if traced:
            self._search_of(file).take(file, traced)
        else:
            self.too_deep.append(file)

    def _search_of(self, file: str) -> "_LanguageSearch":
        language = language_of(file)
        assert language
        return self._searches[language.name]

    def files_to_read_again(self) -> list[str]:
        """Those that a later file has shed light on: it set up their framework, or is a module that they import."""
        return [file for search in self._searches.values() for file in search.files_to_read_again()]

    def imports(self, project: Project) -> bool:
        return any(notes.is_imported for notes in self._of_project[project.loaded.key])

    def mentions(self, project: Project) -> Iterator[tuple[int, Mention]]:
        for notes in self._of_project[project.loaded.key]:
            yield from notes.mentions()


class _Lead(NamedTuple):
    """An import with these words may lead to this library, directly or through one of the user's own modules."""

    words: frozenset[bytes]
    module: str
    notes: LibraryNotes


@dataclass(slots=True)
class _Seen:
    """What was known when a file was read."""

    imports: tuple[frozenset[bytes], ...]  # the words of each import
    has_handlers: bool
    lead_count: int = 0
    framework_count: int = 0
    is_imported: bool = False  # by another of the user's files
    interested: Sequence[LibraryNotes] = ()  # those that it was parsed for
    unresolved: Collection[tuple[str, str]] = ()


class _LanguageSearch:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._of_library: dict[str, list[LibraryNotes]] = defaultdict(list)
        self._by_last_word: dict[bytes, list[_Lead]] = defaultdict(list)
        self._own_modules: dict[str, dict[str, Origin]] = defaultdict(dict)
        self._frameworks: list[LibraryNotes] = []
        self._files: dict[str, _Seen] = {}

    def add(self, notes: LibraryNotes) -> None:
        for library in notes.libraries:
            self._of_library[library].append(notes)
            self._add_lead(library, notes)

    def _add_lead(self, module: str, notes: LibraryNotes) -> None:
        if words := _WORD.findall(module.lower().encode(errors="replace")):
            leads = self._by_last_word[words[-1]]
            if (lead := _Lead(frozenset(words), module, notes)) not in leads:
                leads.append(lead)

    def _leads(self, seen: _Seen) -> list[_Lead]:
        """A quick guess at the libraries that a file uses, which errs towards too many."""
        by_word = self._by_last_word
        return [
            lead for words in seen.imports for word in words for lead in by_word.get(word, ()) if lead.words <= words
        ]

    def files_to_read_again(self) -> list[str]:
        if self._language.follows_own_imports:
            self._find_imported_files()
        return [file for file, seen in self._files.items() if self._is_outdated(seen)]

    def _find_imported_files(self) -> None:
        """A file that only makes a client or re-exports has no wanted word, but its importers depend on it."""
        imports_with: dict[bytes, list[frozenset[bytes]]] = defaultdict(list)
        for words in {words for seen in self._files.values() for words in seen.imports}:
            for word in words:
                imports_with[word].append(words)
        for file, seen in self._files.items():
            if seen.lead_count and not seen.interested and (own := _words_of(os.fsencode(_module_of(file)))):
                imports = min((imports_with[word] for word in own), key=len)
                seen.is_imported = any(own <= words for words in imports)

    def _is_outdated(self, seen: _Seen) -> bool:
        if seen.has_handlers and len(self._frameworks) > seen.framework_count:
            return True
        if seen.interested:
            return any(name in self._own_modules.get(module, ()) for module, name in seen.unresolved)
        return seen.is_imported or len(self._leads(seen)) > seen.lead_count

    def task_for(self, file: str, data: bytes) -> Task | None:
        """None if parsing the file could tell nothing new."""
        if not self._of_library:
            return None
        is_imported = file in self._files and self._files[file].is_imported
        has_handlers = bool(self._language.handlers and self._language.handlers.search(data))
        seen = self._files[file] = _Seen(tuple(map(_words_of, set(self._language.imports.findall(data)))), has_handlers)
        leads = self._leads(seen)
        seen.lead_count, seen.framework_count = len(leads), len(self._frameworks)
        candidates = {lead.notes for lead in leads}.union(self._frameworks if has_handlers else ())
        words = words_in(data) if candidates else set()
        wanted = {notes: notes.wanted_among(words) for notes in candidates}
        seen.interested = [notes for notes in candidates if wanted[notes] or is_imported or not notes.is_imported]
        if not seen.interested:
            return None
        own_modules = {module: self._offered(module, words) for module in {lead.module for lead in leads}}
        libraries = own_modules.keys() & self._of_library.keys()
        return Task(file, data, Brief(libraries, own_modules))

    def _offered(self, module: str, words: set[str]) -> dict[str, Origin]:
        """What a file with these words can import from one of the user's own modules."""
        names = self._own_modules.get(module, {})
        return {name: origin for name, origin in names.items() if name in words or name == DEFAULT_EXPORT}

    def take(self, file: str, traced: Traced) -> None:
        seen = self._files[file]
        seen.unresolved = tuple(traced.unresolved)
        for notes in seen.interested:
            notes.take(_as_before(traced), one_line(file))
            if notes.is_framework and notes not in self._frameworks:
                self._frameworks.append(notes)
        if self._language.follows_own_imports:
            self._hand_on(_module_of(file), traced.handed_on)

    def _hand_on(self, module: str, names: dict[str, Origin]) -> None:
        self._own_modules[module] |= names
        for library in {origin.library for origin in names.values()}:
            for notes in self._of_library[library]:
                self._add_lead(module, notes)


def _as_before(traced: Traced) -> Any:
    taken: Any = defaultdict(set)
    for use in traced.uses:
        taken[use.library].update(use.owners, (use.name,))
    uses: Any = {}
    for use in sorted(traced.uses, key=lambda use: use.is_import):
        if use.role not in ("module", "base") and (use.role != "export" or use.owners):
            uses.setdefault(use[:5], use._replace(role="member") if use.role == "override" else use)
    return SimpleNamespace(**traced._asdict() | {"uses": {use: use.line for use in uses.values()}, "taken": taken})


def _module_of(file: str) -> str:
    """Modules are told apart by the last part of their names alone, which saves resolving paths and aliases."""
    folder, _, name = file.rpartition("/")
    module = name.partition(".")[0]
    return folder.rpartition("/")[2] if module in ("index", "__init__") else module


@lru_cache(maxsize=1 << 14)
def _words_of(statement: bytes) -> frozenset[bytes]:
    return frozenset(_WORD.findall(statement.lower()))
