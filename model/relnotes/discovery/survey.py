"""One bounded walk through a project, by names alone, for the places where notes may be."""

import fnmatch
import heapq
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from relnotes.discovery import folder_names
from relnotes.discovery.files import Files, Item, join
from relnotes.text.patterns import regex

Area = Literal["workspace", "docs", "code"]

_ORDER: tuple[Area, ...] = ("docs", "workspace", "code")  # the walk may stop early, so the likeliest come first
_DEEPEST: dict[Area, int] = {"docs": 6, "workspace": 4, "code": 4}
# Each area has this much to spend: one for each name that is listed, and more for each folder.
_BUDGET: dict[Area, int] = {"docs": 25_000, "workspace": 100_000, "code": 25_000}
_COST_OF_A_FOLDER = 25
_NOT_AT_ALL = -1
_VENDORED = regex(r"^/?(\S+?)(?:/\*{0,2})*[ \t].*\blinguist-vendored(?:=true)?(?:\s|$)", re.MULTILINE)


class _Stop(NamedTuple):
    area_rank: int
    depth: int
    path: str
    reach: int  # how many more levels to go down


@dataclass
class Survey:
    docs: list[str] = field(default_factory=list)  # every folder of the docs, shallowest first
    posts: list[str] = field(default_factory=list)  # blogs
    fragments: list[Item] = field(default_factory=list)  # folders of fragments among the code
    others: list[str] = field(default_factory=list)  # the rest, where packages may be
    is_cut: bool = False  # there were too many packages to look at all


def survey(files: Files, root: str, package: str = "") -> Survey:
    """A folder named as `package` is visited even if the name suggests a template or a test."""
    result = Survey()
    budget = dict(_BUDGET)
    stops = [_Stop(_ORDER.index("code"), 0, root, _DEEPEST["code"])]
    while stops:
        stop = heapq.heappop(stops)
        area = _ORDER[stop.area_rank]
        if budget[area] < 0:
            result.is_cut |= area == "workspace"
            continue
        names = files.names(stop.path)
        budget[area] -= _COST_OF_A_FOLDER + len(names)
        if stop.depth and folder_names.is_generated_or_nested(names):
            continue
        if stop.depth:
            (result.docs if area == "docs" else result.others).append(stop.path)
        is_package = area != "docs" and stop.depth > 0 and any(map(folder_names.MANIFEST.fullmatch, names))
        for name, kind in names.items():
            is_asked_for = area == "workspace" and name == package.rpartition("/")[2]
            if kind != "folder" or (not is_asked_for and _is_set_aside(stop, name, result)):
                continue
            following, reach = _step(stop, name, is_package)
            if area == "docs" and name == "api" and _has_api_changes(files.names(join(stop.path, name))):
                reach = 0
            if reach >= 0:
                heapq.heappush(stops, _Stop(_ORDER.index(following), stop.depth + 1, join(stop.path, name), reach))
    return result


def without_vendored(files: Files, root: str, folders: list[str]) -> list[str]:
    """Leave out what .gitattributes marks as vendored."""
    if not folders or files.names(root).get(".gitattributes") != "file":
        return folders
    patterns = files.ask(join(root, ".gitattributes"), _vendored_patterns) or []
    return [
        folder
        for folder in folders
        if not any(fnmatch.fnmatchcase(f"/{folder}/", f"*/{pattern.removeprefix('**/')}/*") for pattern in patterns)
    ]


def _vendored_patterns(text: str, path: str) -> list[str]:
    """A pattern for everything is there to tune a forge's statistics of languages."""
    lines = "\n".join(line for line in text.split("\n") if len(line) < 300)
    return [pattern for pattern in _VENDORED.findall(lines) if pattern.strip("*/")]


def _has_api_changes(names: Iterable[str]) -> bool:
    """An API's reference is not searched, unless the changes to that API are kept in it."""
    return any(name.endswith(("api_changes", "api-changes")) for name in names)


def _is_set_aside(parent: _Stop, name: str, result: Survey) -> bool:
    """Whether the walk leaves a subfolder out. Blogs and fragments are noted on the way."""
    path = join(parent.path, name)
    is_searched_by_name = _ORDER[parent.area_rank] == "docs" or not parent.depth
    if is_searched_by_name and folder_names.POSTS.fullmatch(name):
        result.posts.append(path)
        return True
    if is_searched_by_name:
        return folder_names.is_for_notes(name) or folder_names.is_foreign(name)
    if folder_names.FRAGMENTS.fullmatch(name) and "changeset" not in name.lower():  # those are at the top
        result.fragments.append(Item(name, path, "folder"))
        return True
    return folder_names.is_foreign(name)


def _step(parent: _Stop, name: str, is_in_package: bool) -> tuple[Area, int]:
    """The area of a subfolder, and how many more levels to go down in it."""
    area = _ORDER[parent.area_rank]
    if area == "docs":
        return area, _NOT_AT_ALL if folder_names.is_aside_in_docs(name) else parent.reach - 1
    if folder_names.DOCS.fullmatch(name):
        return "docs", _NOT_AT_ALL if parent.depth else _DEEPEST["docs"]
    is_tooling = name == "build" or (name == "scripts" and not parent.depth)
    if is_tooling or (is_in_package and name == "charts"):  # a chart's "charts" are its dependencies
        return area, _NOT_AT_ALL
    if folder_names.WORKSPACE.fullmatch(name) and parent.depth < 3:
        return "workspace", _DEEPEST["workspace"] - 1
    return ("code", min(parent.reach - 1, 0)) if is_in_package else (area, parent.reach - 1)
