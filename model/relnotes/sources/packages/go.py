"""Go modules: the module path, else what Go recorded, Go itself, or the page that the path leads to."""

import re

from relnotes.sources.packages.addresses import is_forge
from relnotes.sources.packages.ecosystem import Ecosystem, Links, Lookup

_MAJOR = re.compile(r"(?:^|/)v(?:[2-9]|[1-9]\d+)$")  # the /v2 that ends a path is usually no folder


def _known(lookup: Lookup) -> Links | None:
    parts = lookup.name.split("/")
    marked = next((index + 1 for index, part in enumerate(parts) if part.endswith(".git")), None)
    if length := marked or (3 if is_forge(parts[0]) else None):
        return _links(f"https://{'/'.join(parts[:length])}", "/".join(parts[length:]))
    return None


def _links(url: str, folder: str) -> Links:
    return Links((url,), folder=_MAJOR.sub("", folder.strip("/")))


GO = Ecosystem(r"[a-z0-9][a-z0-9-]*(?:\.[a-z0-9-]+)+(?:/[\w~][\w.~+-]*)*", "HOST/OWNER/REPO", _known, normalised=str)
