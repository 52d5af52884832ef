"""Python packages."""

import re
from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.ecosystem import Registry


def python_name(name: str) -> str:
    """A name as PEP 503 normalises it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _registry() -> "Registry":
    from relnotes.ecosystems.pypi.lookup import PYPI

    return PYPI


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.pypi import pipfile, poetry, pylock, requirements, uv

    return (
        Format(r"uv\.lock", uv.read),
        Format(r"poetry\.lock", poetry.read, "pyproject.toml"),
        Format(r"pylock(?:\.[^./]+)?\.toml", pylock.read, "pyproject.toml"),
        Format(r"Pipfile\.lock", pipfile.read, "Pipfile"),
        Format(r"(?i:requirements/[^/]+|[^/]*requirements[^/]*)\.txt", requirements.read, "{stem}.in", is_part=True),
    )


RECORD = Ecosystem(
    "pypi",
    "a Python package",
    _registry,
    _formats,
    language="Python",
    normalised=python_name,
    scheme="pep440",
    osv_name="PyPI",
    manifests=("pyproject.toml", "setup.py", "setup.cfg"),
)
