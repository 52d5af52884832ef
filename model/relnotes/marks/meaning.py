"""Tell a rewording of a note from a change of its meaning."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from rapidfuzz.distance import OSA, Postfix, Prefix

from relnotes.marks.wording import SMALL_WORDS, Wording

_NEGATIONS = frozenset(
    "no not never none nothing neither nor cannot without unless except non "  # noqa: SIM905
    "t "  # as in "don't"
    "nicht kein keine pas sans nao sin не нет 不 无 未 没 非".split()
)
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "non", "dis", "de", "anti")
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split())} | {"once": "1", "twice": "2"}
_UNITS = "hundred thousand million ms millisecond second minute hour day week month year bit byte kb mb gb kib mib gib"
_UNIT_WORDS = {form: unit for unit in _UNITS.split() for form in (unit, f"{unit}s")}

_FLAG = r"--?[a-z][\w-]+"  # --dry-run
_SNAKE_CASE = r"\b[^\W_]+_\w+"  # max_size
_CAMEL_CASE = r"\b(?=\w*[a-z][A-Z])\w+"  # maxSize
_PROPER_NOUN = r"(?<=[a-z] )[A-Z]\w+"  # on Windows
_NAME = re.compile(f"{_FLAG}|{_SNAKE_CASE}|{_CAMEL_CASE}|{_PROPER_NOUN}")
_REFERENCE = re.compile(r"(?:#|\bGH-|\bPR )\d+|https?://\S+")  # their numbers are no quantities
_SIGN = re.compile(r"[<>]=?(?= ?v?\d)|[≤≥]|[=!]=(?!=)")  # python >= 3.9, count != 0
_NEGATIVE = re.compile(r"(?<![^\s(=])-(?=\d)")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SHORT_UNIT = re.compile(r"(?<=\d)(s|ms|[kmg]i?b)\b", re.IGNORECASE)  # 30s
_AUXILIARIES = frozenset("do don does doesn did didn isn aren wasn can won will".split())  # noqa: SIM905
_WARNINGS = (" breaking ", " action required ", " revert", " must ")
_BEFORE_A_VALUE = ("to", "now", "is")

# In these tables "remov" matches every word that starts so, and "add." only the word "add".
_SYNONYMS = ("add new introduc", "fix resolv correct", "remov drop delet", "updat upgrad bump")
_CONTRASTS = (  # each the sides of one contrast
    "add. adds added adding introduc restor keep kept retain | remov drop delet | deprecat",
    "on. enabl true. yes. | off. disabl false. opt.",
    "remain continu still. work. works. support. supported. | end. ends fail break. breaks deprecat",
    "safe harmless | danger risky",
    "valid. | expir revok",
    "encrypt | plaintext cleartext decrypt",
    "ascend | descend",
    "upper | lowercas",
    "incoming inbound ingress | outgoing outbound egress",
    "import. imports | export. exports",
    "doubl | halv",
    "local. locally | remote global",
    "allow accept permit grant succe pass | forbid deny denie reject refus block prohibit prevent fail ignor",
    "requir mandator must. | optional may. | should recommend",
    "increas rais higher more. larger bigger longer grow above over. | decreas reduc lower less. fewer smaller "
    "shorter shrink below under.",
    "upgrad newer later latest | downgrad older earlier oldest",
    "start begin resum | stop end. ends paus",
    "always all. every | some. sometimes only.",
    "show visible | hide hidden",
    "fast quick | slow",
    "public | private internal",
    "alpha experimental | beta | stable ga.",
    "warn | error",
    "includ | exclud",
    "open | clos",
    "before | after",
    "min. minim least | max most.",
    "read | writ",
    "client | server",
    "in. | out.",
    "up. | down.",
    "north | south | east | west",
    "left | right",
    "first | last",
    "sync | async",
    "automatic | manual",
    "strict | lax. lenient loose",
)


def _starts(table_entry: str) -> tuple[str, ...]:
    return tuple(table_entry.split())


_SIDES = [[_starts(side) for side in contrast.split("|")] for contrast in _CONTRASTS]


def has_negation(words: Iterable[str]) -> bool:
    return not _NEGATIONS.isdisjoint(words)


def contradicts(old: Wording, new: Wording) -> bool:
    """Whether the new text says something else, however much or little of it was rewritten."""
    return any(rule(old, new) for rule in _CONTRADICTIONS)


def is_light_rewording(old: Wording, new: Wording) -> bool:
    """Words were only added or only dropped, or a long note has one word swapped for another."""
    before, after = (set(text.words) - SMALL_WORDS - _AUXILIARIES - _NEGATIONS for text in (old, new))
    gone = [word for word in before - after if not any(_is_same_word(word, other) for other in after - before)]
    come = [word for word in after - before if not any(_is_same_word(word, other) for other in before - after)]
    if not gone or not come:
        return True
    return len(gone) == 1 and len(before & after) >= 5 and not any(_differ_at_start(gone[0], word) for word in come)


def _is_negated(old: Wording, new: Wording) -> bool:
    """As "No action required" to "Action required", or a "not" that moves to another clause."""
    before, after = ([clause for clause in text.clauses if has_negation(clause)] for text in (old, new))
    if sum(word in _NEGATIONS for word in old.words) != sum(word in _NEGATIONS for word in new.words):
        return True
    plain = [set(clause) for clause in new.clauses if clause not in after]
    return any(set(clause) - _NEGATIONS in plain for clause in before if clause not in after)


def _has_negating_prefix(old: Wording, new: Wording) -> bool:
    """As "supported" to "unsupported"."""
    gone, come = _swapped(old.words, new.words)
    pairs = ((gone, come), (come, gone))
    return any(prefix + word in other for one, other in pairs for word in one for prefix in _NEGATING_PREFIXES)


def _has_opposite(old: Wording, new: Wording) -> bool:
    """As "on" to "off", or "from true to false" to "from false to true"."""
    gone, come = _swapped(old.words, new.words)
    for sides in _SIDES:
        if gone or come:
            lost, gained = Counter(_sides(gone, sides)), Counter(_sides(come, sides))
            if lost - gained and gained - lost:
                return True
        elif _sides(old.words, sides) != _sides(new.words, sides):
            return True
    return False


def _has_other_quantity(old: Wording, new: Wording) -> bool:
    """As 30 to 60, seconds to minutes, or "from 1 to 2" to "from 2 to 1"; or one more number."""
    before, after = _quantities(old), _quantities(new)
    return bool(_swapped(before, after)[1]) or (before != after and sorted(before) == sorted(after))


def _has_other_name(old: Wording, new: Wording) -> bool:
    """As "on Windows" to "on Linux", or "rename a_b to c_d" the other way round; or one more name."""
    before, after = ([name.lower() for name in _NAME.findall(text.text)] for text in (old, new))
    old_text = old.text.lower()
    if any(name not in old_text for name in set(after)):
        return True
    is_same_sentence = sorted(old.words) == sorted(new.words) and not {"to", "of", "than", "by"}.isdisjoint(old.words)
    return is_same_sentence and before != after and sorted(before) == sorted(after)


def _gains_a_warning(old: Wording, new: Wording) -> bool:
    """Whoever marked the note has not seen that it is breaking, needs action or was reverted."""
    return any(warning in new.joined and warning not in old.joined for warning in _WARNINGS)


def _has_other_default(old: Wording, new: Wording) -> bool:
    """As "the default format is now json" to "the default format is now text"."""
    if " default" not in old.joined or len(old.words) != len(new.words):
        return False
    swaps = [at for at, (a, b) in enumerate(zip(old.words, new.words, strict=True)) if a != b]
    if len(swaps) != 1 or _is_same_word(old.words[at := swaps[0]], new.words[at]):
        return False
    return at > 0 and old.words[at - 1] in _BEFORE_A_VALUE and old.words[at] not in SMALL_WORDS


_CONTRADICTIONS: tuple[Callable[[Wording, Wording], bool], ...] = (
    _has_other_quantity,
    _has_other_name,
    _is_negated,
    _has_negating_prefix,
    _has_opposite,
    _has_other_default,
    _gains_a_warning,
)


def _swapped(before: list[str], after: list[str]) -> tuple[Counter[str], Counter[str]]:
    """The words that went, and those that came."""
    old, new = Counter(before), Counter(after)
    return old - new, new - old


def _sides(words: Iterable[str], sides: list[tuple[str, ...]]) -> list[int]:
    return [number for word in words for number, starts in enumerate(sides) if f"{word}.".startswith(starts)]


def _quantities(wording: Wording) -> list[str]:
    text = _THOUSANDS_SEPARATOR.sub("", _REFERENCE.sub(" ", wording.text))
    text = _NEGATIVE.sub("minus", _SHORT_UNIT.sub(lambda unit: " second" if unit[1] == "s" else f" {unit[1]}", text))
    found = (_NUMBERS.get(word, word).removeprefix("v") for word in Wording(text, wording.is_cut).words)
    quantities = [_UNIT_WORDS.get(word, word) for word in found if word in _UNIT_WORDS or not word.isalpha()]
    return quantities + _SIGN.findall(text)


def _is_same_word(a: str, b: str) -> bool:
    """Another form of it, another word for the same kind of change, or its spelling mended."""
    if any(a.startswith(starts) and b.startswith(starts) for starts in map(_starts, _SYNONYMS)):
        return True
    shared = Prefix.similarity(a, b)
    return shared >= max(3, min(len(a), len(b)) - 3) or (shared > 0 and len(a) > 4 and OSA.distance(a, b) == 1)


def _differ_at_start(a: str, b: str) -> bool:
    """Such words, like "encoder" and "decoder", are mostly opposites."""
    stem_a, stem_b = (re.sub(r"(?:ing|e[ds]?|s)$", "", word) for word in (a, b))
    return Postfix.similarity(stem_a, stem_b) >= 3
