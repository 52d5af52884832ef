"""`go.mod`. A `replace` decides what is really built, so it wins over the `require` that it replaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.ecosystems.pins import Pin, bad_line, cut_short, without_v

_WORD = re.compile(r"=>|[()]|[^\s()\"`]+")
_INDIRECT = re.compile(r"\s*indirect\s*(?:;|$)")
_VERSION = re.compile(r"v\d+\.\d+\.\d+\S*")


class _Directive(NamedTuple):
    line: int
    verb: str
    words: list[str]
    comment: str


def read(text: str, _manifest: str | None) -> Iterator[Pin]:
    directives = list(_directives(text))
    if not any(one.verb == "module" for one in directives):
        raise cut_short("it names no module")
    replacements = dict(_replacement(one) for one in directives if one.verb == "replace")
    tools = [f"{word}/" for one in directives if one.verb == "tool" for word in one.words]
    for one in (one for one in directives if one.verb == "require"):
        path, version = _requirement(one)
        built = replacements.get((path, version)) or replacements.get((path,)) or one.words
        is_direct = not _INDIRECT.match(one.comment) or any(tool.startswith(f"{path}/") for tool in tools)
        if len(built) == 2:  # a folder has no version, and is the repository's own
            yield Pin(built[0], without_v(built[1]), is_direct)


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
