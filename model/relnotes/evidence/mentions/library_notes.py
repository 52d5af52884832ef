"""The names in one library's notes, and the places in the user's code that use them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.evidence.code.language import Language
from relnotes.evidence.code.uses import Traced, Use
from relnotes.evidence.mentions.config_names import PLACES_PER_NAME
from relnotes.evidence.mentions.fitting import FitContext, fits, plain
from relnotes.evidence.mentions.references import Reference, references_in
from relnotes.projects.project import Project
from relnotes.text.versions import parse_version
from relnotes.values import Mention

_NO_NAMES = frozenset({"None", "True", "False", "true", "false", "null", "nil", "self", "this"})
_THOROUGH_FILES = 25  # after this many files, one place is enough for a name


class LibraryNotes:
    def __init__(self, project: Project, package: str | None, language: Language, libraries: set[str]) -> None:
        """With a `package`, only its releases are meant."""
        self.libraries = libraries
        self.is_imported = False
        self.is_framework = False
        self._files_taken = 0
        self._project = project
        self._catalog = project.catalog
        self._package = package
        self._language = language
        self._roots = {plain(part) for name in libraries for part in (name, *name.split("/")[-2:])}
        self._found: dict[Reference, dict[Mention, None]] = defaultdict(dict)

    @cached_property
    def _positions(self) -> dict[Reference, list[int]]:
        """The notes that make each reference. They are read only if some file imports the library."""
        positions = defaultdict(list)
        is_whole = self._package is None and len(self._catalog.packages) < 2
        for release in _releases_in_reach(self._project):
            for position in release.span if is_whole or release.package == self._package else ():
                for reference in references_in(self._catalog.note(position)):
                    positions[reference].append(position)
        return positions

    @cached_property
    def _wanted(self) -> dict[str, list[Reference]]:
        """The references that could do with more places, by the word that a file must have."""
        wanted = defaultdict(list)
        for reference in self._positions:
            if reference.qualifier or reference.name not in _NO_NAMES:
                wanted[reference.name].append(reference)
        return dict(wanted)

    @cached_property
    def _names_handler_objects(self) -> bool:
        parameters = set(map(plain, self._language.tracer.HANDLER_PARAMETERS))
        return any(plain(reference.qualifier) in parameters for reference in self._positions)

    def wanted_among(self, words: set[str]) -> set[str]:
        """Those of a file's words whose uses could tell anything new."""
        present = self._wanted.keys() & words
        wanted = {word for word in present if any(self._may_fit(one, words) for one in self._wanted[word])}
        if not self.is_framework and self._names_handler_objects:
            wanted |= words & self._language.routing
        return wanted

    def _may_fit(self, reference: Reference, words: set[str]) -> bool:
        """Nearly every file has the library's own name, and the `run` of `asyncio.run`, but seldom as its API."""
        if not reference.qualifier:
            return self._files_taken < _THOROUGH_FILES or reference.name not in self.libraries
        return reference.qualifier not in self._language.tracer.STANDARD or reference.qualifier in words

    def take(self, traced: Traced, file: str) -> None:
        is_imported_here = not self.libraries.isdisjoint(traced.libraries)
        self.is_imported |= is_imported_here
        self.is_framework |= not self.libraries.isdisjoint(traced.frameworks)
        uses = [use for use in traced.uses if self._may_be_ours(use, traced, is_imported_here)]
        exports = {plain(name) for library in self.libraries for name in traced.taken.get(library, ())}
        setting = FitContext(self._language.tracer.STANDARD, self._language.tracer.METHODS, self._roots, exports)
        for use in uses:
            for reference in self._wanted.get(use.name, ()):
                if len(self._found.get(reference, ())) < PLACES_PER_NAME and fits(use, reference, setting):
                    self._add(reference, use, file, traced.uses[use])
        self._files_taken += 1
        is_last_thorough = self._files_taken == _THOROUGH_FILES
        self._drop_found(list(self._wanted) if is_last_thorough else {use.name for use in uses})

    def _drop_found(self, words: Iterable[str]) -> None:
        enough = PLACES_PER_NAME if self._files_taken < _THOROUGH_FILES else 1
        for word in words:
            if left := [one for one in self._wanted.pop(word, ()) if len(self._found.get(one, ())) < enough]:
                self._wanted[word] = left

    def _may_be_ours(self, use: Use, traced: Traced, is_imported_here: bool) -> bool:
        if use.role == "handler" and self.is_framework:
            return True
        return use.library in self.libraries if use.library else is_imported_here and use.name not in traced.defined

    def _add(self, reference: Reference, use: Use, file: str, line: int) -> None:
        is_spelled_alike = use.receiver and use.receiver == reference.qualifier
        name = f"{use.receiver}.{use.name}" if is_spelled_alike else use.name
        self._found[reference][Mention(name, file, line)] = None

    def mentions(self) -> Iterator[tuple[int, Mention]]:
        for reference, mentions in self._found.items():
            yield from ((position, mention) for position in self._positions[reference] for mention in mentions)


def _releases_in_reach(project: Project) -> list[ReleaseSpan]:
    """A bump's older releases are left out: their thousands of names would have nearly every file parsed.

    A wider range loads the project again, and so matches them then.
    """
    loaded, catalog = project.loaded, project.catalog
    ends = [version for text in loaded.fetched or () if (version := parse_version(text or "", catalog.scheme))]
    if not loaded.locked or len(ends) < 2 or len(catalog.packages) > 1:
        return catalog.releases
    versions = (parse_version(release.version, catalog.scheme) for release in catalog.releases)
    return [one for one, version in zip(catalog.releases, versions, strict=True) if not version or version >= min(ends)]
