"""Where a pinned package comes from, and whether that has changed."""

import re

from relnotes.ecosystems.pins import Pin
from relnotes.ecosystems.record import Ecosystem
from relnotes.text.cleaning import one_line

_BEFORE_HOST = re.compile(r"^(?:[\w+]+://)?(?:[^/@]*@)?")


def package_key(ecosystem: Ecosystem, name: str) -> str:
    """The same for each spelling of a package, and for each of its major versions."""
    return ecosystem.normalised(ecosystem.without_major(name))


def changed_origin(ecosystem: Ecosystem, old: Pin, new: Pin) -> tuple[str, str] | None:
    """Both origins as they are shown, if the new pin comes from another registry or repository."""
    if old.commit and old.commit == new.commit:
        return None  # the same code, as when a repository is renamed
    if package_key(ecosystem, old.name) != package_key(ecosystem, new.name):
        return old.name, new.name
    before, after = (pin.source or pin.registry for pin in (old, new))
    if not (old.source or new.source) and (before is None or after is None):
        return None  # one side does not say
    if _plain(ecosystem, before or "") == _plain(ecosystem, after or ""):
        return None
    return one_line(before or "the default registry", 200), one_line(after or "the default registry", 200)


def _plain(ecosystem: Ecosystem, address: str) -> str:
    """The same for each spelling of an address, and empty for the built-in registry."""
    plain = _BEFORE_HOST.sub("", address.lower()).replace(":", "/").rstrip("/")
    plain = re.sub(r"\.git(?=#|$)", "", plain)
    return "" if plain in ecosystem.public_registries else plain
