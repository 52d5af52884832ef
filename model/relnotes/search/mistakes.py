"""Find the slips in a query that would match nothing, and so let a gate pass by accident."""

import re
from collections.abc import Callable

from relnotes.errors import UsageError
from relnotes.search.query import FIELDS, FIXED_VALUES, TOKEN
from relnotes.text.cleaning import one_line

HasValue = Callable[[str, str], bool]  # whether any note has this value of this field

_FIELD_LIKE = re.compile(r"(?P<sign>[-(]*)(?P<name>[a-z]+)(?P<colon>[:=])(?P<value>.*)", re.IGNORECASE)
_LONG_FIELD = 6  # many ordinary words are one edit from a shorter field: "fs:" from "is:"
_FALSE_OPERATORS = {
    "AND": "Leave it out: a space between terms means that both must match.",
    "&&": "Leave it out: a space between terms means that both must match.",
    "NOT": "Write ! before the term, as in !status:done.",
    "||": "Write OR.",
}


def check_for_gate(query: str, has_value: HasValue) -> None:
    tokens = list(TOKEN.finditer(one_line(query)))
    if "OR" in (token[0] for token in tokens[:1] + tokens[-1:]):
        raise UsageError("OR needs a term on both sides.")
    for index, token in enumerate(tokens):
        following = tokens[index + 1][0] if index + 1 < len(tokens) else ""
        if remedy := _remedy(token["word"] or "", following, has_value):
            raise UsageError(
                f'"{token[0]}" looks like a mistake. {remedy} To search for it as text, put it in "quotes".'
            )


def _remedy(word: str, following: str, has_value: HasValue) -> str | None:
    if not (match := _FIELD_LIKE.fullmatch(word)):
        return _FALSE_OPERATORS.get(word)
    name, value = match["name"].lower(), match["value"]
    if name not in FIELDS:
        meant = _field_meant(name, value or following, has_value) if match["colon"] == ":" else None
        return meant and f"Write {meant}:{value or following}."
    if match["colon"] == "=":
        return f"Write {name}:{value}." if value.lower() in FIXED_VALUES.get(name, ()) else None
    if "(" in match["sign"]:
        return "Leave the brackets out: OR binds tighter than the space."
    if match["sign"]:
        return f"Write !{name}:{value}."
    return None if value.strip('",') else f"Write {name}:{following or 'VALUE'}, with no space."


def _field_meant(name: str, values: str, has_value: HasValue) -> str | None:
    from rapidfuzz.distance import OSA  # slow to import

    value = values.replace('"', "").lower().partition(",")[0]
    for field in (field for field in FIELDS if OSA.distance(name, field) == 1):
        if len(field) >= _LONG_FIELD or value in FIXED_VALUES.get(field, ()):
            return field
        if value and field not in FIXED_VALUES and has_value("group" if field == "sig" else field, value):
            return field
    return None
