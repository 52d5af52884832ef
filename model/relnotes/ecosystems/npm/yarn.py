"""`yarn.lock`: Yarn 1's own syntax, and Berry's YAML. A key lists each range that resolved to its entry."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from relnotes.ecosystems.beside import Beside, own_folder, wishes_in
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.npm.node import OWN, resolved_pin, split_at_version
from relnotes.ecosystems.npm.package_json import declared
from relnotes.ecosystems.pins import (
    WRONG_SHAPE,
    Pin,
    UnreadableError,
    Wish,
    bad_line,
    cut_short,
    require_format,
    require_whole,
)
from relnotes.ecosystems.syntax import parse_json, parse_yaml

_BERRY = re.compile(r'^"?__metadata"?:', re.MULTILINE)
_CLASSIC_VERSION = re.compile(r"^# yarn lockfile v(\d+)", re.MULTILINE)
_CLASSIC_FIELD = re.compile(r'( +)"?([^\s"]+?)"?(?::| +"?(.*?)"?)')  # `  version "3.1.0"`, `  dependencies:`
_ALIAS = re.compile(r"npm:((?:@[^/@]+/)?[^/@]+)@")  # npm:@lamps/wick@^3
_ARCHIVE = re.compile(r"__archiveUrl=([^&]+)")  # Berry names a registry only if its addresses are unusual


class _YarnEntry(NamedTuple):
    asked_as: list[tuple[str, str]]  # each name and range in its key
    name: str
    version: str
    resolved: str
    needs: dict[str, str]


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    entries = list(_berry(text) if _BERRY.search(text) else _classic(text))
    names = [name for entry in entries for name, _ in entry.asked_as]
    require_whole(names, (name for entry in entries for name in entry.needs))
    graph, numbers = Graph(), []
    for entry in entries:
        keys = {*entry.asked_as, *(name for name, _ in entry.asked_as)}
        if OWN.match(entry.resolved):
            graph.add_own(*keys)
        else:
            archive = _ARCHIVE.search(entry.resolved)
            pin = resolved_pin(entry.name, entry.version, unquote(archive[1]) if archive else entry.resolved)
            numbers.append((graph.add(pin, *keys), entry.needs))

    def key_of(name: str, wish: str) -> tuple[str, str] | str:
        """A range that `resolutions` or a catalog replaces is in no key, and then the name must do."""
        key = name, wish.removeprefix("npm:")
        return key if graph.has(key) else name

    for number, needs in numbers:
        for name, wish in needs.items():
            graph.link(number, name, key_of(name, wish))
    projects, graph.knows_direct = _projects(entries, beside)
    for folder, wishes in projects.items():
        for one in wishes:
            graph.ask(folder, one.name, key_of(one.name, one.text), one.is_dev, is_required=False)
    return graph.entries()


def _projects(entries: list[_YarnEntry], beside: Beside) -> tuple[dict[str, list[Wish]], bool]:
    """What each workspace asks for, and whether that is all.

    Berry locks it, but only `package.json` says what is for development. Yarn 1 leaves all to that file.
    """
    texts = beside.texts_below("package.json")
    locked = {own_folder(one.resolved[10:]): one.needs for one in entries if one.resolved.startswith("workspace:")}
    projects = {}
    for folder, needs in locked.items():
        wishes = sorted(wishes_in(texts.get(folder), declared) or (), key=lambda wish: not wish.is_dev)
        is_dev = {wish.name: wish.is_dev for wish in wishes}
        projects[folder] = [Wish(name, wish, is_dev.get(name)) for name, wish in needs.items()]
    if projects:
        return projects, True
    globs = _workspace_globs(texts.get(".", ""))
    for folder, text in texts.items():
        is_member = folder == "." or any(fnmatchcase(folder, own_folder(glob)) for glob in globs)
        if is_member and (found := wishes_in(text, declared)) is not None:
            projects[folder] = found
    return projects, "." in projects and (len(projects) > 1 or not globs)


def _workspace_globs(manifest: str) -> list[str]:
    with suppress(UnreadableError, *WRONG_SHAPE):
        listed = parse_json(manifest)["workspaces"]
        return list(map(str, listed["packages"] if isinstance(listed, dict) else listed))
    return []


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
        resolved = wish if OWN.match(wish) else fields.get("resolved", "")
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
        elif section in ("dependencies", "optionalDependencies"):
            needs[name] = value
    return blocks
