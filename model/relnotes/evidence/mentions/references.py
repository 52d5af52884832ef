"""The names of APIs in a note, such as `Gauge::calibrate` or `req.query`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.evidence.mentions.spelling import LONGEST_NOTE, code_in, is_compound, without_urls
from relnotes.values import Note

_NAME = r"[A-Za-z_$][\w$]*+"
_JOINT = r"(?:\(\))?(?:\.|::|#)"  # "a.b", "a::b", "A#b" and "a().b"
_PATH = re.compile(rf"(?<![\w$@-]){_NAME}(?:{_JOINT}{_NAME})*+(?!-\w)")
_SEPARATOR = re.compile(_JOINT)
_GO_METHOD = re.compile(r"\((?:\w{1,9} )?\*(\w{1,60})\)[ .]")  # "(*Gate).Raise" and "func (g *Gate) Raise"
_GROUP = re.compile(
    r"(?<![\w:])([\w:.]{0,80}+)\{(\w[\w ]{0,60},[\w, ]{1,200})\}([\w:.]{0,80})"
)  # "Gauge::{read, reset}"
_TYPE_ARGUMENTS = re.compile(r"(?:::)?<[\w, ']{1,40}>(?=::|\.)")  # "Gauge<T>::read"
_SENTENCE_START = re.compile(r"(?:^|[.:!?\]•\n])\W*$")
_PROPER_NAME = re.compile(r"\w [A-Z][a-z]+ $")
_CALL = re.compile(r"!?\((?!#|s\)|[^()\n]{1,40}\)!?:)")  # but not "fix(#12)", "file(s)" or "fix(parser):"
_DECORATOR = re.compile(rf"(?<!\w)@({_NAME})(?![/-])")  # "@fired", but not "@loomery/core"
_CLASS = re.compile(r"[A-Z]\w*[a-z]")
_NO_PART_OF_A_NAME = ("prototype", "__init__", "constructor")
_FILE_SUFFIXES = frozenset({"md", "rst", "txt", "toml", "yml", "yaml", "py", "js", "ts", "go", "rs", "html"})


class Reference(NamedTuple):
    path: tuple[str, ...]
    is_code: bool  # it is written as code, or could be no word of the sentence
    subjects: frozenset[str]  # the other classes and functions in the note

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def qualifier(self) -> str:
        return self.path[-2] if len(self.path) > 1 else ""


def references_in(note: Note) -> set[Reference]:
    names = [
        (path, is_code, is_call) for name, is_code, is_call in _names_in(note) if (path := _path_of(name, is_call))
    ]
    subjects = frozenset(
        part for path, is_code, is_call in names for part in path if is_code and (is_call or _CLASS.match(part))
    )
    return {Reference(path, is_code, subjects - {path[-1]}) for path, is_code, _ in names}


def _names_in(note: Note) -> Iterator[tuple[str, bool, bool]]:
    """Each name, whether it is code, and whether it is called.

    Plain words are left out, but for those with a capital in mid-sentence, which may be classes.
    """
    text = _simplified(without_urls(note.text[:LONGEST_NOTE]))
    code = code_in(note)
    if "@" in code:  # outside code, "@name" is a person
        decorators = set(_DECORATOR.findall(code))
        text = _DECORATOR.sub(lambda found: found[1] if found[1] in decorators else found[0], text)
        code = _DECORATOR.sub(r"\1", code)
    quoted = set(_PATH.findall(_simplified(code)))
    for found in _PATH.finditer(text):
        name, is_call = found[0], _CALL.match(text, found.end()) is not None
        if is_call or name in quoted or not name.isalpha():
            yield name, True, is_call
        elif not name.islower() and (is_compound(name) or not _has_other_reason_for_capital(text, found.start())):
            yield name, is_compound(name), False


def _path_of(name: str, is_call: bool) -> tuple[str, ...]:
    """Nothing for the name of a file."""
    path = tuple(part for part in _SEPARATOR.split(name) if part not in _NO_PART_OF_A_NAME)
    return () if len(path) > 1 and path[-1] in _FILE_SUFFIXES and not is_call else path


def _has_other_reason_for_capital(text: str, start: int) -> bool:
    """The word starts a sentence, or goes on with a proper name, as in "for Acme App Engine"."""
    return bool(
        _SENTENCE_START.search(text, max(0, start - 6), start) or _PROPER_NAME.search(text, max(0, start - 24), start)
    )


def _simplified(text: str) -> str:
    if "*" in text:
        text = _GO_METHOD.sub(r"\1.", text)
    if "<" in text:
        text = _TYPE_ARGUMENTS.sub("", text)
    if "{" in text:
        text = _GROUP.sub(_expanded, _GROUP.sub(_expanded, text))  # twice for "{Gauge,Buoy}::{read,reset}"
    return text


def _expanded(group: re.Match[str]) -> str:
    start, choices, end = group.groups()
    return " ".join(start + choice.strip() + end for choice in choices.split(","))
