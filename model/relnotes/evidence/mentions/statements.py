"""Split a note into the statements that it makes, each with its subjects and its sort of change."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from relnotes.evidence.mentions.references import NOUN, Sentence, read_sentence
from relnotes.evidence.mentions.spelling import without_urls
from relnotes.evidence.mentions.subjects import NoteSubject, subjects_of
from relnotes.values import Note

Sort = Literal[
    "gone",  # removed, renamed, moved or deprecated
    "signature",  # takes or returns something else
    "default",  # a changed default or a new requirement, which reaches those who do not name it
    "behaviour",
]

_LONGEST_SENTENCE = 2000
_SAMPLE = re.compile(r"^[ >]*(```+|~~~+)[^`\n]*\n.*?(?:^[ >]*\1|\Z)", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"!?\[((?:[^\[\]]|\[[^\[\]]*\]){1,300}+)\]\((?:[^()\s]|\([^()]*\))*+\)")
_MARKUP = re.compile(
    r"(?<!`)(`++)[^`]++\1|\\([\W_])|\*\*|(?<![\w*])([*_])(?=\S)([^*_\n`]{1,200})\3(?![\w*])|^[ \t]*(?:> ?)+", re.M
)
_BLOCK = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[-*+•] |\d+[.)] |\||#))")
_BULLET = re.compile(r"\s*(?:[-*+•] |\d+[.)] |\|)")
_TABLE_HEAD = re.compile(r"^[ \t]*\|.*\n[ \t]*\|[ :|-]+$", re.MULTILINE)
_SENTENCE = re.compile(r"(?:`[^`]*`|[^.!?]|(?<=\be\.g)\.|(?<=\bi\.e)\.|[.!?](?! +[^a-z\s]))++[.!?]?")

_NOW_DEFAULT = (
    r"\bnow (?:\S+ ){0,5}(?:by default|defaults?\b)|\bdefaults? (?:\S+ ){0,5}(?:chang|now\b)"
    r"|\bchang\w+ (?:\S+ ){0,3}default"
    r"|\b(?:is|are|now) (?:now )?(?:required|mandatory)|\brequires?\b|\bmust (?:now )?be (?:set|given|passed|specified)"
)
_GONE = (
    r"\b(?:remov|deprecat|renam|delet|drop|mov(?:ed|es?\b)|replaced|supersed|discontinu|obsolet|retired)|\bprivate\b"
    r"|\bno longer (?:be )?(?:support|available|exist|export|served|public|used\b|needed|accept)|\bgone\b"
    r"|\bpreferred over|\bunsupported"
    r"|\0 ?(?:-+>|=>|→|(?:is|are) now \0)"
)
_SIGNATURE = (
    r"\b(?:accepts?|takes?|returns?|signatures?|lifetimes?|generics?|keyword-only|positional|async\w*|implements?|types?"
    r"|traits?|param(?:eter)?s?|arguments?)\b"
)
_SORTS: tuple[tuple[Sort, re.Pattern[str]], ...] = (
    ("default", re.compile(_NOW_DEFAULT)),
    ("gone", re.compile(_GONE)),
    ("default", re.compile(r"\bdefault(?!\w* (?:export|import))")),
    ("signature", re.compile(_SIGNATURE)),
)
_TELLS_OF_A_CHANGE = re.compile(
    rf"{_GONE}|{_NOW_DEFAULT}"
    r"|\b(?:now|no longer|any ?more|chang(?:e|ed|es)|breaking|abled by default|raises?|throws?)\b"
)
_GOES_ON = re.compile(  # a sentence that explains the one before, or gives advice
    r"[^\w\0]*(?:adds?|added|fix\w*|this|that|these|those|it|they|its|their|both"
    r"|if|to|for|when|since|because|as|previously|before|instead|in|note"
    r"|use|see|please|users?|you|we|however|otherwise|so|no longer|will|could|support for (?:it|this)"
    r"|the (?:old|new)"
    rf"|(?:the )?(?:{NOUN}) (?:is|are|was|were|has|have|will))\b"
)
_UNNAMED_CHANGE = re.compile(  # "Removed `ramp` and support for tides"
    r"(?:[,;]| and) (?:also )?(?:support for|(?:remove|drop|change|require|disable|enable|make)[ds]?|dropped|made) "
    r"(?!(?:in|to|from|it|them|its|their|by|as|after|since|\w+ly)\b)[^\0]*$"
)


class Statement(NamedTuple):
    text: str
    sort: Sort
    subjects: tuple[NoteSubject, ...]
    has_unnamed_change: bool  # it goes on to another change, which names nothing


def statements_of(note: Note) -> list[Statement]:
    """One for each sentence or item. In an alert, sample code, advice and explanations give none."""
    if not note.alerts:
        read = ((text, read_sentence(text)) for text, _, _ in _sentences(note))
        return [
            _statement(text, sentence, tuple(subjects_of(sentence, not number, False)), False)
            for number, (text, sentence) in enumerate(read)
        ]
    lead, items, passing = _changes(note)
    if not lead:
        return []
    if _is_only_a_title(lead, items, note):
        lead = lead[1:]
    found = [one for one in lead if not (items and _only_introduces(one))] + items
    if not any(subject.reference.is_identifier for one in found for subject in one.subjects):
        found[0] = found[0]._replace(subjects=(*found[0].subjects, *passing))
    return found


def _changes(note: Note) -> tuple[list[Statement], list[Statement], list[NoteSubject]]:
    """An alert's changes in its prose, those in its lists, and the names in the sentences that tell of none."""
    is_under_removals = any(alert in ("removal", "deprecation") and "says" not in why for alert, why in note.alerts)
    lead: list[Statement] = []
    items: list[Statement] = []
    passing: list[NoteSubject] = []
    is_introduced = False
    for text, is_item, is_opening in _sentences(note):
        sentence = read_sentence(text)
        subjects = tuple(subjects_of(sentence, not lead, True))
        is_news = _TELLS_OF_A_CHANGE.search(sentence.skeleton) is not None
        is_entry = is_item and is_opening
        if not is_item:
            is_introduced = text.endswith(":")
        if not lead:
            lead.append(_statement(text, sentence, subjects, is_under_removals and not is_news))
            continue
        is_listed_as_gone = is_entry and lead[0].sort == "gone"
        is_introduced |= is_listed_as_gone and not items
        stands_alone = not _GOES_ON.match(sentence.skeleton)
        if stands_alone and (is_news or (is_entry and any(one.is_head for one in subjects))):
            (items if is_item else lead).append(_statement(text, sentence, subjects, is_listed_as_gone and not is_news))
        elif stands_alone and is_entry and is_introduced and not _is_named(lead[0]):
            items.append(_statement(text, sentence, subjects, False))
        else:
            passing += (one._replace(is_head=False, is_passing=True) for one in subjects if one.reference.is_code)
    return lead, items, passing


def _statement(text: str, sentence: Sentence, subjects: tuple[NoteSubject, ...], is_gone: bool) -> Statement:
    sort: Sort = next((sort for sort, pattern in _SORTS if pattern.search(sentence.skeleton)), "behaviour")
    has_more = _UNNAMED_CHANGE.search(sentence.skeleton) is not None
    return Statement(text, "gone" if is_gone and sort != "default" else sort, subjects, has_more)


def _is_named(statement: Statement) -> bool:
    return any(subject.is_head and subject.reference.is_identifier for subject in statement.subjects)


def _only_introduces(statement: Statement) -> bool:
    """As "The following now take a `Handle`:", whose subjects are the items of the list."""
    is_about_the_list = not statement.subjects or ("following" in statement.text and not _is_named(statement))
    return statement.text.endswith(":") and is_about_the_list


def _is_only_a_title(lead: list[Statement], items: list[Statement], note: Note) -> bool:
    """As "Removed old helpers" or "Updated rope to 2.0", where what follows says which, or what changed."""
    first, rest = lead[0], [*lead[1:], *items]
    if note.kind == "dependency" and items:
        return True
    is_general = first.sort == "gone" and not _is_named(first) and "support" not in first.text.lower()
    is_topic = (
        note.body.startswith("#") and first.sort != "default" and not _TELLS_OF_A_CHANGE.search(first.text.lower())
    )
    if is_topic and rest and not any(one.reference.is_code for one in first.subjects):
        return True
    return (is_general and any(map(_is_named, items))) or ((is_general or is_topic) and any(map(_is_named, rest[:1])))


def _sentences(note: Note) -> Iterator[tuple[str, bool, bool]]:
    """Each sentence outside sample code, whether it is in a list or table, and whether it opens its block."""
    text = _SAMPLE.sub("\n", note.body) if "```" in note.body or "~~~" in note.body else note.body
    if not note.literal:
        text = _MARKUP.sub(_unmarked, _LINK.sub(r"\1", text) if "](" in text else text)
    for block in _BLOCK.split(_TABLE_HEAD.sub("", text) if "|" in text else text):
        bullet = _BULLET.match(block)
        if bullet:
            block = block[bullet.end() :]
            block = block.partition(" | ")[0] if bullet[0].endswith("|") else block  # the first cell has the subject
        block = " ".join(without_urls(block).lstrip("#").split())
        for number, sentence in enumerate(_SENTENCE.findall(block)):
            for start in range(0, len(sentence), _LONGEST_SENTENCE):
                yield sentence[start : start + _LONGEST_SENTENCE].strip(), bullet is not None, number == 0


def _unmarked(found: re.Match[str]) -> str:
    """Code stays as it is. Escapes, emphasis and the marks of a quotation go."""
    return found[0] if found[1] else found[2] or found[4] or ""
