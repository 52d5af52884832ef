"""One requirement as PEP 508 writes it, or as Poetry and Pipenv do."""

import re
from typing import Any

from relnotes.ecosystems.pins import Wish, without_v
from relnotes.ecosystems.pypi import python_name

NAME = r"(?P<name>[A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?"  # quill[ink]
CLAUSE = r"(?:===?|[<>]=?|[~!]=)\s*[\w.*+!${}-]+"  # >=1.2

_REQUIREMENT = re.compile(
    rf"{NAME}(?:(?P<address>@\s*\S+)\s*|\(?(?P<range>(?:{CLAUSE}\s*(?:,\s*|(?=[);]|$)))*)\)?\s*)(?:;.*)?"
)
_EXACT = re.compile(r"(?:^|,)===?([\w.+!-]+)(?:,|$)")
_LONGEST = 2000
_PLACE_KEYS = ("git", "url", "file", "source", "index", "branch", "tag", "rev", "ref")


def wish_of(line: str, is_dev: bool | None = None) -> Wish:
    """A requirement without its extras and markers. A line that is none gives a wish with no name."""
    match = _REQUIREMENT.fullmatch(line.strip()[:_LONGEST])
    if not match:
        return Wish("", line.strip())
    text = match["address"] or "".join(match["range"].split()) or "*"
    exact = None if match["address"] else _EXACT.search(text)
    return Wish(python_name(match["name"]), text, is_dev, without_v(exact[1]) if exact else None)


def wishes_of_table(table: dict[str, Any], is_dev: bool | None) -> list[Wish]:
    """`quill = "^1.2"` or `quill = { version = "^1.2" }`, or a list of those. A folder is the user's own."""
    wishes = []
    for name, value in table.items():
        for one in value if isinstance(value, list) else [value]:
            fields = one if isinstance(one, dict) else {"version": one}
            text = " ".join(fields[key] for key in ("version", *_PLACE_KEYS) if key in fields)
            if name != "python" and "path" not in fields:
                exact = re.fullmatch(r"(?:==)?(\d[\w.+!-]*)", text)
                wishes.append(Wish(python_name(name), text or "*", is_dev, exact[1] if exact else None))
    return wishes
