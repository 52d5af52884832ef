"""Load in a child process, so that neither parsing nor the network ever holds up a key.

The two talk in pickles over the child's standard streams. The child ends as soon as its input closes, which the
system sees to even if the parent is killed.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from relnotes.errors import RelnotesError, SourceError
from relnotes.sources.document import Request


@dataclass(frozen=True, slots=True)
class Finished:
    """The last message."""

    error: RelnotesError | None = None


class Loader:
    """Starts at once. Its messages are `Progress`, `Loaded`, `Mentions` and, at last, `Finished`."""

    def __init__(self, request: Request, match: tuple[str, ...] = ()) -> None:
        self.messages: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.on_message: Callable[[], object] = lambda: None
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", "from relnotes.background import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            close_fds=False,  # a source such as <(command) is one of our descriptors
        )
        threading.Thread(target=self._converse, args=(request, match), daemon=True).start()

    def stop(self) -> None:
        self.on_message = lambda: None
        self._child.kill()
        self._child.wait()

    def _converse(self, request: Request, match: tuple[str, ...]) -> None:
        assert self._child.stdin and self._child.stdout
        message: object = None
        with suppress(OSError), self._child.stdin as to_child, self._child.stdout as from_child:
            with suppress(OSError):
                to_child.write(pickle.dumps((request, match)))
                to_child.flush()
            while not isinstance(message, Finished):
                try:
                    message = pickle.load(from_child)
                except (EOFError, pickle.UnpicklingError):
                    message = Finished(SourceError("Loading stopped unexpectedly. Run with --format text to see why."))
                self.messages.put(message)
                self.on_message()
        self._child.wait()


def serve() -> None:
    """The child's side."""
    from relnotes.loading import Progress, load

    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def report_matching(done: int, total: int) -> None:
        send(Progress(f"Matching your files ({done:,} of {total:,})", done / total))

    request, match = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        loaded = load(request, send, show=send)
        send(loaded)
        if match:
            from relnotes.catalog.catalog import Catalog
            from relnotes.mentions import find_mentions

            send(find_mentions(Catalog(loaded.stored), match, report_matching))
    except RelnotesError as error:
        send(Finished(SourceError(str(error))))
    else:
        send(Finished())


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
