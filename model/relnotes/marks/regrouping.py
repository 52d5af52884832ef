"""Recognise the words of one note inside another, after notes have been merged or split."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count, takewhile

from rapidfuzz import fuzz

from relnotes.marks import meaning
from relnotes.marks.records import Record, raw_text_of
from relnotes.marks.release_notes import ReleaseNote
from relnotes.marks.wording import SMALL_WORDS, Wording

_TELLING_WORDS = 4  # fewer may stand anywhere by chance
_NEARLY_SAME = 85
_LEAST_SHARE = 0.5  # of a split note's words that its pieces must have
_SPARE_WORDS = 2


def holds(whole: Wording, part: Wording) -> bool:
    """Whether a text says all that the part does: word for word, or with the small changes that joining brings."""
    if not part.words or (len(whole.words) <= len(part.words) and not whole.is_cut):
        return False
    if (offset := whole.joined.find(part.joined)) >= 0:
        start = whole.joined.count(" ", 0, offset)
        passage = _clauses_around(whole, start, start + len(part.words))
        if len(part.words) < _TELLING_WORDS:
            return passage == part.words
        return not meaning.has_negation(Counter(passage) - Counter(part.words))
    return len(part.words) >= _TELLING_WORDS and may_be_piece(part, whole) and _holds_nearly(whole, part)


def may_be_piece(part: Wording, whole: Wording) -> bool:
    """A quick test: the whole has nearly all of the part's words."""
    if whole.is_cut:
        return True
    missing = sum(f" {word} " not in whole.joined for word in part.words[:24])
    return len(part.words) < len(whole.words) and missing <= max(1, min(len(part.words), 24) // 5)


def pieces_around(
    position: int, notes: Mapping[int, ReleaseNote], old: Wording, is_other: Callable[[ReleaseNote], bool]
) -> tuple[int, ...]:
    """The notes in a row, this one among them, into which the old text was split. Empty if it was not."""

    def is_piece(at: int) -> bool:
        return at in notes and not is_other(notes[at]) and _is_piece(notes[at].wording, old)

    if not is_piece(position):
        return ()
    before, after = takewhile(is_piece, count(position - 1, -1)), takewhile(is_piece, count(position + 1))
    pieces = sorted([*before, position, *after])
    label = Wording(notes[pieces[0]].section.rpartition(" > ")[2])
    has_label = bool(label.words) and old.joined.startswith(label.joined)  # as in "Breaking changes: • ..."
    if old.is_cut:  # the rest of the text is unknown, but it ended where its label does
        section = notes[pieces[0]].section
        pieces += takewhile(
            lambda at: at in notes and has_label and notes[at].section.startswith(section) and not is_other(notes[at]),
            count(pieces[-1] + 1),
        )
    share = sum(len(notes[at].wording.words) for at in pieces) / len(old.words)
    return tuple(pieces) if has_label or (len(pieces) > 1 and share >= _LEAST_SHARE) else ()


def starts_with_heading(note: ReleaseNote, section: str) -> bool:
    """Whether a heading that the old note stood under has become the start of this note."""
    headings = (Wording(heading) for heading in section.split(" > "))
    return any(heading.words and note.wording.joined.startswith(heading.joined) for heading in headings)


def has_unmarked_part(text: str, parts: Iterable[Record]) -> bool:
    """Whether a merged note says more than these of its parts and their headings do."""
    left = Counter(word for word in Wording(text).words if word not in SMALL_WORDS and not word.isdigit())
    for record in parts:
        left -= Counter(Wording.of(record).words + Wording(raw_text_of(record, "section")).words)
    return left.total() > _SPARE_WORDS


def _is_piece(piece: Wording, old: Wording) -> bool:
    if holds(old, piece):
        return True
    # The last piece that a cut text shows goes on past its end.
    opening = f" {' '.join(piece.words[:_TELLING_WORDS])} "
    offset = old.joined.rfind(opening) if old.is_cut else -1
    return offset > 0 and piece.joined.startswith(old.joined[offset:])


def _clauses_around(whole: Wording, start: int, stop: int) -> list[str]:
    """The words from `start` to `stop`, with the rest of the clauses that they begin and end in."""
    passage, offset = [], 0
    for clause in whole.clauses:
        if offset < stop and start < offset + len(clause):
            passage += clause
        offset += len(clause)
    return passage


def _holds_nearly(whole: Wording, part: Wording) -> bool:
    opening = part.joined[:300]  # aligning costs the product of the lengths
    found = fuzz.partial_ratio_alignment(opening, whole.joined, score_cutoff=_NEARLY_SAME)
    if not found:
        return False
    start = whole.joined.count(" ", 0, found.dest_start + 1) - 1
    passage = Wording(" ".join(_clauses_around(whole, start + 1, start + len(part.words) - 1)))
    plain = Wording(" ".join(part.words))
    return not meaning.contradicts(plain, passage) and meaning.is_light_rewording(plain, passage)
