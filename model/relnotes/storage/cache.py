"""Values and files that can be rebuilt. Any trouble here costs time and nothing else.

A finished file is sealed by a modification time that follows from its size. Whatever else writes to it breaks the
seal, so damage shows without reading the file. Its access time says when it was last used.
"""

import hashlib
import math
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from relnotes import about
from relnotes.storage import locations
from relnotes.storage.atomic import replacing

T = TypeVar("T")

SIZE_BOUND = 1024 * 1024 * 1024
_ABANDONED_AFTER = 3600
_written = threading.Event()
_reading_program = threading.Lock()


class CachedValue(NamedTuple):
    value: Any
    stored_at: float

    @property
    def age(self) -> float:
        """In seconds. A value from the future, after the clock was set back, counts as old."""
        return age if (age := time.time() - self.stored_at) >= 0 else math.inf


def slot(kind: str, *key: object, any_version: bool = False) -> Path:
    """Where the thing with this key is kept. Unless `any_version`, a changed program finds nothing there."""
    with _reading_program:  # or each of a load's threads would read it
        program = any_version or _program()
    digest = hashlib.blake2b(ascii((key, program)).encode(), digest_size=16).hexdigest()
    return locations.cache_dir() / f"{digest}.{kind}"


def cached(
    path: Path,
    make: Callable[[], T],
    *,
    refresh: bool = False,
    max_age: float = math.inf,
    use_if: Callable[[T], object] = lambda value: True,
    keep_if: Callable[[T], object] = lambda value: True,
) -> T:
    """The value in this slot, or else what `make` returns, which is then stored. It must be fit for pickling."""
    if not refresh and (stored := recall(path)) and stored.age <= max_age and use_if(stored.value):
        value: T = stored.value
    elif keep_if(value := make()):
        keep(path, value)
    return value


def recall(path: Path) -> CachedValue | None:
    try:
        return CachedValue(*pickle.loads(path.read_bytes())) if is_intact(path) else None
    except Exception:  # damaged data, or a class that another version had, can raise anything
        return None


def keep(path: Path, value: object) -> bool:
    return fill(path, lambda draft: draft.write_bytes(pickle.dumps((value, time.time()))))


def is_intact(path: Path) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    if status.st_mtime != _seal(status.st_size) or not os.access(path, os.R_OK):
        return False
    with suppress(OSError):
        os.utime(path, (time.time(), status.st_mtime))
    return True


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if is_intact(path) else None
    except OSError:
        return None


def write(path: Path, data: bytes) -> bool:
    return fill(path, lambda draft: draft.write_bytes(data))


def fill(path: Path, writer: Callable[[Path], object]) -> bool:
    """Let `writer` make the file. Returns whether it is now in the cache."""
    _written.set()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may hold a private repository's notes
        with replacing(path) as draft:
            writer(draft)
            os.utime(draft, (time.time(), _seal(draft.stat().st_size)))
    except OSError:
        return False
    return True


def discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def prune_if_written() -> None:
    """For the end of a load."""
    if _written.is_set():
        _written.clear()
        prune()


def prune(bound: int = SIZE_BOUND) -> None:
    """Drop what a killed loader left behind, and the least recently used files beyond the bound."""
    files = []
    with suppress(OSError), os.scandir(locations.cache_dir()) as entries:
        for entry in entries:
            with suppress(OSError):
                files.append((entry.stat(), Path(entry.path)))
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_atime):
        if (path.suffix in (".tmp", ".snapshot") and time.time() - status.st_ctime > _ABANDONED_AFTER) or (
            total := total + status.st_size
        ) > bound:
            discard(path)


def _seal(size: int) -> int:
    return 1_000_000_000 + 2 * (size % 100_000_007)  # even, because FAT keeps times to two seconds


@cache
def _program() -> tuple[object, ...]:
    """The version, and the state of all the model's code, so that a checkout never reads a stale result."""
    times = hashlib.blake2b(ascii(sorted(_source_times(Path(about.__file__).parent))).encode()).hexdigest()
    return about.__version__, sys.version_info[:2], sys.byteorder, times


def _source_times(folder: Path | str) -> Iterator[int]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield entry.stat().st_mtime_ns
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _source_times(entry.path)
