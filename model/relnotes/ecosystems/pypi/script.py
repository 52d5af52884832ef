"""The dependencies in the header of a Python script (PEP 723)."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.pins import Wish
from relnotes.ecosystems.pypi.requirement import wish_of, wishes_of_table
from relnotes.ecosystems.syntax import parse_toml

_HEADER = re.compile(r"^# /// script *\n((?:#(?: .*)?\n)+?)# /// *$", re.MULTILINE)
_ADDRESS = re.compile(r"""\w+://[^\s"']+""")


def read(text: str, beside: Beside) -> Iterator[Wish]:
    """A package that has a source of its own gets no exact version, so that its name is not looked up elsewhere."""
    header = _HEADER.search(text)
    settings = parse_toml(re.sub(r"(?m)^# ?", "", header[1])) if header else {}
    tools = settings.get("tool", {})
    sources = wishes_of_table(tools.get("uv", {}).pop("sources", {}), None)
    indexes = _ADDRESS.findall(str(tools))
    is_apart = f"{beside.path}.lock" not in beside.side.files
    for wish in (*map(wish_of, settings.get("dependencies", ())), *sources):
        is_elsewhere = any(wish.name == one.name for one in sources)
        yield wish._replace(
            exact=None if is_elsewhere else wish.exact, is_apart=is_apart, registry=" ".join(indexes) or None
        )
    yield from (Wish("", f"the index {address}") for address in indexes if is_apart)
