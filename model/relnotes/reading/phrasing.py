"""Whether a short text names a section, as "Bug fixes" does, or states a change, as "Fix the horn" does."""

import re

_QUALIFIER = (
    r"new|bugs?|breaking|security|significant|notable|other|known|required|major|minor|api|important|internal|general|"
    r"misc|miscellaneous|and|&|upgrade|urgent|performance|incompatible|backwards?|implemented|merged|closed|pull"
)
_SECTION_NOUN = (
    r"changes?|changed|features?|fix(?:es|ed)?|bug ?fix(?:es)?|bugs|issues|actions?|improvements?|enhancements?|added|"
    r"removed|removals|deprecated|deprecations|security|notes|documentation|highlights|dependencies|performance|"
    r"requests"
)
_STOCK_NAME = re.compile(rf"(?:(?:{_QUALIFIER}) )*(?:{_SECTION_NOUN})", re.IGNORECASE)  # "Other notable changes"
_WORD = re.compile(r"[\w&]+")

# Each stem takes an ending: "remov" gives remove, removes, removed and removing.
_VERB_STEM = (
    r"add|allow|avoid|bump|chang|correct|deprecat|disabl|dropp?|enabl|ensur|expos|fix|handl|implement|improv|increas|"
    r"introduc|keep|mak|mov|preserv|prevent|promot|reduc|reject|remov|renam|replac|requir|restor|revert|rework|"
    r"stopp?|support|switch|updat|upgrad|us"
)
_VERB = rf"(?:{_VERB_STEM})(?:e|es|s|ed|ing)?|made|rewrote|do not|don.t"
_PLURAL_NOUN = r"changes |(?:fix|updat)es (?:in|to|for|from|since) "  # "Fixes to the API"
_OPENS_WITH_VERB = re.compile(rf"\W*(?!{_PLURAL_NOUN})(?:{_VERB}) (?!and |& )\S", re.IGNORECASE)
_AUXILIARY = r"is|are|was|were|has|have|can|cannot|may|might|must|should|will|does|doesn.t|now|no longer"
_OUTCOME = r"graduates?|moves|moved|removed|renamed|dropped|requires|needs|accepts|returns|gains|becomes"
_HAS_VERB = re.compile(rf"\S (?:{_AUXILIARY}|{_OUTCOME})\b", re.IGNORECASE)  # "The log has moved"
_REFERENCE = re.compile(r"#\d|/(?:pull|issues|merge_requests)/\d|:(?:pr|pull|issue|gh|ticket|cve):`|\bgh-\d")


def is_stock_name(title: str) -> bool:
    """Whether the title is the usual name of a section, such as "Bug fixes"."""
    return bool(_STOCK_NAME.fullmatch(" ".join(_WORD.findall(title))))


def ends_in_stock_name(title: str) -> bool:
    """True of "Parser and printer fixes" too."""
    return any(_STOCK_NAME.fullmatch(word) for word in _WORD.findall(title)[-1:])


def opens_with_verb(text: str) -> bool:
    return bool(_OPENS_WITH_VERB.match(text))


def has_verb(text: str) -> bool:
    """Whether the text is a clause. Only the verbs that changelogs use most are known."""
    return bool(_OPENS_WITH_VERB.match(text) or _HAS_VERB.search(text))


def is_short_label(text: str) -> bool:
    """Up to four words and no verb, less any remark: "Engine fixes (port side):"."""
    name = text.partition(" (")[0]
    return len(name.split()) <= 4 and not has_verb(name)


def has_reference(markup: str) -> bool:
    """Whether it names an issue or a pull request, as single changes do and sections do not."""
    return bool(_REFERENCE.search(markup))


def is_title_case(title: str) -> bool:
    """As in "Cluster Lifecycle" and "Tools for Windows"."""
    words = [word for word in _WORD.findall(title) if len(word) > 3]
    return bool(words) and not title[0].islower() and all(word[0].isupper() for word in words)
