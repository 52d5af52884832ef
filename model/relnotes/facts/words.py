"""Quick looks at a note's words, which spare most notes the patterns."""

from relnotes.text.patterns import regex

_ASCII_LETTERS = bytes(code if code < 128 and chr(code).isalpha() else ord(" ") for code in range(256))

_BRACKETED = r"[\[(][^\[\]()\n]{1,40}[\])]:? *"  # [deck] or (deck)
_SCOPE = r"[\w@./,+-]{1,40}(?: [\w@./+-]{1,20})?(?:\([^()\n]{1,40}\))?!?: +"  # deck: or fix(deck):
_NUMBERED = r"[A-Za-z]{3,12} #\d{1,9}: +"  # Chg #7:
_PACKAGE = r"@?[a-z][\w./-]{1,40} - "  # ferry-deck -
_DECORATION = r":\w{1,30}: *|[^\w\[(\n'\"<.@/$-]{1,8}"  # :bug: or 🐛
_LABELS = regex(rf"(?:{_BRACKETED}|{_SCOPE}|{_NUMBERED}|{_PACKAGE}|{_DECORATION}){{0,4}}")


def words_in(lowered: str) -> list[bytes]:
    """The runs of ASCII letters. They are bytes because that is several times faster than a pattern."""
    return lowered.encode("ascii", "replace").translate(_ASCII_LETTERS).split()


def word_set(words: str) -> frozenset[bytes]:
    """Words to compare with the result of `words_in`."""
    return frozenset(words.encode().split())


def without_labels(text: str) -> str:
    """The note from its first real word: "🐛 [ui] deck: Fix the ramp" becomes "Fix the ramp"."""
    if text[:1].isalpha() and ": " not in text and " - " not in text:
        return text
    labels = _LABELS.match(text)
    return text[labels.end() :] if labels else text
