"""npm packages."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.ecosystem import Registry


def _registry() -> "Registry":
    from relnotes.ecosystems.npm.lookup import NPM

    return NPM


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.npm import package_lock, pnpm, yarn

    return (
        Format(r"(?:package-lock|npm-shrinkwrap)\.json", package_lock.read, "package.json"),
        Format(r"pnpm-lock\.yaml", pnpm.read),
        Format(r"yarn\.lock", yarn.read, "package.json"),
    )


RECORD = Ecosystem(
    "npm",
    "an npm package",
    _registry,
    _formats,
    language="JavaScript",
    normalised=str,
    osv_name="npm",
    manifests=("package.json", "deno.json"),
)
