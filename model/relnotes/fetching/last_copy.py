"""The one rule for when a copy from an earlier run stands in for a remote's answer."""

import copyreg
from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.storage import cache

T = TypeVar("T")


class NoCopyError(SourceError):
    """Offline, and never fetched."""

    def __init__(self, shown: str) -> None:
        super().__init__(f"There is no copy of {shown} yet. Run once without --offline.")


class RefusedError(SourceError):
    """The remote answered, and said no. If that is final, as a 404 is, a copy would only hide it."""

    is_final = True

    def __reduce__(self) -> tuple[object, ...]:
        """Lets a subclass be cached, whatever arguments it takes."""
        return copyreg.__newobj__, (type(self), *self.args), self.__dict__  # type: ignore[attr-defined]


class RemoteAnswer(NamedTuple, Generic[T]):
    value: T
    copied: float | None = None  # when it was fetched, if it is a copy that stands in
    outage: SourceError | None = None  # why the copy stands in, unless for --offline


def answer_or_last_copy(
    slot: Path,
    shown: str,
    request: Request,
    ask: Callable[[T | None], T],
    is_current: Callable[[T, float], object] = lambda copy, age: False,
) -> RemoteAnswer[T]:
    """Ask a remote, and keep its answer in `slot`. `ask` is given the last copy, and raises on a bad answer.

    The copy stands in offline, and after any `SourceError` but a final refusal. Nothing that is raised replaces it.
    If `is_current` holds for the copy and its age in seconds, the remote is not asked, unless for --refresh.
    """
    stored = cache.recall(slot)
    copy = stored if stored and not isinstance(stored.value, RefusedError) else None
    if copy and not request.refresh and is_current(copy.value, copy.age):
        return RemoteAnswer(copy.value)
    if request.offline:
        if not copy:
            raise stored.value if stored else NoCopyError(shown)
        return RemoteAnswer(copy.value, copy.stored_at)
    try:
        value = ask(copy.value if copy else None)
    except SourceError as error:
        is_final = isinstance(error, RefusedError) and error.is_final
        if copy and not is_final:
            return RemoteAnswer(copy.value, copy.stored_at, error)
        if is_final and not copy:
            cache.keep(slot, error)  # so that --offline knows as much as this run
        raise
    cache.keep(slot, value)
    return RemoteAnswer(value)
