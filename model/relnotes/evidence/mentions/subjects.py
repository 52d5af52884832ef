"""Tell a sentence's subject from its replacement, the class around it, and the names that it only passes."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from relnotes.evidence.mentions.references import NOUN, SLOT, Reference, Sentence
from relnotes.evidence.mentions.spelling import word_count

# All patterns read a skeleton, in which each name is a `SLOT`.
_ADVICE = (
    r"(?:[,;:(–—] ?|- |\b(?:please|should|must|can|to|instead|explicitly|just|simply|so) )"
    r"(?:use|prefer|try|see|consider|(?:switch|migrate) to)\b|\b(?:please|should|must) (?:call|pass|set|import)\b"
)
_SUCCESSOR = (
    r"in favou?r of|(?:replaced|superseded) (?:by|with)|\0 ?(?:-+>|=>|→|(?:is|are) now(?: called| named)?(?= \0))"
    r"|\b(?:renam|mov|merg|consolidat|replac|migrat)(?:e|es|ed|ing)\b.{0,200}?\b(?:to|into|with|by)\b"
)
_EXEMPTION = r"\b(?:except|exception of|other than)\b"
_REPLACEMENT = re.compile(rf"{_ADVICE}|{_SUCCESSOR}|{_EXEMPTION}")
_OPENS_WITH_ADVICE = re.compile(
    r"(?:\([\w-]+\))?[^\w\0]*"
    r"(?:(?:use|prefer|try|see|consider|call|pass|set|switch|migrate|instead|example|for example)\b"
    r"|\0 (?:replaces|supersedes|(?:is|are) (?:now )?preferred|(?:should|can) be used))"
)
_SUCCESSOR_FIRST = re.compile(r"\0 (?:replaces|supersedes|(?:is|are) (?:now )?preferred over) \0")
_END_OF_REPLACEMENT = re.compile(
    r"instead of|rather than|in place of|\b(?:over|replaces|supersedes|replace) |;"
    r"|(?:,| and) (?=(?:the )?\0 (?:\w+ )?(?:to|->|is|are|has|have|was|were)\b|(?:remov|deprecat|drop|renam))"
)
_LABEL = re.compile(r"(?:\W*(?:\([^()]{0,40}\)|\[[^\[\]]{0,40}\]|(?:[\w/-]++ ?){1,3}(?:\([^()]{0,40}\))?!?:))*\W*")
_FILLER = re.compile(
    rf"\b(?:feature-gates?|{NOUN}|(?:support|use|usage|removal|deprecation|names?|type|signature) (?:for|of)"
    r"|the|an?|all|feature|command[- ]line|cli|environment|config\w*|public|private|internal|unused|old|legacy"
    r"|experimental|alpha|beta|ga|general(?:ly)? available|long|previously|now|\w+ed)\b"
)
_NO_NOUN_PHRASE = re.compile(
    r"\b(?:is|are|was|were|be|been|has|have|will|can|may|does|do|no|not|when|if|on|in|from|to|with|by|for|of|as|and"
    r"|than|that|which|we|you|it|via|uses?|using)\b|[,;]"
)
_MOST_WORDS_BEFORE_A_SUBJECT = 2  # a verb and one more: "Remove kubelet `--ramp`"
_IN_A_LIST = re.compile(rf"(?: (?:{NOUN}))?(?:,? (?:and|or|&|and/or)|,| ?/) ?(?:the )?")
_OWNS = re.compile(
    rf"(?:['’]s|:| no longer (?:accepts|takes|has|supports|exports)(?: the| an?)?)? "
    rf"(?:(?:remov|deprecat|drop|renam)\w+ )?"
    rf"(?:the )?(?:(?:{NOUN}):? )?"
)
_BEFORE_AN_OWNER = re.compile(  # once its fillers are gone
    r"(?:\W|\b(?:is|are|was|were|has|have|been|will|be|no longer|when|while|calling|using)\b)*"
    r"(?:of|from|in|on|to|for) +"
)
_BEFORE_A_SUBJECT = re.compile(rf"\b(?:{NOUN}|(?:remov|deprecat|drop|renam)\w+(?: the)?|support for|passing):? $")
_NOUN_AFTER = re.compile(rf" (?:{NOUN})\b")
_VERB_AFTER = re.compile(rf"(?: (?:{NOUN}))? (?:(?:is|are|was|were|has|have|will|now|no longer)\b|to $)")
_PREPOSITION_BEFORE = re.compile(r"\b(?:in|of|on|via|with|by|as|from|to)(?: the| an?)? $")
_NOUN_SOON_AFTER = re.compile(rf"(?: [\w-]+)? (?:{NOUN})\b")
_NOUN_BEFORE = re.compile(rf"\b(?:{NOUN}):? $")
_MODIFIED_WORD = re.compile(
    r":| (?!(?:is|are|was|were|has|have|will|now|no|and|or|in|on|to|from|for|with|as|since|use|\w+ed"
    r"|(?:take|return|accept)s?)\b)[a-z]"
)

Standing = Literal[
    "noun",  # the sentence calls it an option, a class or the like
    "alone",
    "modifier",  # it describes the next word, as in "NetRC authentication"
]


class NoteSubject(NamedTuple):
    """A name that a note is about."""

    reference: Reference
    is_head: bool  # the sentence starts with it, perhaps after its verb
    owners: tuple[Reference, ...] = ()  # the class or function that the sentence says it belongs to
    is_passing: bool = False  # it stands only in an explanation, of a change that names nothing
    standing: Standing = "alone"  # of a head
    noun: str = ""  # that follows it, as in "the `soak` argument"


def subjects_of(sentence: Sentence, is_first: bool, is_alert: bool) -> list[NoteSubject]:
    """In a note with no alert, every name counts but a replacement."""
    replaced = set(_replacement_slots(sentence.skeleton, is_first and not is_alert, is_first))
    gaps = sentence.skeleton.split(SLOT)  # the words before each slot, and after the last
    heads = [] if 0 in replaced or not sentence.slots else _head_slots(gaps, sentence.slots)
    owners = list(range(heads[0])) if heads else []
    others: list[int] = []
    for index in range(heads[-1] + 1 if heads else 0, len(sentence.slots)):
        earlier = [name for slot in (*heads, *others) for name in sentence.slots[slot]]
        is_listed = _IN_A_LIST.fullmatch(gaps[index])
        if index in replaced:
            continue
        if index - 1 in owners if is_listed else _is_owner(gaps[index], earlier):
            owners.append(index)
        elif not heads or not is_alert or (is_listed and index - 1 in others) or _is_subject(gaps, index, sentence):
            others.append(index)
    if others and 0 in replaced and _SUCCESSOR_FIRST.search(sentence.skeleton):
        heads, others = others, []
    around = tuple(name for slot in owners for name in sentence.slots[slot] if not name.is_flag)
    counted = [*heads, *others, *(() if is_alert else owners)]
    standing = _standing(gaps[heads[0]], gaps[heads[-1] + 1]) if heads else "alone"
    found = [
        NoteSubject(
            name, slot in heads, () if slot in owners else around, standing=standing, noun=_noun(gaps[slot + 1])
        )
        for slot in counted
        for name in sentence.slots[slot]
    ]
    is_only_advice = not is_first and _OPENS_WITH_ADVICE.match(sentence.skeleton)
    if is_only_advice or (is_alert and heads):
        return found
    advice = _REPLACEMENT.search(sentence.skeleton)
    before = sentence.skeleton[: advice.end()] if advice else sentence.skeleton
    return found + [NoteSubject(word, False) for word in sentence.words if word.text.lower() in before]


def _replacement_slots(skeleton: str, is_plain_news: bool, is_first: bool) -> Iterator[int]:
    """A note that starts with "Use" or "Set" tells what the package now does, unless it goes on with "instead"."""
    if is_plain_news and "instead" not in skeleton:
        return
    starts = [found.end() for found in _REPLACEMENT.finditer(skeleton)]
    if (opening := _OPENS_WITH_ADVICE.match(skeleton)) and (
        not is_first or "instead" in skeleton or SLOT in opening[0]
    ):
        starts.append(0)
    for start in starts:
        end = _END_OF_REPLACEMENT.search(skeleton, start)
        yield from range(skeleton.count(SLOT, 0, start), skeleton.count(SLOT, 0, end.start() if end else None))


def _head_slots(gaps: list[str], slots: list[list[Reference]]) -> list[int]:
    """The list of names that the sentence starts with. In "`Kiln` option `soak`", that is the option."""
    opening = gaps[0][label.end() :] if (label := _LABEL.match(gaps[0])) else gaps[0]
    rest = _FILLER.sub("", opening)
    if _NO_NOUN_PHRASE.search(rest) or len(re.findall(r"[\w-]+", rest)) > _MOST_WORDS_BEFORE_A_SUBJECT:
        return []
    first = 0
    while first + 1 < len(slots) and slots[first + 1] and _OWNS.fullmatch(gaps[first + 1]):
        first += 1
    last = first
    while last + 1 < len(slots) and _IN_A_LIST.fullmatch(gaps[last + 1]):
        last += 1
    return list(range(first, last + 1)) if any(slots[first : last + 1]) else []


def _noun(after: str) -> str:
    return found[0].strip() if (found := _NOUN_AFTER.match(after)) else ""


def _standing(before: str, after: str) -> Standing:
    is_modifier = _MODIFIED_WORD.match(after)
    if _NOUN_BEFORE.search(before) or (_NOUN_SOON_AFTER if is_modifier else _NOUN_AFTER).match(after):
        return "noun"
    return "modifier" if is_modifier else "alone"


def _is_owner(before: str, earlier: list[Reference]) -> bool:
    """As in "the `soak` option of `Kiln`", and "the `soak` option was removed from `Kiln`"."""
    return bool(earlier) and before != " to " and _BEFORE_AN_OWNER.fullmatch(_FILLER.sub("", before)) is not None


def _is_subject(gaps: list[str], index: int, sentence: Sentence) -> bool:
    """Whether a later name starts a clause of its own, is called an option or the like, or is too long to be a type."""
    before, after = gaps[index][-40:], gaps[index + 1]
    is_called_so = _BEFORE_A_SUBJECT.search(before) or (
        _NOUN_AFTER.match(after) and not _PREPOSITION_BEFORE.search(before)
    )
    is_long = any(name.text.islower() and word_count(name.name) > 3 for name in sentence.slots[index])
    return bool(is_called_so or is_long or _VERB_AFTER.match(after))
