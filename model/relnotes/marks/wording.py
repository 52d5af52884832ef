"""A note's text as marks compare it: by its words, whatever the case, punctuation and list signs."""

from functools import cached_property

from relnotes.marks.records import TEXT_LENGTH, Record, raw_text_of
from relnotes.text.patterns import regex
from relnotes.text.terms import words

LONGEST_TEXT = 20_000
SMALL_WORDS = frozenset("a an the of to in on for when if is are was be now and or that it its with by from".split())  # noqa: SIM905

_PUNCTUATION = r"[.,;:!?](?:\s|$)|[。，；：！？]"
_LIST_SIGN = r"[\n•│()]|\s[-–—]\s"
_CLAUSE_END = regex(f"{_PUNCTUATION}|{_LIST_SIGN}")


class Wording:
    def __init__(self, text: str, is_cut: bool = False) -> None:
        self.text = text[:LONGEST_TEXT]
        self.is_cut = is_cut or len(text) >= LONGEST_TEXT  # the note went on

    @classmethod
    def of(cls, record: Record) -> "Wording":
        text = raw_text_of(record, "text")
        return cls(text + raw_text_of(record, "rest"), len(text) == TEXT_LENGTH and "rest" not in record)

    @cached_property
    def words(self) -> list[str]:
        found = words(self.text)
        return found[:-1] if self.is_cut else found  # the last may be half a word

    @cached_property
    def joined(self) -> str:
        """The words with a space around each, so that `in` finds whole words."""
        return f" {' '.join(self.words)} "

    @cached_property
    def clauses(self) -> list[list[str]]:
        return [found for clause in _CLAUSE_END.split(self.text) if (found := words(clause))]

    def longest_words(self, count: int) -> list[str]:
        return sorted(dict.fromkeys(self.words), key=len, reverse=True)[:count]

    def cut_like(self, other: "Wording") -> "Wording":
        """As much of this text as the other has of its note."""
        return (
            Wording(self.text[: len(other.text)], True) if other.is_cut and len(self.text) > len(other.text) else self
        )
