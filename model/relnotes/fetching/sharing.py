"""What the sources of one load share, so that each remote is asked once: clones, connections and tokens."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class Once:
    """Works out each key's value once, however many threads ask for it. An error is not kept."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._values:
                self._values[key] = make()
            value: T = self._values[key]
            return value


_loads: list[Once] = []
_clean_ups: set[Callable[[], None]] = set()


@contextmanager
def one_load() -> Iterator[None]:
    """Gather and fill within this block. At its end, the cache is pruned if anything was fetched."""
    _loads.append(load := Once())
    try:
        yield
    finally:
        _loads.remove(load)
        while _clean_ups and not _loads:
            _clean_ups.pop()()


def shared(key: Hashable, make: Callable[[], T]) -> T:
    """The load's one value for this key. Outside a load, a new one."""
    return next(reversed(_loads), Once()).get(key, make)


def after_the_load(clean_up: Callable[[], None]) -> None:
    _clean_ups.add(clean_up)
