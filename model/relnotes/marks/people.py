"""Whose marks these are, when a team shares a folder."""

import getpass
import os
import subprocess
from typing import NamedTuple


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
    try:
        done = subprocess.run(["git", "config", name], capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return ""
    return done.stdout.decode(errors="replace").strip()
