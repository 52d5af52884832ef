"""Load in a child process, so that neither parsing nor the network ever holds up a key."""

import pickle
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from relnotes.errors import RelnotesError, SourceError
from relnotes.loading import processes
from relnotes.loading.messages import Finished, Progress
from relnotes.sources.request import Request


class Loader:
    """Starts at once. Its messages are `Progress`, `Loaded`, `Mentions` and, at last, `Finished`."""

    def __init__(self, request: Request, match: tuple[str, ...] = (), name: str | None = None) -> None:
        self.messages: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.on_message: Callable[[], object] = lambda: None
        self._child = processes.start("relnotes.loading.loader", "serve")
        threading.Thread(target=self._converse, args=(request, match, name), daemon=True).start()

    def stop(self) -> None:
        self.on_message = lambda: None
        self._child.kill()
        self._child.wait()

    def _converse(self, request: Request, match: tuple[str, ...], name: str | None) -> None:
        assert self._child.stdout
        message: object = None
        with suppress(OSError), self._child:
            processes.send(self._child, (request, match, name))
            while not isinstance(message, Finished):
                try:
                    message = pickle.load(self._child.stdout)
                except (EOFError, pickle.UnpicklingError):
                    message = Finished(SourceError("Loading stopped unexpectedly. Run with --format text to see why."))
                self.messages.put(message)
                self.on_message()


def serve() -> None:
    """The child's side."""
    request, match, name = processes.receive()
    from relnotes.catalog.catalog import Catalog
    from relnotes.loading.load import load

    try:
        _send(loaded := load(request, name, _send, show=_send))
        if match:
            from relnotes.mentions.matching import find_mentions

            _send(find_mentions(Catalog(loaded.stored), match, _report_matching))
    except RelnotesError as error:
        _send(Finished(error))
    else:
        _send(Finished())


def _report_matching(done: int, total: int) -> None:
    _send(Progress(f"Matching {done:,} of {total:,} files", done / total))


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()
