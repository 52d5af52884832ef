"""Whose marks these are, when a team shares a folder."""

import getpass
import os
from typing import NamedTuple

from relnotes.errors import SourceError


class Person(NamedTuple):
    name: str  # to show
    handle: str  # unique in the team


def current_person() -> Person:
    if chosen := os.environ.get("RELNOTES_USER", "").strip():
        return Person(chosen, chosen)
    name, email = _git_setting("user.name"), _git_setting("user.email")
    if name or email:
        return Person(name or email, email or name)
    try:
        login = getpass.getuser()
    except (OSError, KeyError):
        login = "anonymous"
    return Person(login, login)


def _git_setting(name: str) -> str:
    from relnotes.fetching.git.running import run_git  # only a team's marks need it

    try:
        return run_git(["config", name]).decode(errors="replace").strip()
    except SourceError:
        return ""
