"""Match source files against the notes of the libraries that they import.

Parsing takes far longer than reading. So a file is parsed only if it seems to import a library, and also has a word
for which that library's notes are still looking.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from relnotes.mentions.code.language import Language
from relnotes.mentions.code.libraries import LANGUAGES, language_of, libraries_of
from relnotes.mentions.code.library_notes import LibraryNotes
from relnotes.projects.project import Project
from relnotes.text.cleaning import one_line
from relnotes.values import Mention

_WORD = re.compile(rb"[a-z0-9]+")
_ONLY_NAMES = bytes(byte if re.match(rb"[\w$]", bytes([byte])) else 32 for byte in range(256))  # for `translate`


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
        self._search_of(file).read(file, data)

    def handler_files(self) -> list[str]:
        """Files with web handlers. Whose those are is known only once all files have been read."""
        return [file for search in self._searches.values() if search.frameworks for file in search.handler_files]

    def read_handlers(self, file: str, data: bytes) -> None:
        self._search_of(file).read_handlers(file, data)

    def imports(self, project: Project) -> bool:
        return any(notes.is_imported for notes in self._of_project[project.loaded.key])

    def mentions(self, project: Project) -> Iterator[tuple[int, Mention]]:
        for notes in self._of_project[project.loaded.key]:
            yield from notes.mentions()

    def _search_of(self, file: str) -> "_LanguageSearch":
        language = language_of(file)
        assert language
        return self._searches[language.ecosystem]


class _LanguageSearch:
    def __init__(self, language: Language) -> None:
        self.handler_files: list[str] = []
        self.frameworks: list[LibraryNotes] = []
        self._language = language
        self._libraries: set[str] = set()
        self._by_last_word: dict[bytes, list[tuple[set[bytes], LibraryNotes]]] = defaultdict(list)
        self._of_import: dict[bytes, list[LibraryNotes]] = {}

    def add(self, notes: LibraryNotes) -> None:
        self._libraries |= notes.libraries
        for library in notes.libraries:
            if words := _WORD.findall(library.encode(errors="replace")):
                self._by_last_word[words[-1]].append((set(words), notes))

    def read(self, file: str, data: bytes) -> None:
        if not self._libraries:
            return
        if self._language.handlers and self._language.handlers.search(data):
            self.handler_files.append(file)
        statements = self._language.imports.findall(data)
        self._match(file, data, dict.fromkeys(notes for one in statements for notes in self._may_import(one)))

    def read_handlers(self, file: str, data: bytes) -> None:
        self._match(file, data, self.frameworks)

    def _may_import(self, statement: bytes) -> list[LibraryNotes]:
        """A quick test that errs towards yes."""
        if statement not in self._of_import:
            words = set(_WORD.findall(statement.lower()))
            named = (notes for word in words for name, notes in self._by_last_word.get(word, ()) if name <= words)
            self._of_import[statement] = list(named)
        return self._of_import[statement]

    def _match(self, file: str, data: bytes, candidates: Iterable[LibraryNotes]) -> None:
        words = set(data.translate(_ONLY_NAMES).split()) if candidates else set()
        if not (interested := [notes for notes in candidates if notes.has_use_for(words)]):
            return
        suffix = file[file.rfind(".") :]
        tracer = self._language.tracer(self._language.script_of(data, suffix), file, self._libraries)
        traced = tracer.trace(self._language.grammars[suffix])
        for notes in interested:
            notes.take(traced, one_line(file))
            if notes.is_framework and notes not in self.frameworks:
                self.frameworks.append(notes)
