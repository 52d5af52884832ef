"""Hooks of pre-commit: they are named by their repository, with or without its host."""

from relnotes.ecosystems.addresses import expanded
from relnotes.ecosystems.registry import Links, Lookup, Registry


def _named(lookup: Lookup) -> Links:
    has_host_only = ":" not in lookup.name and "." in lookup.name.partition("/")[0]
    return Links((f"https://{lookup.name}" if has_host_only else expanded(lookup.name),))


PRE_COMMIT = Registry(r"\w[\w.@:~+-]*/[\w.@:~+/-]+", "OWNER/REPO", _named)
