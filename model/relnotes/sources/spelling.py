"""What kind of source a name stands for."""

import os
import re

from relnotes.storage.locations import typed_path


def is_remote(source: str) -> bool:
    return re.match(r"https?://|github:", source, re.IGNORECASE) is not None


def origin_of(source: str) -> str:
    """A source's lasting name: an absolute path, or a URL without credentials or query."""
    if "://" in source and is_remote(source):
        return re.sub(r"(?<=://)[^/]*@|[?#].*", "", source)
    return source if source == "-" or is_remote(source) else os.path.realpath(typed_path(source))
