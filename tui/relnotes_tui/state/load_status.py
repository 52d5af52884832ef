"""What the loader has sent so far."""

import queue
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from relnotes.loading.loader import Loader
from relnotes.loading.messages import Arrived, Finished, Matched, Progress

_SECONDS_TO_WAIT = 0.25


class LoadStatus:
    """Follows one loader at a time. `progress` is None once loading is over."""

    def __init__(self, loader: Loader | None) -> None:
        self.progress = Progress("Loading") if loader else None
        self._loader = loader
        self._waiting: list[object] = []

    @property
    def is_loading(self) -> bool:
        return self.progress is not None

    def switch_to(self, loader: Loader) -> None:
        self.stop()
        self.progress, self._loader, self._waiting = Progress("Loading"), loader, []

    def wait_briefly(self) -> None:
        """Wait a moment for the first notes or an error, so that the first frame is seldom an empty one."""
        deadline = time.monotonic() + _SECONDS_TO_WAIT
        with suppress(queue.Empty):
            while self._loader and not any(isinstance(one, Arrived | Finished) for one in self._waiting[-1:]):
                self._waiting.append(self._loader.messages.get(timeout=max(0, deadline - time.monotonic())))
        if isinstance(last := next(reversed(self._waiting), None), Finished) and last.error:
            raise last.error

    def wake_with(self, callback: Callable[[], object]) -> None:
        if self._loader:
            self._loader.on_message = callback

    def news(self) -> Iterator[Arrived | Matched]:
        """New snapshots and mentions. Raises the error that ended the load, if one did."""
        while self._loader and not self._loader.messages.empty():
            self._waiting.append(self._loader.messages.get())
        messages, self._waiting = self._waiting, []
        for message in messages:
            if isinstance(message, Progress):
                self.progress = message
            elif isinstance(message, Arrived | Matched):
                yield message
            elif isinstance(message, Finished):
                self.progress = None
                if message.error:
                    raise message.error

    def wait(self) -> None:
        """Until there is news."""
        if self._loader:
            self._waiting.append(self._loader.messages.get())

    def stop(self) -> None:
        if self._loader:
            self._loader.stop()
