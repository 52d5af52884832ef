"""Find the notes whose subjects the user's files use, and those that hold a watched word."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from relnotes.ecosystems.table import record_of
from relnotes.evidence.code.libraries import LANGUAGES, language_of, package_name
from relnotes.evidence.code.program import Report, trace_program
from relnotes.evidence.mentions.in_code import CodeUses, Place
from relnotes.evidence.mentions.in_settings import SettingsUses
from relnotes.evidence.mentions.settings_index import SettingsIndex
from relnotes.evidence.mentions.spelling import caseless, words_in
from relnotes.evidence.mentions.statements import Statement, statements_of
from relnotes.evidence.mentions.subjects import Subject
from relnotes.evidence.mentions.watching import watched_in
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.text.cleaning import one_line
from relnotes.values import Mention, Mentions, Note

_SETTINGS_IN_CODE = re.compile(r"(?:\.conf(?:ig)?|(?:^|/)\.[\w-]+rc)\.[cm]?[jt]s$")  # "loom.config.js", ".loomrc.cjs"
_LAST_PART_OF_A_NAME = re.compile(r"(?<![\w-])(?:(?<=[`./])[\w-]++|[a-zA-Z][a-z0-9]*+[-_A-Z][\w-]++|--[\w-]++)")


def find_mentions(review: Review, watch: Sequence[str] = (), report: Report | None = None) -> dict[str, Mentions]:
    """The mentions of each case, by its key. `report` is told how many files are done, and of how many."""
    trace_program(review, report)
    results = {}
    for case in review.cases:
        matcher = matcher_of(review, case)
        found = {position: own for position in case.positions if (own := matcher.mentions(position))}
        warnings = tuple(_warnings(review.files, matcher, bool(found)))
        wanted = set(case.positions) if watch else ()
        for position, mention in watched_in(case.project.catalog, watch):
            if position in wanted and mention not in found.get(position, ()):
                found[position] = (*found.get(position, ()), mention)
        lacks_files = bool(matcher.survey.empty_paths) and not case.project.loaded.locked
        results[case.key] = Mentions(found, warnings, lacks_files or bool(review.files.unread))
    return results


class Survey:
    """What the user's files hold, read once for all cases of a review."""

    def __init__(self, review: Review) -> None:
        self.files = files = proxy(review.files)
        self.program = trace_program(review)
        self.source = cache(lambda file: files.read(file) or b"")  # one copy for all packages that a file imports
        self.matchers: dict[str, NoteMatcher] = {}
        notes = {os.path.realpath(one.location) for case in review.cases for one in case.project.catalog.sources}
        names = {file.rpartition(os.sep)[2] for file in notes}
        candidates = (file for file in files.names if not language_of(file) or _SETTINGS_IN_CODE.search(file))
        own = (
            file for file in candidates if file.rpartition("/")[2] not in names or os.path.realpath(file) not in notes
        )
        self.settings = SettingsIndex(files, own)
        were_read = {*self.program.files, *self.settings.files}
        self.empty_paths = [path for path, own in files.by_path.items() if were_read.isdisjoint(own)]
        self.is_whole = bool(were_read) and not files.unread  # so a name that no file has is not used

    @cached_property
    def words_of_code(self) -> set[str]:
        return _words_in_all(self.files.read(file) or b"" for file in self.program.files)


def _words_in_all(sources: Iterable[bytes]) -> set[str]:
    words: set[str] = set()
    for source in sources:
        words |= words_in(source)
    return words


class Finds(NamedTuple):
    """A statement of a note, and the places of each of its subjects."""

    statement: Statement
    places: dict[Subject, list[Place]]


class NoteMatcher:
    """Matches the notes of one case."""

    def __init__(self, survey: Survey, case: Case) -> None:
        self.survey, self.project = survey, case.project
        self.code = [CodeUses(usage) for usage in survey.program.by_case.get(case.key, ())]
        self.settings = SettingsUses(survey.settings, case.project, bool(self.code))
        self._names_in_code = {name for code in self.code for name in code.names}
        # Nothing imports the package as far as we can tell, though code may: by another name, or in another language.
        record = record_of(case.project.identity.ecosystem)
        is_traced = record and any(one.name == record.language for one in LANGUAGES)
        self.is_untraced = not self.code and not is_traced and (not record or bool(record.language))
        self.finds = lru_cache(maxsize=4096)(self._finds)

    @cached_property
    def _importers(self) -> list[bytes]:
        return [self.survey.source(file) for file in {file for code in self.code for file in code.files}]

    @cached_property
    def words_of_importers(self) -> set[str]:
        return _words_in_all(self._importers)

    def importers_spell(self, name: str) -> bool:
        """Whether a file that imports the package has the name as a key, a member, a call or a string."""
        if name not in self.words_of_importers:
            return False
        word = re.escape(name)
        as_code = re.compile(
            rf"{word}(?:(?<=[.\"']{word})\b|(?<!\w{word})(?: ?[=:(]|,?$|, \w+[:,]| ?}}))".encode(), re.M
        )
        return any(map(as_code.search, self._importers))

    def mentions(self, position: int) -> tuple[Mention, ...]:
        """Every place, those whose arguments fit the note first."""
        if not self._may_match(note := self.project.catalog.note(position)):
            return ()
        found = (self.finds if note.alerts else self._finds)(position)  # an alert's are asked for again
        places = [place for finds in found for own in finds.places.values() for place in own]
        return tuple(dict.fromkeys(place.mention for place in sorted(places, key=lambda place: place.fit)))

    def code_for(self, position: int) -> list[CodeUses]:
        """In a monorepo's notes, a release is about one package."""
        catalog = self.project.catalog
        if len(catalog.packages) < 2:
            return self.code
        return [code for code in self.code if code.package == catalog.release_at(position).package]

    def _may_match(self, note: Note) -> bool:
        """A quick test that spares most notes a reading."""
        settings = self.survey.settings
        if not settings.files and not self.code:
            return False
        if note.alerts or "*" in note.text or "metric" in note.text.lower():
            return True
        is_in_code = self.code and not self._names_in_code.isdisjoint(words_in(note.text.encode(errors="replace")))
        return is_in_code or any(
            caseless(name) in settings.files_with for name in _LAST_PART_OF_A_NAME.findall(note.body)
        )

    def _finds(self, position: int) -> list[Finds]:
        note, code = self.project.catalog.note(position), self.code_for(position)
        statements = statements_of(note)
        finds = []
        for statement in statements:
            names = [one.reference for one in statement.subjects]
            places = {
                subject: [
                    *(place for uses in code for place in uses.places(subject, names)),
                    *self.settings.places(subject, statement, bool(note.alerts)),
                ]
                for subject in dict.fromkeys(statement.subjects)
            }
            finds.append(Finds(statement, places))
        return finds


_surveys: WeakKeyDictionary[UserFiles, Survey] = WeakKeyDictionary()


def matcher_of(review: Review, case: Case) -> NoteMatcher:
    """Asking again for the same review and case costs nothing."""
    survey = _surveys.get(review.files) or _surveys.setdefault(review.files, Survey(review))
    return survey.matchers.get(case.key) or survey.matchers.setdefault(case.key, NoteMatcher(survey, case))


def _warnings(files: UserFiles, matcher: NoteMatcher, has_mentions: bool) -> Iterator[str]:
    """Why a project may have fewer mentions than it should."""
    for path in matcher.survey.empty_paths:
        shown = "this folder" if path == "." else one_line(path)
        yield f"Found no source code or configuration to match in {shown}. Check the path."
    if unread := [f"{one_line(file)} ({reason})" for file, reason in files.unread.items()]:
        yield f"Could not match {', '.join(unread[:3])}{' and more' * (len(unread) > 3)}."
    is_met = matcher.code or has_mentions or matcher.project.loaded.locked  # most locked packages are indirect
    if matcher.survey.program.files and not is_met:
        name = package_name(matcher.project.identity)
        yield f"No file to match imports {name}. If code has another name for it, open it as NAME=SOURCE."
