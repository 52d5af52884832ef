"""Unpack gzip, within the size limit."""

import gzip
import io
import zlib

from relnotes.errors import SourceError
from relnotes.fetching.request import SIZE_LIMIT, too_large


def is_compressed(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def unpacked(data: bytes, name: str) -> bytes:
    if is_compressed(data):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(SIZE_LIMIT + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise SourceError(f"Cannot unpack {name}: {error}. Download it again.") from None
    if len(data) > SIZE_LIMIT:
        raise too_large()
    return data
