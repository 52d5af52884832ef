"""The Go version that a module declares."""

import re

from relnotes.ecosystems.declared import Declaration, Declarers, Need, version_file

_GO = "Go"


def _go_mod(text: str) -> Declaration:
    line = re.search(r"^go[ \t]+(\d[\d.]*)", text, re.MULTILINE)
    return Declaration((Need(_GO, "go", line[1] if line else ""),))


DECLARERS: Declarers = {"go.mod": _go_mod, ".go-version": version_file(_GO)}
