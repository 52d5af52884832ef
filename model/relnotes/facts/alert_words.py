"""Try the rules for alerts on a note's text."""

import re
from functools import cache

from relnotes.facts import alert_rules, change_rules
from relnotes.facts.phrases import CLAUSE, Rule
from relnotes.facts.words import words_in
from relnotes.text.cleaning import one_line

RULES = (*alert_rules.RULES, *change_rules.RULES)

_LONGEST_TEXT = 20_000
_CONTEXT = 150
_LONGEST_QUOTE = 60

# "Removed FooBar" needs no noun: a flag, or a name with dots, brackets or humps, is one. This needs the capitals.
_NAME_IN_CODE = r"--\w|\w+[._][a-z]\w+|\w+\(\)|[A-Za-z][a-z]+[A-Z]\w+"
_NAMED_REMOVAL = re.compile(rf"(Remove[sd]?|Renamed?|Replaced?|Drop(?:ped)?) (?:the )?(?:{_NAME_IN_CODE})")
_SHOUTED_BREAKING = re.compile(r"^\W*(BREAKING)\b(?! CHANGES? [a-z])", re.MULTILINE)

_PUT_BACK = r"restor(?:e[sd]?|ing)|reinstate[sd]?|re-?add(?:s|ed)?|(?:add|bring|brought|put|roll)\w* back"
_UNDO = rf"revert(?:s|ed|ing)?|undo|undid|{_PUT_BACK}"
_UNDO_OPENS_SENTENCE = rf"(?:^\W*|[.:;\])•] +|\n|\b(?:we|this|partially|temporarily) )(?:{_UNDO})\b"
_REST_OF_SAME_ACT = rf"(?:[: ]+[\"“'][^\"”\n]*|(?:(?! and | but ){CLAUSE})*)"
_UNDONE_BEFORE = re.compile(rf"{_UNDO_OPENS_SENTENCE}{_REST_OF_SAME_ACT}$")  # Revert "Remove the horn"
_IS_UNDONE = r"(?:is|are|was|were|been) (?:now )?(?:reverted|undone|restored|reinstated)|(?:is|are) back\b"
_SAME_SUBJECT = rf"(?:(?! which | that | and | but | so ){CLAUSE}){{0,100}}?"
_UNDONE_AFTER = re.compile(rf"{_SAME_SUBJECT}\b(?:{_IS_UNDONE})")  # The removal of the horn has been reverted
_CAN_BE_UNDONE = ("removal", "deprecation", "change")
_UNDO_STEMS = ("revert", "restor", "reinstat", "re-add", "readd", "undo", "undid", " back")


def _rules_by_cue() -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = {}
    for number, rule in enumerate(RULES):
        for cue in rule.cues.split():
            numbers.setdefault(cue, []).append(number)
    return numbers


_BY_WORD = {cue.encode(): numbers for cue, numbers in _rules_by_cue().items() if cue.isascii()}
_BY_OTHER_SCRIPT = {cue: numbers for cue, numbers in _rules_by_cue().items() if not cue.isascii()}
_CUE_WORDS = frozenset(_BY_WORD)
# Most runs need few of the patterns, so each is compiled when it is first used.
_compiled = cache(re.compile)


def alerting_words(text: str, with_hints: bool = True) -> dict[str, str]:
    """Each alert that the text raises, with the words that raise it."""
    text = text[:_LONGEST_TEXT]
    lowered = text.lower()
    rules = _cued_rules(lowered)
    if not rules:
        return {}
    shown = text if len(text) == len(lowered) else lowered
    found = _by_capitals(text, lowered)
    for rule in rules:
        # A removal is a change too, and a mere hint of that would tell nobody anything.
        is_needless = rule.alert in found or (rule.is_hint and (not with_hints or "removal" in found))
        if not is_needless and (match := first_match(rule, lowered)):
            found[rule.alert] = one_line(shown[match.start() : match.end()].strip("*[] "), _LONGEST_QUOTE)
    return found


def first_match(rule: Rule, lowered: str) -> re.Match[str] | None:
    """The first place where the rule's words stand in the right context."""
    for match in _compiled(rule.says).finditer(lowered):
        before = _context(lowered, match.start())
        if rule.after and not _compiled(rule.after).search(before):
            continue
        if rule.unless_after and _compiled(rule.unless_after).search(before):
            continue
        if rule.survives_revert or rule.alert not in _CAN_BE_UNDONE or not _is_undone(lowered, match.start()):
            return match
    return None


def _by_capitals(text: str, lowered: str) -> dict[str, str]:
    """The two alerts that the lower-case text would not show."""
    found = {}
    if "BREAKING" in text and (shouted := _SHOUTED_BREAKING.search(text)):
        found["action"] = shouted[1]
    if (named := _NAMED_REMOVAL.search(text)) and not _is_undone(lowered, named.start()):
        found["removal"] = named[1]
    return found


def _cued_rules(lowered: str) -> list[Rule]:
    """The rules worth trying, in the order of the tables."""
    numbers = [number for word in _CUE_WORDS.intersection(words_in(lowered)) for number in _BY_WORD[word]]
    if not lowered.isascii():
        numbers += [number for cue, cued in _BY_OTHER_SCRIPT.items() if cue in lowered for number in cued]
    return [RULES[number] for number in sorted(set(numbers))] if numbers else []


def _context(lowered: str, position: int) -> str:
    return lowered[max(0, position - _CONTEXT) : position]


def _is_undone(lowered: str, position: int) -> bool:
    """Whether the words at this position tell of something that the note takes back."""
    nearby = lowered[max(0, position - _CONTEXT) : position + _CONTEXT]
    if not any(stem in nearby for stem in _UNDO_STEMS):
        return False
    before = _context(lowered, position)
    if 'revert "revert' in before:  # done again
        return False
    return bool(_UNDONE_BEFORE.search(before) or _UNDONE_AFTER.match(lowered, position))
