"""The Ruby version and the licence that a gem declares. Its files are Ruby, which is never run: only literals count."""

import re

from relnotes.ecosystems.declared import Declaration, Declarers, Need, version_file

_RUBY = "Ruby"
_STRING = re.compile(r"""["']([^"']+)["']""")


def _assigned(text: str, field: str) -> list[str]:
    line = re.search(rf"^[ \t]*\w+\.{field} *=([^#\n]+)", text, re.MULTILINE)
    return _STRING.findall(line[1]) if line else []


def _gemspec(text: str) -> Declaration:
    need = Need(_RUBY, "required_ruby_version", ", ".join(_assigned(text, "required_ruby_version")))
    return Declaration((need,), " OR ".join(_assigned(text, "licenses?")), "".join(_assigned(text, "name")[:1]))


def _gemfile(text: str) -> Declaration:
    line = re.search(r"""^ruby[ (]+["']([^"'\n]+)""", text, re.MULTILINE)
    return Declaration((Need(_RUBY, "ruby", line[1] if line else ""),))


DECLARERS: Declarers = {"*.gemspec": _gemspec, "Gemfile": _gemfile, ".ruby-version": version_file(_RUBY)}
