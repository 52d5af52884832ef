"""What every kind of evidence is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from relnotes.documents.file_tree import PackageTree
from relnotes.evidence.user_files import UserFiles
from relnotes.fetching.request import Request
from relnotes.projects.project import ProjectNotes
from relnotes.values import Gap, Mention


class Case(NamedTuple):
    """One project under review."""

    project: ProjectNotes
    start: str | None  # the version that the user has; in a downgrade it is the higher one
    target: str | None
    positions: Sequence[int]  # of the notes to match: a bump's range, else all, since the user may change the range
    # The package at the start and at the target, if git has both. The first call may fetch, and raise `SourceError`.
    trees: Callable[[], tuple[PackageTree, PackageTree]] | None = None
    in_range: Sequence[int] = ()  # the positions of the notes in the range

    @property
    def key(self) -> str:
        return self.project.loaded.key


class Review(NamedTuple):
    """The projects to judge, and the user's files to judge them by."""

    cases: Sequence[Case]
    files: UserFiles
    request: Request  # for its `offline` and `refresh`
    advisories: str | None = None  # the address of the OSV server, if advisories were asked for


class Finding(NamedTuple):
    """An entry that is derived from evidence, where a note is one that authors wrote."""

    alert: str  # one of `ALERTS`
    text: str  # Markdown. Its id comes from this, so it holds no line number and no count.
    places: tuple[Mention, ...] = ()
    subjects: tuple[str, ...] = ()  # a note that names one of these tells of this finding
    why: str = ""  # a few plain words, as in "you call quill.smudge"
    is_guarded: bool = False  # every place is under a `try`, a `hasattr` or a version test
    is_resolved: bool = False  # the upgrade ends the trouble, as with a vulnerability that it fixes
    cves: tuple[str, ...] = ()
    links: tuple[str, ...] = ()


class Outcome(NamedTuple):
    """What one kind of evidence shows about one project."""

    findings: Sequence[Finding] = ()
    checked: int = 0  # how many of the user's uses or keys were resolved at both ends
    unchecked: int = 0  # and how many could not be
    gaps: tuple[Gap, ...] = ()


Finder = Callable[[Review], Mapping[str, Outcome]]  # by each case's key; a case with nothing to tell may be left out
