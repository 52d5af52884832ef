"""Run one of the user's programs, such as git or npm, so that it cannot prompt, hang or outlive us."""

import errno
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from relnotes.fetching.request import SIZE_LIMIT, too_large

LONGEST_RUN = 600  # seconds
_GLANCE = 0.25  # seconds between two looks at a running program

_running: set[subprocess.Popen[bytes]] = set()
_starting = threading.RLock()  # re-entrant, because a signal handler may call `stop_all`
_stopped = threading.Event()


class ProgramResult(NamedTuple):
    code: int
    output: bytes
    errors: str  # empty unless it failed


def run_program(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path | None = None,
    *,
    given: bytes = b"",
    patience: float,
    report: Callable[[str], None] | None = None,
) -> ProgramResult:
    """Run it in `folder`, with `given` as its input. Meanwhile `report` is shown the end of its standard error.

    Raises `TimeoutError` after `patience` seconds of silence, and another `OSError` if it cannot start.
    """
    child = _start(command, environment, folder)
    try:
        output, errors = _Drain(child.stdout), _Drain(child.stderr)
        threading.Thread(target=_feed, args=(child.stdin, given), daemon=True).start()
        _wait_for_output(output, errors, patience, report)
        if not (code := child.wait(patience)):
            return ProgramResult(0, bytes(output.data), "")
        errors.join(1)  # not for ever: a shared ssh connection may hold the pipe
        return ProgramResult(code, bytes(output.data), errors.data.decode(errors="replace"))
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    finally:
        _kill(child)
        child.wait()
        _running.discard(child)


def stop_all() -> None:
    """Kill every running program with its children, and start no more. For a process that is about to end."""
    with _starting:
        _stopped.set()
        for child in list(_running):
            _kill(child)


def _start(command: Sequence[str], environment: Mapping[str, str], folder: Path | None) -> subprocess.Popen[bytes]:
    with _starting:
        if _stopped.is_set():
            raise OSError(errno.ECANCELED, "it was stopped")
        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=folder,
                env=environment,
                start_new_session=True,  # no terminal to prompt on, and one group to kill
            )
        except ValueError:
            raise OSError(errno.EINVAL, "a name holds a null character") from None
        _running.add(child)
    return child


class _Drain(threading.Thread):
    """Collects what comes through a pipe, up to the size limit."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        self.data = bytearray()
        self.last_heard = time.monotonic()
        self._pipe = pipe
        self.start()

    def run(self) -> None:
        assert self._pipe
        with self._pipe:
            while len(self.data) <= SIZE_LIMIT and (chunk := self._pipe.read(1 << 16)):
                self.data += chunk
                self.last_heard = time.monotonic()


def _feed(pipe: IO[bytes], data: bytes) -> None:
    rest = memoryview(data)
    with suppress(OSError), pipe:  # a program that stopped reading says why itself
        while rest:
            rest = rest[pipe.write(rest) :]


def _wait_for_output(output: _Drain, errors: _Drain, patience: float, report: Callable[[str], None] | None) -> None:
    deadline = time.monotonic() + LONGEST_RUN
    output.join(_GLANCE)
    while output.is_alive():
        if time.monotonic() > min(deadline, max(output.last_heard, errors.last_heard) + patience):
            raise TimeoutError
        if report:
            report(errors.data[-200:].decode(errors="replace"))
        output.join(_GLANCE)
    if len(output.data) > SIZE_LIMIT:
        raise too_large()


def _kill(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is None:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(child.pid, signal.SIGKILL)
            else:
                child.kill()
