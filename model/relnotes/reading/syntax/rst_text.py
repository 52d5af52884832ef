"""One note's reStructuredText as Markdown, reading as the built page would."""

import re
from collections.abc import Mapping
from textwrap import dedent

from relnotes.facts.kinds import read_label
from relnotes.reading.blocks import indent_of, indented_end
from relnotes.reading.syntax import rst_tables
from relnotes.reading.syntax.rst import (
    BUILD_DIRECTIVES,
    CODE_DIRECTIVES,
    DIRECTIVE,
    OPTION,
    is_explicit,
    is_wrapped_dash,
    options_of,
)
from relnotes.reading.syntax.sphinx_roles import interpreted
from relnotes.text.patterns import regex

_INLINE_FORMS = (
    r"(?P<code>``(?s:.{1,500}?)``)",
    r"(?::(?P<role>[\w:+-]{1,30}):|(?<!\w)_)?`(?P<text>[^`]{1,500})`(?P<link>__?)?",  # :func:`name`, `label`_
    r"(?<![\w/.-])(?P<name>[A-Za-z0-9][\w.-]{0,60}[A-Za-z0-9])_(?![\w*])",  # name_
    r"(?<![\w|])\|(?P<substitution>[.@~]?\w(?:[\w .+-]{0,60}\w)?(?:\(\))?)\|_{0,2}(?![\w|])",  # |product|
    r" ?\[(?P<footnote>#[\w-]{0,40}|\d{1,3}|\*)\]_",  # [1]_
    r"(?P<gap>\\ )",  # an escaped space, which shows as nothing
)
_INLINE = regex("|".join(_INLINE_FORMS))


def to_markdown(markup: str, definitions: Mapping[str, str]) -> str:
    if markup.lstrip().startswith(".. change::"):
        markup = _change_as_prose(markup)
    return _Converter(markup.split("\n"), definitions).markdown()


def _change_as_prose(markup: str) -> str:
    """A "change" directive as prose, with its tickets and its tags in front, the kind first."""
    lines = markup.split("\n")[1:]
    options = options_of(lines)
    tickets = f":ticket:`{options['tickets']}`: " if options.get("tickets") else ""
    tags = [tag.strip() for tag in options.get("tags", "").split(",") if tag.strip()]
    tags.sort(key=lambda tag: read_label(f"[{tag}]").kind is None)
    return tickets + "".join(f"[{tag}] " for tag in tags) + dedent("\n".join(lines[len(options) :])).strip()


class _Converter:
    """Walks a note's lines. Prose gathers until code or a table ends it, since inline markup can span lines."""

    def __init__(self, lines: list[str], definitions: Mapping[str, str]) -> None:
        self._lines = lines
        self._definitions = definitions
        self._parts: list[str] = []
        self._prose: list[str] = []

    def markdown(self) -> str:
        number = 0
        while number < len(self._lines):
            number = self._take(number)
        return "\n".join([*self._parts, self._inline("\n".join(self._prose))])

    def _take(self, number: int) -> int:
        """Convert the line, with any lines that belong to it, and return the next one to look at."""
        line = self._lines[number]
        if directive := DIRECTIVE.match(line):
            return self._directive(number, directive)
        if is_explicit(line.strip()):  # a comment, a target or a substitution
            return indented_end(self._lines, number + 1, indent_of(line))
        if line.rstrip().endswith("::"):
            self._prose.append(line.rstrip()[:-1].removesuffix(" :"))
            return self._code(number + 1, len(line) - len(line.lstrip(" -*+")))
        if line.endswith(("=", "+")) and rst_tables.BORDER.match(line):
            end = rst_tables.drawn_end(self._lines, number)
            self._add_table(rst_tables.drawn_rows(self._lines[number:end]), indent_of(line))
            return end
        if self._prose and "- " in line and is_wrapped_dash(self._lines, number):
            self._prose[-1] += f" {line.strip()}"
        else:
            self._prose.append(line)
        return number + 1

    def _directive(self, number: int, directive: re.Match[str]) -> int:
        indent, name, argument = directive.groups()
        if name in CODE_DIRECTIVES:
            return self._code(number + 1, len(indent))
        end = indented_end(self._lines, number + 1, len(indent))
        if name in BUILD_DIRECTIVES:
            return end
        options = options_of(self._lines[number + 1 : end])
        start = number + 1 + len(options)
        self._prose.append(indent + _caption(name, argument))
        if name == "list-table":
            self._add_table(rst_tables.list_rows(self._lines[start:end]), len(indent))
        elif name == "csv-table":
            self._add_table(rst_tables.csv_rows([options.get("header", ""), *self._lines[start:end]]), len(indent))
        else:  # the body moves out to the directive's margin, or Markdown would read it as code
            body = dedent("\n".join(self._lines[start:end])).split("\n") if end > start else []
            self._lines[start:end] = [indent + line for line in body]
            return start
        return end

    def _code(self, start: int, margin: int) -> int:
        end = indented_end(self._lines, start, margin)
        self._add(_fenced(self._lines[start:end], margin))
        return end

    def _add_table(self, rows: rst_tables.Rows, margin: int) -> None:
        self._add(rst_tables.as_markdown([list(map(self._inline, row)) for row in rows], margin))

    def _add(self, markdown: str) -> None:
        self._parts += [self._inline("\n".join(self._prose)), markdown]
        self._prose = []

    def _inline(self, text: str) -> str:
        return _INLINE.sub(lambda match: _converted(match, self._definitions), text)


def _caption(name: str, argument: str) -> str:
    """What stands for a directive's first line: `.. versionadded:: 2.1` gives "**Version added:** 2.1"."""
    if name in ("admonition", "rubric", "topic", "table", "list-table", "csv-table"):  # the argument is a title
        return f"**{argument.strip()}**" if argument else ""
    if name in ("container", "rst-class", "hlist", "tabs", "tab-set"):  # layout only
        return ""
    words = name.replace("version", "version ").replace("seealso", "see also")
    return f"**{words.capitalize()}:** {argument}"


def _converted(match: re.Match[str], definitions: Mapping[str, str]) -> str:
    if match["gap"] or match["footnote"]:
        return ""
    if match["code"]:
        return " ".join(match[0].split())
    if name := match["substitution"]:  # one that the file does not define is set in the project's configuration
        return _INLINE.sub(lambda inner: _converted(inner, {}), definitions.get(f"|{name.lower()}|", name.lstrip(".~")))
    if name := match["name"]:
        target = definitions.get(name.lower())
        return f"[{'#' * name.isdigit()}{name}]({target})" if target else match[0]
    opens_note = match.start() <= 4 and not match.string.startswith(":", match.end())
    return interpreted(match["role"], " ".join(match["text"].split()), definitions, bool(match["link"]), opens_note)


def _fenced(code: list[str], margin: int) -> str:
    code = [line for line in code if not OPTION.match(line)]
    depth = min((indent_of(line) for line in code if line.strip()), default=0)
    text = "\n".join(" " * margin + line[depth:] if line.strip() else "" for line in code).strip("\n")
    return f"{' ' * margin}````\n{text}\n{' ' * margin}````\n" if text else ""
