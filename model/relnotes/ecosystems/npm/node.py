"""Spellings that the lockfiles of npm, pnpm, Yarn and Bun share."""

import re
from urllib.parse import unquote

from relnotes.ecosystems.pins import Pin, archive_place, commit_in, repository_address

GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
OWN = re.compile(r"(?:workspace|link|portal):|file:(?!.*\.(?:tgz|tar\.gz)\b)")  # a folder, and no archive

_GIT = re.compile(r"git[+:@]|ssh:|https:[^#]*(?:\.git(?:#|$)|#commit=)")
_ON_GITHUB = re.compile(
    r"(?:github:|https://codeload\.github\.com/|https://github\.com/(?=[^/]+/[^/]+/(?:archive|tarball)/))([\w.-]+/[\w.-]+)"
)


def split_at_version(descriptor: str) -> tuple[str, str]:
    """`@lamps/wick@npm:^3` gives ("@lamps/wick", "npm:^3")."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def resolved_pin(name: str, version: str, resolved: str) -> Pin:
    """A pin with the repository or the registry that its resolved address names."""
    if short := _ON_GITHUB.match(resolved):
        commit = commit_in(re.sub(r"(?:\.tar\.gz)?(?:(?<=\w{40})#\w+)?$", "", resolved))  # Yarn adds a checksum
        return Pin(name, version, source=f"https://github.com/{short[1]}", commit=commit)
    if _GIT.match(resolved):
        return Pin(name, version, source=repository_address(resolved), commit=commit_in(resolved))
    if not resolved.startswith(("http:", "https:", "file:")):
        return Pin(name, version)
    # A registry serves REGISTRY/NAME/-/FILE, and GitHub's REGISTRY/download/NAME/VERSION/HASH.
    address = unquote(resolved)
    ends = (address.find(f"/{name}/-/"), address.find(f"/download/{name}/"), address.find(f"/{name}/download/"))
    return Pin(
        name, version, registry=next((address[:end] for end in ends if end > 0), archive_place(address, version))
    )
