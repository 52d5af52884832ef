"""Read a query. Half-typed text is never an error here; `mistakes` is for those who want one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.errors import UsageError
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex
from relnotes.values import ALERTS, KINDS, ORIGINS, STATUSES

FIXED_VALUES = {
    "kind": KINDS,
    "is": ("attention", "used", "possible", "alert", *ALERTS, "bookmarked", "mentioned", "chore", "direct", "dev"),
    "status": ("none", "open", *STATUSES),
    "origin": ORIGINS,
}
FIELDS = (*FIXED_VALUES, "group", "sig", "author", "version", "ref", "cve", "package", "name", "project", "source")

TOKEN = regex(r'(?P<not>!?)(?:"(?P<phrase>[^"]*)(?P<closed>"?)|(?P<word>(?:[^\s":]+:"[^"]*"?|\S+)))')
_AUTHOR = regex(r"@[\w\[\]-]*(?:,@?[\w\[\]-]*)*")
_REFERENCE = regex(r"#\d*(?:,#?\d*)*")


class Term(NamedTuple):
    """`field` is one of FIELDS, "word" or "phrase", and any one of the values may match.

    Terms joined by OR make one term of the field "or", with no values but `alternatives`.
    """

    field: str
    values: tuple[str, ...]
    negated: bool = False
    alternatives: tuple["Term", ...] = ()


def parse(query: str) -> list[Term]:
    terms: list[Term] = []
    for tokens in _joined_by_or(one_line(query)):
        alternatives = tuple(term for token in tokens if (term := _term(token)) and term.values)
        terms += [Term("or", (), False, alternatives)] if len(alternatives) > 1 else alternatives
    return terms


def every_term(query: str) -> Iterator[Term]:
    """The terms, with each side of an OR by itself."""
    for term in parse(query):
        yield from term.alternatives or [term]


def asks_for(query: str, field: str, *values: str) -> bool:
    """Whether the query selects by one of these values, and not by its absence."""
    return any(
        term.field == field and not term.negated and not set(values).isdisjoint(term.values)
        for term in every_term(query)
    )


def wants_attention(query: str) -> bool:
    return asks_for(query, "is", "attention", "used", "possible")


def check(query: str) -> None:
    for term in every_term(query):
        valid = FIXED_VALUES.get(term.field)
        if valid and (unknown := [value for value in term.values if value not in valid]):
            raise UsageError(f'"{unknown[0]}" is not a value of {term.field}:. Use one of {", ".join(valid)}.')


def toggled(query: str, field: str, value: str) -> str:
    """The query with this filter switched. Values of one field join by OR, except for `is:`, where each narrows."""
    pieces = []
    values: list[str] = []
    for tokens in _joined_by_or(query):
        term = _term(tokens[0]) if len(tokens) == 1 else None
        if term and term.field == field and not term.negated and (field != "is" or value in term.values):
            values += term.values
        else:
            pieces.append(" OR ".join(token[0] for token in tokens))
    values = [other for other in values if other != value] if value in values else [*values, value]
    if values:
        listed = ",".join(values)
        pieces.append(f'{field}:"{listed}"' if " " in listed else f"{field}:{listed}")
    return " ".join(pieces)


def _joined_by_or(query: str) -> list[list[re.Match[str]]]:
    """`a OR b c` gives [[a, b], [c]]. An OR with nothing on one side is left out."""
    groups: list[list[re.Match[str]]] = []
    follows_or = False
    for token in TOKEN.finditer(query):
        if token[0] != "OR":
            if not (follows_or and groups):
                groups.append([])
            groups[-1].append(token)
        follows_or = token[0] == "OR"
    return groups


def _term(match: re.Match[str]) -> Term | None:
    negated, word = bool(match["not"]), match["word"]
    if word is None:
        # In a phrase that is still open, a letter or two of the next word would cost much and narrow little.
        phrase = match["phrase"] if match["closed"] else re.sub(r"(?<=\w) [a-z]{1,2}$", "", match["phrase"])
        return Term("phrase", (phrase,), negated) if phrase.strip() else None
    name, colon, listed = word.partition(":")
    if colon and name.lower() in FIELDS:
        field = "group" if name.lower() == "sig" else name.lower()
    elif _AUTHOR.fullmatch(word):
        field, listed = "author", word
    elif _REFERENCE.fullmatch(word):
        field, listed = "ref", word
    else:
        return Term("word", (word,), negated) if word.strip("!-") else None
    signs = {"author": "@", "ref": "#"}.get(field, "")
    values = (value.strip().lstrip(signs) for value in listed.replace('"', "").lower().split(","))
    return Term(field, tuple(filter(None, values)), negated)
