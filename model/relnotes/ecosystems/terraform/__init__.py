"""Terraform providers."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.registry import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.terraform.lookup import TERRAFORM

    return TERRAFORM


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.terraform import providers

    return (
        Format(r"\.terraform\.lock\.hcl", providers.read),
        Format(r"[^/]+\.(?:tf|tofu)|terragrunt\.hcl", providers.read_module, is_manifest=True),
    )


RECORD = Ecosystem(
    "terraform",
    "a Terraform provider",
    _registry,
    _formats,
    is_configured_by_keys=True,
)
