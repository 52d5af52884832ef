"""`.terraform.lock.hcl`. A provider is named without the host of its registry."""

import re
from collections.abc import Iterator

from relnotes.lockfiles.pins import Pin, bad_line, cut_short

_PROVIDER = re.compile(r'provider\s+"(?:[^"/]+/)?([^"/]+/[^"/]+)"\s*\{')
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
            yield Pin(provider, version)
            provider = None
    if provider:
        raise cut_short(f"the block of {provider} is not closed")
