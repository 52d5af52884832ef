"""The user's directories. Asking for one never creates it."""

import os
from pathlib import Path

import platformdirs

from relnotes.about import NAME


def typed_path(name: str) -> Path:
    """A path as the user typed it, with `~` expanded."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own raises for a name such as ~draft.md


def config_dir() -> Path:
    return platformdirs.user_config_path(NAME, appauthor=False)


def cache_dir() -> Path:
    return platformdirs.user_cache_path(NAME, appauthor=False)


def state_dir() -> Path:
    return platformdirs.user_state_path(NAME, appauthor=False)
