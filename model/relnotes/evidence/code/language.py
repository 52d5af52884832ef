"""What each language's module provides."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from relnotes.evidence.code.tracing import Tracer


class Language(NamedTuple):
    name: str  # as the records of ecosystems have it
    grammars: Mapping[str, str]  # by suffix, as in {".go": "tree_sitter_go.language"}
    tracer: "type[Tracer]"
    imports: re.Pattern[bytes]  # finds all text that may name an import, so that most files need no parsing
    spellings: Callable[[str], Iterable[str]]  # the libraries that a package of this name may be
    handlers: re.Pattern[bytes] | None = None  # finds a web handler, whose file counts even without an import
    follows_own_imports: bool = False  # whether its tracer asks what the user's other files hand on
    script_of: Callable[[bytes, str], bytes] = lambda data, suffix: data  # the code in a file with this suffix
