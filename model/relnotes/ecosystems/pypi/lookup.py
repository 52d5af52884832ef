"""Python packages: the metadata in an environment, else the user's index, pip or uv."""

import re
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import Client, NoClientError, variables_for
from relnotes.ecosystems.ecosystem import Links, Lookup, Registry, UnknownPackageError
from relnotes.ecosystems.pypi import metadata as python_metadata
from relnotes.ecosystems.pypi.settings import configured_indexes
from relnotes.errors import SourceError
from relnotes.fetching.sharing import shared
from relnotes.fetching.urls import is_url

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


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _installed(lookup: Lookup) -> Links | None:
    """An environment is only read: its interpreter may be the checkout's."""
    own = [folder / name for folder in lookup.folders for name in (".venv", "venv", "env")]
    active = [*disk.folders_in_variable("VIRTUAL_ENV"), *disk.folders_in_variable("CONDA_PREFIX")]
    environments = [*own, *active] if lookup.request.lockfile_folder else [*active, *own]
    for environment in (*environments, Path(sys.prefix)):  # a CI job often installs the project and us side by side
        infos = shared(("environment", environment), partial(_infos_in, environment))
        if (info := infos.get(_normalised(lookup.name))) and (links := python_metadata.links_in_folder(info)):
            return links
    return None


def _infos_in(environment: Path) -> dict[str, Path]:
    """Each package's folder of metadata, such as quill_pen-2.0.0.dist-info."""
    return {
        _normalised(re.split(r"-\d|\.(?:dist|egg)-info$", name)[0]): site / name
        for site in disk.matching([environment], *_SITE_PACKAGES)
        for name in disk.names_in(site)
        if name.endswith((".dist-info", ".egg-info"))
    }


def _asked(lookup: Lookup) -> Links:
    """A named index is read directly, which costs far less than a client."""
    clients = ((_PIP, _from_pip), (_PIP._replace(program="pip3"), _from_pip), (_UV, _from_uv))
    ask_client = next((partial(ask, client) for client, ask in clients if client.is_installed(lookup)), None)
    try:
        if links := _from_indexes(lookup):
            return links
    except SourceError as refusal:
        if ask_client and _NEEDS_A_CLIENT.search(str(refusal)):
            with suppress(SourceError, UnknownPackageError):
                return ask_client(lookup)
        raise
    if not ask_client:
        raise NoClientError("pip or uv")
    return ask_client(lookup)


def _from_indexes(lookup: Lookup) -> Links | None:
    """An extra index goes first, since it usually holds the user's private packages."""
    indexes = configured_indexes(variables_for(lookup))
    for index in filter(is_url, (*indexes.extra, indexes.main)):
        from relnotes.ecosystems.pypi.index import links_from_index  # the HTTP libraries are slow to import

        if links := links_from_index(index, _normalised(lookup.name), lookup.request):
            return links
    if is_url(indexes.main) and all(map(is_url, indexes.extra)):
        raise UnknownPackageError("your package index has no such package")
    return None


def _from_pip(pip: Client, lookup: Lookup) -> Links:
    """Only the log tells an index that is down from one that lacks the package, and only -vv prints that."""
    only_look = ("--dry-run", "--ignore-installed", "--ignore-requires-python", "--retries=1", "--timeout=15")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        pip.ask(["install", "-vv", *only_look, *_WHEELS_ONLY, f"--report={report}", "--", lookup.name], lookup)
        for package in disk.list_at(disk.parsed_json(disk.text_of(report)), "install"):
            return python_metadata.links_in_json(disk.value_at(package, "metadata"))
    raise pip.failure("it wrote no report")


def _from_uv(uv: Client, lookup: Lookup) -> Links:
    """uv shows no metadata, so it unpacks the wheel in a folder that is thrown away."""
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()  # ours may be in the checkout's .venv
    with tempfile.TemporaryDirectory() as folder:
        uv.ask(["pip", "install", f"--python={python}", f"--target={folder}", *_WHEELS_ONLY, "--", lookup.name], lookup)
        for info in disk.matching([Path(folder)], "*.dist-info"):
            if links := python_metadata.links_in_folder(info):
                return links
    raise uv.failure("it unpacked no metadata")


PYPI = Registry(r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?", "quill-pen", _installed, _asked, normalised=_normalised)
