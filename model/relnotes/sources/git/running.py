"""Run the user's git so that it cannot prompt, hang or outlive us."""

import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from relnotes.errors import SourceError, reason
from relnotes.sources.request import SIZE_LIMIT, too_large
from relnotes.text.cleaning import one_line

LONGEST_RUN = 600  # seconds
LONGEST_SILENCE = 30  # seconds, for a command that talks to a remote

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",  # set but empty, it also overrides core.askPass and SSH_ASKPASS
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_NO_NETWORK = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
# In a hook these are set, and would turn every command to the hook's repository.
_OF_ANOTHER_REPOSITORY = re.compile(
    "GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES"
    "|SHALLOW_FILE|GRAFT_FILE|NAMESPACE|PREFIX|QUARANTINE_PATH)"
)
# A checkout's own settings are foreign, and these would run its programs.
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")
_PROGRESS = re.compile(r"(\w+ \w+): +(\d+%)")  # "Receiving objects:  42% (21/50)"
_COMPLAINT = re.compile(r"^(?:fatal|error|ssh): (.+)|^(.*(?:Permission denied|verification failed).*)", re.MULTILINE)
_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_NO_REASON = "it gave no reason"

_running: set[subprocess.Popen[bytes]] = set()
_starting = threading.RLock()  # re-entrant, because a signal handler may call `stop_all`
_is_stopped = False


class GitError(SourceError):
    """Git failed. `cause` is its own complaint, on one line and without credentials."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Git failed: {cause}.")
        self.cause = cause
        self.is_silent = cause == _NO_REASON


class NoGitError(SourceError):
    """Git is not installed."""


def run_git(
    arguments: Sequence[str],
    folder: Path | None = None,
    *,
    given: bytes = b"",
    online: bool = False,
    report: Callable[[str], None] | None = None,
) -> bytes:
    """What git prints, run in `folder` with `given` as its input. Put `--` or `--end-of-options` before foreign names.

    Only with `online` may it reach a remote. `report` is then told of its progress, as in "receiving objects 42%".
    """
    child = _start(arguments, folder, online)
    try:
        output, errors = _Drain(child.stdout), _Drain(child.stderr)
        threading.Thread(target=_feed, args=(child.stdin, given), daemon=True).start()
        _watch(output, errors, LONGEST_SILENCE if online else LONGEST_RUN, report)
        if child.wait(LONGEST_SILENCE):
            errors.join(1)  # not for ever: a shared ssh connection may hold the pipe
            raise GitError(_complaint(errors.data.decode(errors="replace")))
        return bytes(output.data)
    except subprocess.TimeoutExpired:
        raise GitError("it timed out") from None
    finally:
        _kill(child)
        child.wait()
        _running.discard(child)


def stop_all() -> None:
    """Kill every running git with its children, and start no more. For a process that is about to end."""
    global _is_stopped
    with _starting:
        _is_stopped = True
        for child in list(_running):
            _kill(child)


def _start(arguments: Sequence[str], folder: Path | None, online: bool) -> subprocess.Popen[bytes]:
    inherited = {name: value for name, value in os.environ.items() if not _OF_ANOTHER_REPOSITORY.fullmatch(name)}
    ours = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", **_NO_PROMPTS, **({} if online else _NO_NETWORK)}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    place = ["-C", str(folder)] if folder else []
    with _starting:
        if _is_stopped:
            raise GitError("it was stopped")
        try:
            child = subprocess.Popen(
                ["git", *place, *settings, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                env=inherited | ours,
                start_new_session=True,  # no terminal to prompt on, and one group to kill
            )
        except FileNotFoundError:
            raise NoGitError("Git is not installed. Install it, or put it on the PATH.") from None
        except OSError as error:
            raise GitError(reason(error)) from None
        except ValueError:
            raise GitError("a name holds a null character") from None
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
    with suppress(OSError), pipe:  # a git that stopped reading says why itself
        while rest:
            rest = rest[pipe.write(rest) :]


def _watch(output: _Drain, errors: _Drain, patience: float, report: Callable[[str], None] | None) -> None:
    """Wait for the end of the output."""
    deadline = time.monotonic() + LONGEST_RUN
    output.join(0.25)
    while output.is_alive():
        if time.monotonic() > min(deadline, max(output.last_heard, errors.last_heard) + patience):
            raise GitError("it timed out")
        if report and (steps := _PROGRESS.findall(errors.data[-200:].decode(errors="replace"))):
            report(" ".join(steps[-1]).lower())
        output.join(0.25)
    if len(output.data) > SIZE_LIMIT:
        raise too_large()


def _kill(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is None:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(child.pid, signal.SIGKILL)
            else:
                child.kill()


def _complaint(errors: str) -> str:
    """The first complaint is the cause; those after it only follow from it."""
    errors = _LOGIN.sub("", errors[-4000:].replace("\r", "\n")).strip()
    found = _COMPLAINT.search(errors)
    line = (found[1] or found[2]) if found else errors.rpartition("\n")[2]
    return one_line(line, 240).rstrip(".") or _NO_REASON
