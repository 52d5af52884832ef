"""How notes and files spell names."""

import re
from functools import lru_cache

_URL = re.compile(r"\b[a-z]{2,9}://[^\s\"'`)]+")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+")
_ONLY_NAMES = bytes(byte if re.match(rb"[\w$-]", bytes([byte])) else 32 for byte in range(256))
_LONG_FORMS = {"req": "request", "res": "response", "ctx": "context", "httprequest": "request"}

# Words that so many APIs and files have that sharing one shows nothing.
VAGUE = frozenset(
    "args config data default enabled error id image key kind metadata name options path spec status tag text "  # noqa: SIM905
    "type url value values version".split()
)


def words_in(source: bytes) -> set[str]:
    """The identifiers, flags and hyphenated names in a file. Several times as quick as a regular expression."""
    words = set(source.translate(_ONLY_NAMES).decode().split())
    return words.union(*(word.split("-") for word in words if "-" in word))


def without_urls(text: str) -> str:
    return _URL.sub(" ", text) if "://" in text else text


def word_count(name: str) -> int:
    """Two for `deckBalance`, `DECK_BALANCE` and `--deck-balance`."""
    return len(_WORD.findall(name))


def is_compound(name: str) -> bool:
    return word_count(name) > 1


def caseless(name: str) -> str:
    """One spelling for `DeckBalance`, `DECK_BALANCE` and `--deck-balance`."""
    return name.lower().replace("_", "").replace("-", "")


@lru_cache(maxsize=1 << 14)
def plain(name: str) -> str:
    """One spelling for a class and its usual variable: `CliRunner` and `cli_runner`, `Request` and `req`."""
    spelled = caseless(name)
    return _LONG_FORMS.get(spelled, spelled)


def wildcard(name: str) -> re.Pattern[str]:
    """What a name with a star, such as `ferry_ramp_*`, stands for. Only the first and last stars count."""
    first, *_, last = name.split("*")
    return re.compile(rf"{re.escape(first)}[\w-]+{re.escape(last)}")
