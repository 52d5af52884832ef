"""reStructuredText, with the roles of Sphinx."""

import re
from collections.abc import Collection, Mapping

from relnotes.reading.blocks import Block, Reading, Shape, indent_of
from relnotes.reading.plaintext import Dialect, Scanner

_TARGET = re.compile(r"\.\. _`?([^`:]+)`?: +(https?://\S+)")
_DIRECTIVE = re.compile(r"( *)\.\. ([\w:-]+):: *(.*)")
_CODE_DIRECTIVES = frozenset({"code", "code-block", "sourcecode", "parsed-literal", "doctest", "math"})
_BUILD_DIRECTIVES = frozenset(
    {
        "only",
        "contents",
        "toctree",
        "include",
        "image",
        "figure",
        "currentmodule",
        "py:currentmodule",
        "module",
        "index",
    }
    | {"highlight", "role", "default-role", "meta", "raw", "towncrier-draft-entries"}
)
_INLINE = re.compile(
    r"(?P<code>``(?s:.{1,500}?)``)|(?::(?P<role>[\w:+-]{1,30}):)?`(?P<text>[^`]{1,500})`(?P<link>__?)?"
    r"|(?<![\w/.-])(?P<name>[A-Za-z][\w-]{0,60}[A-Za-z0-9])_(?![\w*])|(?P<gap>\\ )"
)
_LABELLED = re.compile(r"(.*?)\s*<([^<>]*)>$", re.DOTALL)
# What Sphinx projects commonly make of a role. The link tells an issue from a pull request.
_ROLES = {
    **dict.fromkeys(("pr", "pull", "ghpull"), "#{}"),
    **dict.fromkeys(("issue", "gh", "ghissue", "ticket", "bug", "bpo"), "[#{0}](/issues/{0})"),
    **dict.fromkeys(("user", "ghuser"), "@{}"),
    **dict.fromkeys(("ref", "doc", "term", "abbr", "guilabel"), "{}"),
    "pep": "PEP {}",
    "rfc": "RFC {}",
    "cve": "CVE-{}",
    "ghsa": "GHSA-{}",
}


def _special(scanner: Scanner, number: int) -> Block | int | None:
    line = scanner.lines[number].strip()
    if line != ".." and not line.startswith(".. "):
        return scanner.underlined_heading(number)
    end = scanner.indented_end(number)
    if target := _TARGET.match(line):
        scanner.definitions[target[1].lower()] = target[2]
    directive = _DIRECTIVE.match(line)
    if not directive or directive[2] in _BUILD_DIRECTIVES:
        return end
    if directive[2] == "rubric":
        return Block(Shape.HEADING, number, number + 1, 9, directive[3])
    return Block(Shape.CODE if directive[2] in _CODE_DIRECTIVES else Shape.PROSE, number, end)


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
            return f"[{match['name']}]({target})" if target else match[0]
        return _interpreted(match["role"], " ".join(match["text"].split()), bool(match["link"]), definitions)

    parts = _split_code(markup.split("\n"))
    return "\n".join(part if is_code else _INLINE.sub(convert, part) for part, is_code in parts)


def _interpreted(role: str | None, text: str, is_link: bool, definitions: Mapping[str, str]) -> str:
    labelled = _LABELLED.match(text)
    label, target = (labelled[1] or labelled[2], labelled[2]) if labelled else (text, text)
    if is_link:
        url = target if "://" in target else definitions.get(target.lower().removesuffix("_"))
        return f"[{label}]({url.replace(' ', '')})" if url else label
    if template := _ROLES.get(role or ""):
        if labelled and role not in ("user", "ghuser"):
            return label
        return ", ".join(template.format(one.lstrip("#@").removeprefix("CVE-")) for one in target.split(", "))
    if not role:
        return f"`{text}`"
    return f"`{label.rpartition('.')[2].lstrip('~') if label.startswith('~') else label.lstrip('!.')}`"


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
        elif directive or line.rstrip().endswith("::"):
            margin = len(line) - len(line.lstrip(" -*+"))
            code = []
            while number < len(lines) and (not lines[number].strip() or indent_of(lines[number]) > margin):
                code.append(lines[number])
                number += 1
            if not directive:
                prose.append(line.rstrip()[:-1].removesuffix(" :"))
            parts += [("\n".join(prose), False), (_fenced(code, margin), True)]
            prose = []
        elif not line.lstrip().startswith(".. "):
            prose.append(line)
    return [*parts, ("\n".join(prose), False)]


def _fenced(code: list[str], margin: int) -> str:
    code = [line for line in code if not re.match(r" *:[\w-]+:(?: |$)", line)]
    depth = min((indent_of(line) for line in code if line.strip()), default=0)
    text = "\n".join(" " * margin + line[depth:] if line.strip() else "" for line in code).strip("\n")
    return f"{' ' * margin}````\n{text}\n{' ' * margin}````\n" if text else ""
