"""Split text into the terms that the index holds. Notes and queries go through the same functions."""

import re
import unicodedata
from functools import lru_cache

from relnotes.text.patterns import regex

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"  # scripts that are indexed by the character
_WORD = regex(r"[vV]?\d+(?:\.\d+)+|[A-Za-z]\+\+|\b[CcFf]#|[^\W_]+")
_HUMP = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)*")
_NAME = regex(r"[^\W_]+(?:[-_][^\W_]+)+")
_PATH = regex(r"[^\W_]+(?:[-_./]+[^\W_]+)+")
_ACCENT = regex("[\u0300-\u036f]")
_LONGEST_TERM = 120


def folded(text: str) -> str:
    """Lower case, without accents, with single spaces."""
    return " ".join(_unaccented(text).lower().split())


def words(text: str) -> list[str]:
    return _words(folded(text))


def squashed(name: str) -> str:
    """One spelling for `SeccompDefault`, `--seccomp-default` and `seccomp_default`."""
    return "".join(words(name))[:_LONGEST_TERM]


def is_unspaced(word: str) -> bool:
    return len(word) == 1 and not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


def terms(text: str) -> set[str]:
    """The words, the parts of camelCase words, and each compound name as one squashed word."""
    return set().union(*map(_chunk_terms, text.split()))


@lru_cache(maxsize=1 << 16)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalpha() and chunk[1:].islower():
        return (chunk.lower()[:_LONGEST_TERM],)
    chunk = _unaccented(chunk)
    found = _words(chunk)
    found += [part for word in found if word.isascii() for part in _HUMP.findall(word) if len(part) > 1]
    if "://" not in chunk:
        compounds = {*_NAME.findall(chunk[:999]), *_PATH.findall(chunk[:999])}
        found += map(squashed, compounds)
    return tuple({term.lower()[:_LONGEST_TERM] for term in found})


def _words(text: str) -> list[str]:
    return _WORD.findall(text if text.isascii() else re.sub(f"([{_UNSPACED}])", r" \1 ", text))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
