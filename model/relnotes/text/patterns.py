"""Regular expressions that are compiled on first use.

There are hundreds, one changelog needs few of them, and compiling them all would delay its first notes.
"""

import re
from typing import AnyStr, cast


class _Lazy:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern = source
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Called once for each method, which is then as quick as the compiled pattern's own."""
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`. Call the result's own methods: the functions of `re` do not accept it."""
    return cast("re.Pattern[AnyStr]", _Lazy(source, flags))
