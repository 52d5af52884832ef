"""Tables that list changes, one to a row. Any other table is part of a note."""

import re
from collections import defaultdict
from typing import NamedTuple

from relnotes.reading.headings.titles import Title, plain_title, read_title
from relnotes.text.patterns import regex

_COLUMNS = {
    "text": r"description(?: of change)?|summary|subject|message|change|note|detail|comment|what.s new",
    "kind": r"type|kind|category",
    "scope": r"scope|area|component|module",
    "number": r"pr|pull request|issue",
    "credit": r"commit|hash|ticket|link|ref(?:erence)?|author|contributor",
    "version": r"version|release",
    "date": r"(?:release )?date|released",
}
_ROLE = regex("|".join(f"(?P<{role}>{names})s?" for role, names in _COLUMNS.items()), re.IGNORECASE)
_BAR = regex(r"(?<!\\)\|")


class Row(NamedTuple):
    item: str  # the change as a Markdown bullet
    title: Title | None


def rows_of(lines: list[str]) -> list[Row]:
    """A row for each line below the rule, or none unless every column's name belongs to a list of changes."""
    roles = [(match := _ROLE.fullmatch(plain_title(name))) and match.lastgroup for name in _cells(lines[0])]
    lists_components = {"scope", "version"} <= set(roles)
    if not all(roles) or "text" not in roles or len(set(roles)) < 2 or lists_components:
        return []
    return [_row(list(filter(None, roles)), _cells(line)) for line in lines[2:]]


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(line.strip().removeprefix("|").removesuffix("|"))]


def _row(roles: list[str], cells: list[str]) -> Row:
    found = _cells_by_role(roles, cells)
    kind, scope, text, version, date = (" ".join(found[role]) for role in ("kind", "scope", "text", "version", "date"))
    title = _release_title(version, date)
    # What the title does not hold stays in the note, in brackets.
    unread = (version, date) if not title else (version,) if title.after or title.before else ()
    asides = "".join(f" ({aside})" for aside in (*unread, *found["number"], *found["credit"]) if aside)
    return Row(f"- {_label(kind, scope)}{text}{asides}", title)


def _cells_by_role(roles: list[str], cells: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for role, cell in zip(roles + ["text"] * len(cells), cells, strict=False):  # a stray bar makes more cells
        if cell.strip("-–— "):
            found[role].append(re.sub(r"^(\[?)(?=\d{1,9}(?:\]|$))", r"\1#", cell) if role == "number" else cell)
    return found


def _release_title(version: str, date: str) -> Title | None:
    title = read_title(plain_title(f"{version} ({date})" if date else version)) if version else None
    return title if title and title.lead != "date" else None


def _label(kind: str, scope: str) -> str:
    if scope:
        return f"{kind}({scope}): " if kind else f"**{scope}:** "
    return f"{kind}: " if kind else ""
