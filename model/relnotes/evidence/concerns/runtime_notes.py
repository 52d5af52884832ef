"""Read the runtime that a note drops or asks for."""

import re
from typing import NamedTuple

_NAMES = {
    "Python": r"c?python|py(?=\d)",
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
    r"|or (?:later|newer|higher|above)"
    r"|(?:earlier|older|lower|less) than|(?:before|below|prior to) \w* ?v?\d",
    re.IGNORECASE,
)
_DROPS = re.compile(r"drop|remov|no longer|end.of.life|\beol\b|unsupported|discontinu|deprecat", re.IGNORECASE)
_OF_SUPPORT = re.compile(r"support|compat|end.of.life|\beol\b|(?:drop|remov)\w* (?:\w+ )?\0", re.IGNORECASE)
_ANOTHER_THING = re.compile(r"(?:,| and| or|&) (?:[A-Z]\w+|`|(?!or |and |to |is |requir|version|use )[a-z]\w+ v?\d)")


class RuntimeFloor(NamedTuple):
    runtime: str
    version: tuple[int, ...]
    is_dropped: bool  # the version is the newest that no longer works, and not the oldest that does

    def is_met_by(self, minimum: tuple[int, ...]) -> bool:
        """A user's (20,) stands for any 20.x."""
        length = min(len(minimum), len(self.version))
        return (
            minimum[:length] > self.version[:length] if self.is_dropped else minimum[:length] >= self.version[:length]
        )


def runtime_floor(sentence: str) -> RuntimeFloor | None:
    """None unless the sentence is about the oldest version of one runtime, and nothing else."""
    found = list(_RUNTIME.finditer(sentence))
    if not found or len({one.lastindex for one in found}) > 1:
        return None
    rest = _RUNTIME.sub("\0", sentence)
    after = rest.partition("\0")[2]
    versions = [tuple(map(int, (one or other).split("."))) for one, other in _VERSION.findall(after)]
    is_asked = _ASKS.search(sentence) is not None
    if (
        not versions
        or _ANOTHER_THING.search(after)
        or not (is_asked or (_DROPS.search(rest) and _OF_SUPPORT.search(rest)))
    ):
        return None
    return RuntimeFloor(list(_NAMES)[(found[0].lastindex or 1) - 1], max(versions), not is_asked)
