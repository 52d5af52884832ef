"""Decide whether the user's files show that they do not use a subject for which no place was found."""

from relnotes.evidence.mentions.in_code import CodeUses
from relnotes.evidence.mentions.references import Reference
from relnotes.evidence.mentions.spelling import caseless, is_compound, wildcard
from relnotes.evidence.mentions.statements import Statement
from relnotes.evidence.mentions.subjects import Subject
from relnotes.evidence.mentions.survey import NoteMatcher


def named_subjects(statement: Statement, code: list[CodeUses]) -> list[Subject]:
    """The APIs, options, rules or flags that the statement is about. None if it is about a behaviour or the package."""
    heads = [one for one in statement.subjects if one.is_head]
    if not heads and statement.sort == "gone":  # "The old parser and the `tides` module are removed" is about more
        heads = [one for one in statement.subjects if one.owners and one.reference.is_identifier]
    is_named = all(
        _is_a_name(one, statement) and not any(uses.is_own_name(one.reference) for uses in code) for one in heads
    )
    return heads if is_named else []


def _is_a_name(subject: Subject, statement: Statement) -> bool:
    """ "GitHub" may be a product, `Location` a header, and `__len__` is called without its name."""
    reference = subject.reference
    if reference.name.startswith("__") and reference.name != "__version__":
        return False
    if not reference.is_identifier:
        return is_compound(reference.text) and statement.has_noun
    is_shaped = is_compound(reference.text) or reference.is_flag or reference.arguments is not None
    return is_shaped or statement.has_noun or statement.sort in ("gone", "signature") or bool(subject.owners)


def doubt_about(subject: Subject, statement: Statement, matcher: NoteMatcher, code: list[CodeUses]) -> str:
    """Why the subject may reach the user all the same. Empty if nothing suggests so."""
    reference, name = subject.reference, subject.reference.name
    for owner in subject.owners:
        is_open = statement.sort != "gone" or any(uses.has_open_call(owner) for uses in code)
        if is_open and _is_used(owner, code):
            return f"you use {owner.text}"
    if reference.is_flag:
        return ""
    if "*" in name:
        words = matcher.words_of_importers
        return next((f"your code has the name {word}" for word in sorted(filter(wildcard(name).fullmatch, words))), "")
    if _is_in_code(reference, matcher, code):
        return f"your code has the name {name}"
    return _use_of_a_relative(reference, code) if statement.sort == "behaviour" else ""


def _is_in_code(reference: Reference, matcher: NoteMatcher, code: list[CodeUses]) -> bool:
    """The tracer does not follow every value, and does not read strings or other languages."""
    name, survey = reference.name, matcher.survey
    if matcher.is_untraced:
        return name in survey.words_of_code or caseless(name) in survey.settings.files_with
    if is_compound(name) and not any(uses.is_standard(reference) for uses in code):
        return name in survey.words_of_code
    if reference.qualifier:
        return any(uses.may_use(name) for uses in code)
    return name in matcher.words_of_importers


def _use_of_a_relative(reference: Reference, code: list[CodeUses]) -> str:
    """A method's behaviour shows through its class, and that of `dump` through `safeDump`."""
    stems = [part.lower() for part in reference.path[-2:] if part is reference.name or part[:1].isupper()]
    for uses in code:
        for name in uses.exports:
            lower = name.lower()
            if any(
                lower == stem or (len(stem) >= 4 and (lower.startswith(stem) or lower.endswith(stem))) for stem in stems
            ):
                return f"you use {name}"
    return ""


def _is_used(reference: Reference, code: list[CodeUses]) -> bool:
    return any(uses.places(Subject(reference, True)) for uses in code)
