"""`.terraform.lock.hcl`. A provider is named without the host of its registry."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.pins import Pin, bad_line, cut_short

_PROVIDER = re.compile(r'provider\s+"((?:[^"/]+/)?[^"/]+/[^"/]+)"\s*\{')
_PUBLIC_REGISTRY = re.compile(r"registry\.(?:terraform|opentofu)\.\w+/")
_VERSION = re.compile(r'version\s*=\s*"([^"]+)"')


def read(text: str, _manifest: str | None) -> Iterator[Pin]:
    provider = version = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith(("#", "//")):
            continue
        if not provider:
            if not (opening := _PROVIDER.match(line)):
                raise bad_line(number)
            provider, version = opening[1], None
        elif found := _VERSION.match(line):
            version = found[1]
        elif line.startswith("}"):
            if not version:
                raise bad_line(number)
            yield _pin(provider, version)
            provider = None
    if provider:
        raise cut_short(f"the block of {provider} is not closed")


def _pin(address: str, version: str) -> Pin:
    """A provider from a private registry keeps its address, so that no public namesake stands in."""
    *host, namespace, kind = address.split("/")
    is_private = host and not _PUBLIC_REGISTRY.match(address)
    return Pin(f"{namespace}/{kind}", version, source=address if is_private else None)
