"""Index the words of the user's settings, and keep what was found in them for the next run."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from relnotes.evidence.mentions.outlines import SettingsOutline
from relnotes.evidence.user_files import UserFiles
from relnotes.storage import cache

T = TypeVar("T")

_CASELESS = bytes(byte if re.match(rb"[a-z0-9]", bytes([byte])) else 32 for byte in bytes(range(256)).lower())
_WORD = re.compile(r"[a-z0-9]+")
_MOST_OUTLINES = 8192  # in memory
FEWEST_FILES_TO_CACHE = 100  # fewer are matched as quickly as their answers are loaded


class SettingsIndex:
    """Which files have which words. A file is parsed only when a note names one of its words."""

    def __init__(self, files: UserFiles, names: Iterable[str]) -> None:
        self._read = files.read
        self.paths = list(files.by_path)
        self.files: list[str] = []  # those that hold text
        digest = hashlib.blake2b()
        for file in names:
            if data := files.read(file):
                self.files.append(file)
                digest.update(f"{file!a} {len(data)} ".encode() + data)
        self.digest = digest.digest()
        self.is_cached = len(self.files) >= FEWEST_FILES_TO_CACHE
        self._outline = lru_cache(_MOST_OUTLINES)(
            lambda file: SettingsOutline(file, (files.read(file) or b"").decode())
        )

    @cached_property
    def files_with(self) -> dict[str, list[str]]:
        """By each word, as `caseless` spells it."""
        if not self.is_cached:
            return self._indexed()
        slot = cache.slot("words", self.paths)
        return cache.cached(slot, lambda: (self.digest, self._indexed()), use_if=lambda old: old[0] == self.digest)[1]

    def _indexed(self) -> dict[str, list[str]]:
        files_with = defaultdict(list)
        for file in self.files:
            for word in set((self._read(file) or b"").translate(_CASELESS, b"-_").decode().split()):
                files_with[word].append(file)
        return dict(files_with)

    def outlines_with(self, words: Iterable[str]) -> Iterator[SettingsOutline]:
        """Those that have any of the words."""
        return map(self._outline, dict.fromkeys(file for word in words for file in self.files_with.get(word, ())))

    def outlines_with_all(self, text: str) -> Iterator[SettingsOutline]:
        """Those that have each word of the text."""
        rarest, *others = sorted((self.files_with.get(word, []) for word in _WORD.findall(text) or [""]), key=len)
        files = set(rarest).intersection(*others) if rarest and others else None
        return (self._outline(file) for file in rarest if files is None or file in files)


class Answers:
    """What one project's notes found in the settings. It holds until a file or the project's `state` changes."""

    def __init__(self, index: SettingsIndex, project_key: str, state: Callable[[], object]) -> None:
        self._slot = cache.slot("places", index.paths, project_key) if index.is_cached else None
        self._state: Callable[[], object] = lambda: (index.digest, state())
        self._has_grown = False

    @cached_property
    def _known(self) -> dict[Hashable, Any]:
        stored = self._slot and cache.recall(self._slot)
        return stored.value[1] if stored and stored.value[0] == self._state() else {}

    def to(self, question: Hashable, find: Callable[[], T]) -> T:
        if not self._slot:
            return find()
        if question not in self._known:
            self._known[question], self._has_grown = find(), True
        answer: T = self._known[question]
        return answer

    def keep(self) -> None:
        if self._slot and self._has_grown:
            self._has_grown = not cache.keep(self._slot, (self._state(), self._known))
