"""Give each note with an alert or a mention its concern, its reason and its place in the order."""

import re
from collections.abc import Mapping
from functools import cached_property

from relnotes.ecosystems.table import record_of
from relnotes.evidence.concerns.absence import Doubt, doubts_about, named_subjects
from relnotes.evidence.concerns.runtime_notes import RuntimeFloor, runtime_floor
from relnotes.evidence.mentions.in_code import OTHER, CodeUses, MatchedPlace
from relnotes.evidence.mentions.statements import Statement
from relnotes.evidence.mentions.subjects import NoteSubject
from relnotes.evidence.mentions.survey import Finds, matcher_of
from relnotes.evidence.review import Case, Review
from relnotes.evidence.runtimes import UserRuntime, user_runtimes
from relnotes.facts.chores import is_about_tooling, is_upkeep
from relnotes.text.cleaning import one_line
from relnotes.values import Mention, Note, Verdict

_CONCERNS = ("used", "possible", None)
_FIRST, _EARLY, _LATE, _LAST = range(4)
_LEAST = _LAST + 1  # after any change to what the package does
_COMPILERS = ("Rust", "Go")

_ONE_FORM = re.compile(r"\b(?:signature|form|overload|variant|no arguments)", re.IGNORECASE)
_TELLS_BEHAVIOUR = re.compile(r"\b(?:now|no longer|support for|will|raises?|throws?|instead of)\b", re.IGNORECASE)
_ABOUT_AN_IMAGE = re.compile(r"(?:(?:The|Our|official|and|`[^`]+`) )*(?:Docker|container) images? (?:is|are|now|no) ")
_OPENING_VERB = re.compile(r"^(?:\([\w-]+\) )?[A-Z][a-z]+ (?!now |no |is |are )")
_OF_LITTLE_REACH = re.compile(
    r"\b(?:typ(?:ing|ings|e hints?|e annotations?|e check\w*)|docs|documentation|docstrings?|wheels?|binaries"
    r"|docker images?|distributors|packagers)\b"
    r"|\b(?:see|check|read|found|listed)\b.{0,60}\b(?:guide|here|below|blog|notes)\b|:$"
    r"|\d\.\d\S{0,9} is now required|\bminimum (?:\w+ ){0,2}version",
    re.IGNORECASE,
)


def judge(review: Review, case: Case, mentions: Mapping[int, tuple[Mention, ...]]) -> dict[int, Verdict]:
    """A verdict for each note of the case that has an alert or a mention, by its position."""
    case_judge, catalog = _CaseJudge(review, case), case.project.catalog
    verdicts = {
        position: case_judge.verdict(position, note, mentions.get(position, ()))
        for position in case.positions
        if (note := catalog.note(position)).alerts or position in mentions
    }
    matcher_of(review, case).settings.answers.keep()
    return verdicts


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
        return user_runtimes(self._files, self._locked.folder if self._locked else "")

    def verdict(self, position: int, note: Note, mentions: tuple[Mention, ...]) -> Verdict:
        """A note takes the verdict of its most pressing statement."""
        verdicts = [Verdict("possible", f'you watch "{one.name}"', _FIRST) for one in mentions if not one.file]
        used = [one for one in mentions if one.file]
        if not note.alerts:
            return verdicts[0] if verdicts else Verdict(None, f"you use {used[0].name}, but it has no alert")
        finds, code = self._matcher.finds(position), self._matcher.code_for(position)
        verdicts += [self._of_statement(one, note, code) for one in finds]
        own = {place.mention for one in finds for places in one.places.values() for place in places}
        verdicts += [Verdict("used", f"you use {one.name}", _EARLY) for one in used if one not in own]  # by a finding
        verdict = min(verdicts, key=lambda one: (_CONCERNS.index(one.concern), one.order), default=None)
        verdict = verdict or Verdict("possible", "it has an alert", _LEAST)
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
        if self._record and self._record.language and _ABOUT_AN_IMAGE.match(statement.text):
            return Verdict(None, "it is about the container image, and not the package")
        return self._of_unplaced(statement, note, alerts, code)

    def _of_unplaced(self, statement: Statement, note: Note, alerts: set[str], code: list[CodeUses]) -> Verdict:
        """The verdict on a change to the package for which the user's files have no place."""
        doubt = self._strongest_doubt(statement, code)
        sign = doubt or _shared_word(statement, code)
        if _is_chore(note, statement, bool(sign)):
            return Verdict(None, "it is a chore")
        may_clear = statement.sort != "default" and "known-issue" not in alerts and self._matcher.survey.is_whole
        if may_clear and not doubt:
            if named := named_subjects(statement, code, self._is_indirect):
                return Verdict(None, f"your files do not use {named[0].reference.text}")
            if self._is_indirect and "action" not in alerts and not self._may_show_through(statement):
                return Verdict(None, "it is inside an indirect package")
        return _of_possible(statement, alerts, sign)

    def _strongest_doubt(self, statement: Statement, code: list[CodeUses]) -> Doubt | None:
        """Code reaches an indirect package through the direct one, so only a distinct name is a sign of that."""
        doubts = (one for one in doubts_about(statement, self._matcher, code) if one.is_strong or not self._is_indirect)
        return max(doubts, key=lambda one: one.is_strong, default=None)

    def _may_show_through(self, statement: Statement) -> bool:
        """Whether an indirect package's change may alter what the direct one does."""
        return bool(self._locked and self._locked.size != "patch" and _TELLS_BEHAVIOUR.search(statement.text))

    def _of_runtime(self, floor: RuntimeFloor) -> Verdict:
        language = self._record.language if self._record else floor.runtime
        if floor.runtime in _COMPILERS and language != floor.runtime:
            return Verdict(None, f"only building the package needs {floor.runtime}")
        if not (user := self._runtimes.get(floor.runtime)):
            return Verdict("possible", f"you declare no version of {floor.runtime}", _LEAST)
        if floor.is_met_by(user.minimum):
            return Verdict(None, f"you are on {user.name} {user.version} or later")
        return Verdict("possible", f"you still allow {user.name} {user.version}", _LATE)


def _of_use(subject: NoteSubject, place: MatchedPlace, statement: Statement, alerts: set[str]) -> Verdict:
    """The verdict on a statement whose subject has places. `place` is the one that fits best."""
    reference = subject.reference
    name = reference.text if reference.qualifier and "*" not in reference.text else place.mention.name
    why = f"you {place.verb} {name}"
    if subject.is_passing:
        return _of_possible(statement, alerts, Doubt(why))
    if place.fit == OTHER and statement.sort == "gone" and _ONE_FORM.search(statement.text):
        return Verdict(None, f"you call {name} with other arguments")
    if place.is_guarded and statement.sort == "gone":
        return Verdict("used", f"{why} (guarded)", _LAST)
    if alerts == {"security"} or not subject.is_head:
        return Verdict("used", why, _LAST if alerts == {"security"} else _LATE)
    return Verdict("used", why, _FIRST if alerts & {"action", "removal"} and place.fit != OTHER else _EARLY)


def _of_possible(statement: Statement, alerts: set[str], doubt: Doubt | None) -> Verdict:
    """The verdict on a change that the user's files neither confirm nor rule out. A sign of use moves it up."""
    if "known-issue" in alerts:
        why, order = "it is a known issue", _LATE
    elif statement.sort == "default" and "default" in statement.text.lower():
        why, order = "a default changes", _EARLY
    elif "action" in alerts:
        why, order = "its authors call it breaking", _EARLY
    elif statement.sort == "gone" and alerts & {"removal", "deprecation"}:
        why, order = "something is removed" if "removal" in alerts else "something is deprecated", _LAST
    else:
        why, order = "behaviour changes", _LATE if _TELLS_BEHAVIOUR.search(statement.text) else _LAST
    if doubt and doubt.is_strong:
        return Verdict("possible", doubt.why, _FIRST)
    order = _LEAST if _OF_LITTLE_REACH.search(statement.text) else order
    return Verdict("possible", f"{why}, and {doubt.why}", order - 1) if doubt else Verdict("possible", why, order)


def _shared_word(statement: Statement, code: list[CodeUses]) -> Doubt | None:
    """A name that the code takes from the package, and that the statement has even as an ordinary word."""
    text = _OPENING_VERB.sub("", statement.text)
    return next((Doubt(f"you use {name}") for uses in code for name in uses.names_in(text)), None)


def _is_chore(note: Note, statement: Statement, has_sign_of_use: bool) -> bool:
    """A refactoring may change a default or a behaviour, or remove something that the user has."""
    if statement.sort == "default" or _TELLS_BEHAVIOUR.search(statement.text):
        return False
    if is_about_tooling(statement.text):
        return note.kind != "breaking"
    is_declared = any(alert == "action" for alert, _ in note.alerts)
    return not (is_declared or has_sign_of_use) and (note.kind == "docs" or is_upkeep(note.text, note.section))
