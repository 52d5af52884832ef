"""The kind and scope of a note: from its section, else from a label at its start, else from its own words."""

import re
from functools import lru_cache
from typing import NamedTuple

from relnotes.facts.kind_words import is_bump, kind_from_words, opening_of
from relnotes.facts.section_names import kind_of_sections, section_kind
from relnotes.facts.trailers import group_name
from relnotes.facts.vocabulary import EMOJI_KINDS, LABEL_KINDS
from relnotes.text.patterns import regex

__all__ = ["Label", "find_kind", "read_label", "section_kind", "sig_of_section"]

_EMPHASIS = r"[*_]{0,2}"
_LEADING_EMOJI = regex(r"(?P<code>:\w+:) |(?P<picture>[^\x00-\u2000\w【])[^\x00-\u2000\w【]* ?")  # :bug: or 🐛
_BRACKETED_WORD = r"\\?[\[(【]\s?(?P<word>[^\[\]()【】\\]{2,30}?)\s?\\?[\])】]"
_TAG = regex(rf"{_EMPHASIS}{_BRACKETED_WORD}{_EMPHASIS}(?![(\[]):? *")  # [BUGFIX], but not [a link](…)
_CAPITAL_TAG = regex(r"\[[A-Z]+\]")
_TYPE = r"(?P<word>[^\W\d_][^\W_]*(?:[ -][A-Za-z]+)?)"  # feat, i18n, Bug fix
_SCOPE = r"\((?P<scope>[^()]{1,40})\)"  # (deck)
_END_OF_LABEL = r"(?P<colon>[:：])|(?<=\*\*) ?[-–—]| [-–—] |(?<=\) )(?=\w)"  # a colon, a dash, or a space after a scope
_COMMIT_TYPE = regex(
    rf"{_EMPHASIS}{_TYPE}(?P<early_bang>!)?(?:{_SCOPE})?(?P<bang>[*_]{{0,2}}!)?{_EMPHASIS} ?(?:{_END_OF_LABEL})"
)
_NUMBERED_TYPE = regex(r"(?P<word>[A-Za-z]{3,12}) #\d{1,9}(?::| \[)")  # Enh #7: or feature #7 [Deck]
_BOLD_NAME = r"\*\*(?P<scope>[\w@./,\\ -]{1,40})(?::\*\*|\*\*:)"  # **deck:**
_ITALIC_NAME = r"\*\((?P<short>[\w@./, -]{1,40})\)\*"  # *(deck)*
_BOLD_SCOPE = regex(f"{_BOLD_NAME}|{_ITALIC_NAME}")
_BREAKING_AFTER_SCOPE = regex(r"\[\*\*breaking\*\*\]|^ *[*\[(]{1,3}breaking(?: changes?)?[*\]):]", re.IGNORECASE)
_BOLD_BREAKING = regex(r"[*_]{1,3}breaking(?: change)?!?[*_]", re.IGNORECASE)  # needs no colon
# "deck: BREAKING fares rise", "**deck** - **Breaking:** fares rise". Few notes need it, so it is compiled on use.
_ANY_SCOPE = r"[*_`]{0,2}[\w@./-]{1,40}(?:\([^()]{1,40}\))?[*_`]{0,2}(?::[*_]{0,2}| [-–—]) +"
_MARKED_BREAKING = r"(?i:[*_\[(]{1,3}breaking(?: changes?)?[*_\]):!])|BREAKING\b(?! CHANGES? [a-z])"
_BREAKING_AFTER_ANY_SCOPE = rf"(?:{_ANY_SCOPE}){{1,3}}(?:{_MARKED_BREAKING})"
# Most notes begin with three plain words, and so have no label. This quick test spares them the patterns above.
_PLAIN_START = regex(r"[A-Za-z]+ [\w`][^\s:：(!*]* [^-:：(]")
_CALL_OUTS = frozenset({"note", "warning", "tip", "info", "important", "caution", "danger", "attention", "thanks"})
_SIG_SECTION = regex(r"SIG[ -]([\w -]{2,30})", re.IGNORECASE)
_LONGEST_LABEL = 120


class Label(NamedTuple):
    kind: str | None = None
    scopes: tuple[str, ...] = ()
    is_tag: bool = False  # [BUGFIX] outranks the section. "Fix:" does not, as a sentence may start that way.


_NO_LABEL = Label()


def read_label(body: str) -> Label:
    """Read `[BUGFIX]`, `Security:`, `feat(scope)!:`, `**scope:**`, `*(scope)*` and a leading emoji."""
    start = body[:_LONGEST_LABEL]
    if _PLAIN_START.match(start):
        return _NO_LABEL
    emoji = _LEADING_EMOJI.match(start)
    words = start[emoji.end() :] if emoji else start
    label = _worded_label(words)
    if ("reaking" in words or "REAKING" in words) and re.match(_BREAKING_AFTER_ANY_SCOPE, words):
        return Label("breaking", label.scopes)
    if not emoji:
        return label
    pictured = EMOJI_KINDS.get(emoji["code"] or emoji["picture"])
    return Label(pictured if pictured == "breaking" else label.kind or pictured, label.scopes)


def find_kind(section: tuple[str, ...], label: Label, text: str) -> str:
    kind = kind_of_sections(section)
    if label.kind and (kind in (None, "other", "change") or label.is_tag):
        return label.kind
    if text.startswith("Updated dependencies"):  # changesets files these under "Patch Changes"
        return "dependency"
    if kind is None:
        return kind_from_words(text) or "other"
    if kind == "deprecation" and "remov" in section[-1].lower() and kind_from_words(text) == "removal":
        return "removal"  # under "Deprecations and removals"
    return "dependency" if kind == "other" and is_bump(opening_of(text)) else kind


@lru_cache(maxsize=4096)
def sig_of_section(section: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(group_name(sig[1]) for title in section if (sig := _SIG_SECTION.fullmatch(title))))


def _worded_label(start: str) -> Label:
    """A tag, then a commit type or a scope. Each is optional."""
    tag = None if _BOLD_SCOPE.match(start) else _TAG.match(start)
    tagged = LABEL_KINDS.get(tag["word"].lower().strip("*")) if tag else None
    rest = start[tag.end() :] if tag else start
    if label := _commit_label(rest) or _scope_label(rest):
        return label._replace(kind=tagged) if tagged and label.kind != "breaking" else label
    if _BOLD_BREAKING.match(rest):
        return Label("breaking")
    if numbered := _NUMBERED_TYPE.match(rest):
        return Label(LABEL_KINDS.get(numbered["word"].lower()))
    return Label(tagged, is_tag=bool(_CAPITAL_TAG.match(start))) if tag else _NO_LABEL


def _commit_label(text: str) -> Label | None:
    """`fix(deck):` and the like. With `!`, any one word is a commit type: `types!:`."""
    commit = _COMMIT_TYPE.match(text)
    if not commit:
        return None
    kind, scopes = LABEL_KINDS.get(commit["word"].lower()), _scopes(commit["scope"])
    if (commit["bang"] or commit["early_bang"]) and (kind or (_may_be_type(commit["word"]) and commit["colon"])):
        return Label("breaking", scopes)
    if kind == "other" and {"deps", "deps-dev"}.intersection(scopes):
        return Label("dependency", scopes)
    return Label(kind, scopes) if kind else None


def _may_be_type(word: str) -> bool:
    return " " not in word and word.lower() not in _CALL_OUTS


def _scope_label(text: str) -> Label | None:
    """`**deck:**` or `*(deck)*`, perhaps followed by `**BREAKING**`."""
    bold = _BOLD_SCOPE.match(text)
    if not bold:
        return None
    is_breaking = _BREAKING_AFTER_SCOPE.search(text[bold.end() :])
    return Label("breaking" if is_breaking else None, _scopes(bold["scope"] or bold["short"]))


def _scopes(text: str | None) -> tuple[str, ...]:
    """Bold words before a colon are a scope only if they look like one, and not like "Note" or a phrase."""
    if not text:
        return ()
    names = dict.fromkeys(name.strip().lower() for name in text.split(","))
    return tuple(group_name(name) for name in names if name and name not in _CALL_OUTS and name.count(" ") < 2)
