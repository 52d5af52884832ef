"""A note that shares its line with a heading, as in `1.2.0 (2024-03-20): Fix the horn`."""

import re

from relnotes.reading.headings.candidates import MAKES_A_SENTENCE
from relnotes.reading.headings.titles import (
    LONGEST_TITLE,
    STOCK_WORDS,
    Title,
    after_version,
    is_pending_line,
    plain_title,
)
from relnotes.text.patterns import regex
from relnotes.values import UNRELEASED

_AFTER_HTML_HEADING = regex(r" *<.{0,999}?</(?:h[1-6]|summary)>(.*)", re.IGNORECASE)
_LAYOUT = regex(r"</?(?:ul|ol|li|p|div|details|body|html)\b[^<>]*(?:>|$)", re.IGNORECASE)
_CLOSING_MARKUP = r"\]\([^()]*\)|\]\[[^\]]*\]|[*_`)\]]|</\w+>| ?<http[^<>]*>"  # of the version: "](url)", "**"
_REMARK = r" *[(\[][^()\[\]]{0,80}[)\]](?![(\[])"  # " (beta)"
_SIGN = r" *[:,;.|/=–—-]{1,4}[*_]*(?= |$)"  # ":" or " - "
_LEAD = regex(rf"(?:{_CLOSING_MARKUP}|{_REMARK}){{0,20}}(?P<signs>(?:{_SIGN}){{0,4}}) *")  # up to the words
_ASIDE = regex(r"(?<!\w)[\"'“‘][^\"'”’]*[\"'”’]|\([A-Z]\w*\)")  # a code name, or a channel such as (LTS)
_ADDRESS = regex(r"\w@\S*|[<(][\w.]+ at [\w.-]+[>)]")
_CREDIT = regex(r"(?:\w+ed )?(?:by|from|since|at|on) (?:[A-Z\d@]|$)|@")
_GOES_ON = STOCK_WORDS | {"to", "into", "since", "candidate"}  # in lower case, these are more of the heading


def behind_html_heading(line: str) -> str:
    match = _AFTER_HTML_HEADING.match(line) if "</" in line else None
    rest = _LAYOUT.sub(" ", match[1]).strip() if match else ""
    return rest if re.search(r"\w", re.sub("<[^<>]*>", "", rest)) else ""


def beside_version(line: str, title: Title, is_alone: bool) -> str:
    """The words that follow a release's version and date, unless they are a code name, a credit or a stock phrase.

    After a colon, or in a release with nothing else, they need not look like a sentence.
    """
    if title.version == UNRELEASED or title.since:
        return ""
    signs, rest = _past_version_and_date(line, title)
    text = _ASIDE.sub("", plain_title(rest)).lstrip(" ,")
    words = [word for token in text.split() if (word := token.strip(".,:;!")).isalpha()]
    if STOCK_WORDS.issuperset(map(str.lower, words)) or (words[0] in _GOES_ON and not signs.strip(" .*")):
        return ""
    if _is_signature(rest[:LONGEST_TITLE]) or (len(words) < 5 and (_CREDIT.match(text) or is_pending_line(text))):
        return ""
    return rest if is_alone or (":" in signs and len(words) > 2) or _is_sentence(words) else ""


def _past_version_and_date(line: str, title: Title) -> tuple[str, str]:
    """The signs that set the rest of the line apart, and that rest."""
    before, after = _around_date(line, title.date.text) if title.date else (line, None)
    if title.lead == "date":
        rest = before if after is None else after
    else:
        rest = after_version(before if after is None else f"{before} {after}")
    lead = _LEAD.match(rest)
    assert lead, "every part of it is optional"
    return lead["signs"], re.sub(r" [#=]{1,6}$", "", rest[lead.end() :].rstrip()).rstrip(" ,;–—-")


def _around_date(line: str, date: str) -> tuple[str, str | None]:
    """The line before and after its date, less the brackets around that. None if the date is not on this line."""
    before, found, after = (line if date in line else " ".join(line.split())).partition(date)
    if not found:
        return line, None
    is_bracketed = before.endswith(("(", "[")) and after.startswith((")", "]"))
    return (before[:-1], after[1:]) if is_bracketed else (before, after)


def _is_signature(text: str) -> bool:
    """Names and an address, as at the head of each day in a ChangeLog."""
    name, *after = _ADDRESS.split(text, maxsplit=1)
    if not after or " - " in name or re.search(r" [a-z]+\b(?![@.])", after[0].partition("(")[0].replace(" and ", " ")):
        return False
    words = [word for word in name.split()[:-1] if word.isalpha()]
    return len(words) <= 4 or not _is_sentence(words)


def _is_sentence(words: list[str]) -> bool:
    first, *others = words
    has_no_case = len(first) > 5 and not (first.islower() or first[0].isupper())  # Chinese
    opens_with_verb = first.lower() in MAKES_A_SENTENCE or (len(first) > 5 and first.endswith("ed") and bool(others))
    small_words = [word for word in others if word.islower() and word not in _GOES_ON]
    is_name = words[-1][0].isupper() and all(len(word) < 4 for word in small_words)  # Jan van der Berg
    return has_no_case or opens_with_verb or (bool(small_words) and not is_name)
