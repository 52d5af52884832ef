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
from typing import Any

Child = subprocess.Popen[bytes]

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
