"""`go.mod`. A `replace` decides what is really built, so it wins over the `require` that it replaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.go import RECORD
from relnotes.ecosystems.pins import Dependent, Pin, Wish, bad_line, cut_short, without_v

_WORD = re.compile(r"=>|[()]|[^\s()\"`]+")
_INDIRECT = re.compile(r"\s*indirect\s*(?:;|$)")
_VERSION = re.compile(r"v\d+\.\d+\.\d+\S*")
_PSEUDO_VERSION = re.compile(r"[-.]\d{14}-([0-9a-f]{12})(?:\+|$)")  # v0.0.0-20310101000000-3b4bc031619c


class _Directive(NamedTuple):
    line: int
    verb: str
    words: list[str]
    comment: str


def read(text: str, _beside: Beside) -> Iterator[Pin | Wish]:
    directives = list(_directives(text))
    if not any(one.verb == "module" for one in directives):
        raise cut_short("it names no module")
    replacements = dict(_replacement(one) for one in directives if one.verb == "replace")
    tools = [f"{word}/" for one in directives if one.verb == "tool" for word in one.words]
    for one in (one for one in directives if one.verb == "require"):
        path, version = _requirement(one)
        built = replacements.get((path, version)) or replacements.get((path,)) or one.words
        is_direct = not _INDIRECT.match(one.comment) or any(tool.startswith(f"{path}/") for tool in tools)
        # A folder has no version, and is the repository's own.
        yield _pin(path, built[0], built[1], is_direct) if len(built) == 2 else Wish(path)
    # Before Go 1.17, a module that is needed only indirectly has no `require`, and may still be replaced.
    required = {one.words[0] for one in directives if one.verb == "require"}
    for (path, *_), built in replacements.items():
        if path not in required and len(built) == 2:
            yield _pin(path, built[0], built[1], is_direct=False)
    yield from (Wish("toolchain", one.words[0], is_apart=True) for one in directives if one.verb == "toolchain")


def _pin(required: str, path: str, version: str, is_direct: bool) -> Pin:
    """A direct module is also known by its last part, so that it is followed to another host or a fork."""
    last_part = Dependent("", "", RECORD.without_major(required).rpartition("/")[2])
    pseudo = _PSEUDO_VERSION.search(version)
    dependents = frozenset((Dependent(".", "", required), last_part)[: 1 + is_direct])
    return Pin(path, without_v(version), is_direct, commit=pseudo[1] if pseudo else None, dependents=dependents)


def _directives(text: str) -> Iterator[_Directive]:
    """Each line of a block such as `require ( … )` counts as a directive of its own."""
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        code, _, comment = line.partition("//")
        words = _WORD.findall(code)
        if words == [")"] and block:
            block = []
        elif words[1:] == ["("] and not block:
            block = words[:1]
        elif words and words[1:] != ["(", ")"]:
            verb, *rest = block + words
            if not rest or not verb.isalpha():
                raise bad_line(number)
            yield _Directive(number, verb, rest, comment)
    if block:
        raise cut_short(f"its last {block[0]} block is not closed")


def _requirement(directive: _Directive) -> list[str]:
    """`PATH VERSION`."""
    if len(directive.words) != 2 or not _VERSION.fullmatch(directive.words[1]):
        raise bad_line(directive.line)
    return directive.words


def _replacement(directive: _Directive) -> tuple[tuple[str, ...], list[str]]:
    """`PATH [VERSION] => PATH VERSION`, or `PATH [VERSION] => FOLDER`."""
    if "=>" not in directive.words[1:-1]:
        raise bad_line(directive.line)
    arrow = directive.words.index("=>")
    target = directive.words[arrow + 1 :]
    return tuple(directive.words[:arrow]), target if _VERSION.fullmatch(target[-1]) else target[:1]
