"""GitHub Actions."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.registry import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.actions.lookup import ACTIONS

    return ACTIONS


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.actions import workflows

    return (Format(r"(?:\.github/workflows/[^/]+|(?:\.github/.+/)?action)\.ya?ml", workflows.read, is_part=True),)


RECORD = Ecosystem(
    "actions",
    "a GitHub action",
    _registry,
    _formats,
    is_configured_by_keys=True,
    has_moving_tags=True,
    osv_name="GitHub Actions",
)
