"""Run the user's git, with their configuration and credentials but without prompts."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.fetching.programs import LONGEST_RUN, run_program
from relnotes.text.cleaning import one_line

LONGEST_SILENCE = 30  # seconds, for a command that talks to a remote

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",  # set but empty, it also overrides core.askPass and SSH_ASKPASS
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_NO_NETWORK = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
# In a hook these are set, and would turn every command to the hook's repository.
_OF_ANOTHER_REPOSITORY = {
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
    *("GIT_SHALLOW_FILE", "GIT_GRAFT_FILE"),
}
# A checkout's own settings are foreign, and these would run its programs.
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")
_PROGRESS = re.compile(r"(\w+ \w+): +(\d+%)")  # "Receiving objects:  42% (21/50)"
_COMPLAINT = re.compile(r"^(?:fatal|error|ssh): (.+)|^(.*(?:Permission denied|verification failed).*)", re.MULTILINE)
_NO_SPACE = re.compile(  # lines that start with "remote:" tell of the server's disk
    r"^(?!remote:).*(?:no space left|out of diskspace|quota exceeded|file too large|not enough space|signal 25)",
    re.IGNORECASE | re.MULTILINE,
)
_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_NO_REASON = "it gave no reason"


class GitError(SourceError):
    """Git failed. `cause` is its own complaint, on one line and without credentials."""

    def __init__(self, cause: str, errors: str = "") -> None:
        super().__init__(f"Git failed: {cause}.")
        self.is_out_of_space = _NO_SPACE.search(f"{cause}\n{errors}") is not None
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
    environment: Mapping[str, str] | None = None,
) -> bytes:
    """What git prints, run in `folder` with `given` as its input. Put `--` or `--end-of-options` before foreign names.

    Only with `online` may it reach a remote. `report` is then told of its progress, as in "receiving objects 42%".
    `environment` holds extra variables for this one command.
    """

    def report_progress(errors: str) -> None:
        if report and (steps := _PROGRESS.findall(errors)):
            report(" ".join(steps[-1]).lower())

    place = ["-C", str(folder)] if folder else []
    command = ["git", *place, *as_options(_SETTINGS), *arguments]
    patience = LONGEST_SILENCE if online else LONGEST_RUN
    variables = _environment(online) | dict(environment or {})
    try:
        finished = run_program(command, variables, given=given, patience=patience, report=report_progress)
    except FileNotFoundError:
        raise NoGitError("Git is not installed. Install it, or put it on the PATH.") from None
    except TimeoutError:
        raise GitError("it timed out") from None
    except OSError as error:
        raise GitError(reason(error)) from None
    if finished.code:
        raise GitError(_complaint(finished.errors), finished.errors[-4000:])
    return finished.output


def as_options(settings: Sequence[str]) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]


def _environment(online: bool) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    return {**inherited, "LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", **_NO_PROMPTS, **({} if online else _NO_NETWORK)}


def _complaint(errors: str) -> str:
    """The first complaint is the cause; those after it only follow from it."""
    errors = _LOGIN.sub("", errors[-4000:].replace("\r", "\n")).strip()
    found = _COMPLAINT.search(errors)
    line = (found[1] or found[2]) if found else errors.rpartition("\n")[2]
    return one_line(line, 240).rstrip(".") or _NO_REASON
