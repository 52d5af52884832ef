"""What the text of a package's source shows at the two ends, for uses that cannot be resolved by their types."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from relnotes.evidence.api.definitions import Resolver, has_word
from relnotes.evidence.api.source import NotFetchedError
from relnotes.evidence.api.syntax_trees import BeyondLimitError
from relnotes.evidence.code.uses import Route

T = TypeVar("T")
Files = Mapping[str, bytes]
_COMMENT = re.compile(rb"^[ \t]*(?:#(?!\[)|//|/?\*+ ).*", re.MULTILINE)  # a line that is one


class SourceDifference:
    """It reads the files that differ between the ends, and the others only to confirm that a name is gone."""

    def __init__(self, start: Resolver, target: Resolver) -> None:
        self._start, self._target = start, target

    @cached_property
    def _paths(self) -> tuple[Sequence[str], Sequence[str]]:
        """The source files at each end; none if they are too many."""
        try:
            return at_both(self._start.source_files, self._target.source_files)
        except BeyondLimitError:
            return (), ()

    @cached_property
    def _differing(self) -> tuple[list[str], list[str]]:
        old, new = self._start.source, self._target.source
        same = {path for path in self._paths[0] if old.is_same_in(new, path)}
        before, after = ([path for path in paths if path not in same] for paths in self._paths)
        return before, after

    @cached_property
    def _changed(self) -> tuple[Files, Files]:
        old, new = self._differing
        return at_both(lambda: self._start.source.read_all(old), lambda: self._target.source.read_all(new))

    @cached_property
    def _dropped(self) -> Mapping[bytes, Sequence[str]]:
        """The methods and fields that some file has lost, each with those files."""
        before, after = self._changed
        dropped = defaultdict(list)
        for path, text in before.items():
            for name in self._members_in(text) - self._members_in(after.get(path, b"")):
                dropped[name].append(path)
        return dict(dropped)

    def _members_in(self, text: bytes) -> set[bytes]:
        return {found[found.lastindex or 0] for found in self._start.MEMBERS.finditer(text)}

    def owner_that_lost(self, member: str, variable: str) -> Route | None:
        """The route to a value of the class after which a variable is named, if no class has the member any more."""
        name = member.encode()
        paths = self._dropped.get(name, ())
        routes = (self._start.instance_called(variable, path, self._changed[0][path]) for path in paths)
        route = next(filter(None, routes), None)
        return (
            route if route and self._is_nowhere(lambda text: name in text and name in self._members_in(text)) else None
        )

    def has_vanished(self, member: str) -> bool:
        """Whether the start defines this method or field, and the target nowhere has the word."""
        return member.encode() in self._dropped and self.target_lacks(member)

    @cached_property
    def _options(self) -> set[bytes]:
        pattern = self._start.OPTIONS
        return {name for text in self._changed[0].values() for name in pattern.findall(text)} if pattern else set()

    def has_lost_option(self, name: str) -> bool:
        return name.encode() in self._options and self.target_lacks(name)

    def has_left(self, word: str) -> bool:
        return self.start_has(word) and self.target_lacks(word)

    def start_has(self, word: str) -> bool:
        """Whether a file that has changed had the word."""
        return any(_has_in_code(text, word) for text in self._changed[0].values())

    def target_lacks(self, word: str) -> bool:
        return self._is_nowhere(lambda text: _has_in_code(text, word))

    def is_no_longer_called(self, method: str) -> bool:
        calls, name = (f"self.{method}(".encode(), f"this.{method}(".encode()), re.escape(method.encode())
        was_called = any(call in text for text in self._changed[0].values() for call in calls)
        return was_called and self._is_nowhere(re.compile(rb"%s\b(?<=[.'\"]%s)" % (name, name)).search)

    def is_passed(self, keyword: str, method: str) -> bool:
        """Whether the target's changed files call the method with this keyword."""
        pattern = re.compile(rb"\.%s\((?:[^()]|\([^()]*\)){0,600}?\b%s=" % (method.encode(), keyword.encode()))
        return any(map(pattern.search, self._changed[1].values()))

    def _is_nowhere(self, is_in: Callable[[bytes], object]) -> bool:
        def lack(texts: Iterable[bytes]) -> bool:
            return not any(map(is_in, texts))

        whole = self._paths[1]
        return bool(whole) and lack(self._changed[1].values()) and lack(self._target.source.read_all(whole).values())


def _has_in_code(text: bytes, word: str) -> bool:
    return has_word(text, word) and has_word(_COMMENT.sub(b"", text), word)


def at_both(at_start: Callable[[], T], at_target: Callable[[], T]) -> tuple[T, T]:
    """The target is asked even if the start lacks files, so that one round fetches for both."""
    try:
        first = at_start()
    except NotFetchedError:
        at_target()
        raise
    return first, at_target()
