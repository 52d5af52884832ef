"""Run one of the user's programs, such as git or npm, so that it cannot prompt, hang or outlive us."""

import errno
import os
import signal
import subprocess
import sys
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
    launch = _Launch(command, environment, folder)
    try:
        child = launch.child()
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
        launch.end()


def find_program(name: str, environment: Mapping[str, str] = os.environ) -> str | None:
    """A program's absolute path. Unlike Windows' own search, this never looks in the current folder."""
    endings = environment.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").split(";") if sys.platform == "win32" else []
    names = [name] if not endings or Path(name).suffix.upper() in endings else [name + end for end in endings]
    folders = [""] if Path(name).is_absolute() else filter(os.path.isabs, os.get_exec_path(environment))
    paths = (Path(folder, one) for folder in folders for one in names)
    return next((str(path) for path in paths if os.access(path, os.X_OK) and path.is_file()), None)


def stop_all() -> None:
    """Kill every running program with its children, and start no more. For a process that is about to end."""
    with _starting:
        _stopped.set()
        for child in list(_running):
            _kill(child)


class _Launch(threading.Thread):
    """Starts a program off the main thread, where a signal could raise between its start and our note of it."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None) -> None:
        super().__init__(daemon=True)
        self._command = command
        self._environment = {**environment, "NoDefaultCurrentDirectoryInExePath": "1"}  # for what it starts in turn
        self._folder = folder
        self._outcome: subprocess.Popen[bytes] | OSError = OSError(errno.ECANCELED, "it was stopped")
        self._is_ended = False

    def child(self) -> subprocess.Popen[bytes]:
        self.start()
        self.join()
        if isinstance(self._outcome, OSError):
            raise self._outcome
        return self._outcome

    def end(self) -> None:
        with _starting:
            self._is_ended = True
        if not isinstance(child := self._outcome, OSError):
            _kill(child)
            child.wait()
            _running.discard(child)

    def run(self) -> None:
        with _starting:
            try:
                if not (_stopped.is_set() or self._is_ended):
                    self._outcome = child = self._spawn()
                    _running.add(child)
            except OSError as error:
                self._outcome = error
            except ValueError:
                self._outcome = OSError(errno.EINVAL, "a name holds a null character")

    def _spawn(self) -> subprocess.Popen[bytes]:
        if not (program := find_program(self._command[0], self._environment)):
            raise FileNotFoundError(errno.ENOENT, "it is not on the PATH")
        return subprocess.Popen(
            [program, *self._command[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=self._folder,
            env=self._environment,
            start_new_session=True,  # no terminal to prompt on, and one group to kill
        )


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
