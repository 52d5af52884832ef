"""Child processes that cannot outlive their parent.

A child ends as soon as its standard input closes, which the system sees to even if the parent is killed. They are
started afresh and not forked, so they work alike on every system.
"""

import atexit
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Child = subprocess.Popen[bytes]

BYTES_PER_WORKER = 1_000_000  # of input; at least 0.3 s of work, which is what starting a process costs
_BYTES_PER_BATCH = 100_000  # small calls travel together, since each round trip waits for the parent's GIL

_ahead: dict[tuple[str, str], Child] = {}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_ahead(module: str, function: str) -> None:
    """Start a child now, for the next `start` of that function to take. It is killed at exit if none did."""
    _ahead[module, function] = start(module, function)
    atexit.register(_kill_unused)


def _kill_unused() -> None:
    for child in _ahead.values():
        with child:
            child.kill()


def start(module: str, function: str) -> Child:
    return _ahead.pop((module, function), None) or subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {module} import {function}; {function}()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        close_fds=False,  # a source such as <(command) is one of our descriptors
    )


def send(child: Child, task: object) -> None:
    assert child.stdin
    with suppress(OSError, ValueError):  # a child that died shows by its silence
        child.stdin.write(pickle.dumps(task))
        child.stdin.flush()


def tasks(before_exit: Callable[[], None] = lambda: None) -> Iterator[Any]:
    """In the child: each task that the parent sends. When the parent goes, the child exits, even in mid-task."""
    received: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as stream:  # sys.stdin's lock would hold up an exit
                while True:
                    received.put(pickle.load(stream))
        finally:
            before_exit()
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    gc.set_threshold(50_000)  # reading makes many objects and few cycles
    while True:
        yield received.get()


def give_way() -> None:
    """Let the interface have the processor first. Threads and programs that are started later do so too."""
    if hasattr(os, "nice"):
        os.nice(max(0, 10 - os.nice(0)))


class PooledCall(Generic[T]):
    """One call of a pool's function. `ProcessPool.result` gives what it returned."""

    value: T

    def __init__(self, arguments: tuple[object, ...], size: int) -> None:
        self.arguments = arguments
        self.size = size
        self.is_done = False
        self.error: Exception | None = None


class ProcessPool(Generic[T]):
    """Runs calls of one module-level function on all cores. Several threads may share it.

    This process counts as a worker: `result` runs any call that no child has taken, or whose child has died.
    Children start only once enough input has been submitted to pay for them.
    """

    def __init__(self, function: Callable[..., T], most_children: int = sys.maxsize) -> None:
        self._function = function
        self._most_children = min(most_children, cores() - 1)
        self._changed = threading.Condition()
        self._waiting: dict[PooledCall[T], None] = {}  # an ordered set
        self._children: list[Child] = []
        self._submitted = 0
        self._is_running_here = self._is_closed = False

    def submit(self, *arguments: object, size: int) -> PooledCall[T]:
        """Queue a call whose input is `size` bytes."""
        call: PooledCall[T] = PooledCall(arguments, size)
        with self._changed, suppress(OSError):  # if no process can start, the work is done here
            self._waiting[call] = None
            self._changed.notify_all()
            wanted = 0 if self._is_closed else min(self._submitted // BYTES_PER_WORKER, self._most_children)
            self._submitted += size
            while len(self._children) < wanted:
                self._children.append(child := start(__name__, "work"))
                threading.Thread(target=self._feed, args=(child,), daemon=True).start()
        return call

    def result(self, call: PooledCall[T]) -> T:
        """Wait for the call, and meanwhile run those that are queued. Raises what the function raised."""
        while mine := self._take_for_here(call):
            try:
                mine.value = self._function(*mine.arguments)
            except Exception as error:
                mine.error = error
            finally:
                with self._changed:
                    mine.is_done, self._is_running_here = True, False
                    self._changed.notify_all()
        if call.error:
            raise call.error
        return call.value

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        for child in self._children:
            child.kill()
            child.wait()

    def _take_for_here(self, wanted: PooledCall[T]) -> PooledCall[T] | None:
        """The next call to run in this process, or None once `wanted` is done. Threads take turns."""
        with self._changed:
            self._changed.wait_for(lambda: wanted.is_done or (self._waiting and not self._is_running_here))
            if wanted.is_done:
                return None
            call = wanted if wanted in self._waiting else next(iter(self._waiting))
            del self._waiting[call]
            self._is_running_here = True
            return call

    def _feed(self, child: Child) -> None:
        """The first batch is empty, so that no call waits for a child that is still importing."""
        assert child.stdout
        batch: list[PooledCall[T]] = []
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError), child:
                while not self._is_closed:
                    send(child, (self._function, [call.arguments for call in batch]))
                    for call, value in zip(batch, pickle.load(child.stdout), strict=True):
                        call.value, call.is_done = value, True
                    batch = self._next_batch()
        finally:
            with self._changed:
                self._waiting |= dict.fromkeys(call for call in batch if not call.is_done)
                self._changed.notify_all()

    def _next_batch(self) -> list[PooledCall[T]]:
        batch: list[PooledCall[T]] = []
        with self._changed:
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            size = 0
            while self._waiting and size < _BYTES_PER_BATCH:
                batch.append(call := next(iter(self._waiting)))
                del self._waiting[call]
                size += call.size
        return batch


def work() -> None:
    """A pool's child. If a call raises, the child ends, and the parent meets the error by running the call itself."""
    give_way()
    for function, batch in tasks():
        sys.stdout.buffer.write(pickle.dumps([function(*arguments) for arguments in batch]))
        sys.stdout.buffer.flush()
