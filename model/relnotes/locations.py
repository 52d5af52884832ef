"""The user's directories. Asking for one never creates it."""

from pathlib import Path

import platformdirs

from relnotes.about import NAME


def config_dir() -> Path:
    return platformdirs.user_config_path(NAME, appauthor=False)


def cache_dir() -> Path:
    return platformdirs.user_cache_path(NAME, appauthor=False)


def state_dir() -> Path:
    return platformdirs.user_state_path(NAME, appauthor=False)
