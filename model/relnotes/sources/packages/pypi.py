"""Python packages: the metadata in an environment, else the user's index, pip or uv."""

import re
from functools import partial
from pathlib import Path

from relnotes.sources.packages import disk, python_metadata
from relnotes.sources.packages.ecosystem import Ecosystem, Links, Lookup
from relnotes.sources.sharing import shared

_SITE_PACKAGES = ("lib/*/site-packages", "Lib/site-packages")


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _installed(lookup: Lookup) -> Links | None:
    """An environment is only read: its interpreter may be the checkout's."""
    own = [folder / name for folder in lookup.folders for name in (".venv", "venv")]
    active = [*disk.folders_in_variable("VIRTUAL_ENV"), *disk.folders_in_variable("CONDA_PREFIX")]
    for environment in [*own, *active] if lookup.request.lockfile_folder else [*active, *own]:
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


PYPI = Ecosystem(r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?", "quill-pen", _installed, normalised=_normalised)
