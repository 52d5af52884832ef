"""How notes and files spell names."""

import re

from relnotes.projects.project import Identity
from relnotes.values import Note

LONGEST_NOTE = 20_000  # characters that are searched for names
_URL = re.compile(r"\b[a-z]{2,9}://\S+")
_CODE = re.compile(r"(`{1,3})([^`]+)\1")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+")
_VERSION = re.compile(r"(?<=.)@[^/]*$")  # a package that is locked twice is named "loom@2.0.0"
_ONLY_NAMES = bytes(byte if re.match(rb"[\w$]", bytes([byte])) else 32 for byte in range(256))


def words_in(source: bytes) -> set[str]:
    """Several times as quick as a regular expression."""
    return set(source.translate(_ONLY_NAMES).decode().split())


def package_name(identity: Identity) -> str:
    return _VERSION.sub("", identity.name)


def without_urls(text: str) -> str:
    return _URL.sub(" ", text) if "://" in text else text


def code_in(note: Note) -> str:
    """All that the note writes as code."""
    return " ".join(code for _, code in _CODE.findall(note.body[: 2 * LONGEST_NOTE]))


def word_count(name: str) -> int:
    """Two for `deckBalance`, `DECK_BALANCE` and `--deck-balance`."""
    return len(_WORD.findall(name))


def is_compound(name: str) -> bool:
    return word_count(name) > 1
