"""Child processes that cannot outlive their parent.

A child ends as soon as its standard input closes, which the system sees to even if the parent is killed. They are
started afresh and not forked, so they work alike on every system.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

Child = subprocess.Popen[bytes]


def start(module: str, function: str) -> Child:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {module} import {function}; {function}()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        close_fds=False,  # a source such as <(command) is one of our descriptors
    )


def send(child: Child, task: object) -> None:
    assert child.stdin
    with suppress(OSError):  # a child that died shows by its silence
        child.stdin.write(pickle.dumps(task))
        child.stdin.flush()


def receive() -> Any:
    """In the child: take the task, and from then on follow the parent out."""
    task = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(50_000)  # reading makes many objects and few cycles
    return task


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
