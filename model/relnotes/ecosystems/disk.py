"""Read metadata from the disk. A file that is missing or damaged says nothing, and the search goes on."""

import json
import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from relnotes.fetching.request import Request

_LARGEST_FILE = 16 * 1024 * 1024


def project_folders(request: Request) -> tuple[Path, ...]:
    """Where a package may be installed: from the lockfile's folder or the current one upwards."""
    return folders_up_to_root(Path(request.lockfile_folder))


def folders_up_to_root(folder: Path) -> tuple[Path, ...]:
    """The folder, and those above it as far as its repository's root."""
    start = Path(os.path.realpath(folder))
    folders = (start, *start.parents)
    root = next((index for index, folder in enumerate(folders) if os.path.lexists(folder / ".git")), 0)
    return folders[: root + 1]


def text_of(path: Path) -> str:
    try:
        if not path.is_file():  # a pipe or a device would never end
            return ""
        with path.open("rb") as file:
            return file.read(_LARGEST_FILE).decode("utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return ""


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 - a Path for each of thousands of names is slow
    except (OSError, ValueError):
        return []


def matching(folders: Iterable[Path], *patterns: str) -> list[Path]:
    try:
        return [path for folder in folders for pattern in patterns for path in sorted(folder.glob(pattern))]
    except (OSError, ValueError):
        return []


def newest_first(paths: Iterable[Path]) -> list[Path]:
    """By the version in each name, since the newest metadata knows if the repository has moved."""
    return sorted(paths, key=lambda path: [int(number) for number in re.findall("[0-9]+", path.name)], reverse=True)


def folders_in_variable(name: str) -> list[Path]:
    return [Path(folder) for folder in os.environ.get(name, "").split(os.pathsep) if folder]


def parsed_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def parsed_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def toml_of(path: Path) -> dict[str, Any]:
    return parsed_toml(text_of(path))


def value_at(data: object, *keys: str) -> object:
    """A value within nested tables, whatever shape the data turns out to have."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_at(data: object, *keys: str) -> str:
    value = value_at(data, *keys)
    return value.strip() if isinstance(value, str) else ""


def list_at(data: object, *keys: str) -> list[object]:
    value = value_at(data, *keys)
    return value if isinstance(value, list) else []


def table_at(data: object, *keys: str) -> dict[str, object]:
    value = value_at(data, *keys)
    return value if isinstance(value, dict) else {}


def texts_at(data: object, *paths: str) -> tuple[str, ...]:
    """Those of the texts that are there. A path is written `bugs.url`."""
    return tuple(filter(None, (text_at(data, *path.split(".")) for path in paths)))
