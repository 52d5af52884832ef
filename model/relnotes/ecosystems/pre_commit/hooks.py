"""`.pre-commit-config.yaml`. A hook is named by its repository, as owner/repo."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.pins import Dependent, Pin, Wish, pin_at_ref, repository_address
from relnotes.ecosystems.syntax import comment_after, parse_yaml

_BEFORE_RANGE = re.compile(r"(?<=.)(?=[@=<>~!])")  # nib==1.0, @lamps/wick@3


def read(text: str, _beside: Beside) -> Iterator[Pin | Wish]:
    lines = text.split("\n")
    for config in filter(None, parse_yaml(text, with_places=True)):
        for entry in config["repos"] or ():
            hooks = entry.get("hooks") or ()
            for written in (one for hook in hooks for one in hook.get("additional_dependencies") or ()):
                name, *wish = _BEFORE_RANGE.split(written, maxsplit=1)
                yield Wish(name.strip(), "".join(wish) or "*", is_dev=True, is_apart=True)
            if ":" in entry["repo"]:  # not `local`, `meta` or a folder
                address, rev = repository_address(entry["repo"]).rstrip("/"), entry["rev"]
                name = "/".join(re.split(r"[/:]", address.removesuffix(".git"))[-2:])
                # It is known by its hooks too, so that a move to another repository is seen.
                names = (name.lower(), *(hook.get("id", "") for hook in hooks))
                dependents = frozenset(Dependent(".", "", str(one)) for one in names)
                pin = pin_at_ref(name, rev, comment_after(rev, lines))
                yield pin._replace(direct=True, source=address, is_dev=True, dependents=dependents)
