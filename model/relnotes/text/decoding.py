"""From bytes to clean text."""

import threading
from contextlib import suppress

from relnotes.errors import SourceError
from relnotes.text.cleaning import clean
from relnotes.text.patterns import regex

_NOT_TEXT = regex("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")  # escapes are left out, since a log may be coloured
_BINARY_SHARE = 0.15  # compressed data has over 0.5, and the shortest changelog with a stray character 0.07
_JUDGED_LENGTH = 20_000
_detecting = threading.Lock()  # or each of the first threads would load its own copy of chardet's large models

OTHER_FORMAT = "in a format that is not read"


class NotNotesError(SourceError):
    """The file holds no notes at all. `what` it is instead completes "The file is …", as "empty" does."""

    def __init__(self, message: str, what: str = OTHER_FORMAT) -> None:
        super().__init__(message)
        self.what = what


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    return decode_with_warnings(data, name, encoding)[0]


def decode_with_warnings(data: bytes, name: str, encoding: str | None = None) -> tuple[str, list[str]]:
    """Read the bytes in the given encoding, or else in the one that they seem to have."""
    chosen = encoding or encoding_of(data)
    warnings = []
    try:
        text = data.decode(chosen)
    except UnicodeDecodeError:
        text = data.decode(chosen, "replace")
        warnings.append(f"{name} has bytes that are not {chosen}, shown as \ufffd. Try another --encoding.")
    except UnicodeError as error:  # from a codec that is not meant for files, such as idna
        raise SourceError(f"{name} is not {chosen} ({error}). Try another --encoding, or none.") from None
    if not encoding and _is_binary(text[:_JUDGED_LENGTH]):
        raise NotNotesError(f"{name} is a binary file, not text. Pass a changelog, or name its --encoding.", "binary")
    if not encoding and not chosen.lower().startswith("utf") and not text.isascii():
        warnings = [f"{name} is not UTF-8 and was read as {chosen}. If it looks wrong, name its --encoding."]
    text = clean(text)
    if not text or text.isspace():
        raise NotNotesError(f"{name} is empty. Pass a file that holds release notes.", "empty")
    return text, warnings


def known_encoding(label: str | None) -> str | None:
    """The label, if it names an encoding of text. A server may declare anything."""
    with suppress(LookupError, ValueError):
        if label and b"\xff".decode(label, "replace"):
            return label
    return None


def encoding_of(data: bytes) -> str:
    """The encoding that the bytes seem to have. chardet names none for a short text with a control character."""
    import chardet  # slow to import, and a cached start has nothing to decode

    era = chardet.EncodingEra.MODERN_WEB
    with _detecting:
        found = chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=len(data) or 1)
    return found["encoding"] or "utf-8"


def _is_binary(text: str) -> bool:
    return text.startswith("%PDF-") or len(_NOT_TEXT.findall(text)) > _BINARY_SHARE * len(text)
