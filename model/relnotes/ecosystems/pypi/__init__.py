"""Python packages."""

import re
from typing import TYPE_CHECKING

from relnotes.ecosystems.record import Ecosystem, Format

if TYPE_CHECKING:
    from relnotes.ecosystems.declared import Declarers
    from relnotes.ecosystems.registry import Registry


_REQUIREMENTS = (
    r"(?i:(?:requirements|constraints)[\w-]*/.+|[^/]*(?:requirements|constraints|(?<![a-z])reqs)[^/]*|vendor)"
)
_ONLY_REQUIREMENTS = (  # comments and options, a pin, and then no prose
    rb"\A(?:\xef\xbb\xbf)?(?:[ \t]*(?:(?:#|-[-a-z]).*)?\r?\n|[\w.\[\],-]++ ?(?:[<>~!].*)?\r?\n)*+"
    rb"[A-Za-z][\w.\[\],-]* ?== ?\d[\w.!+]*\s*?(?:[;#\\\n]|--|\Z)"
)
_CHECKSUMS = (
    r'[/"]([^/"\n]{1,200}+)(?<=\.whl|r\.gz|\.zip)"[^}\[]{0,300}?sha256\W+(\w+)',
    r"(?m)^([\w.-]+)(?:\[.*\])?==([\w.!+]+)[^\n\\]*?((?:[ \\\n]++--hash=\S+)+)",  # requirements
)


def python_name(name: str) -> str:
    """A name as PEP 503 normalises it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _at_release(name: str, _old: str, release: str) -> tuple[str, str]:
    from packaging.utils import canonicalize_version

    return name, canonicalize_version(release, strip_trailing_zero=False)


def _markers_overlap(one: str, other: str) -> bool:
    from relnotes.ecosystems.pypi.markers import overlap

    return overlap(one, other)


def _registry() -> "Registry":
    from relnotes.ecosystems.pypi.lookup import PYPI

    return PYPI


def _formats() -> tuple[Format, ...]:
    from relnotes.ecosystems.pypi import pdm, pipfile, poetry, pylock, pyproject, requirements, script, uv

    return (
        Format(r"uv\.lock|[^/]+\.py\.lock", uv.read),
        Format(r"poetry\.lock", poetry.read),
        Format(r"pdm(?:[.-][^/]+)?\.lock", pdm.read),
        Format(r"pylock(?:\.[^./]+)?\.toml", pylock.read),
        Format(r"Pipfile\.lock", pipfile.read),
        Format(rf"{_REQUIREMENTS}\.(?:txt|lock|pip)", requirements.read, is_part=True, includes=requirements.includes),
        Format(rf"{_REQUIREMENTS}\.in", requirements.read_source, is_manifest=True, includes=requirements.includes),
        Format(r"pyproject\.toml", pyproject.read, is_manifest=True),
        Format(r"Pipfile", pipfile.read_manifest, is_manifest=True),
        Format(r"setup\.(?:py|cfg)", requirements.read_among_settings, is_manifest=True),
        Format(r"tox\.(?:ini|toml)|noxfile\.py", requirements.read_environments, is_manifest=True),
        Format(r"[^/]+\.py|[^/.]+", script.read, is_manifest=True, content=rb"# /// script\s"),
        Format(r"[^/]+\.txt", requirements.read, is_part=True, content=_ONLY_REQUIREMENTS),
    )


def _declarers() -> "Declarers":
    from relnotes.ecosystems.pypi.declared import DECLARERS

    return DECLARERS


RECORD = Ecosystem(
    "pypi",
    "a Python package",
    _registry,
    _formats,
    checksums=_CHECKSUMS,
    declarers=_declarers,
    language="Python",
    normalised=python_name,
    at_release=_at_release,
    scheme="pep440",
    public_registries=(
        "pypi.org",
        "pypi.python.org",
        "pypi.org/simple",
        "pypi.python.org/simple",
        "files.pythonhosted.org",
    ),
    markers_overlap=_markers_overlap,
    osv_name="PyPI",
    manifests=("pyproject.toml", "setup.py", "setup.cfg"),
)
