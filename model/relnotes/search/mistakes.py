"""Find the slips in a query that would match nothing, and so let a gate pass by accident."""

import re

from relnotes.errors import UsageError
from relnotes.search.query import FIELDS, FIXED_VALUES, TOKEN
from relnotes.text.cleaning import one_line

_SIGNS = r"[-–—−+(]*"
_COLON = r":|!=|[=;：]"
_FIELD_LIKE = re.compile(rf"(?P<sign>{_SIGNS})(?P<name>[a-z][\w-]*)(?P<colon>{_COLON})(?P<value>.*)", re.IGNORECASE)
_FALSE_OPERATORS = {
    "AND": "Leave it out: a space between terms means that both must match.",
    "&&": "Leave it out: a space between terms means that both must match.",
    "NOT": "Write ! before the term, as in !status:done.",
    "||": "Write OR.",
}
# Ordinary text, except between two fields.
_DOUBTFUL_OPERATORS = {"and": "AND", "&": "AND", "not": "NOT", "!": "NOT", "or": "||", "|": "||"}


def check_for_gate(query: str) -> None:
    tokens = list(TOKEN.finditer(one_line(query)))
    if "OR" in (token[0] for token in tokens[:1] + tokens[-1:]):
        raise UsageError("OR needs a term on both sides.")
    words = ["", *(token[0] for token in tokens), ""]
    for token, before, following in zip(tokens, words, words[2:], strict=False):
        word = token["word"] or ""
        if remedy := _operator_remedy(before, word, following) or _field_remedy(word, following):
            raise UsageError(
                f'"{token[0]}" looks like a mistake. {remedy} To search for it as text, put it in "quotes".'
            )


def _operator_remedy(before: str, word: str, following: str) -> str | None:
    if word != "OR" and _is_field(following) and (not before or _is_field(before)):
        word = _DOUBTFUL_OPERATORS.get(word.lower(), word)
    return _FALSE_OPERATORS.get(word)


def _is_field(word: str) -> bool:
    name, colon, _ = word.lstrip("!").partition(":")
    return bool(colon) and name.lower() in FIELDS


def _field_remedy(word: str, following: str) -> str | None:
    if not (match := _FIELD_LIKE.fullmatch(word)):
        is_torn = word.lower() in FIXED_VALUES and following.startswith(":")  # "status :none"
        return f"Write {word}{following}, with no space." if is_torn else None
    name, colon, value, sign = match["name"].lower(), match["colon"], match["value"], match["sign"]
    if name not in FIELDS:
        if colon != ":":
            return None
        meant = _field_meant(name)
        return f"Write {meant}:{value or following}." if meant else f"The fields are {', '.join(FIELDS)}."
    if colon != ":":
        return f"Write {'!' * (colon == '!=')}{name}:{value}." if value.lower() in FIXED_VALUES.get(name, ()) else None
    if "(" in sign:
        return "Leave the brackets out: OR binds tighter than the space."
    if sign:
        return f"Write {'!' * (sign != '+')}{name}:{value}."
    return None if value.strip('",') else f"Write {name}:{following or 'VALUE'}, with no space."


def _field_meant(name: str) -> str | None:
    from rapidfuzz.distance import OSA  # slow to import

    return next((field for field in FIELDS if OSA.distance(name, field) == 1), None)
