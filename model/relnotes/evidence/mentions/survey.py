"""Find the notes whose subjects the user's files use, and those that hold a watched word."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from relnotes.ecosystems.table import record_of
from relnotes.evidence.code.libraries import LANGUAGES, language_of, package_name
from relnotes.evidence.code.program import Report, trace_program
from relnotes.evidence.mentions.in_code import CodeUses, MatchedPlace
from relnotes.evidence.mentions.in_settings import SettingsUses
from relnotes.evidence.mentions.references import Reference
from relnotes.evidence.mentions.settings_index import SettingsIndex
from relnotes.evidence.mentions.spelling import caseless, words_in
from relnotes.evidence.mentions.statements import Statement, statements_of
from relnotes.evidence.mentions.subjects import NoteSubject
from relnotes.evidence.mentions.watching import watched_in
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.text.cleaning import one_line
from relnotes.values import Mention, Mentions, Note

_SETTINGS_IN_CODE = re.compile(r"(?:\.conf(?:ig)?|(?:^|/)\.[\w-]+rc)\.[cm]?[jt]s$")  # "loom.config.js", ".loomrc.cjs"
_NO_CODE = re.compile(r"\.(?:ya?ml|json\w?|toml|ini|cfg|conf|xml|html?|s?css|txt|[cm]?[jt]s)$")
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
        lacks_files = bool(matcher.survey.empty_paths) and review.files.are_named
        results[case.key] = Mentions(found, warnings, lacks_files or bool(review.files.unread))
    return results


class FileSurvey:
    """What the user's files hold, read once for all cases of a review."""

    def __init__(self, review: Review) -> None:
        self.files = files = proxy(review.files)
        self.program = trace_program(review)
        self.source = cache(lambda file: files.read(file) or b"")
        self.files_spelling = cache(self._files_spelling)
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
    def _code(self) -> list[str]:
        """The files of code in any language, traced or not."""
        return [*self.program.files, *(file for file in self.settings.files if not _NO_CODE.search(file))]

    @cached_property
    def words_of_code(self) -> set[str]:
        words: set[str] = set()
        for file in self._code:
            words |= words_in(self.files.read(file) or b"")
        return words

    def _files_spelling(self, name: str) -> list[str]:
        """The files of code that have a word as a member, a call, a key or a string, and not only in prose."""
        if name not in self.words_of_code:
            return []
        word = re.escape(name)
        after_a_sign, before_one = rf"(?<=[.:>\"']{word})\b", rf"(?<!\w{word})(?: ?[=:(}}]|,?$|, \w+[:,])"
        as_code = re.compile(f"{word}(?:{after_a_sign}|{before_one})".encode(), re.MULTILINE)
        return [file for file in self._code if as_code.search(self.source(file))]


class Finds(NamedTuple):
    """A statement of a note, and the places of each of its subjects."""

    statement: Statement
    places: dict[NoteSubject, list[MatchedPlace]]


class NoteMatcher:
    """Matches the notes of one case."""

    def __init__(self, survey: FileSurvey, case: Case) -> None:
        self.survey, self.project = survey, case.project
        self.code = [CodeUses(usage) for usage in survey.program.by_case.get(case.key, ())]
        self.settings = SettingsUses(survey.settings, case.project, bool(self.code))
        self._names_in_code = {name for code in self.code for name in code.names}
        self.finds = lru_cache(maxsize=4096)(self._finds)

    def may_spell(self, reference: Reference) -> bool:
        """Whether code that may use the package has the reference's last word.

        That is any file that imports or names the package. If none imports it, code may know it by another name or be
        in a language that is not traced, so any file counts that could mean it.
        """
        record, name = record_of(self.project.identity.ecosystem), package_name(self.project.identity)
        if record and not record.language:
            return False
        own_word = re.split(r"[^\w-]+", record.without_major(name) if record else name)[-1].lower().encode()
        is_traced = record and any(one.name == record.language for one in LANGUAGES)
        root = reference.path[0].encode() if reference.qualifier and is_traced else b""
        return any(
            any(file in code.files for code in self.code)
            or own_word in (source := self.survey.source(file)).lower()
            or (not self.code and root in source)
            for file in self.survey.files_spelling(reference.name)
        )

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


_surveys: WeakKeyDictionary[UserFiles, FileSurvey] = WeakKeyDictionary()


def matcher_of(review: Review, case: Case) -> NoteMatcher:
    """Asking again for the same review and case costs nothing."""
    survey = _surveys.get(review.files) or _surveys.setdefault(review.files, FileSurvey(review))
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
