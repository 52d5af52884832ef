"""Run an ecosystem's own client, which knows the user's registry and credentials.

A pull request can change anything in the checkout. So a client is never one of the checkout's programs, runs in
another folder, and gets no variable that points into the checkout.
"""

import os
import re
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from relnotes.ecosystems.registry import Lookup, UnknownPackageError
from relnotes.errors import SourceError, reason
from relnotes.fetching.programs import find_program, run_program
from relnotes.fetching.sharing import shared
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line

MOST_AT_ONCE = 3  # npm and pip take 60 to 100 MB each
LONGEST_SILENCE = 60  # seconds

_turns = threading.Semaphore(MOST_AT_ONCE)
_INSTALLED_FOLDERS = (".venv", "venv", "env", "node_modules", "vendor")
_SEPARATORS = re.compile(rf"""[\s="'{os.pathsep}]+|file://""")  # in NODE_OPTIONS="--require /app/.pnp.cjs"
_SECRETS = re.compile(r"(?<=://)[^/\s]*@|(?<=\w)\?\w+=\S*")  # a login, and a query


class NoClientError(UnknownPackageError):
    """Unlike a registry's "no", this is not remembered."""

    def __init__(self, programs: str) -> None:
        super().__init__(f"it is not installed here, and there is no {programs} on the PATH outside the project")


class Client(NamedTuple):
    program: str
    settings: Mapping[str, str]  # variables that turn off its prompts, colours and updates
    says_unknown: str  # a pattern for its errors: the registry answered, and has no such package
    complaint: str  # a pattern for the line of its errors that tells why it failed, as group 1
    says_unreachable: str = r"(?!)"  # outweighs `says_unknown`, for a client that says both
    unknown: str = "knows no such package"

    def is_installed(self, lookup: Lookup) -> bool:
        return self._path(lookup) is not None

    def ask(self, arguments: Sequence[str], lookup: Lookup) -> str:
        """What the client prints. Raises `UnknownPackageError` if the registry has no such package."""
        path = self._path(lookup)
        if not path:
            raise NoClientError(self.program)
        code, output, errors = self._run([path, *arguments], variables_for(lookup) | dict(self.settings))
        if not code:
            return output
        errors = f"{output}\n{errors}"
        if re.search(self.says_unknown, errors) and not re.search(self.says_unreachable, errors):
            raise UnknownPackageError(f"{self.program} {self.unknown}")
        found = re.search(self.complaint, errors, re.MULTILINE)
        raise self.failure(found[1] if found else errors.strip().rpartition("\n")[2] or f"it exited with {code}")

    def failure(self, cause: str) -> SourceError:
        shown = one_line(_SECRETS.sub("", cause[:2000]), 200).rstrip(".")
        return SourceError(f"{self.program} failed: {shown}. Check that it works by itself.")

    def _path(self, lookup: Lookup) -> str | None:
        path = find_program(self.program, variables_for(lookup))
        return path if path and not _lies_in(path, _foreign_folders(lookup)) else None

    def _run(self, command: Sequence[str], environment: Mapping[str, str]) -> tuple[int, str, str]:
        """In the root folder, since clients look for settings in every folder above their own, such as /tmp."""
        timed_out = shared(("timed out", self.program), threading.Event)
        try:
            with _turns:
                if timed_out.is_set():  # each of the other packages would wait as long
                    raise TimeoutError
                try:
                    done = run_program(command, environment, Path(Path(command[0]).anchor), patience=LONGEST_SILENCE)
                except TimeoutError:
                    timed_out.set()
                    raise
        except OSError as error:
            raise self.failure("it timed out" if isinstance(error, TimeoutError) else reason(error)) from None
        return done.code, done.output.decode(errors="replace"), done.errors


def variables_for(lookup: Lookup) -> dict[str, str]:
    """Our environment, less all that points into the checkout."""
    foreign = shared(("foreign folders", lookup.folders), lambda: tuple(_foreign_folders(lookup)))
    return _variables_outside(foreign, tuple(os.environ.items()))


@lru_cache(maxsize=16)  # following the links of every path in the environment is slow, and each package asks
def _variables_outside(foreign: tuple[Path, ...], environment: tuple[tuple[str, str], ...]) -> dict[str, str]:
    # `npm run` hands the checkout's .npmrc on in variables.
    inherited = ("npm_",) if "npm_lifecycle_event" in os.environ else ()
    variables = {
        name: value
        for name, value in environment
        if not name.startswith(inherited) and not any(_lies_in(word, foreign) for word in _words(value))
    }
    programs = (folder for folder in os.get_exec_path() if Path(folder).is_absolute() and not _lies_in(folder, foreign))
    return variables | {"PATH": os.pathsep.join(programs) or os.devnull, "NO_COLOR": "1", "GIT_TERMINAL_PROMPT": "0"}


def _words(value: str) -> list[str]:
    """The paths that a variable may hold. It is split both ways, since a path may have spaces or follow an option."""
    return [*value.split(os.pathsep), *_SEPARATORS.split(value)]


def _foreign_folders(lookup: Lookup) -> list[Path]:
    """The checkouts that we are in, and what a project has installed. A home folder that is kept in git is neither."""
    home = Path(os.path.realpath(typed_path("~")))
    starts = (lookup.folders[0], Path(os.path.realpath(os.curdir)))
    above = (folder for start in starts for folder in (start, *start.parents))
    checkouts = [folder for folder in above if os.path.lexists(folder / ".git") and not home.is_relative_to(folder)]
    return [*checkouts, *(start / name for start in starts if start != home for name in _INSTALLED_FOLDERS)]


def _lies_in(path: str, folders: Sequence[Path]) -> bool:
    """As it is written, or where its links lead: .venv/bin/python is a link that the checkout can turn."""
    if not Path(path).is_absolute():
        return False
    written = Path(os.path.normpath(path))
    places = [Path(os.path.realpath(step)) for step in (written, *written.parents)]
    return any(place.is_relative_to(folder) for place in places for folder in folders)
