"""Whose marks these are, when a team shares a folder."""

import getpass
import os
import subprocess


def current_person() -> tuple[str, str]:
    """A name to show, and a handle that is unique in the team."""
    if chosen := os.environ.get("RELNOTES_USER", "").strip():
        return chosen, chosen
    name, email = _git_setting("user.name"), _git_setting("user.email")
    if name or email:
        return name or email, email or name
    try:
        login = getpass.getuser()
    except (OSError, KeyError):
        login = "anonymous"
    return login, login


def _git_setting(name: str) -> str:
    try:
        done = subprocess.run(["git", "config", name], capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return ""
    return done.stdout.decode(errors="replace").strip()
