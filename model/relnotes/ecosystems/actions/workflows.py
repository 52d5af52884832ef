"""`uses:` in GitHub's workflows and composite actions. An action is named by its repository."""

import re
from collections.abc import Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.pins import Dependent, Pin, Wish, pin_at_ref
from relnotes.ecosystems.syntax import YamlText, comment_after, parse_yaml

# ink/quill@v1 or ink/quill/folder@v1, but not ./folder or docker://image
_ACTION = re.compile(r"(?P<repository>\w[\w-]*/[\w.-]+)(?:/[^@\s]*)?@(?P<ref>\S+)")
_DATA = ("with", "env", "strategy", "secrets", "outputs")  # a key named `uses` in these is the user's own


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    is_dev = ".github/" in beside.path or None  # an action elsewhere may be the product
    lines = text.split("\n")
    for job, used in _uses(parse_yaml(text, with_places=True), "", set()):
        if action := _ACTION.fullmatch(used.strip()):
            pin = pin_at_ref(action["repository"], action["ref"], comment_after(used, lines))
            # It is known without its owner, so that a move to a fork is seen. Jobs may move one at a time.
            dependents = frozenset(Dependent(one, "", pin.name.lower().partition("/")[2]) for one in (".", job))
            yield pin._replace(direct=True, is_dev=is_dev, dependents=dependents)
        elif not used.startswith(("./", "$/")):
            yield Wish("", str(used))


def _uses(value: Any, job: str, seen: set[int]) -> Iterator[tuple[str, YamlText]]:
    """Each `uses` with the name of its job. Aliases share their values, so each is visited once."""
    if isinstance(value, str) or id(value) in seen:
        return
    seen.add(id(value))
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if key == "uses" and isinstance(inner, YamlText):
            yield job, inner
        elif key == "jobs" and isinstance(inner, dict):  # a job may be named `env`
            for name, steps in inner.items():
                yield from _uses(steps, str(name), seen)
        elif key not in _DATA:
            yield from _uses(inner, job, seen)
