"""Drive a program in a real pseudo-terminal."""

import os
import re
import select
import sys
import time
from pathlib import Path

import pexpect
import pyte

COMMAND = str(Path(sys.executable).with_name("relnotes-tui"))
_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>]*[ $]?[A-Za-z]")


class Terminal:
    def __init__(self, *argv, env=None, size=(120, 40), cwd=None):
        environment = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})}
        environment.pop("COLUMNS", None)
        environment.pop("LINES", None)
        self.output = bytearray()  # bytes would be copied at each read, which the benchmark would time
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._shown = 0
        self.started = time.perf_counter()
        self.child = pexpect.spawn(argv[0], list(map(str, argv[1:])), env=environment, dimensions=size[::-1], cwd=cwd)
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def screen(self):
        self._stream.feed(re.sub(rb"\x1b\[[<>]\d*u", b"", self.output[self._shown :]))
        self._shown = len(self.output)
        return "\n".join(self._screen.display)

    def settled_screen(self):
        deadline = time.monotonic() + 60
        while self.read(1):
            assert time.monotonic() < deadline, f"Still painting:\n{self.screen}"
        return self.screen

    def send(self, keys):
        self.child.send(keys)

    def read(self, timeout):
        """Take what has been written, waiting this long for it. Returns whether there was any."""
        if not select.select([self.child.child_fd], [], [], timeout)[0]:
            return False
        try:
            chunk = os.read(self.child.child_fd, 1 << 20)
        except OSError:
            chunk = b""
        self.output += chunk
        return bool(chunk)

    def wait_for(self, text, absent=False, timeout=60):
        deadline = time.monotonic() + timeout
        while (text in self.screen) == absent:
            got = self.read(0.1)
            assert time.monotonic() < deadline and (got or self.child.isalive()), f"{text!r}?\n{self.screen}"

    def seconds_until(self, pattern, timeout=200):
        """The time from the start until this appears in the output. Unlike `wait_for`, it costs next to nothing."""
        searched = 0
        while not re.search(pattern.encode(), _ESCAPES.sub(b"", self.output[max(0, searched - 2000) :])):
            searched = len(self.output)
            got = self.read(0.1)
            if time.perf_counter() - self.started > timeout or not (got or self.child.isalive()):
                raise TimeoutError(f"{pattern!r} never appeared")
        return time.perf_counter() - self.started

    def finish(self):
        """Wait for the end, and return the exit status."""
        while self.read(30):
            pass
        self.child.close()
        return self.child.exitstatus
