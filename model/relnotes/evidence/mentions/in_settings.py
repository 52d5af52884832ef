"""Find the places in the user's configuration that have a note's subject: a flag, key, value, kind or metric."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.evidence.mentions.in_code import SAME, UNKNOWN, MatchedPlace
from relnotes.evidence.mentions.outlines import Spot
from relnotes.evidence.mentions.references import Reference
from relnotes.evidence.mentions.scope import ProjectScope
from relnotes.evidence.mentions.settings_index import Answers, SettingsIndex
from relnotes.evidence.mentions.spelling import VAGUE, caseless, is_compound, wildcard, word_count
from relnotes.evidence.mentions.statements import Statement
from relnotes.evidence.mentions.subjects import NoteSubject
from relnotes.projects.project import ProjectNotes
from relnotes.text.cleaning import one_line
from relnotes.text.names import strong_names
from relnotes.values import Mention

_SERIES = ("", "_bucket", "_sum", "_count")  # of a histogram
_ENVELOPE = ("apiVersion", "kind", "metadata.name", "metadata.labels", "metadata.annotations")  # of every resource
_RULE_CODE = re.compile(r"([A-Z]{1,5})\d{3,4}")
_SAYS_FAMILY = re.compile(r"\b(?:prefix|(?:start|begin)\w* with|namespace|subsystem|family)", re.IGNORECASE)
_SAYS_SETTING = re.compile(r"\b(?:gate|flag|option|setting|plugin|mode)s?\b", re.IGNORECASE)
_LABEL = re.compile(r"`?(?!(?i:break|deprecat|remov|chang|feat|fix|note|warn|action))([\w-]+)`?: ")
_PASSING_API_VERSION = re.compile(r"\bv\d+(?:alpha|beta)\d+")
_SHORTEST_PREFIX = 4


class SettingsUses:
    """What the user's configuration gives to one project."""

    def __init__(self, index: SettingsIndex, project: ProjectNotes, is_imported: bool) -> None:
        self._index, self._scope = index, ProjectScope(project, is_imported)
        self.answers = Answers(index, project.loaded.key, lambda: self._scope.state)

    def places(self, subject: NoteSubject, statement: Statement, is_alert: bool) -> list[MatchedPlace]:
        question = (subject, statement.text, statement.sort, is_alert)
        return self.answers.to(question, lambda: list(self._places(subject, statement, is_alert)))

    def has_unplaced(self, reference: Reference) -> bool:
        """Whether a file that may be for the project has the name, and its structure does not rule the name out."""
        return self.answers.to(reference, lambda: self._has_unplaced(reference))

    def _places(self, subject: NoteSubject, statement: Statement, is_alert: bool) -> Iterator[MatchedPlace]:
        reference = subject.reference
        if not self._index.files or self._scope.is_its_name(reference.text) or reference.text in _ENVELOPE:
            return
        if family := _family(reference, statement):
            yield from self._of_family(family)
        elif reference.is_flag:
            yield from self._of_flag(reference, statement, is_alert)
        elif len(reference.path) > 1:
            yield from self._of_key_path(reference, statement)
        else:
            yield from self._of_name(subject, statement, is_alert)
            yield from self._of_rule_group(reference)

    def _has_unplaced(self, reference: Reference) -> bool:
        name, scope = reference.name, self._scope
        if (
            name.lower() in VAGUE
            or name in _ENVELOPE
            or "*" in name
            or scope.is_its_name(name)
            or scope.is_a_topic(name)
        ):
            return False
        for spot in self._spots(name):
            outline = spot.outline
            if len(reference.path) > 1 and (spot.is_key or caseless(reference.qualifier) not in outline.words):
                continue
            is_distinct = word_count(name) > (2 if scope.is_wary(outline) else 1)
            is_for_it = scope.is_in(outline) if is_compound(name) else scope.owns(spot, by_any_folder=True)
            if (is_distinct or is_for_it) and not spot.is_kind:
                return True
        return False

    def _of_family(self, family: str) -> Iterator[MatchedPlace]:
        start, scope = caseless(family.partition("*")[0]), self._scope
        if len(start) < _SHORTEST_PREFIX:
            return
        pattern = re.compile(rf"(?<![\w./-]){wildcard(family).pattern}(?![\w-])")
        for outline in self._index.outlines_with([word for word in self._index.files_with if word.startswith(start)]):
            for spot in outline.spots_of(pattern):
                if scope.owns(spot) or ((spot.is_flag or strong_names(spot.name)) and scope.may_own(spot)):
                    yield _place(spot)

    def _of_flag(self, flag: Reference, statement: Statement, is_alert: bool) -> Iterator[MatchedPlace]:
        """A flag, or the key that a settings file has in its place."""
        scope, words = self._scope, word_count(flag.text)
        is_distinct = words > 2 or (words > 1 and is_alert)
        for spot in self._spots(flag.text):
            if not spot.is_flag:
                is_telling = words > 1 or (spot.name not in VAGUE and not spot.outline.has_resources)
                is_own = is_telling and spot.is_before_a_value and scope.owns(spot)
                counts = (is_own or (words > 2 and scope.may_own(spot))) and spot.is_key
            elif program := spot.program:
                is_meant = is_distinct and (words > 2 or not _is_about_another(program, statement))
                counts = scope.is_named_in(program) or (is_meant and scope.has_program(program))
            else:
                counts = (is_alert and scope.owns(spot)) or (is_distinct and scope.may_own(spot))
            if counts:
                yield _place(spot, flag.value)

    def _of_key_path(self, reference: Reference, statement: Statement) -> Iterator[MatchedPlace]:
        """A path meets the end of a key's path, which starts with the kind of its document."""
        steps, scope = tuple(map(caseless, reference.path)), self._scope
        is_distinct = any(map(is_compound, reference.path)) or len(steps) > 2
        for outline in self._index.outlines_with_all(" ".join(steps)) if reference.is_identifier else ():
            may_count = scope.is_in(outline) or not scope.is_wary(outline)
            for part in outline.keys.get(steps[-1], ()) if may_count else ():
                if (part.kind.lower(), *part.path)[-len(steps) :] == steps:
                    is_meant = is_distinct or (part.kind in statement.text if part.kind else reference.is_quoted)
                    spot = Spot(outline, part.key, part.line, 0)
                    if scope.owns(spot) or (is_meant and scope.is_open(spot)):
                        yield MatchedPlace(Mention(one_line(part.key), one_line(outline.file), part.line), "set")

    def _of_name(self, subject: NoteSubject, statement: Statement, is_alert: bool) -> Iterator[MatchedPlace]:
        """A key, a value or a kind. The plainer the name, the more must show that the note means it."""
        reference, scope, name = subject.reference, self._scope, subject.reference.text
        is_setting, is_head = _is_called_a_setting(reference, statement), is_alert and subject.is_head
        is_type = name[0].isupper() and name.isalnum() and not is_setting  # or a proper noun, such as "GitHub"
        naming = _Naming(name, word_count(name), reference.is_quoted or is_setting, is_type, is_head, is_alert)
        is_removed = is_head and statement.sort == "gone"
        is_set_apart = (is_head and is_setting and naming.words > 1) or (is_removed and naming.words > 2)
        is_meant = is_set_apart or not scope.is_a_topic(name)
        is_versioned_kind = is_type and bool(_PASSING_API_VERSION.search(statement.text))
        if not (naming.may_count(scope.has_only_inputs) and (is_meant or is_removed)):
            return
        is_gate = is_setting and "gate" in _words_around(reference, statement).lower()
        for spot in self._spots(name):
            if is_gate and (spot.name[0].islower() or naming.words == 1) and not spot.is_among_features:
                continue
            if spot.is_kind:
                counts = is_head and spot.name == name and self._is_meant_kind(spot, statement)
            else:
                may_be_it = is_meant and not is_versioned_kind and not _is_a_namesake(naming, spot, is_setting)
                counts = may_be_it and self._means(naming, spot) and not self._is_another_programs(spot)
            if counts:
                yield _place(spot, reference.value)

    def _is_meant_kind(self, spot: Spot, statement: Statement) -> bool:
        """A note that gives alpha or beta versions means the kind at these alone."""
        versions, part = _PASSING_API_VERSION.findall(statement.text), spot.part
        is_at_its_version = not versions or any(version in part.about for version in versions)
        return part.kind == spot.name and is_at_its_version and (not self._scope.is_package or self._scope.owns(spot))

    def _is_another_programs(self, spot: Spot) -> bool:
        program = spot.program if spot.is_flag else ""
        return bool(program) and not (self._scope.is_named_in(program) or self._scope.has_program(program))

    def _means(self, naming: "_Naming", spot: Spot) -> bool:
        scope, is_same = self._scope, spot.name.lstrip("-") == naming.name
        if naming.words == 1:
            is_acronym = naming.is_head and naming.name.isupper() and len(naming.name) > 3
            return (scope.owns(spot) or (is_acronym and scope.is_open(spot))) and spot.is_a_setting
        if naming.is_type:
            is_meant = naming.is_marked or naming.words > 2 or not scope.is_wary(spot.outline)
            return is_meant and is_same and spot.is_a_setting and scope.may_own(spot)
        if (naming.is_marked or naming.is_head) and ((is_same and scope.is_named_in(naming.name)) or scope.owns(spot)):
            return True
        if strong_names(naming.name) or strong_names(spot.name):
            return (is_same or naming.is_marked or naming.words > 2) and scope.may_own(spot)
        return scope.is_open(spot) and (spot.is_key or spot.is_flag)

    def _of_rule_group(self, reference: Reference) -> Iterator[MatchedPlace]:
        """A linter's settings turn a rule on by the start of its code, as "UP" does "UP043"."""
        if code := _RULE_CODE.fullmatch(reference.text):
            for group in ("ALL", *(code[0][:length] for length in range(len(code[1]), len(code[0])))):
                spots = (spot for spot in self._spots(group) if spot.name == group)
                yield from (_place(spot) for spot in spots if self._scope.owns(spot))

    def _spots(self, name: str) -> Iterator[Spot]:
        """A histogram's series count as the metric itself."""
        for series in _SERIES if name.count("_") > 1 else [""]:
            for outline in self._index.outlines_with_all(caseless(name + series)):
                spots = (spot for spot in outline.spots(name + series) if spot.name != "apiVersion")
                yield from (spot._replace(name=spot.name.removesuffix(series)) for spot in spots)


class _Naming(NamedTuple):
    """How a note writes a single name."""

    name: str
    words: int
    is_marked: bool  # as code, or by a word such as "option"
    is_type: bool
    is_head: bool  # of an alert
    is_alert: bool

    def may_count(self, has_only_inputs: bool) -> bool:
        """Whether the name is told apart from ordinary words well enough to look for it."""
        if self.words > 1:
            return self.is_marked or self.is_head or self.words > 2 or bool(strong_names(self.name))
        is_meant = (self.is_head and not self.name.islower()) or (self.is_marked and (self.is_alert or has_only_inputs))
        return is_meant and self.name.lower() not in VAGUE


def _is_a_namesake(naming: _Naming, spot: Spot, is_setting: bool) -> bool:
    """Two words in another spelling are seldom the same value: the command `rolling-update` is no `RollingUpdate`."""
    is_value = not (spot.is_key or spot.is_flag or is_setting)
    is_in_other_case = spot.name.lower() == naming.name.lower() and not spot.name.isupper()
    return is_value and naming.words == 2 and spot.name != naming.name and not is_in_other_case


def _is_about_another(program: str, statement: Statement) -> bool:
    """As "Purser: removed `--fuel-source`" is, for any program but the purser."""
    label = _LABEL.match(statement.text)
    return label is not None and label[1].lower() not in program.lower()


def _family(reference: Reference, statement: Statement) -> str:
    """A name that stands for several, as `ferry_ramp_*` and "the `ferry_ramp` metrics" do."""
    name, text = reference.text, statement.text
    if "*" in name:
        return name.rpartition(".")[2] if "/" not in name else name
    if not name.islower() or not reference.is_identifier or "metric" not in text.lower():
        return ""
    is_plural = name.count("_") < 2 and text.partition(name)[2].lstrip('`_" ').startswith("metrics")
    return f"{name}_*" if is_plural or (_SAYS_FAMILY.search(text) and name.count("_") < 3) else ""


def _is_called_a_setting(reference: Reference, statement: Statement) -> bool:
    """As in "the NightCrossings feature gate"."""
    return reference.is_code and bool(_SAYS_SETTING.search(_words_around(reference, statement)))


def _words_around(reference: Reference, statement: Statement) -> str:
    before, _, after = statement.text.partition(reference.text)
    return " ".join([*before.rstrip('`"').split()[-1:], *after.lstrip('`"').split()[:2]])


def _place(spot: Spot, value: str = "") -> MatchedPlace:
    mention = Mention(one_line(spot.name), one_line(spot.outline.file), spot.line)
    has_value = value and value.lower() in spot.rest_of_line.lower()
    return MatchedPlace(mention, "set" if spot.is_flag or spot.is_key else "use", SAME if has_value else UNKNOWN)
