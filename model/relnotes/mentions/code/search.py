"""Match source files against the notes of the libraries that they import.

Parsing takes far longer than reading. So a file is parsed only if it seems to import a library, and also has a word
for which that library's notes are still looking.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from relnotes.mentions.code.language import Language
from relnotes.mentions.code.libraries import LANGUAGES, language_of, libraries_of
from relnotes.mentions.code.library_notes import LibraryNotes
from relnotes.mentions.code.uses import Brief, Origin
from relnotes.mentions.spelling import words_in
from relnotes.projects.project import Project
from relnotes.text.cleaning import one_line
from relnotes.values import Mention

_WORD = re.compile(rb"[a-z0-9]+")


class CodeSearch:
    def __init__(self, projects: Sequence[Project]) -> None:
        self._of_project: dict[str, list[LibraryNotes]] = defaultdict(list)
        self._searches = {language.ecosystem: _LanguageSearch(language) for language in LANGUAGES}
        for project in projects:
            packages = [None] if project.identity.ecosystem else project.catalog.packages or [None]
            for package in packages if project.catalog.size else ():
                for language in LANGUAGES:
                    if libraries := libraries_of(project.identity, package, language):
                        notes = LibraryNotes(project.catalog, package, language, libraries)
                        self._of_project[project.loaded.key].append(notes)
                        self._searches[language.ecosystem].add(notes)

    def read(self, file: str, data: bytes) -> None:
        if language := language_of(file):
            self._searches[language.ecosystem].read(file, data)

    def files_to_read_again(self) -> list[str]:
        """Those that a later file has shed light on: it set up their framework, or is a module that they import."""
        return [file for search in self._searches.values() for file in search.files_to_read_again()]

    def imports(self, project: Project) -> bool:
        return any(notes.is_imported for notes in self._of_project[project.loaded.key])

    def mentions(self, project: Project) -> Iterator[tuple[int, Mention]]:
        for notes in self._of_project[project.loaded.key]:
            yield from notes.mentions()


class _Outline(NamedTuple):
    """What is known of a file without parsing it."""

    imports: tuple[frozenset[bytes], ...]  # the words of each import
    has_handlers: bool


class _Lead(NamedTuple):
    """An import with these words may lead to this library."""

    words: frozenset[bytes]
    notes: LibraryNotes


class _LanguageSearch:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._of_library: dict[str, list[LibraryNotes]] = defaultdict(list)
        self._by_last_word: dict[bytes, list[_Lead]] = defaultdict(list)
        self._own_modules: dict[str, dict[str, Origin]] = defaultdict(dict)
        self._frameworks: list[_Lead] = []
        self._files: dict[str, tuple[_Outline, int]] = {}  # each with the number of leads that it had when it was read

    def add(self, notes: LibraryNotes) -> None:
        for library in notes.libraries:
            self._of_library[library].append(notes)
            self._add_lead(library, notes)

    def _add_lead(self, module: str, notes: LibraryNotes) -> None:
        if words := _WORD.findall(module.lower().encode(errors="replace")):
            leads = self._by_last_word[words[-1]]
            if (lead := _Lead(frozenset(words), notes)) not in leads:
                leads.append(lead)

    def _leads(self, outline: _Outline) -> list[_Lead]:
        """A quick guess at the libraries that a file uses, which errs towards too many."""
        by_word = self._by_last_word
        found = (
            lead for words in outline.imports for word in words for lead in by_word.get(word, ()) if lead.words <= words
        )
        return [*found, *(self._frameworks if outline.has_handlers else ())]

    def files_to_read_again(self) -> list[str]:
        return [file for file, (outline, count) in self._files.items() if len(self._leads(outline)) > count]

    def read(self, file: str, data: bytes) -> None:
        if not self._of_library:
            return
        has_handlers = bool(self._language.handlers and self._language.handlers.search(data))
        outline = _Outline(tuple(map(_words_of, set(self._language.imports.findall(data)))), has_handlers)
        leads = self._leads(outline)
        self._files[file] = outline, len(leads)
        words = words_in(data) if leads else set()
        if interested := [notes for notes in dict.fromkeys(lead.notes for lead in leads) if notes.has_use_for(words)]:
            self._trace(file, data, interested)

    def _trace(self, file: str, data: bytes, interested: list[LibraryNotes]) -> None:
        path, brief = PurePath(file), Brief(self._of_library.keys(), self._own_modules)
        tracer = self._language.tracer(self._language.script_of(data, path.suffix), file, brief)
        traced = tracer.trace(self._language.grammars[path.suffix])
        for notes in interested:
            was_framework = notes.is_framework
            notes.take(traced, one_line(file))
            if notes.is_framework and not was_framework:
                self._frameworks.append(_Lead(frozenset(), notes))
        if self._language.follows_own_imports:
            self._hand_on(path, traced.handed_on)

    def _hand_on(self, path: PurePath, names: dict[str, Origin]) -> None:
        """Modules are told apart by the last part of their names alone, which saves resolving paths and aliases."""
        module = path.name.partition(".")[0]
        module = path.parent.name if module in ("index", "__init__") else module
        self._own_modules[module] |= names
        for library in {origin.library for origin in names.values()}:
            for notes in self._of_library[library]:
                self._add_lead(module, notes)


@lru_cache(maxsize=1 << 14)
def _words_of(statement: bytes) -> frozenset[bytes]:
    return frozenset(_WORD.findall(statement.lower()))
