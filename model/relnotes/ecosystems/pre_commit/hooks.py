"""`.pre-commit-config.yaml`. A hook is named by its repository, as owner/repo."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.pins import Pin, repository_address, version_of_ref
from relnotes.ecosystems.syntax import comment_after, parse_yaml


def read(text: str, _manifest: str | None) -> Iterator[Pin]:
    lines = text.split("\n")
    for config in filter(None, parse_yaml(text, with_places=True)):
        for entry in config["repos"] or ():
            if ":" in entry["repo"]:  # not `local`, `meta` or a folder
                address, rev = repository_address(entry["repo"]).rstrip("/"), entry["rev"]
                name = "/".join(re.split(r"[/:]", address.removesuffix(".git"))[-2:])
                yield Pin(name, version_of_ref(rev, comment_after(rev, lines)), True, address)
