"""From bytes to clean text."""

import codecs
import re

from relnotes.errors import SourceError
from relnotes.text.cleaning import clean

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL_BYTES = bytes([*range(8), *range(14, 26), *range(28, 32)])


class NotNotesError(SourceError):
    """The file is empty or binary."""


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Use the given encoding, else a byte-order mark, else UTF-8, else Windows-1252."""
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise SourceError(f"{name} is not {encoding} ({error}). Try another --encoding, or none.") from None
    else:
        text = _guessed(data, name)
    text = clean(text)
    if not text or text.isspace():
        raise NotNotesError(f"{name} is empty. Pass a file that holds release notes.")
    return text


def looks_garbled(text: str) -> bool:
    """Runs of accented letters and signs are what an East Asian or Cyrillic encoding becomes in Windows-1252."""
    return re.search("[\xc0-\xffŒŽŠƒ\ufffd][\xa1-\xffŒŽŠƒ–-•\ufffd]{4}", text[:50_000]) is not None


def _guessed(data: bytes, name: str) -> str:
    if marked := next((codec for mark, codec in _MARKS if data.startswith(mark)), None):
        return data.decode(marked, "replace")
    sample = data[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 > 16 * min(even, odd):
        return data.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
    if controls > len(sample) / (40 if 0 in sample else 10) or sample.startswith(b"%PDF"):
        raise NotNotesError(f"{name} is a binary file, not text. Pass a changelog, or name its --encoding.")
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    # One stray byte must not turn a whole UTF-8 file into mojibake.
    if damaged and len(text) - len(text.encode("ascii", "ignore")) < 2 * damaged:
        return data.decode("cp1252", "replace")
    return text
