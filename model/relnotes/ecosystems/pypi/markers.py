"""Whether two environment markers (PEP 508) hold on a common platform."""

import re
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

from packaging.markers import Marker

_SYSTEMS = (("linux", "Linux", "posix"), ("darwin", "Darwin", "posix"), ("win32", "Windows", "nt"), ("", "", "posix"))
_INTERPRETERS = (("cpython", "CPython"), ("pypy", "PyPy"))
_PYTHON = re.compile(r"""["']([23])\.(\d{1,3})(?:\.(\d{1,3}))?""")
_MACHINE = re.compile(r"""platform_machine *[=!]= *["']([^"']+)""")
_GROUP = re.compile(r"""(?:extra *== *["']|["'](?=[\w.-]+["'] in (?:extras|dependency_groups)))([\w.-]+)""")


@cache
def overlap(one: str, other: str) -> bool:
    """The platforms that are tried lie on each side of the bounds that the markers name. An empty marker is true."""
    with suppress(ValueError, LookupError, RecursionError):  # a marker that is not understood may hold anywhere
        markers = [Marker(text) for text in (one, other) if text]
        return any(all(marker.evaluate(place) for marker in markers) for place in _platforms(f"{one} {other}"))
    return True


def _platforms(text: str) -> list[dict[str, Any]]:
    pythons = {(3, 0, 0), (2, 7, 0)}
    for major, minor, patch in (map(int, found) for found in (one.groups("0") for one in _PYTHON.finditer(text))):
        pythons |= {(major, minor, patch), (major, minor, patch + 1), (major, minor + 1, 0)}
    systems = _SYSTEMS if re.search("sys_platform|platform_system|os_name", text) else _SYSTEMS[:1]
    interpreters = _INTERPRETERS if "implementation" in text else _INTERPRETERS[:1]
    choices = product(pythons, systems, interpreters, {"", *_MACHINE.findall(text)}, {"", *_GROUP.findall(text)})
    return [
        {
            "python_version": "{}.{}".format(*python),
            "python_full_version": "{}.{}.{}".format(*python),
            **dict(zip(("sys_platform", "platform_system", "os_name"), system, strict=True)),
            **dict(zip(("implementation_name", "platform_python_implementation"), interpreter, strict=True)),
            "platform_machine": machine,
            "extra": group,
            **{key: frozenset({group}) for key in ("extras", "dependency_groups")},
        }
        for python, system, interpreter, machine, group in choices
    ]
