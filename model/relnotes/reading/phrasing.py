"""Whether a short text names a section, as "Bug fixes" does, or states a change, as "Fix the horn" does."""

import re

from relnotes.text.patterns import regex

_WEIGHT = r"significant|notable|major|minor|important|urgent|required|breaking|incompatible|backwards?"
_AREA = r"bugs?|security|api|internal|general|misc|miscellaneous|other|upgrade|performance|pull"
_PROGRESS = r"new|known|implemented|merged|closed"
_QUALIFIER = rf"{_WEIGHT}|{_AREA}|{_PROGRESS}|and|&"
_CHANGES = r"changes?|features?|fix(?:es)?|bug ?fix(?:es)?|improvements?|enhancements?|removals|deprecations"
_PARTICIPLE = r"changed|fixed|added|removed|deprecated"
_SUBJECT = r"bugs|issues|actions?|security|notes|documentation|highlights|dependencies|performance|requests"
_SECTION_NOUN = rf"{_CHANGES}|{_PARTICIPLE}|{_SUBJECT}"
_STOCK_NAME = regex(rf"(?:(?:{_QUALIFIER}) )*(?:{_SECTION_NOUN})", re.IGNORECASE)  # "Other notable changes"
_WORD = regex(r"[\w&]+")

# Each stem takes an ending: "remov" gives remove, removes, removed and removing.
_GIVING = r"add|allow|enabl|expos|implement|introduc|promot|support|mak|us"
_MENDING = r"avoid|correct|ensur|fix|handl|improv|keep|preserv|prevent|restor|revert"
_ALTERING = r"bump|chang|increas|mov|reduc|renam|replac|rework|switch|updat|upgrad"
_TAKING = r"deprecat|disabl|dropp?|reject|remov|requir|stopp?"
_VERB_STEM = rf"{_GIVING}|{_MENDING}|{_ALTERING}|{_TAKING}"
_VERB = rf"(?:{_VERB_STEM})(?:e|es|s|ed|ing)?|made|rewrote|do not|don.t"
_PLURAL_NOUN = r"changes |(?:fix|updat)es (?:in|to|for|from|since) "  # "Fixes to the API"
_OPENS_WITH_VERB = regex(rf"\W*(?!{_PLURAL_NOUN})(?:{_VERB}) (?!and |& )\S", re.IGNORECASE)
_AUXILIARY = r"is|are|was|were|has|have|can|cannot|may|might|must|should|will|does|doesn.t|now|no longer"
_OUTCOME = r"graduates?|moves|moved|removed|renamed|dropped|requires|needs|accepts|returns|gains|becomes"
_HAS_VERB = regex(rf"\S (?:{_AUXILIARY}|{_OUTCOME})\b", re.IGNORECASE)  # "The log has moved"
_REFERENCE = regex(r"#\d|/(?:pull|issues|merge_requests)/\d|:(?:pr|pull|issue|gh|ticket|cve):`|\bgh-\d")
_GROUPED = frozenset({"changes", "fixes", "improvements", "features", "deprecations", "removals"})
_GROUPED_BY = frozenset({"in", "to", "for", "that", "affecting"})
_CAPTION_WORDS = frozenset(
    "a all also an and are as been below bring brings bug bugfixes bugs changed changes complete contains details "  # noqa: SIM905
    "features few fixed fixes follow following follows for four from full has have here highlights improvements in "
    "include included includes introduces is key last list listed made main merged minor more most new notable of "
    "other pull recent release requests s several since small some summary the there these this three total two v "
    "version were what about".split()
)


def is_caption(text: str) -> bool:
    """Whether the text says nothing but that a list follows: "Here's what has changed since 1.2"."""
    words = re.findall(r"(?<![\w.-])[^\W\d_]+", text.lower())
    return len(words) > 1 and _CAPTION_WORDS.issuperset(words)


def names_a_group(title: str) -> bool:
    """Whether the title names several changes, as "Fixes to the ramp" and "Changes that may break your code" do."""
    words = title.lower().split()
    return 2 < len(words) <= 7 and words[0] in _GROUPED and words[1] in _GROUPED_BY and not has_reference(title)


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
