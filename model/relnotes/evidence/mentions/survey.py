"""One pass over the user's files, which hands each to the reader of code or of configuration."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain

from relnotes.errors import reason
from relnotes.evidence.code.libraries import language_of
from relnotes.evidence.code.search import CodeSearch
from relnotes.evidence.mentions.config_names import ConfigNames
from relnotes.evidence.mentions.spelling import package_name
from relnotes.evidence.mentions.watching import watched_in
from relnotes.evidence.review import Review
from relnotes.evidence.user_files import UserFiles, is_generated, read_text
from relnotes.projects.project import Project
from relnotes.text.cleaning import one_line
from relnotes.values import Mention, Mentions

_FILES_PER_REPORT = 100
_ROUNDS = 6  # of reading again: enough for a name that three of the user's own modules hand on in turn


def find_mentions(
    review: Review, watch: Sequence[str] = (), report: Callable[[int, int], None] = lambda done, total: None
) -> dict[str, Mentions]:
    """The mentions of each case, by its key. `report` is told how many files are done, and of how many."""
    survey = MentionSurvey([case.project for case in review.cases], review.files)
    survey.read(report)
    results = {}
    for case in review.cases:
        found: dict[int, dict[Mention, None]] = defaultdict(dict)
        for position, mention in chain(survey.mentions(case.project), watched_in(case.project.catalog, watch)):
            found[position][mention] = None
        of_note = {position: tuple(found[position]) for position in case.positions if position in found}
        results[case.key] = Mentions(of_note, survey.warnings(case.project), survey.is_blind)
    return results


class MentionSurvey:
    def __init__(self, projects: Sequence[Project], files: UserFiles) -> None:
        self._files = files
        self._code = CodeSearch(projects)
        self._config = ConfigNames(projects)
        self._notes_files = {os.path.realpath(one.location) for project in projects for one in project.catalog.sources}
        self._notes_names = {file.rpartition(os.sep)[2] for file in self._notes_files}
        self._has_code = self._has_config = False
        self._unread: list[str] = []
        self._empty_paths: list[str] = []
        self._mentioned: set[str] = set()

    @property
    def is_blind(self) -> bool:
        return bool(self._empty_paths or self._unread)

    def read(self, report: Callable[[int, int], None]) -> None:
        listed = self._files.by_path
        files = list(dict.fromkeys(file for files in listed.values() for file in files))
        named = {files[0] for path, files in listed.items() if files and not os.path.isdir(path)}  # noqa: PTH112
        with closing(self._code):
            were_read = self._read_files(files, named, report)
            self._read_code_again()
        self._unread += [f"{one_line(file)} (nested too deeply)" for file in dict.fromkeys(self._code.too_deep)]
        self._empty_paths = [path for path, own in listed.items() if were_read.isdisjoint(own)]

    def _read_files(self, files: list[str], named: set[str], report: Callable[[int, int], None]) -> set[str]:
        were_read = set()
        for done, file in enumerate(files):
            if done % _FILES_PER_REPORT == 0:
                report(done, len(files))
            try:
                if self._read_file(file, file in named):
                    were_read.add(file)
            except OSError as error:
                self._unread.append(f"{one_line(file)} ({reason(error)})")
        return were_read

    def _read_code_again(self) -> None:
        for _ in range(_ROUNDS):
            self._code.wait()
            if not (files := self._code.files_to_read_again()):
                return
            for file in files:
                with suppress(OSError):  # it has just been read
                    self._code.read(file, read_text(file) or b"")
        self._code.wait()

    def _read_file(self, file: str, is_named: bool) -> bool:
        if self._holds_the_notes(file) or not (data := read_text(file)):
            return False
        if not language_of(file):
            self._has_config = True
            self._config.read(file, data.decode())
        elif is_named or not is_generated(data):
            self._has_code = True
            self._code.read(file, data)
        else:
            return False
        return True

    def _holds_the_notes(self, file: str) -> bool:
        return file.rpartition("/")[2] in self._notes_names and os.path.realpath(file) in self._notes_files

    def mentions(self, project: Project) -> Iterator[tuple[int, Mention]]:
        yield from self._code.mentions(project)
        for found in self._config.mentions(project, self._code.imports(project)):
            self._mentioned.add(project.loaded.key)
            yield found

    def warnings(self, project: Project) -> tuple[str, ...]:
        """Why a project may have fewer mentions than it should. Ask for its mentions first."""
        texts = [
            f"Found no source code or configuration to match in {_shown(path)}. Check the path."
            for path in self._empty_paths
        ]
        if self._unread:
            texts.append(f"Could not match {', '.join(self._unread[:3])}{' and more' * (len(self._unread) > 3)}.")
        is_met = self._code.imports(project) or project.loaded.key in self._mentioned
        if is_met or project.loaded.locked:  # most packages of a lockfile are only used by other packages
            return tuple(texts)
        if self._has_code:
            name = package_name(project.identity)
            texts.append(f"No file to match imports {name}. If code has another name for it, open it as NAME=SOURCE.")
        elif self._has_config and not self._config.has_distinct_names:
            texts.append("The files to match hold no flag, feature gate or other name that is distinct enough.")
        return tuple(texts)


def _shown(path: str) -> str:
    return "this folder" if path == "." else one_line(path)
