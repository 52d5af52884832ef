"""Python packages: the metadata in an environment, else the user's index, pip or uv."""

import re
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client, NoClientError
from relnotes.ecosystems.pypi import RECORD, python_name
from relnotes.ecosystems.pypi import metadata as python_metadata
from relnotes.ecosystems.pypi.settings import ENVIRONMENTS, PythonIndex, project_indexes, user_indexes
from relnotes.ecosystems.registry import Links, Lookup, Registry, UnknownPackageError
from relnotes.ecosystems.registry_choice import find_among
from relnotes.errors import SourceError
from relnotes.fetching.sharing import shared
from relnotes.fetching.urls import is_url, without_secrets

_SITE_PACKAGES = ("lib/*/site-packages", "Lib/site-packages")
# To learn the metadata of a source distribution, a client would run its setup.py.
_WHEELS_ONLY = ("--only-binary", ":all:", "--no-deps")
_NO_WHEEL = "finds no wheel of it for this machine, and a source distribution is never built"
_NEEDS_A_CLIENT = re.compile("HTTP 40[13]|secure connection")  # it may have a keyring, a .netrc or a certificate
_PIP = Client(
    "pip",
    {"PIP_NO_INPUT": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_REQUIRE_VIRTUALENV": "0", "PYTHONUTF8": "1"},
    says_unknown="No matching distribution found",
    says_unreachable=r"Retrying \(|Could not fetch URL \S+ (?!404)",
    complaint=r"(?:Could not fetch URL \S+ (?!404)(?:.*[>)]: )?|^ERROR: )(.+?)(?:['\")]* - skipping)?$",
    unknown=_NO_WHEEL,
)
_UV = Client(
    "uv",
    {"UV_PYTHON_DOWNLOADS": "never", "UV_NO_PROGRESS": "1"},
    says_unknown="No solution found",
    says_unreachable="40[13] |network was disabled",
    complaint=r"^ *(?:error:|hint:) (.+)",
    unknown=_NO_WHEEL,
)


def _installed(lookup: Lookup) -> Links | None:
    """An environment is only read: its interpreter may be the checkout's."""
    own = [folder / name for folder in lookup.folders for name in ENVIRONMENTS]
    active = [*disk.folders_in_variable("VIRTUAL_ENV"), *disk.folders_in_variable("CONDA_PREFIX")]
    environments = [*own, *active] if lookup.request.lockfile_folder else [*active, *own]
    for environment in (*environments, Path(sys.prefix)):  # a CI job often installs the project and us side by side
        infos = shared(("environment", environment), partial(_infos_in, environment))
        if (info := infos.get(python_name(lookup.name))) and (links := python_metadata.links_in_folder(info)):
            return links
    return None


def _infos_in(environment: Path) -> dict[str, Path]:
    """Each package's folder of metadata, such as quill_pen-2.0.0.dist-info."""
    return {
        python_name(re.split(r"-\d|\.(?:dist|egg)-info$", name)[0]): site / name
        for site in disk.matching([environment], *_SITE_PACKAGES)
        for name in disk.names_in(site)
        if name.endswith((".dist-info", ".egg-info"))
    }


def _asked(lookup: Lookup) -> Links:
    """A named index is read directly, which costs far less than a client. An index that fails ends the search."""
    indexes = _indexes_to_ask(lookup)
    for index in indexes:
        if links := _from_index(index, lookup):
            return links
    if _is_tied(lookup) or any(index.role == "main" for index in indexes):
        raise UnknownPackageError("your package index has no such package")
    return _from_client(lookup)


def _is_tied(lookup: Lookup) -> bool:
    """Whether its lockfile allows only private indexes."""
    locked = (lookup.request.locked_registry or "").split()
    return bool(locked) and len(locked) == len(lookup.registries)


def _indexes_to_ask(lookup: Lookup) -> list[PythonIndex]:
    """Its own, then the extra ones, which usually hold the user's private packages, then the main one."""
    known = user_indexes(lookup)
    own = [next(index for index in known if index.url == url) for url in lookup.registries]
    if _is_tied(lookup):
        return own
    extra = [] if lookup.request.locked_registry else [index for index in known if index.role == "extra"]
    main = [index for index in known if index.role == "main"][:1]
    indexes = [index for index in dict.fromkeys((*own, *extra)) if index not in main] + main
    return sorted(indexes, key=lambda index: bool(find_among(RECORD.public_registries, index.url)))


def _from_index(index: PythonIndex, lookup: Lookup) -> Links | None:
    from relnotes.ecosystems.pypi.index import links_from_index  # the HTTP libraries are slow to import

    if not is_url(index.url):
        try:
            return _from_client(lookup, index)
        except NoClientError:
            raise
        except UnknownPackageError:
            return None
    try:
        return links_from_index(index.url, python_name(lookup.name), lookup.request)
    except SourceError as refusal:
        if _NEEDS_A_CLIENT.search(str(refusal)):
            with suppress(SourceError, UnknownPackageError):
                return _from_client(lookup, index)
        raise


def _from_client(lookup: Lookup, index: PythonIndex | None = None) -> Links:
    """An index is left to the client whose settings name it, since only that one has its login."""
    clients = (("pip", _PIP, _from_pip), ("pip", _PIP._replace(program="pip3"), _from_pip), ("uv", _UV, _from_uv))
    for name, client, ask in clients:
        if (not index or index.client == name) and client.is_installed(lookup):
            return ask(client, lookup, index)
    raise NoClientError(index.client if index else "pip or uv")


def _from_pip(pip: Client, lookup: Lookup, index: PythonIndex | None) -> Links:
    """Only the log tells an index that is down from one that lacks the package, and only -vv prints that."""
    only_look = ["--dry-run", "--ignore-installed", "--ignore-requires-python", "--retries=1", "--timeout=15"]
    if index:  # pip would take the highest version of all its indexes. A variable keeps the login out of `ps`.
        pip = pip._replace(settings={**pip.settings, "PIP_EXTRA_INDEX_URL": index.url})
        only_look.append(f"--index-url={without_secrets(index.url)}")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        pip.ask(["install", "-vv", *only_look, *_WHEELS_ONLY, f"--report={report}", "--", lookup.name], lookup)
        for package in disk.list_at(disk.parsed_json(disk.text_of(report)), "install"):
            return python_metadata.links_in_json(disk.value_at(package, "metadata"))
    raise pip.failure("it wrote no report")


def _from_uv(uv: Client, lookup: Lookup, index: PythonIndex | None) -> Links:
    """uv shows no metadata, so it unpacks the wheel in a folder that is thrown away."""
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()  # ours may be in the checkout's .venv
    if index and index.role == "explicit":  # uv would pass it over
        uv = uv._replace(settings={**uv.settings, "UV_INDEX": f"{index.name}={index.url}"})
    with tempfile.TemporaryDirectory() as folder:
        uv.ask(["pip", "install", f"--python={python}", f"--target={folder}", *_WHEELS_ONLY, "--", lookup.name], lookup)
        for info in disk.matching([Path(folder)], "*.dist-info"):
            if links := python_metadata.links_in_folder(info):
                return links
    raise uv.failure("it unpacked no metadata")


PYPI = Registry(
    r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?",
    "quill-pen",
    _installed,
    _asked,
    of_project=project_indexes,
    of_user=lambda lookup: (index.url for index in user_indexes(lookup)),
)
