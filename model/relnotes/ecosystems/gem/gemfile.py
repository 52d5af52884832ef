"""`Gemfile.lock`, and the Ruby files that declare gems. A gem under PATH is the project's own."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import Pin, Wish, bad_line, commit_in, cut_short, repository_address

_GEM = re.compile(r" {4}(\S+) \((\d[^-)]*)(?:-[^)]+)?\)")  # "    nib (1.17.2-x86_64-linux)", once for each platform
_NAME = re.compile(r" *([^\s!(]*)")
_DECLARED = re.compile(r"""^[^#\n]*?\b(?:gem|add_\w*dependency)[ (]+["']([\w.-]+)["']([^#\n]*)""", re.MULTILINE)
_SOURCE = re.compile(r"""^[ \t]*source[ (]+["']([^"'\s]+)""", re.MULTILINE)
_RANGE = re.compile(r"""["']([~<>=! ]*\d[\w.]*)["']|\b(?:git|github|branch|tag|ref|source)(?::| *=>) *["']([^"']+)""")


def read(text: str, _beside: Beside) -> Iterator[Pin | Wish]:
    graph, sections, fields, number = Graph(), [""], dict[str, str](), None
    graph.knows_direct = True
    for line_number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        indent, section, name = len(line) - len(line.lstrip()), sections[-1], _NAME.findall(line)[0]
        if line and not indent:
            sections.append(line)
            fields, number = {}, None
        elif (section, indent) in (("DEPENDENCIES", 2), ("PATH", 6)):
            graph.ask(".", name, name, is_dev=None)
        elif indent == 2:
            fields[name] = line.partition(": ")[2]
        elif (section, indent) == ("PATH", 4):
            graph.add_own(name)
        elif section in ("GEM", "GIT") and indent == 4:
            if not (gem := _GEM.fullmatch(line)):
                raise bad_line(line_number)
            number = graph.add(_pin(gem[1], gem[2], section, fields), name)
        elif indent == 6 and number is not None:
            graph.link(number, name, name)
    if "DEPENDENCIES" not in sections:
        raise cut_short("it has no DEPENDENCIES")
    return graph.entries()


def read_manifest(text: str, _beside: Beside) -> Iterator[Wish]:
    """A `Gemfile` or a gemspec. Code is never run, so a pattern must do."""
    sources = " ".join(dict.fromkeys(_SOURCE.findall(text))) or None
    for name, rest in _DECLARED.findall(text):
        wish = ", ".join(map("".join, _RANGE.findall(rest)))
        exact = re.fullmatch(r"(?:= *)?(\d[\w.]*)", wish)
        if not re.search(r"\bpath\b", rest):
            yield Wish(name, wish or "*", exact=exact[1] if exact else None, registry=sources)


def _pin(name: str, version: str, section: str, fields: dict[str, str]) -> Pin:
    if section == "GEM":
        return Pin(name, version, registry=fields.get("remote:"))
    return Pin(name, version, source=repository_address(fields["remote:"]), commit=commit_in(fields.get("revision:")))
