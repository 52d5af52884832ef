"""Which packages a manifest asks for, for the lockfiles that do not say so themselves.

A manifest that is missing or broken gives None: the versions are still right, and only `direct` is unknown.
"""

import functools
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.syntax import parse_json, parse_toml

NODE_GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)  # what odd values raise in a reader

_PYTHON_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)")
_NO_PIPFILE_GROUPS = ("source", "requires", "scripts", "pipenv")

_Found = TypeVar("_Found")


class NodeManifest(NamedTuple):
    wanted: set[tuple[str, str]]  # each name with its range
    has_workspaces: bool  # then other manifests ask for more


def _if_readable(read: Callable[[str], _Found]) -> Callable[[str | None], _Found | None]:
    @functools.wraps(read)
    def tolerant(text: str | None) -> _Found | None:
        try:
            return None if text is None else read(text)
        except (UnreadableError, *WRONG_SHAPE):
            return None

    return tolerant


@_if_readable
def names_in_pyproject(text: str) -> set[str] | None:
    manifest = parse_toml(text)
    project, tools = manifest.get("project", {}), manifest.get("tool", {})
    poetry = tools.get("poetry", {})
    if not poetry and (not project or "dependencies" in project.get("dynamic", ())):
        return None
    groups = [
        project.get("dependencies", ()),
        *project.get("optional-dependencies", {}).values(),
        *manifest.get("dependency-groups", {}).values(),
        poetry.get("dependencies", ()),
        poetry.get("dev-dependencies", ()),
        *(group.get("dependencies", ()) for group in poetry.get("group", {}).values()),
        *tools.get("pdm", {}).get("dev-dependencies", {}).values(),
        tools.get("uv", {}).get("dev-dependencies", ()),
    ]
    return {name for group in groups for name in _python_names(group)}


@_if_readable
def names_in_pipfile(text: str) -> set[str]:
    groups = (group for title, group in parse_toml(text).items() if title not in _NO_PIPFILE_GROUPS)
    return {name for group in groups for name in _python_names(group)}


@_if_readable
def names_in_requirements(text: str) -> set[str]:
    return _python_names(text.splitlines())


@_if_readable
def names_in_composer_json(text: str) -> set[str]:
    manifest = parse_json(text)
    return {name.lower() for group in ("require", "require-dev") for name in manifest.get(group, ())}


@_if_readable
def read_package_json(text: str) -> NodeManifest:
    manifest = parse_json(text)
    wanted = {(name, str(wish)) for group in NODE_GROUPS for name, wish in (manifest.get(group) or {}).items()}
    return NodeManifest(wanted, bool(manifest.get("workspaces")))


def _python_names(requirements: Any) -> set[str]:
    """The name that starts each requirement. A table among them includes another group."""
    found = (_PYTHON_NAME.match(line) for line in requirements if isinstance(line, str))
    return {python_name(match[1]) for match in found if match}
