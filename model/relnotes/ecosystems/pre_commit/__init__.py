"""pre-commit hooks."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.registry import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.pre_commit.lookup import PRE_COMMIT

    return PRE_COMMIT


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.pre_commit import hooks

    return (Format(r"\.pre-commit-config\.ya?ml", hooks.read),)


RECORD = Ecosystem(
    "pre-commit",
    "a pre-commit hook",
    _registry,
    _formats,
    is_configured_by_keys=True,
)
