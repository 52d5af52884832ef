"""Decide whether the user's files show that they do not use a subject for which no place was found."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.evidence.mentions.in_code import CodeUses
from relnotes.evidence.mentions.references import Reference
from relnotes.evidence.mentions.spelling import is_compound, wildcard, word_count
from relnotes.evidence.mentions.statements import Statement
from relnotes.evidence.mentions.subjects import NoteSubject
from relnotes.evidence.mentions.survey import NoteMatcher

_SHORTEST_STEM = 4
_USED_WITHOUT_A_NAME = re.compile(r"\bimpls?\b|` implementation|\bimplements? `")  # as a type's traits are
_EXCEPTION = re.compile(r"\b[A-Z]\w+(?:Error|Exception|Warning)\b")


class Doubt(NamedTuple):
    """Why a subject with no place may reach the user all the same."""

    why: str
    is_strong: bool = False


def named_subjects(statement: Statement, code: list[CodeUses], is_indirect: bool) -> list[NoteSubject]:
    """The APIs, options, rules or flags that the statement is about. Empty if it is about anything else as well."""
    heads = [one for one in statement.subjects if one.is_head]
    if not heads and statement.sort == "gone":
        heads = [one for one in statement.subjects if one.owners and one.reference.is_identifier]
    is_no_api = any(
        uses.is_own_name(one.reference) or (uses.is_standard(one.reference) and not one.reference.qualifier)
        for one in heads
        for uses in code
        if one.standing != "noun"
    )
    # In a direct package, a plain word written as code may be a command that the user runs.
    are_names = (_is_a_name(one, statement) or (is_indirect and _is_a_plain_name(one)) for one in heads)
    is_named = not is_no_api and all(are_names)
    is_implicit = bool(code) and _USED_WITHOUT_A_NAME.search(statement.text)
    return heads if is_named and not statement.has_unnamed_change and not is_implicit else []


def _is_a_plain_name(subject: NoteSubject) -> bool:
    return subject.reference.is_quoted and subject.reference.text.isalpha() and subject.standing != "modifier"


def _is_a_name(subject: NoteSubject, statement: Statement) -> bool:
    """Neither the product "GitHub" nor the header `Location` is one. `__len__` is called without its name."""
    reference, is_gone = subject.reference, statement.sort == "gone"
    if reference.name.startswith("__") and reference.name != "__version__":
        return False
    if _EXCEPTION.fullmatch(reference.name) and not is_gone:  # it reaches those who do not catch it
        return False
    if not reference.is_identifier:
        words = word_count(reference.text) if reference.text.isalnum() else 1
        return words > 1 if subject.standing == "noun" else words > 2 and is_gone and subject.standing == "alone"
    if is_compound(reference.text) or reference.is_flag or reference.arguments is not None or subject.owners:
        return True
    return subject.standing == "noun" or (subject.standing == "alone" and (is_gone or statement.sort == "signature"))


def doubts_about(statement: Statement, matcher: NoteMatcher, code: list[CodeUses]) -> Iterator[Doubt]:
    """The signs that the user's files use something that the statement names."""
    for subject in statement.subjects:
        if (subject.is_head or subject.reference.is_identifier) and not subject.is_passing:
            yield from _doubts_about_subject(subject, statement, matcher, code)
    for name in _EXCEPTION.findall(statement.text) if statement.sort != "gone" else ():
        if any(name in uses.exports for uses in code):
            yield Doubt(f"you use {name}")


def _doubts_about_subject(
    subject: NoteSubject, statement: Statement, matcher: NoteMatcher, code: list[CodeUses]
) -> Iterator[Doubt]:
    reference = subject.reference
    if name := _name_in_code(reference, matcher, code):
        yield Doubt(f"your code has the name {name}", subject.is_head and is_compound(name))
    if subject.is_head and not reference.is_flag and matcher.settings.has_unplaced(reference):
        yield Doubt(f"your settings have the name {reference.name}")
    for owner in subject.owners:
        is_open = statement.sort != "gone" or any(uses.has_open_call(owner) for uses in code)
        if is_open and any(uses.places(NoteSubject(owner, True)) for uses in code):
            yield Doubt(f"you use {owner.text}")
    if statement.sort in ("behaviour", "default") and subject.is_head:
        yield from (Doubt(f"you use {name}") for name in _used_relatives(reference, code))


def _name_in_code(reference: Reference, matcher: NoteMatcher, code: list[CodeUses]) -> str:
    """The name, if the code spells it. The tracer does not follow every value, and does not read strings."""
    name, survey = reference.name.rpartition("/")[2], matcher.survey
    if "*" in name:
        return min(filter(wildcard(name).fullmatch, survey.words_of_code), default="")
    if _EXCEPTION.fullmatch(name) and any(uses.is_standard(reference) for uses in code):
        return ""
    if is_compound(name):
        is_there = name in survey.words_of_code
    elif reference.qualifier and any(name in uses.names for uses in code):  # the tracer has told what the word is
        is_there = any(uses.may_use(reference) for uses in code)
    else:
        is_there = matcher.may_spell(reference)
    return name if is_there else ""


def _used_relatives(reference: Reference, code: list[CodeUses]) -> Iterator[str]:
    """A method's behaviour shows through its class, and that of `dump` through `safeDump`."""
    stems = [part.lower() for part in reference.path[-2:] if part is reference.name or part[:1].isupper()]
    for name in (name for uses in code for name in uses.exports):
        lower = name.lower()
        ends = (stem for stem in stems if len(stem) >= _SHORTEST_STEM)
        if lower in stems or any(lower.startswith(stem) or lower.endswith(stem) for stem in ends):
            yield name
