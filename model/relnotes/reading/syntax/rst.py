"""reStructuredText, with the roles of Sphinx."""

import re
from collections.abc import Collection, Mapping
from itertools import takewhile
from textwrap import dedent

from relnotes.facts.kinds import read_label
from relnotes.reading.blocks import Block, Reading, Shape, indent_of, indented_end
from relnotes.reading.syntax.plaintext import Dialect, Scanner
from relnotes.reading.syntax.sphinx_roles import interpreted

_TARGET = re.compile(r"\.\. _`?([^`:]+)`?: +(https?://\S+)")
_DIRECTIVE = re.compile(r"( *)\.\. ([\w:-]+):: *(.*)")
_CODE_DIRECTIVES = frozenset({"code", "code-block", "sourcecode", "parsed-literal", "doctest", "math"})
# These steer the build, and their content is no note.
_BUILD_DIRECTIVES = frozenset(
    "changelog_imports only contents toctree include image figure currentmodule py:currentmodule module index "  # noqa: SIM905
    "highlight role default-role meta raw towncrier-draft-entries".split()
)
_OPTION = re.compile(r" *:([\w-]+):(?: +(.*))?$")
_TABLE_BORDER = re.compile(r" *(?:=+(?: +=+)+|\+(?:-+\+)+) *$")
_INLINE_FORMS = (
    r"(?P<code>``(?s:.{1,500}?)``)",
    r"(?::(?P<role>[\w:+-]{1,30}):)?`(?P<text>[^`]{1,500})`(?P<link>__?)?",  # :func:`name` and `label <address>`_
    r"(?<![\w/.-])(?P<name>[A-Za-z0-9][\w-]{0,60}[A-Za-z0-9])_(?![\w*])",  # name_
    r"(?P<gap>\\ )",  # an escaped space, which shows as nothing
)
_INLINE = re.compile("|".join(_INLINE_FORMS))


def _special(scanner: Scanner, number: int) -> Block | int | None:
    line = scanner.lines[number].strip()
    if line.startswith(":release-by:"):
        return number + 1
    if line != ".." and not line.startswith(".. "):
        return scanner.underlined_heading(number)
    end = indented_end(scanner.lines, number + 1, indent_of(scanner.lines[number]))
    if target := _TARGET.match(line):
        scanner.definitions[target[1].lower()] = target[2]
    directive = _DIRECTIVE.match(line)
    if not directive or directive[2] in _BUILD_DIRECTIVES:
        return end
    if directive[2] == "rubric":
        return Block(Shape.HEADING, number, number + 1, 9, directive[3])
    if directive[2] == "changelog":  # a release, whose notes are the "change" directives inside it
        options = _options(scanner.lines[number + 1 : end])
        title = f"{options.get('version', '')} ({options.get('released', 'unreleased')})"
        return Block(Shape.HEADING, number, number + 1 + len(options), 1, title)
    return Block(Shape.CODE if directive[2] in _CODE_DIRECTIVES else Shape.PROSE, number, end)


def _options(lines: list[str]) -> dict[str, str]:
    """The `:name: value` lines that open a directive."""
    return {match[1]: match[2] or "" for match in takewhile(bool, map(_OPTION.match, lines)) if match}


def _change_as_prose(markup: str) -> str:
    """A "change" directive as prose, with its tickets and its tags in front, the kind first."""
    lines = markup.split("\n")[1:]
    options = _options(lines)
    tickets = f":ticket:`{options['tickets']}`: " if options.get("tickets") else ""
    tags = [tag.strip() for tag in options.get("tags", "").split(",") if tag.strip()]
    tags.sort(key=lambda tag: read_label(f"[{tag}]").kind is None)
    return tickets + "".join(f"[{tag}] " for tag in tags) + dedent("\n".join(lines[len(options) :])).strip()


def read(lines: list[str], forced: Collection[int]) -> Reading:
    return Scanner(lines, forced, Dialect(_special)).read()


def to_markdown(markup: str, definitions: Mapping[str, str]) -> str:
    def convert(match: re.Match[str]) -> str:
        if match["gap"]:
            return ""
        if match["code"]:
            return " ".join(match[0].split())
        if match["name"]:
            target = definitions.get(match["name"].lower())
            label = "#" * match["name"].isdigit() + match["name"]
            return f"[{label}]({target})" if target else match[0]
        opens_note = match.start() <= 4 and not match.string.startswith(":", match.end())
        return interpreted(match["role"], " ".join(match["text"].split()), definitions, bool(match["link"]), opens_note)

    if markup.lstrip().startswith(".. change::"):
        markup = _change_as_prose(markup)
    parts = _split_code(markup.split("\n"))
    return "\n".join(part if is_code else _INLINE.sub(convert, part) for part, is_code in parts)


def _split_code(lines: list[str]) -> list[tuple[str, bool]]:
    """Runs of prose, and literal blocks as fences."""
    parts: list[tuple[str, bool]] = []
    prose: list[str] = []
    number = 0
    while number < len(lines):
        line = lines[number]
        number += 1
        directive = _DIRECTIVE.match(line)
        if directive and directive[2] not in _CODE_DIRECTIVES:
            name = directive[2].replace("version", "version ").capitalize()
            prose.append(f"{directive[1]}**{name}:** {directive[3]}")
            end = indented_end(lines, number, len(directive[1]))
            # At its own depth, the body would be read as code.
            lines[number:end] = [directive[1] + line for line in dedent("\n".join(lines[number:end])).splitlines()]
        elif directive or line.rstrip().endswith("::"):
            margin = len(line) - len(line.lstrip(" -*+"))
            code = lines[number : (number := indented_end(lines, number, margin))]
            if not directive:
                prose.append(line.rstrip()[:-1].removesuffix(" :"))
            parts += [("\n".join(prose), False), (_fenced(code, margin), True)]
            prose = []
        elif line.endswith(("=", "+")) and _TABLE_BORDER.match(line):
            table = list(takewhile(str.strip, (lines[row] for row in range(number - 1, len(lines)))))
            number += len(table) - 1
            parts += [("\n".join(prose), False), (_fenced(table, indent_of(line)), True)]
            prose = []
        elif not line.lstrip().startswith(".. "):
            prose.append(line)
    return [*parts, ("\n".join(prose), False)]


def _fenced(code: list[str], margin: int) -> str:
    code = [line for line in code if not _OPTION.match(line)]
    depth = min((indent_of(line) for line in code if line.strip()), default=0)
    text = "\n".join(" " * margin + line[depth:] if line.strip() else "" for line in code).strip("\n")
    return f"{' ' * margin}````\n{text}\n{' ' * margin}````\n" if text else ""
