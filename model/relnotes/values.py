"""The values that the model hands out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

UNRELEASED = "unreleased"

# Most pressing first: sorting and charts follow these orders.
KINDS = (
    "breaking",
    "security",
    "removal",
    "deprecation",
    "known-issue",
    "api",
    "feature",
    "change",
    "fix",
    "performance",
    "other",
    "docs",
    "dependency",
)
ALERTS = ("action", "security", "removal", "deprecation", "change", "known-issue")
ORIGINS = ("note", "api", "values", "manifest", "advisory")  # all but the first are findings
STATUS_NAMES = {"todo": "to do", "done": "done", "skip": "does not apply"}
STATUSES = tuple(STATUS_NAMES)


@dataclass(frozen=True, slots=True)
class Alert:
    """Why an entry needs a look."""

    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Mention:
    """A name that an entry shares with one of the user's files."""

    name: str
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Release:
    """One version of one package. `pending` is true while its date is still to be decided."""

    version: str
    package: str | None = None
    date: str | None = None
    yanked: bool = False
    since: str | None = None
    pending: bool = False
    project: str | None = field(default=None, compare=False)  # equality stays as programs have come to expect it


@dataclass(frozen=True, slots=True)
class Hidden:
    """How many entries an upgrade range leaves out, by cause."""

    installed: int = 0
    other_branches: int = 0
    unversioned: int = 0


@dataclass(frozen=True, slots=True)
class Entry:
    """One change as a view shows it: with what its copies add, its mentions and its marks."""

    id: str
    version: str | None
    package: str | None
    section: tuple[str, ...]
    kind: str
    text: str
    markup: str
    refs: tuple[int, ...]
    authors: tuple[str, ...]
    groups: tuple[str, ...]
    cves: tuple[str, ...]
    links: tuple[str, ...]
    alerts: tuple[Alert, ...]
    also_in: tuple[str, ...]
    source: str
    lines: tuple[int, int]
    mentions: tuple[Mention, ...]
    bookmarked: bool
    status: str | None
    comment: str | None
    marked_by: str | None
    project: str | None = None
    origin: str = "note"
    concern: str | None = None  # "used" or "possible" if it needs attention
    why: str | None = None
    related: tuple[str, ...] = ()  # the ids of the findings that a note tells of, or of a finding's notes

    @property
    def action_required(self) -> bool:
        return any(alert.name == "action" for alert in self.alerts)


@dataclass(frozen=True, slots=True)
class ProjectSummary:
    """One project of a view: its range, what was read, and what may be missing."""

    name: str
    ecosystem: str | None
    from_version: str | None
    to_version: str | None
    change: str | None
    direct: bool | None
    sources: tuple[str, ...]
    gaps: tuple[str, ...]
    accepted_gaps: tuple[str, ...]  # those of `gaps` that no longer fail the gate
    status: str | None
    comment: str | None
    dev: bool | None = None
    via: tuple[str, ...] | None = None


class Note(NamedTuple):
    """One change as one document words it. A tuple, because hundreds of thousands are built and stored."""

    text: str
    body: str  # Markdown without the trailer, whatever the source's syntax
    literal: bool  # the body is plain text: only its lists, code and URLs have a meaning
    markup: str
    lines: tuple[int, int]
    section: tuple[str, ...]
    kind: str
    alerts: tuple[tuple[str, str], ...]
    refs: tuple[int, ...]
    pulls: tuple[int, ...]  # the references that identify the change, which issues do not
    authors: tuple[str, ...]
    groups: tuple[str, ...]
    cves: tuple[str, ...]
    links: tuple[str, ...]
    origin: str = "note"


class Gap(NamedTuple):
    """A reason to believe that notes are missing."""

    cause: str  # names it in every run, as in "empty CHANGELOG-1.3.md": this is what a user accepts
    text: str  # the cause, then the remedy
    version: str | None = None  # the release or series that lacks notes; None if it concerns every range
    is_acceptable: bool = True  # a failed or cut download is not
    is_failure: bool = False  # a source could not be read at all, so printing exits 1 even without a gate


class Tag(NamedTuple):
    """A release that a repository says exists."""

    name: str  # as git spells it
    version: str
    package: str | None  # as the releases of the catalog spell it
    filled_from: Literal["releases", "commits"] | None = None  # None if the files have its notes, or nothing does


class Verdict(NamedTuple):
    """Whether an entry needs attention, and why."""

    concern: Literal["used", "possible"] | None
    why: str | None = None  # a few plain words, as in "you call quill.smudge"
    order: int = 1  # among entries of one concern and kind of package; lower comes first


class Mentions(NamedTuple):
    """The result of matching the user's files, by the position of each note."""

    of_note: dict[int, tuple[Mention, ...]]
    warnings: tuple[str, ...] = ()
    is_blind: bool = False  # a path held no file that could be read, so finding nothing proves nothing


class Tally(NamedTuple):
    """How many of the user's uses or keys were found at both ends of the range, and how many could not be."""

    checked: int = 0
    unchecked: int = 0
    resolved: int = 0  # findings of trouble that the upgrade ends


class Assessment(NamedTuple):
    """What the evidence says about one project. Findings take the positions after the catalog's notes."""

    mentions: Mentions = Mentions({})
    verdicts: Mapping[int, Verdict] = {}
    findings: tuple[Note, ...] = ()
    related: Mapping[int, tuple[int, ...]] = {}  # between a finding and the notes that tell of it, both ways
    span: tuple[str | None, str | None] = (None, None)  # the start and the target that the findings are for
    tallies: Mapping[str, Tally] = {}  # by origin; one that is absent was not checked
    gaps: tuple[Gap, ...] = ()
    has_files: bool = False  # whether there was anything to match
    root: str = ""  # the folder of the repository, in a bump


def version_label(version: str | None, package: str | None = None) -> str:
    """A release's name for people."""
    if version is None:
        return "No version"
    name = "Unreleased" if version == UNRELEASED else version
    return f"{package}@{name}" if package else name
