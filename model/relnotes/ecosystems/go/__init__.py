"""Go modules."""

import re
from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.declared import Declarers
    from relnotes.ecosystems.registry import Registry


def _without_major(path: str) -> str:
    """A module's path ends in `/v2` from its second major version on, and at gopkg.in always in `.v1` or the like."""
    return re.sub(r"\.v\d+$" if path.startswith("gopkg.in/") else r"/v(?:[2-9]|[1-9]\d+)$", "", path)


def _at_release(path: str, old: str, release: str) -> tuple[str, str]:
    major = release.partition(".")[0]
    if old.endswith("+incompatible"):
        return path, f"{release}+incompatible"
    ending = f".v{major}" if path.startswith("gopkg.in/") else "" if major in ("0", "1") else f"/v{major}"
    return _without_major(path) + ending, release


def _registry() -> "Registry":
    from relnotes.ecosystems.go.lookup import GO

    return GO


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.go import go_mod

    return (Format(r"(?:go|go\.tools?|tools)\.mod", go_mod.read),)


def _declarers() -> "Declarers":
    from relnotes.ecosystems.go.declared import DECLARERS

    return DECLARERS


RECORD = Ecosystem(
    "go",
    "a Go module",
    _registry,
    _formats,
    declarers=_declarers,
    language="Go",
    normalised=str,
    without_major=_without_major,
    at_release=_at_release,
    osv_name="Go",
    manifests=("go.mod",),
)
