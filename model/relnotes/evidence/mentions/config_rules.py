"""Whether a note means a name from a configuration file, or only has the same word."""

import re
from typing import NamedTuple

from relnotes.evidence.mentions.spelling import LONGEST_NOTE, code_in, without_urls, word_count
from relnotes.text.names import holds_name, strong_names
from relnotes.text.terms import squashed
from relnotes.values import Note

_TOKEN = re.compile(r"(?<![\w/-])-{0,2}[A-Za-z]\w*+(?:[-.]\w++)*+(?!/\w)")
_WILDCARD = re.compile(r"(?<![\w./-])((?:--)?[A-Za-z][\w-]+[_-])\*(?!\*)")  # "ferry_ramp_*" and "--ramp-*"
_SAYS_PREFIX = re.compile(r"\bprefix|\b(?:starting|beginning) with", re.IGNORECASE)
_PREFIX = re.compile(r"(?<![\w./-])([a-z][a-z0-9]*+(?:_[a-z0-9]++)++|[a-z][a-z0-9]*+(?=_))_?(?![\w*])")
_SAYS_SETTING = re.compile(r"\b(?:gate|flag|option|setting|plugin|mode)s?\b", re.IGNORECASE)
_CONFIGURED_BY_KEYS = ("actions", "pre-commit", "terraform")  # these have no API but their inputs


class Naming(NamedTuple):
    """A name from a file, and a note that has it in some spelling."""

    name: str
    note: Note
    ecosystem: str | None
    is_family: bool  # the note has only its start, as in `ferry_ramp_*`


def families_in(text: str) -> tuple[str, ...]:
    """The prefixes by which a note names several metrics, flags or variables at once."""
    text = without_urls(text[:LONGEST_NOTE])
    spoken_of = _PREFIX.findall(text) if _SAYS_PREFIX.search(text) and "metric" in text.lower() else ()
    return (*_WILDCARD.findall(text), *(f"{prefix}_" for prefix in spoken_of))


def is_mention(naming: Naming, is_wary: bool) -> bool:
    """With `is_wary`, a name like "GitHub" is taken for a proper noun unless the note shows that it is a setting."""
    if naming.is_family:
        return naming.name.startswith("--") or bool(strong_names(naming.name))
    if is_wary and naming.name.isalnum() and not (_is_code(naming.name, naming.note) or _is_about_a_setting(naming)):
        return False
    return any(rule(naming) for rule in _RULES)


def _is_a_distinct_name(naming: Naming) -> bool:
    return bool(strong_names(naming.name)) and holds_name(naming.note.text, naming.name)


def _is_a_short_flag_in_an_alert(naming: Naming) -> bool:
    if not naming.name.startswith("--") or not naming.note.alerts:
        return False
    bare = naming.name[2:]
    return any(token == naming.name or (token == bare and _is_code(bare, naming.note)) for token in _spellings(naming))


def _is_spelled_another_way(naming: Naming) -> bool:
    """`DeckBalance` and `deck-balance`. One of the two must be distinct, and two words alone are often just English."""
    name, note = naming.name, naming.note
    others = [token for token in _spellings(naming) if token.lstrip("-") != name.lstrip("-") and word_count(token) > 1]
    if not strong_names(name):
        return word_count(name) > 2 and any(map(strong_names, others))
    return any(word_count(name) > 2 or note.alerts or _is_code(token, note) for token in others)


def _is_an_input(naming: Naming) -> bool:
    """An action's `fetch-depth`."""
    return naming.ecosystem in _CONFIGURED_BY_KEYS and _is_code(naming.name, naming.note)


_RULES = (_is_a_distinct_name, _is_a_short_flag_in_an_alert, _is_spelled_another_way, _is_an_input)


def _spellings(naming: Naming) -> list[str]:
    term = squashed(naming.name)
    tokens = _TOKEN.findall(without_urls(naming.note.text[:LONGEST_NOTE]))
    parts = {part for token in tokens if len(token) >= len(term) for part in (token, *token.split("."))}
    return [part for part in parts if re.sub(r"[-_.]", "", part.lower()) == term]


def _is_code(name: str, note: Note) -> bool:
    return holds_name(code_in(note), name)


def _is_about_a_setting(naming: Naming) -> bool:
    """As in "the NightCrossings feature gate"."""
    after = naming.note.text.partition(naming.name)[2]
    return _SAYS_SETTING.search(" ".join(after.split()[:2])) is not None
