"""npm packages."""

from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.declared import Declarers
    from relnotes.ecosystems.registry import Registry

_CHECKSUMS = (
    r'"(?:[^"\n]*node_modules/)?([^"\n]+)": \{\s*"version": "([^"]+)",\s*'  # npm; an archive from git is made anew
    r'(?:"resolved": "(?!git)[^"]*",\s*)?"integrity": "[^"]*?(sha512-[^"]+)',
    r"\n  '?/?([^\s']+)'?:\n    resolution: \{integrity: (sha512-[^,}]+)",  # pnpm
    r'(?m)^"?(@?[^\s@]+)@.*:\n  version "(.+)"\n  resolved "(?!git).*\n  integrity .*?(sha512-[^\s"]+)',  # Yarn 1
    r'": \["([^"]+)", .*"(sha512-[^"]+)"\]',  # Bun
)


def _registry() -> "Registry":
    from relnotes.ecosystems.npm.lookup import NPM

    return NPM


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.npm import bun, package_json, package_lock, pnpm, yarn

    return (
        Format(r"(?:package-lock|npm-shrinkwrap)\.json", package_lock.read),
        Format(r"pnpm-lock\.yaml", pnpm.read),
        Format(r"yarn\.lock", yarn.read),
        Format(r"bun\.lock", bun.read),
        Format(r"package\.json", package_json.read, is_manifest=True),
        Format(r"pnpm-workspace\.yaml", pnpm.read_catalogs, is_manifest=True),
    )


def _declarers() -> "Declarers":
    from relnotes.ecosystems.npm.declared import DECLARERS

    return DECLARERS


RECORD = Ecosystem(
    "npm",
    "an npm package",
    _registry,
    _formats,
    checksums=_CHECKSUMS,
    declarers=_declarers,
    language="JavaScript",
    normalised=str,
    public_registries=("registry.npmjs.org", "registry.npmjs.com", "registry.yarnpkg.com"),
    osv_name="npm",
    manifests=("package.json", "deno.json"),
)
