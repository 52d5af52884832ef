"""The blocks of reStructuredText, with the directives of Sphinx."""

import re
from collections.abc import Collection
from itertools import takewhile

from relnotes.reading.blocks import BULLET, Block, Reading, Shape, indent_of, indented_end
from relnotes.reading.syntax import rst_tables
from relnotes.reading.syntax.plaintext import Dialect, Scanner
from relnotes.reading.syntax.sphinx_roles import interpreted
from relnotes.text.patterns import regex

DIRECTIVE = regex(r"( *)\.\. ([\w:-]+) ?:: *(.*)")  # .. note:: The deck is wet.
OPTION = regex(r" *:([\w-]+):(?: +(.*))?$")  # :widths: 30 20
CODE_DIRECTIVES = frozenset({"code", "code-block", "sourcecode", "parsed-literal", "doctest", "math", "ipython"})
# These steer the build, and their content is no note.
BUILD_DIRECTIVES = frozenset(
    "changelog_imports only contents toctree include image figure currentmodule py:currentmodule module index "  # noqa: SIM905
    "highlight role default-role meta raw towncrier-draft-entries tabularcolumns testsetup sectionauthor".split()
)
_TABLE_DIRECTIVES = frozenset({"table", "list-table", "csv-table"})
_VERSION_DIRECTIVES = frozenset({"versionadded", "versionchanged", "versionremoved", "deprecated"})
_FULL_LINE = 60  # characters

_TARGET = regex(r"\.\. _`?([^`:]+)`?: +(https?://\S+)")  # .. _guide: https://example.org
_SUBSTITUTION = regex(r"\.\. (\|[^|]{1,99}\|) +([\w-]+)::(.*)")  # .. |product| replace:: Ferry
_CODE_POINT = regex(r"(?:U\+|0x|\\[ux])([0-9a-f]{2,6})", re.IGNORECASE)
_ROLE = regex(r":(?!release:)([\w:-]{1,30}):`([^`]{1,200})`")


def read(lines: list[str], forced: Collection[int]) -> Reading:
    return Scanner(lines, forced, Dialect(_special, is_wrapped_dash=is_wrapped_dash)).read()


def is_wrapped_dash(lines: list[str], number: int) -> bool:
    """Whether wrapping put a sentence's dash at the start of this line.

    Only a blank line starts a list in reStructuredText, but authors forget it. So the line above must also be full
    and unfinished, and no second bullet may follow.
    """
    line, above = lines[number], lines[number - 1].rstrip() if number else ""
    if len(above) < _FULL_LINE or above.endswith((".", ":", ";")) or not line.lstrip().startswith("- "):
        return False
    bullet, margin = BULLET.match(above), indent_of(line)
    rest = takewhile(lambda below: below.strip() and indent_of(below) >= margin, lines[number + 1 : number + 9])
    return margin == (bullet.end() if bullet else indent_of(above)) and not any(map(BULLET.match, rest))


def is_explicit(line: str) -> bool:
    """Whether a stripped line opens a directive, a comment or a definition."""
    return line == ".." or line.startswith((".. ", "__ http"))


def options_of(lines: list[str]) -> dict[str, str]:
    """The `:name: value` lines that open a directive."""
    return {match[1]: match[2] or "" for match in takewhile(bool, map(OPTION.match, lines)) if match}


def _special(scanner: Scanner, number: int) -> Block | int | None:
    line = scanner.lines[number].strip()
    if line.startswith(":release-by:"):
        return number + 1
    if is_explicit(line):
        end = indented_end(scanner.lines, number + 1, indent_of(scanner.lines[number]))
        if directive := DIRECTIVE.match(line):
            return _directive(directive, scanner.lines, number, end)
        _define(line, scanner.lines[number + 1 : end], scanner.definitions)
        return end
    if line.endswith(("=", "+")) and rst_tables.BORDER.match(line) and not scanner.line(number - 1).strip():
        return Block(Shape.CODE, number, rst_tables.drawn_end(scanner.lines, number))
    heading = scanner.underlined_heading(number)
    return heading and heading._replace(title=_ROLE.sub(lambda role: interpreted(role[1], role[2], {}), heading.title))


def _directive(directive: re.Match[str], lines: list[str], start: int, end: int) -> Block | int:
    name = directive[2]
    if name in BUILD_DIRECTIVES:
        return end
    if name == "rubric":
        return Block(Shape.HEADING, start, start + 1, 9, directive[3])
    if name == "changelog":  # a release, whose notes are the "change" directives inside it
        options = options_of(lines[start + 1 : end])
        title = f"{options.get('version', '')} ({options.get('released', 'unreleased')})"
        return Block(Shape.HEADING, start, start + 1 + len(options), 1, title)
    # Like code, these belong to the note above them.
    is_detail = (
        name in CODE_DIRECTIVES or name in _TABLE_DIRECTIVES or (name in _VERSION_DIRECTIVES and end == start + 1)
    )
    return Block(Shape.CODE if is_detail else Shape.PROSE, start, end)


def _define(line: str, body: list[str], definitions: dict[str, str]) -> None:
    """Record a link's target under its name, or a substitution's text under its name with the bars."""
    if target := _TARGET.match(line):
        definitions[target[1].lower()] = target[2]
    elif substitution := _SUBSTITUTION.match(line):
        name, kind, text = substitution.groups()
        if kind == "unicode":
            text = "".join(f"&#x{point};" for point in _CODE_POINT.findall(text))
        elif kind == "replace":
            text = " ".join(f"{text} {' '.join(body)}".split())
        definitions[name.lower()] = text[:300] if kind in ("unicode", "replace") else ""
