"""`yarn.lock`: Yarn 1's own syntax, and Berry's YAML. A key lists each range that resolved to its entry."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.ecosystems.manifests import NodeManifest, read_package_json
from relnotes.ecosystems.npm.node import git_source, split_at_version
from relnotes.ecosystems.pins import Pin, bad_line, cut_short, require_format, require_whole
from relnotes.ecosystems.syntax import parse_yaml

_BERRY = re.compile(r'^"?__metadata"?:', re.MULTILINE)
_CLASSIC_VERSION = re.compile(r"^# yarn lockfile v(\d+)", re.MULTILINE)
_CLASSIC_FIELD = re.compile(r'( +)"?([^\s"]+?)"?(?::| +"?(.*?)"?)')  # `  version "3.1.0"`, `  dependencies:`
_ALIAS = re.compile(r"npm:((?:@[^/@]+/)?[^/@]+)@")  # npm:@lamps/wick@^3
_OWN = re.compile(r"(?:workspace|link|portal):|file:(?!.*\.(?:tgz|tar\.gz)\b)")


class _YarnEntry(NamedTuple):
    asked_as: list[tuple[str, str]]  # each name and range in its key
    name: str
    version: str
    resolved: str
    needs: dict[str, str]


def read(text: str, manifest: str | None) -> Iterator[Pin]:
    entries = list(_berry(text) if _BERRY.search(text) else _classic(text))
    names = [name for entry in entries for name, _ in entry.asked_as]
    require_whole(names, (name for entry in entries for name in entry.needs))
    project = _project(entries, manifest)
    direct = _direct_keys(project, entries) if project else set()
    otherwise = False if project and not project.has_workspaces else None
    for entry in entries:
        if not _OWN.match(entry.resolved):
            is_direct = not direct.isdisjoint(entry.asked_as)
            yield Pin(entry.name, entry.version, is_direct or otherwise, git_source(entry.resolved))


def _direct_keys(project: NodeManifest, entries: list[_YarnEntry]) -> set[tuple[str, str]]:
    """A range that `resolutions` or a catalog replaces is in no key, and then the name must do."""
    wanted = {(name, wish.removeprefix("npm:")) for name, wish in project.wanted}
    keys = {key for entry in entries for key in entry.asked_as}
    loose_names = {name for name, _ in wanted - keys}
    return {key for key in keys if key in wanted or key[0] in loose_names}


def _project(entries: list[_YarnEntry], manifest: str | None) -> NodeManifest | None:
    """Berry locks each workspace with what it asks for. Yarn 1 leaves that to `package.json`."""
    workspaces = [entry for entry in entries if entry.resolved.startswith("workspace:")]
    if not workspaces:
        return read_package_json(manifest)
    return NodeManifest({need for workspace in workspaces for need in workspace.needs.items()}, has_workspaces=False)


def _asked_as(key: str) -> list[tuple[str, str]]:
    descriptors = (split_at_version(descriptor.strip(' "')) for descriptor in key.split(","))
    return [(name, wish.removeprefix("npm:")) for name, wish in descriptors]


def _berry(text: str) -> Iterator[_YarnEntry]:
    (lock,) = parse_yaml(text)
    require_format(lock.pop("__metadata").get("version"), newest=10)
    for key, package in lock.items():
        name, resolved = split_at_version(package["resolution"])
        yield _YarnEntry(_asked_as(key), name, package["version"], resolved, package.get("dependencies", {}))


def _classic(text: str) -> Iterator[_YarnEntry]:
    if header := _CLASSIC_VERSION.search(text):
        require_format(header[1], newest=1)
    for key, fields, needs in _classic_blocks(text):
        if "version" not in fields:
            raise cut_short(f"{key} has no version")
        name, wish = split_at_version(key.partition(",")[0].strip('"'))
        alias = _ALIAS.match(wish)
        resolved = wish if _OWN.match(wish) else fields.get("resolved", "")
        yield _YarnEntry(_asked_as(key), alias[1] if alias else name, fields["version"], resolved, needs)


def _classic_blocks(text: str) -> list[tuple[str, dict[str, str], dict[str, str]]]:
    """Each key with its fields and its dependencies."""
    blocks: list[tuple[str, dict[str, str], dict[str, str]]] = []
    section = ""
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if not line or line.lstrip().startswith("#"):
            continue
        if not line.startswith(" ") and line.endswith(":"):
            blocks.append((line[:-1], {}, {}))
            continue
        field = _CLASSIC_FIELD.fullmatch(line)
        if not field or not blocks or line.count('"') % 2:
            raise bad_line(number)
        (indent, name, value), (_, fields, needs) = field.groups(""), blocks[-1]
        if len(indent) <= 2:
            section, fields[name] = name, value
        elif section == "dependencies":
            needs[name] = value
    return blocks
