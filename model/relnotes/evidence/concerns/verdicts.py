"""Give each note with an alert or a mention its concern, its reason and its place in the order."""

import re
from collections.abc import Mapping
from functools import cached_property

from relnotes.ecosystems.table import record_of
from relnotes.evidence.concerns.absence import doubt_about, named_subjects
from relnotes.evidence.concerns.runtime_notes import RuntimeFloor, runtime_floor
from relnotes.evidence.mentions.in_code import OTHER, CodeUses, Place
from relnotes.evidence.mentions.statements import Statement
from relnotes.evidence.mentions.subjects import Subject
from relnotes.evidence.mentions.survey import Finds, matcher_of
from relnotes.evidence.review import Case, Review
from relnotes.evidence.runtimes import UserRuntime, user_runtimes
from relnotes.facts.chores import is_about_tooling, is_upkeep
from relnotes.text.cleaning import one_line
from relnotes.values import Mention, Note, Verdict

_CONCERNS = ("used", "possible", None)
_FIRST, _EARLY, _LATE, _LAST = range(4)
_COMPILERS = ("Rust", "Go")

_ONE_FORM = re.compile(r"\b(?:signature|form|overload|variant|no arguments)", re.IGNORECASE)
_TELLS_BEHAVIOUR = re.compile(r"\b(?:now|no longer|support for|will)\b", re.IGNORECASE)
_OF_LITTLE_REACH = re.compile(
    r"\b(?:typ(?:ing|ings|e hints?|e annotations?)|docs|documentation|docstrings?|wheels?|binaries|docker images?)\b"
    r"|\b(?:see|check|read|found|listed)\b.{0,60}\b(?:guide|here|below|blog|notes)\b|:$",
    re.IGNORECASE,
)


def judge(review: Review, case: Case, mentions: Mapping[int, tuple[Mention, ...]]) -> dict[int, Verdict]:
    """A verdict for each note of the case that has an alert or a mention, by its position."""
    court, catalog = _CaseJudge(review, case), case.project.catalog
    return {
        position: court.verdict(position, note, mentions.get(position, ()))
        for position in case.positions
        if (note := catalog.note(position)).alerts or position in mentions
    }


class _CaseJudge:
    def __init__(self, review: Review, case: Case) -> None:
        self._files = review.files
        self._matcher = matcher_of(review, case)
        self._locked = locked = case.project.loaded.locked
        self._record = record_of(case.project.identity.ecosystem)
        # An indirect package that the user imports all the same is as good as direct.
        self._is_indirect = bool(locked and locked.is_direct is False) and not self._matcher.code

    @cached_property
    def _runtimes(self) -> dict[str, UserRuntime]:
        return user_runtimes(self._files)

    def verdict(self, position: int, note: Note, mentions: tuple[Mention, ...]) -> Verdict:
        """A note takes the verdict of its most pressing statement."""
        verdicts = [Verdict("possible", f'you watch "{one.name}"', _FIRST) for one in mentions if not one.file]
        used = [one for one in mentions if one.file]
        if not note.alerts:
            return verdicts[0] if verdicts else Verdict(None, f"you use {used[0].name}, but it has no alert")
        finds, code = self._matcher.finds(position), self._matcher.code_for(position)
        own = {place.mention for one in finds for places in one.places.values() for place in places}
        verdicts += [Verdict("used", f"you use {one.name}", _EARLY) for one in used if one not in own]  # by a finding
        verdicts += [self._of_statement(one, note, code) for one in finds]
        verdict = min(verdicts, key=lambda one: (_CONCERNS.index(one.concern), one.order), default=None)
        verdict = verdict or Verdict("possible", "it has an alert", _LAST)
        return verdict._replace(why=one_line(verdict.why or "", 100))

    def _of_statement(self, finds: Finds, note: Note, code: list[CodeUses]) -> Verdict:
        statement, alerts = finds.statement, {alert for alert, _ in note.alerts}
        if pairs := [(subject, place) for subject, places in finds.places.items() for place in places]:
            subject, place = min(pairs, key=lambda pair: (pair[0].is_passing, not pair[0].is_head, *pair[1][2:]))
            return _of_use(subject, place, statement, alerts)
        if alerts == {"security"}:
            return Verdict(None, "it fixes a vulnerability")
        if floor := runtime_floor(statement.text):
            return self._of_runtime(floor)
        is_declared = "action" in alerts
        if not is_declared and _is_chore(note, statement):
            return Verdict(None, "it is a chore")
        if statement.sort != "default" and "known-issue" not in alerts and self._matcher.survey.is_whole:
            if named := named_subjects(statement, code):
                doubts = (
                    () if self._is_indirect else (doubt_about(one, statement, self._matcher, code) for one in named)
                )
                if doubt := next(filter(None, doubts), ""):
                    return Verdict("possible", doubt, _EARLY if statement.sort == "behaviour" else _FIRST)
                return Verdict(None, f"your files do not use {named[0].reference.text}")
            if self._is_indirect and not is_declared and not self._may_show_through(statement):
                return Verdict(None, "it is inside an indirect package")
        return _of_unnamed(statement, alerts)

    def _may_show_through(self, statement: Statement) -> bool:
        """Whether an indirect package's change may alter what the direct one does."""
        return bool(self._locked and self._locked.size != "patch" and _TELLS_BEHAVIOUR.search(statement.text))

    def _of_runtime(self, floor: RuntimeFloor) -> Verdict:
        language = self._record.language if self._record else floor.runtime
        if floor.runtime in _COMPILERS and language != floor.runtime:
            return Verdict(None, f"only building the package needs {floor.runtime}")
        if not (user := self._runtimes.get(floor.runtime)):
            return Verdict("possible", f"you declare no version of {floor.runtime}", _LAST)
        if floor.is_met_by(user.minimum):
            return Verdict(None, f"you are on {user.name} {user.version} or later")
        return Verdict("possible", f"you still allow {user.name} {user.version}", _EARLY)


def _of_use(subject: Subject, place: Place, statement: Statement, alerts: set[str]) -> Verdict:
    """The place is the one that fits best."""
    name = (
        subject.reference.text
        if "*" not in subject.reference.text and subject.reference.qualifier
        else place.mention.name
    )
    why = f"you {place.verb} {name}"
    if subject.is_passing:
        return Verdict("possible", why, _EARLY)
    if place.fit == OTHER and statement.sort == "gone" and _ONE_FORM.search(statement.text):
        return Verdict(None, f"you call {name} with other arguments")
    if place.is_guarded:
        return Verdict("used", f"{why} (guarded)", _LAST)
    if alerts == {"security"} or not subject.is_head:
        return Verdict("used", why, _LAST if alerts == {"security"} else _LATE)
    return Verdict("used", why, _FIRST if alerts & {"action", "removal"} and place.fit != OTHER else _EARLY)


def _of_unnamed(statement: Statement, alerts: set[str]) -> Verdict:
    """A change that the user's files can neither confirm nor rule out."""
    if "known-issue" in alerts:
        return Verdict("possible", "it is a known issue", _LATE)
    is_declared, is_default = "action" in alerts, statement.sort == "default" and "default" in statement.text.lower()
    if is_default:
        why = "a default changes"
    elif is_declared:
        why = "its authors call it breaking"
    elif statement.sort == "gone":
        why = "something is removed" if "removal" in alerts else "something is deprecated or moved"
    else:
        why = "behaviour changes"
    if _OF_LITTLE_REACH.search(statement.text):
        return Verdict("possible", why, _LAST)
    is_firm = is_default or (statement.sort != "gone" and _TELLS_BEHAVIOUR.search(statement.text))
    return Verdict("possible", why, _FIRST if is_declared else _EARLY if is_firm else _LATE)


def _is_chore(note: Note, statement: Statement) -> bool:
    """Upkeep may change a default or a behaviour, and then says so."""
    is_filed_so = note.kind == "docs" or is_upkeep(note.text, note.section) or is_about_tooling(statement.text)
    return is_filed_so and statement.sort != "default" and not _TELLS_BEHAVIOUR.search(statement.text)
