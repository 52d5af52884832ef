"""The package indexes that settings name, read in the order that pip and uv document."""

import configparser
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import variables_for
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.registry import Lookup
from relnotes.fetching.programs import find_program
from relnotes.fetching.sharing import shared
from relnotes.storage.locations import typed_path

ENVIRONMENTS = (".venv", "venv", "env")

_MACHINE_FOLDER = Path("/etc")
_PIP_FILE = "pip.ini" if sys.platform == "win32" else "pip.conf"
_UV_VARIABLES = {"UV_INDEX": "extra", "UV_EXTRA_INDEX_URL": "extra", "UV_DEFAULT_INDEX": "main", "UV_INDEX_URL": "main"}
_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX")


class PythonIndex(NamedTuple):
    url: str
    client: str  # whose settings name it
    role: str  # "extra", "main", or "explicit" if it serves only the packages that are tied to it
    name: str = ""


def user_indexes(lookup: Lookup) -> list[PythonIndex]:
    """Those of the user's own settings, each client's in its order. The client that the project uses goes first."""

    def read() -> list[PythonIndex]:
        variables = variables_for(lookup)
        pip, uv = _of_pip(_pip_files(variables), variables), _of_users_uv(variables)
        uses_uv = disk.matching(lookup.folders, "uv.lock", "uv.toml") or _UV_VARIABLES.keys() & variables.keys()
        return [*(uv + pip if uses_uv else pip + uv), *_of_users_pdm(variables)]

    return shared(("python indexes", lookup.folders), read)


def project_indexes(lookup: Lookup) -> list[str]:
    """Those that the checkout's settings give this package. They are never asked on the checkout's word alone."""
    indexes, ties = shared(("project's indexes", lookup.folders), lambda: _of_project(lookup))
    tied = [index.url for index in indexes if index.name and index.name == ties.get(python_name(lookup.name))]
    return tied or [index.url for index in indexes if index.role != "explicit"]


def _of_project(lookup: Lookup) -> tuple[list[PythonIndex], dict[str, str]]:
    """Its indexes, and the name of the index that each package is tied to."""
    hidden = {name: value for name, value in os.environ.items() if name not in variables_for(lookup)}
    environments = [*disk.matching(lookup.folders, *ENVIRONMENTS), *_named(hidden, *_ACTIVE)]
    indexes = _of_pip([*(folder / _PIP_FILE for folder in environments), *_named(hidden, "PIP_CONFIG_FILE")], {})
    for path in (*disk.matching(lookup.folders, "uv.toml"), *_named(hidden, "UV_CONFIG_FILE")):
        indexes += _of_uv(disk.toml_of(path))
    ties = {}
    for path in reversed(disk.matching(lookup.folders, "pyproject.toml")):
        tool = disk.value_at(disk.toml_of(path), "tool")
        indexes += _of_uv(disk.value_at(tool, "uv"))
        for source in (*disk.list_at(tool, "poetry", "source"), *disk.list_at(tool, "pdm", "source")):
            role = "explicit" if disk.text_at(source, "priority") in ("explicit", "supplemental") else "extra"
            indexes.append(PythonIndex(disk.text_at(source, "url"), "", role, disk.text_at(source, "name")))
        for name, source in (
            disk.table_at(tool, "poetry", "dependencies") | disk.table_at(tool, "uv", "sources")
        ).items():
            ties[python_name(name)] = disk.text_at(source, "index") or disk.text_at(source, "source")
    return indexes, ties


def _named(variables: Mapping[str, str], *names: str) -> list[Path]:
    return [Path(variables[name]) for name in names if variables.get(name)]


def _folders(variables: Mapping[str, str], client: str) -> tuple[list[Path], Path]:
    """The machine's folders for a client's settings, and the user's."""
    shared_folders = platformdirs.site_config_dir(client, appauthor=False, multipath=True).split(os.pathsep)
    home = typed_path(variables.get("XDG_CONFIG_HOME") or variables.get("APPDATA") or "~/.config")
    return [*map(Path, shared_folders), _MACHINE_FOLDER / client], home / client


def _pip_files(variables: Mapping[str, str]) -> list[Path]:
    """The machine's, the user's, the environment's, and the one that is named. The last counts most."""
    named = _named(variables, "PIP_CONFIG_FILE")
    if named == [Path(os.devnull)]:
        return []
    machine, home = _folders(variables, "pip")
    own = [typed_path("~/.pip"), typed_path("~/pip"), home, typed_path("~/Library/Application Support/pip")]
    pip = find_program("pip", variables) or find_program("pip3", variables)
    environment = _named(variables, *_ACTIVE)[:1] or ([Path(pip).parent.parent] if pip else [])
    folders = [*machine, _MACHINE_FOLDER, *([] if any(map(os.path.exists, named)) else own), *environment]
    return [*(folder / _PIP_FILE for folder in folders), *named]


def _of_pip(files: list[Path], variables: Mapping[str, str]) -> list[PythonIndex]:
    """A setting replaces that of an earlier file. `[install]` outranks `[global]`, and a variable both."""
    parser = configparser.RawConfigParser(strict=False)
    parser.optionxform = lambda optionstr: optionstr.lower().replace("_", "-").removeprefix("--")  # type: ignore[method-assign]
    for path in files:
        with suppress(configparser.Error):
            parser.read_string(disk.text_of(path))

    def setting(key: str) -> str:
        in_files = (parser.get(section, key, fallback="") for section in ("install", "global"))
        return variables.get(f"PIP_{key.upper().replace('-', '_')}") or next(filter(None, in_files), "")

    if setting("no-index").lower() in ("1", "true", "yes", "on"):
        return []
    roles = (("extra-index-url", "extra"), ("index-url", "main"))
    return [PythonIndex(url, "pip", role) for key, role in roles for url in setting(key).split()]


def _of_users_uv(variables: Mapping[str, str]) -> list[PythonIndex]:
    """Variables go first, then the user's file, then the machine's."""
    words = ((word, role) for name, role in _UV_VARIABLES.items() for word in variables.get(name, "").split())
    machine, home = _folders(variables, "uv")
    usual = (
        [] if variables.get("UV_NO_CONFIG") in ("1", "true") else [folder / "uv.toml" for folder in (home, *machine)]
    )
    return [
        *(PythonIndex(re.sub(r"^[\w.-]+=", "", word), "uv", role) for word, role in words),  # it may be NAME=URL
        *(index for path in _named(variables, "UV_CONFIG_FILE") or usual for index in _of_uv(disk.toml_of(path))),
    ]


def _of_uv(settings: object) -> Iterator[PythonIndex]:
    for table in disk.list_at(settings, "index"):
        role = (
            "explicit" if disk.value_at(table, "explicit") else "main" if disk.value_at(table, "default") else "extra"
        )
        yield PythonIndex(disk.text_at(table, "url"), "uv", role, disk.text_at(table, "name"))
    for table in (disk.value_at(settings, "pip"), settings):
        yield from (PythonIndex(str(url), "uv", "extra") for url in disk.list_at(table, "extra-index-url"))
        yield from (PythonIndex(url, "uv", "main") for url in disk.texts_at(table, "index-url"))


def _of_users_pdm(variables: Mapping[str, str]) -> list[PythonIndex]:
    pypi = disk.table_at(disk.toml_of(platformdirs.user_config_path("pdm") / "config.toml"), "pypi")
    main = variables.get("PDM_PYPI_URL") or disk.text_at(pypi, "url")
    urls = [*((disk.text_at(table, "url"), "extra") for table in pypi.values()), (main, "main")]
    return [PythonIndex(url, "pdm", role) for url, role in urls if url]
