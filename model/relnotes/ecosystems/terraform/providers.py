"""`.terraform.lock.hcl`, and the modules that ask for providers. A provider's name lacks its registry's host."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.beside import Beside
from relnotes.ecosystems.pins import Dependent, Pin, Wish, bad_line, cut_short

_PROVIDER = re.compile(r'provider\s+"((?:[^"/]+/)?[^"/]+/[^"/]+)"\s*\{')
_PUBLIC_REGISTRY = re.compile(r"registry\.(?:terraform|opentofu)\.\w+/")
_VERSION = re.compile(r'version\s*=\s*"([^"]+)"')
_BLOCK = re.compile(r"^(module|terraform)[^\n{]*\{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_REQUIRED = re.compile(r"([\w-]+)\s*=\s*\{([^{}]*)\}")  # ink = { source = "desk/ink", version = "~> 2.0" }
_FIELD = re.compile(r'(?:^|[,{])\s*(source|version)\s*=\s*("[^"\n]*"|[\w.]+)', re.MULTILINE)


def read(text: str, _beside: Beside) -> Iterator[Pin]:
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


def read_module(text: str, _beside: Beside) -> Iterator[Wish]:
    """The providers and modules that a `.tf` file asks for. No lockfile holds a module."""
    for kind, body in _BLOCK.findall(text):
        for name, entry in _REQUIRED.findall(body) if kind == "terraform" else ():
            if "version" in (fields := _fields(entry)):
                provider = "/".join(fields.get("source", f"hashicorp/{name}").lower().split("/")[-2:])
                exact = re.fullmatch(r"(?:= *)?(\d+\.\d+\.\d+)", fields["version"])
                yield Wish(provider, fields["version"], exact=exact[1] if exact else None)
        fields = _fields(re.sub(r"(?s)\{.*?\}", "", body))
        address, _, ref = fields.get("source", ".").partition("?")
        if not address.startswith((".", "$")):
            yield Wish(address, fields.get("version") or ref or "*", is_apart=True)


def _fields(block: str) -> dict[str, str]:
    return {key: value.strip('"') for key, value in reversed(_FIELD.findall(block))}


def _pin(address: str, version: str) -> Pin:
    """A provider from a private registry keeps its address, so that no public namesake stands in."""
    *host, namespace, kind = address.split("/")
    is_private = host and not _PUBLIC_REGISTRY.match(address)
    return Pin(
        f"{namespace}/{kind}",
        version,
        source=address if is_private else None,
        dependents=frozenset({Dependent(".", "", kind)}),
    )
