"""Authors' names at the end of a note, as in "Knots hold (Ada Moor)".

An aside such as "(Upper Deck)" looks the same, so they count as names only in a file where most notes end that way.
"""

import re

from relnotes.facts.trailers import Credits, take_trailer
from relnotes.text.patterns import regex

_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž][\w.'’-]{0,30}"
_PARTICLE = r"(?:van|von|de[nlr]?|d[aiu]|dos|l[ae])"
_FULL_NAME = rf"{_CAPITALISED}(?: (?:{_PARTICLE} ){{0,2}}{_CAPITALISED}){{1,3}}"  # Bo van Lind
_NICKNAME = r"[^\W\d][\w-]{1,38}(?:\[bot\])?"  # cleo
_NAME = rf"(?:{_FULL_NAME}|{_NICKNAME})"
_BETWEEN_NAMES = r", | and | & "
_NAMES = rf"(?P<names>{_NAME}(?:\*?(?:{_BETWEEN_NAMES})\*?{_NAME}){{0,9}})"  # Ada Moor and cleo
_SIGNATURE = rf"(?: \(| \[|^ *\*){_NAMES}[)\]*]\.?"  # (Ada Moor), [cleo], or *Ada Moor* on a line of its own
_AT_END = regex(rf"{_SIGNATURE}$")
_BEFORE_REFERENCE = regex(rf"(?! \[SIG ){_SIGNATURE}(?: \S*[#/]\d\S*)?$")  # (Ada Moor) #7
_LONGEST = 200
_SAMPLE = 30


def are_signed(last_lines: list[str]) -> bool:
    """Whether most notes end in a name, and at least three are full names or lower-case logins in brackets."""
    sample = last_lines[:: len(last_lines) // _SAMPLE + 1]
    found = [match for line in sample if (match := _BEFORE_REFERENCE.search(line.rstrip()[-_LONGEST:]))]
    clear = [match for match in found if " " in match["names"] or ("[" in match[0] and match["names"].islower())]
    return len(clear) >= 3 and 2 * len(found) > len(sample)


def take_signed_trailer(line: str, credits: Credits) -> str:
    """Like `take_trailer`, for a line whose references may stand on either side of a signature."""
    line = take_trailer(line, credits)
    signature = _AT_END.search(line, max(0, len(line) - _LONGEST))
    if not signature:
        return line
    credits.authors |= dict.fromkeys(re.split(_BETWEEN_NAMES, signature["names"].replace("*", "")))
    return take_trailer(line[: signature.start()].rstrip(), credits)


def take_byline(line: str, credits: Credits) -> str:
    """Move the names of a line that says only "Contributed by Ada Moor" into `credits`. Any other line is returned."""
    byline = line.startswith("Contributed by ") and re.fullmatch(rf"Contributed by {_NAMES}", line.rstrip(". "))
    if not byline:
        return line
    credits.authors |= dict.fromkeys(re.split(_BETWEEN_NAMES, byline["names"]))
    return ""
