"""Tell a light rewording of a note from another note that resembles it."""

import re

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, Postfix, Prefix

from relnotes.text.terms import words

_LEAST_SCORE = 70
_CLEAR_MARGIN = 6
_SMALL_WORDS = frozenset("a an the of to in on for when if is are was be now and or that it its with by from".split())  # noqa: SIM905
_NAME = re.compile(r"--?[a-z][\w-]+|\b\w*\d[\w.]*\b|\b\w+_\w+|\b\w+[a-z][A-Z]\w*|(?<=[a-z] )[A-Z]\w+")
_SYNONYMS = ("add new introduc", "fix resolv correct", "remov drop delet", "updat upgrad bump")
_CONTRASTS = (
    "add remov drop deprecat",
    "allow forbid deny",
    "start stop",
    "open clos",
    "before after",
    "min max",
    "read writ",
    "client server",
    "north south east west",
    "left right",
    "first last",
)


def clear_winner(text: str, candidates: dict[int, str]) -> int | None:
    """The one candidate that is much like the text, and more so than any other."""
    best = process.extract(text, candidates, scorer=fuzz.ratio, limit=2)
    if not best or best[0][1] < _LEAST_SCORE or (len(best) > 1 and best[0][1] - best[1][1] < _CLEAR_MARGIN):
        return None
    winner: int = best[0][2]
    return winner


def says_the_same(old: str, new: str) -> bool:
    """A rewording keeps names and numbers. It may swap one word of a long note, but not for its opposite."""
    old_names, new_names = set(_NAME.findall(old)), set(_NAME.findall(new))
    if old_names - new_names and new_names - old_names:
        return False
    before, after = (set(words(text)) - _SMALL_WORDS for text in (old, new))
    gone = [word for word in before - after if not any(_same_word(word, other) for other in after - before)]
    come = [word for word in after - before if not any(_same_word(word, other) for other in before - after)]
    if not gone or not come:
        return True
    return len(gone) == 1 and len(before & after) >= 5 and not any(_contrast(gone[0], word) for word in come)


def _same_word(a: str, b: str) -> bool:
    """Another form of it, another word for the same kind of change, or its spelling mended."""
    if _in_one_group(a, b, _SYNONYMS):
        return True
    shared = Prefix.similarity(a, b)
    return shared >= max(3, min(len(a), len(b)) - 3) or (shared > 0 and len(a) > 4 and OSA.distance(a, b) == 1)


def _contrast(a: str, b: str) -> bool:
    """Words that differ only at their start, like "encoder" and "decoder", are opposites too."""
    stem_a, stem_b = (re.sub(r"(?:ing|e[ds]?|s)$", "", word) for word in (a, b))
    return Postfix.similarity(stem_a, stem_b) >= 3 or _in_one_group(a, b, _CONTRASTS)


def _in_one_group(a: str, b: str, groups: tuple[str, ...]) -> bool:
    return any(a.startswith(starts := tuple(group.split())) and b.startswith(starts) for group in groups)
