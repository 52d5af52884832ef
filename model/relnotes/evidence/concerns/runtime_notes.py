"""Read the runtime that a note drops or asks for."""

import re
from typing import NamedTuple

_NAMES = {
    "Python": r"c?python|py(?:py)?(?=\d)|pypy",
    "Node.js": r"node(?:\.?js)?",
    "Go": r"go(?:lang)?",
    "Rust": r"rustc?|msrv",
    "Ruby": r"ruby",
    "PHP": r"php",
    "Kubernetes": r"kubernetes|k8s",
}
_RUNTIME = re.compile("|".join(rf"(?<![\w.`/-])({pattern})(?![a-z_`/-])" for pattern in _NAMES.values()), re.IGNORECASE)
_VERSION = re.compile(r"(?<![\d.#-])(?<!\d-)(\d{1,2}(?:\.\d{1,3}){0,2})(?![\d]|-bit)|(?<=\d-)(\d\.\d{1,2})\b")
_ASKS = re.compile(
    r"minim(?:um|al)|\bmin\b|msrv|requir|\bneeds?\b|at least|oldest|lowest|must be|<(?!=)|>=|\d\+"
    r"|or (?:later|newer|higher|above)|(?:earlier|older|lower|less) than|(?:before|below|prior to) \w* ?v?\d",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"\b(?:minim(?:um|al)|min\b|msrv|requir|need|at least|oldest|lowest|must be|drop|remov|no longer|unsupported"
    r"|discontinu|deprecat|end(?:ed|s)? support|only support|supports? only)\w*",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^()]*\)|,? (?:which|since|because|as (?:it|they)|due to|by @|and adds?)\b.*")
_WORD = re.compile(r"(?<![\w.])[a-z][a-z_]+")
_USUAL_WORDS = (  # noqa: SIM905
    "a above all an and are as at be been before below bump bumped compatibility compatible earlier end eol for from "
    "greater has have higher in increase increased is its language later less life lower newer now of official "
    "officially old older or prior raise raised reached run running runs soon support supported supports than the to "
    "toolchain update updated version versions was we were will with work works"
).split()
_MOST_OTHER_WORDS = 2  # such as the package's name, or a label


class RuntimeFloor(NamedTuple):
    runtime: str
    version: tuple[int, ...]
    is_dropped: bool  # the version is the newest that no longer works, and not the oldest that does

    def is_met_by(self, minimum: tuple[int, ...]) -> bool:
        """A user's (20,) stands for any 20.x."""
        length = min(len(minimum), len(self.version))
        own, named = minimum[:length], self.version[:length]
        return own > named if self.is_dropped else own >= named


def runtime_floor(sentence: str) -> RuntimeFloor | None:
    """None unless the sentence is about the oldest version of one runtime, and nothing else."""
    sentence = _ASIDE.sub("", sentence)
    found, cue = list(_RUNTIME.finditer(sentence)), _CUE.search(sentence)
    if not found or not cue or len({one.lastindex for one in found}) > 1:
        return None
    start = found[0].start()
    versions = [tuple(map(int, (one or other).split("."))) for one, other in _VERSION.findall(sentence[start:])]
    # In "Remove eggs on Python 3.11" the verb is about the eggs, and "Drop Python 3.8 and Loom 2" drops two things.
    between, after = sentence[cue.end() : start], sentence[start : max(cue.start(), _end_of_versions(sentence))]
    if not versions or _other_words(f"{between} {after}") or len(_other_words(sentence)) > _MOST_OTHER_WORDS:
        return None
    if _other_words(sentence[start:].partition(" and ")[2]) and "support" in sentence[:start].lower():
        return None
    return RuntimeFloor(list(_NAMES)[(found[0].lastindex or 1) - 1], max(versions), not _ASKS.search(sentence))


def _end_of_versions(sentence: str) -> int:
    return max((found.end() for found in _VERSION.finditer(sentence)), default=0)


def _other_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(_CUE.sub("", _RUNTIME.sub("", text)).lower()) if word not in _USUAL_WORDS]
