"""A note that shares its line with a heading, as in `1.2.0 (2024-03-20): Fix the horn`."""

import re

from relnotes.reading.titles import STOCK_WORDS, Title, after_version, is_pending_line, plain_title
from relnotes.values import UNRELEASED

_AFTER_HTML_HEADING = re.compile(r"</(?:h[1-6]|summary)>(.*)", re.IGNORECASE)
_LAYOUT = re.compile(r"</?(?:ul|ol|li|p|div|details|body|html)\b[^<>]*(?:>|$)", re.IGNORECASE)
# What closes the version's own markup, and the signs that set the words apart from it.
_LEAD = re.compile(
    r"(?:\]\([^()]*\)|\]\[[^\]]*\]|[*_`]+(?!\w)|</\w+>|<http[^<>]*>|[(\[][^()\[\]]*[)\]](?![(\[])|[\s)\]:,;.|/=–—-])*"
)
_ADDRESS = re.compile(r"\w@\w|[<(][\w.]+ at [\w.-]+[>)]")
_GOES_ON = STOCK_WORDS | {"to", "into", "since", "candidate"}  # in lower case, these are more of the heading
_CREDIT = re.compile(r"@|\b(?:by|from|since|at|on) (?:[A-Z\d]|$)")


def behind_html_heading(line: str) -> str:
    match = _AFTER_HTML_HEADING.search(line) if "</" in line else None
    rest = _LAYOUT.sub(" ", match[1]).strip() if match else ""
    return rest if re.search(r"\w", re.sub("<[^<>]*>", "", rest)) else ""


def beside_version(line: str, title: Title, is_alone: bool) -> str:
    """The words that follow a release's version and date, unless they are a code name, a credit or a stock phrase.

    In a release with nothing else, one word is enough.
    """
    if title.version == UNRELEASED or title.since:
        return ""
    date = " +".join(map(re.escape, title.date.text.split())) if title.date else "$^"
    if title.lead == "date":
        rest = re.split(date, line, maxsplit=1)[-1]
    else:
        rest = after_version(re.sub(rf"[(\[]{date}[)\]]|{date}", " ", line, count=1))
    lead = _LEAD.match(rest)
    rest = rest[lead.end() if lead else 0 :].rstrip(" #=,;–—-")
    address = _ADDRESS.search(rest)
    is_signature = address and len(re.findall(r"\S*[^\W\d] ", rest[: address.start()])) <= 4
    return rest if not is_signature and _is_note(plain_title(rest), is_alone) else ""


def _is_note(text: str, is_alone: bool) -> bool:
    words = [word for token in text.split() if (word := token.strip(".,:;!")).isalpha()]
    if not words or words[0] in _GOES_ON or text[0] in "\"'“‘" or STOCK_WORDS.issuperset(map(str.lower, words)):
        return False
    if len(words) < 5 and (_CREDIT.search(text) or is_pending_line(text)):
        return False
    has_no_case = any(len(word) > 5 and not (word.islower() or word[0].isupper()) for word in words[:1])  # Chinese
    return is_alone or has_no_case or any(word.islower() and word not in _GOES_ON for word in words[1:])
