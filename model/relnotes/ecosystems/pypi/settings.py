"""The package indexes that the user has told pip or uv about. A project's own files do not count."""

import configparser
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import platformdirs

from relnotes.ecosystems import disk
from relnotes.storage.locations import typed_path

_MACHINE_FOLDERS = (Path("/etc"), platformdirs.site_config_path("pip", appauthor=False))


class Indexes(NamedTuple):
    main: str  # empty if the client's own default stands
    extra: tuple[str, ...]


def configured_indexes(variables: Mapping[str, str]) -> Indexes:
    """A variable outranks a file, as it does for the clients."""
    words = " ".join(variables.get(name, "") for name in ("PIP_EXTRA_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"))
    settings = [
        *(Indexes(variables.get(name, ""), ()) for name in ("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL")),
        Indexes("", tuple(words.split())),
        *map(_of_pip, _pip_files(variables)),
        _of_uv(Path(variables.get("UV_CONFIG_FILE") or _config_home(variables) / "uv/uv.toml")),
    ]
    main = next((one.main for one in settings if one.main), "")
    extra = dict.fromkeys(_unnamed(url) for one in settings for url in one.extra)
    return Indexes(_unnamed(main), tuple(extra))


def _unnamed(index: str) -> str:
    """uv allows `NAME=URL`."""
    return re.sub(r"^[\w-]+=", "", index.strip())


def _config_home(variables: Mapping[str, str]) -> Path:
    return typed_path(variables.get("XDG_CONFIG_HOME") or variables.get("APPDATA") or "~/.config")


def _pip_files(variables: Mapping[str, str]) -> list[Path]:
    """The one that counts most comes first."""
    named, name = variables.get("PIP_CONFIG_FILE"), "pip.ini" if os.name == "nt" else "pip.conf"
    if named == os.devnull:
        return []
    own = [_config_home(variables) / "pip", typed_path("~/Library/Application Support/pip"), typed_path("~/.pip")]
    files = [Path(named)] if named else [folder / name for folder in own]
    return [*files, *(folder / name for folder in _MACHINE_FOLDERS)]


def _of_pip(path: Path) -> Indexes:
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(disk.text_of(path))
    except configparser.Error:
        return Indexes("", ())
    sections = (parser.items(section) for section in ("global", "install") if parser.has_section(section))
    values = {key.replace("_", "-"): value for items in sections for key, value in items}
    return Indexes(values.get("index-url", ""), tuple(values.get("extra-index-url", "").split()))


def _of_uv(path: Path) -> Indexes:
    try:
        settings = tomllib.loads(disk.text_of(path))
    except ValueError:
        return Indexes("", ())
    tables = [table for table in disk.list_at(settings, "index") if not disk.value_at(table, "explicit")]
    defaults = [disk.text_at(table, "url") for table in tables if disk.value_at(table, "default")]
    extra = [disk.text_at(table, "url") for table in tables if not disk.value_at(table, "default")]
    return Indexes(next(iter([*defaults, *disk.texts_at(settings, "index-url", "pip.index-url")]), ""), tuple(extra))
