"""Spellings that the lockfiles of npm, pnpm and Yarn share."""

import re

from relnotes.ecosystems.pins import repository_address

_GIT = re.compile(r"git[+:@]|ssh:|https:[^#]*(?:\.git(?:#|$)|#commit=)")
_ON_GITHUB = re.compile(r"(?:github:|https://codeload\.github\.com/)([\w.-]+/[\w.-]+)")


def split_at_version(descriptor: str) -> tuple[str, str]:
    """`@lamps/wick@npm:^3` gives ("@lamps/wick", "npm:^3")."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def git_source(resolved: str) -> str | None:
    """The repository, if a package was resolved to one and not to a registry's archive."""
    if short := _ON_GITHUB.match(resolved):
        return f"https://github.com/{short[1]}"
    return repository_address(resolved) if _GIT.match(resolved) else None
