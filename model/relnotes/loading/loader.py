"""Load in a child process, so that neither parsing nor the network ever holds up a key."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from relnotes import processes
from relnotes.errors import RelnotesError, SourceError
from relnotes.loading.messages import Arrived, Finished, Message
from relnotes.loading.opening import Opening

_SECONDS_TO_STOP = 10  # on a busy machine, a child that has given way waits long for its turn
_sending = threading.Lock()


class Loader:
    """Starts at once. Its last message is `Finished`."""

    def __init__(self, opening: Opening) -> None:
        self.messages: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self.on_message: Callable[[], object] = lambda: None
        self._child = processes.start(__name__, "serve")
        threading.Thread(target=self._converse, args=(opening,), daemon=True).start()

    def stop(self) -> None:
        """Closing its input lets the child stop its own children, which killing it would leave running."""
        self.on_message = lambda: None
        assert self._child.stdin
        with suppress(OSError):
            self._child.stdin.close()
        try:
            self._child.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()

    def _converse(self, opening: Opening) -> None:
        assert self._child.stdout
        message: Message | None = None
        with suppress(OSError), self._child:
            processes.send(self._child, opening)
            while not isinstance(message, Finished):
                message = self._receive()
                self.messages.put(message)
                self.on_message()

    def _receive(self) -> Message:
        assert self._child.stdout
        try:
            message: Message = pickle.load(self._child.stdout)
        except (EOFError, pickle.UnpicklingError):
            return Finished(SourceError("Loading stopped unexpectedly. Run with --format text to see why."))
        return message


def serve() -> None:
    """The child's side."""
    from relnotes.loading.load import load, stop_commands

    opening = next(processes.tasks(before_exit=stop_commands))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the browser decides, and then closes our input
    for name in ("SIGTERM", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGTERM), _leave)
    try:
        load(opening, _send, with_snapshots=True)
    except RelnotesError as error:
        _send(Finished(error))
    else:
        _send(Finished())


def _leave(*_: object) -> None:
    from relnotes.loading.load import stop_commands

    stop_commands()
    os._exit(1)


def _send(message: Message) -> None:
    with _sending:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    if isinstance(message, Arrived):
        processes.give_way()  # the browser has something to show now, and its start and its keys come first
