"""Try the rules for alerts on a note's text."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from string import ascii_lowercase

from relnotes.facts import alert_rules, change_rules, requirement_rules, security_rules
from relnotes.facts.phrases import CLAUSE, CLAUSE_START, DENIAL, HARMLESS, SENTENCE_START, THING, Rule
from relnotes.facts.words import word_set, words_in
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex

RULES = (*alert_rules.RULES, *security_rules.RULES, *requirement_rules.RULES, *change_rules.RULES)

_CONTEXT = 150
_SHORT_CONTEXT = 40
_LONGEST_QUOTE = 60
_LONGEST_WORD = 150
_LONGEST_FIX = 250  # a longer note may mend one thing and change another

# "Removed FooBar" names what went: a flag, or a name with dots, brackets or inner capitals. Case matters here.
_NAME_IN_CODE = r"--\w|\w{1,60}(?:[._][a-z]\w|::\w|\(\))|[A-Za-z][a-z]{1,60}[A-Z]\w"
_NAMED_REMOVAL = regex(rf"(Remove[sd]?|Renamed?|Replaced?|Drop(?:ped)?|Deleted) (?:the )?(?:{_NAME_IN_CODE})")
# A commit's title such as "Remove old banner" tells users nothing, unless it names a thing or gives a reason.
_ORDERS = ("remove", "drop", "rename", "change", "switch", "move", "replace", "stop")
_NAME = regex(r"--\w| \.[a-z]|\w[._:/#]+[A-Za-z]|\d\.\d|\w\(|[a-z][A-Z]|[\"“]")
_OTHER_THINGS = r"functionality|behaviou?r|syntax|(?:collector|header|hook|event|trait|constant|rule|helper|format)s?"
_NOUN = regex(rf"{THING}|\b(?:{_OTHER_THINGS})\b|^\w+ (?:\w+ing )?the | (?:since|because|as the|in favou?r) ")
_NAMES_A_FAULT = regex(r"\b(?:fix(?:es|ing)? (?:an?|the|some)|bugs?|crash\w*|regression|incorrect\w*|hangs?|leak\w*)\b")
_SPECIAL_CASE = regex(r" (?:when|if) (?!you )")
_SHOUTED_BREAKING = regex(r"^[^\w\n]{0,20}(BREAKING)\b(?! CHANGES? [a-z])", re.MULTILINE)
_HARMLESS = regex(HARMLESS)
_END_OF_SENTENCE = regex(r"\.\s|\n")
_END_OF_STATEMENT = regex(r"[.,]\s|\n| (?:and|so|because|since|for (?:better|more)|to (?:improve|avoid|make|provide)) ")

_CAPITALS_CUES = word_set("breaking remove removes removed rename renamed replace replaced drop dropped deleted")

_PUT_BACK = r"restor(?:e[sd]?|ing)|reinstate[sd]?|re-?add(?:s|ed)?|(?:add|bring|brought|put|roll)\w* back"
_UNDO = rf"revert(?:s|ed|ing)?|undo|undid|{_PUT_BACK}"
_UNDO_OPENS_SENTENCE = rf"(?:^\W*|[.:;\])•] +|\n|\b(?:we|this|partially|temporarily) )(?:{_UNDO})\b"
_REST_OF_SAME_ACT = rf"(?:[: ]+[\"“'][^\"”\n]*|(?:(?! and | but ){CLAUSE})*)"
_UNDONE_BEFORE = regex(rf"{_UNDO_OPENS_SENTENCE}{_REST_OF_SAME_ACT}$")  # Revert "Remove the horn"
_IS_UNDONE = r"(?:is|are|was|were|been) (?:now )?(?:reverted|undone|restored|reinstated)|(?:is|are) back\b"
_SAME_SUBJECT = rf"(?:(?! which | that | and | but | so ){CLAUSE}){{0,100}}?"
_UNDONE_AFTER = regex(rf"{_SAME_SUBJECT}\b(?:{_IS_UNDONE})")  # The removal of the horn has been reverted
_CAN_BE_UNDONE = ("removal", "deprecation", "change")
_UNDO_STEMS = ("revert", "restor", "reinstat", "re-add", "readd", "undo", "undid", " back")


def _rules_by_word() -> dict[bytes, int]:
    """For each word, the rules that it calls for, as the bits of a number.

    Of N rules, rule k has bit k for its `cues` and bit N + k for its `needs`. It is tried if a note sets both.
    """
    bits: dict[bytes, int] = defaultdict(int)
    for number, rule in enumerate(RULES):
        for word in word_set(rule.cues):
            bits[word] |= 1 << number
        for word in word_set(rule.needs or rule.cues):
            bits[word] |= 1 << number + len(RULES)
    return dict(bits)


_BITS = _rules_by_word()
_CUE_WORDS = frozenset(_BITS)
_OTHER_CUES = tuple(cue.decode() for cue in _CUE_WORDS if not cue.isascii())


@lru_cache(maxsize=2048)  # a release repeats the notes of its pre-releases
def alerting_words(text: str, with_hints: bool = True, has_code: bool = False) -> Mapping[str, str]:
    """Each alert that the text raises, with the words that raise it. `has_code` says that its markup quoted a name."""
    lowered = text.lower()
    cues = _cues_in(lowered)
    if not cues:
        return {}
    shown = text if len(text) == len(lowered) else lowered
    found = {} if cues.isdisjoint(_CAPITALS_CUES) else _by_capitals(text, lowered, with_hints)
    for rule in _cued_rules(cues, with_hints):
        if rule.alert in found or (found and rule.is_hint and _is_implied(rule.alert, found)):
            continue
        match = first_match(rule, lowered)
        if not match or (rule.is_hint and rule.alert == "change" and _is_likely_a_fix(text, has_code)):
            continue
        if not (rule.needs_name and not has_code and _is_vague_order(match, shown)):
            found[rule.alert] = one_line(shown[match.start() : match.end()].strip("*[] "), _LONGEST_QUOTE)
    return found


def _is_implied(alert: str, found: Mapping[str, str]) -> bool:
    """A removal or a deprecation is a change too, and a mere hint of that would tell nobody anything."""
    return alert == "change" and ("removal" in found or "deprecation" in found)


def _is_likely_a_fix(text: str, has_code: bool) -> bool:
    """A short note that names a fault, or tells of a special case and names nothing that a program could use."""
    if len(text) > _LONGEST_FIX:
        return False
    lowered = text.lower()
    is_named = has_code or _NAME.search(text) or _NOUN.search(lowered)
    return bool(_NAMES_A_FAULT.search(lowered) or (not is_named and _SPECIAL_CASE.search(lowered)))


def _is_vague_order(match: re.Match[str], text: str) -> bool:
    clause = text[match.start() : match.start() + _CONTEXT].partition("\n")[0]
    lowered = clause.lower()
    return lowered.partition(" ")[0] in _ORDERS and not (_NAME.search(clause) or _NOUN.search(lowered))


def first_match(rule: Rule, lowered: str) -> re.Match[str] | None:
    """The first place where the rule's words stand in the right context."""
    search = _compiled(rule.says).search
    match = search(lowered)
    while match and not _fits_context(rule, match):
        match = search(lowered, match.start() + 1)
    return match


def _fits_context(rule: Rule, match: re.Match[str]) -> bool:
    lowered, start = match.string, match.start()
    if start and lowered[start - 1] in ascii_lowercase and lowered[start] in ascii_lowercase:
        return False
    if rule.after and not _comes_before(rule.after, lowered, start):
        return False
    if rule.unless_after and _comes_before(rule.unless_after, lowered, start):
        return False
    if rule.is_hint and rule.alert == "change" and _HARMLESS.search(_sentence_at(lowered, start)):
        return False
    return rule.survives_revert or rule.alert not in _CAN_BE_UNDONE or not _is_undone(lowered, start)


def _sentence_at(lowered: str, position: int) -> str:
    """The sentence around a position, without the reason that it may go on to give."""
    before = _END_OF_SENTENCE.split(lowered[max(0, position - _CONTEXT) : position])[-1]
    return before + _END_OF_STATEMENT.split(lowered[position : position + _CONTEXT])[0]


def _comes_before(pattern: str, lowered: str, position: int) -> bool:
    reach = _SHORT_CONTEXT if pattern in (SENTENCE_START, CLAUSE_START, DENIAL) else _CONTEXT
    return bool(_compiled(pattern).search(lowered, max(0, position - reach), position))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use, and limit the length of words, since an endless one would take quadratic time."""
    return re.compile(re.sub(r"(\\[wWSd]|(?<!\\)\])([+*])", _limited, pattern))


def _limited(repeat: re.Match[str]) -> str:
    return f"{repeat[1]}{{{int(repeat[2] == '+')},{_LONGEST_WORD}}}"


def _by_capitals(text: str, lowered: str, with_hints: bool) -> dict[str, str]:
    """The alerts that depend on capitals: a leading "BREAKING", and "Removed FooBar"."""
    found = {}
    if "BREAKING" in text and (shouted := _SHOUTED_BREAKING.search(text)):
        found["action"] = shouted[1]
    named = _NAMED_REMOVAL.search(text)
    if named and (with_hints or named[1].endswith("d")) and not _is_undone(lowered, named.start()):
        found["removal"] = named[1]  # in a fix, "Remove X" only says how it was fixed, but "Removed X" counts
    return found


def _cues_in(lowered: str) -> frozenset[bytes]:
    cues = _CUE_WORDS.intersection(words_in(lowered))
    return cues if lowered.isascii() else cues.union(cue.encode() for cue in _OTHER_CUES if cue in lowered)


def _cued_rules(cues: frozenset[bytes], with_hints: bool) -> tuple[Rule, ...]:
    """The rules worth trying, in the order of the tables."""
    bits = 0
    for cue in cues:
        bits |= _BITS[cue]
    return _rules_in(bits & bits >> len(RULES), with_hints)


@lru_cache(maxsize=4096)
def _rules_in(bits: int, with_hints: bool) -> tuple[Rule, ...]:
    return tuple([rule for number, rule in enumerate(RULES) if bits >> number & 1 and (with_hints or not rule.is_hint)])


def _is_undone(lowered: str, position: int) -> bool:
    """Whether the words at this position tell of something that the note takes back."""
    nearby = lowered[max(0, position - _CONTEXT) : position + _CONTEXT]
    if not any(map(nearby.__contains__, _UNDO_STEMS)):
        return False
    before = lowered[max(0, position - _CONTEXT) : position]
    if 'revert "revert' in before:  # a revert of a revert removes it again
        return False
    return bool(_UNDONE_BEFORE.search(before) or _UNDONE_AFTER.match(lowered, position))
