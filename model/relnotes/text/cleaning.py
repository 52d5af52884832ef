"""Keep foreign text from acting on a terminal."""

from relnotes.text.patterns import regex

_ESCAPE_SEQUENCE = regex(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
# C0 and C1 controls except tab and newline, direction overrides, invisible spaces and lone surrogates.
_UNSAFE = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_LOG_COMMAND = regex(r"(?mi)^[^\S\n]*:(?=:)|##(?=(?:vso)?\[)")
_USUAL_BYTES = b"\t\n" + bytes(range(32, 127))
_ODD_SPACE = regex("[\xa0\u2007\u202f\u2028\u2029]")


def clean(text: str) -> str:
    """The text with LF line ends, ordinary spaces and no control characters."""
    if text.isprintable():
        return text
    unusual = text.encode("utf-8", "surrogatepass").translate(None, _USUAL_BYTES)  # far quicker than the patterns
    if unusual.decode("utf-8", "surrogatepass").isprintable():
        return text
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _ESCAPE_SEQUENCE.sub("", text)
    return _ODD_SPACE.sub(" ", _UNSAFE.sub("", text))


def one_line(text: str, limit: int | None = None) -> str:
    """Clean text on a single line, cut with an ellipsis if it is longer than `limit`."""
    line = " ".join(clean(text if limit is None else text[: limit * 4]).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def without_log_commands(text: str) -> str:
    """Break up what a CI runner would take for a command: `::` at the start of a line, and `##[` or `##vso[`."""
    return _LOG_COMMAND.sub(r"\g<0> ", text) if "::" in text or "##" in text else text
