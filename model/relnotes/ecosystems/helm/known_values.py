"""Which keys of values one version of a chart knows."""

import re
from collections.abc import Iterator
from typing import Any

from relnotes.documents.file_tree import PackageTree
from relnotes.ecosystems.helm.releases import LOCKS
from relnotes.ecosystems.helm.templates import ValuePath, reads_of
from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.syntax import as_text
from relnotes.ecosystems.yaml_manifests import manifests
from relnotes.ecosystems.yaml_tree import documents, entries, items, text_at
from relnotes.errors import SourceError

_VALUES_FILES = ("values.yaml", "values.tmpl.yaml", "values.template.yaml")  # a build makes the first from another
_NO_TEMPLATES = re.compile(r"charts|crds|ci|tests?|unittests|docs?|examples?|hack|changelog|\..*")
_NO_TEMPLATE = re.compile(r".*\.(?:md|md\.gotmpl|png|svg|jpe?g|gif|tgz|gz|zip|bz2|lock|schema\.json)|\..*|LICENSE")
_MOST_FILES = 1500
_MOST_BYTES = 32 * 1024 * 1024


class KnownValues:
    """Raises `UnreadableError` if the tree holds no whole chart, and `SourceError` if its files cannot be fetched."""

    def __init__(self, package: PackageTree) -> None:
        root = package.tree.listing(package.folder)
        values_file = next((name for name in _VALUES_FILES if name in root), None)
        if not values_file or root.get("templates", "folder") != "folder":
            raise UnreadableError("is not a whole chart")
        texts = _texts(package, list(_files(package, "")))
        self._defaults: Any = next(iter(documents(texts.get(values_file, ""))), {})
        self._reads = reads_of(texts.values())
        charts = (text for name, text in texts.items() if name in LOCKS or name.startswith("Chart."))
        needed = [one for text in charts for chart in manifests(text) for one in items(chart, "dependencies")]
        copies = package.tree.listing(f"{package.folder}/charts".lstrip("/"))
        self.subcharts = {text_at(one, "alias") or text_at(one, "name") for one in needed} | {
            re.sub(r"-v?\d.*\.tgz$", "", name) for name in copies
        }
        self.subchart_versions = {text_at(one, "name"): text_at(one, "version") for one in needed}
        if self.subcharts:
            self.subcharts |= {"global", "tags"}
        conditions = [path.strip() for one in needed for path in text_at(one, "condition").split(",")]
        self._reads.named.update(tuple(path.split(".")[:depth]) for path in conditions for depth in range(1, 9))
        self._has_links = any(kind == "link" for kind in package.tree.listing(_joined(package, "templates")).values())

    def knows(self, path: ValuePath) -> bool:
        """Whether values.yaml or a template has the key, or a map above it is taken whole."""
        if path[0] in self.subcharts or path in self._reads.named or path[-1] in entries(self._defaults, *path[:-1]):
            return True
        return any(self._is_taken_whole(path[:depth]) for depth in range(1, len(path)))

    def has_lost(self, path: ValuePath, earlier: "KnownValues") -> bool:
        """Whether a key that an earlier version knew is surely unknown here."""
        if self.knows(path) or not earlier.knows(path):
            return False
        if not self.is_open:
            return True
        is_own = path in earlier._reads.named or path[0] in earlier.subcharts - {"global", "tags"}
        return is_own and path[-1] not in self._reads.loose_words

    @property
    def is_open(self) -> bool:
        """Whether templates that are not in the tree may read any key."""
        return self._reads.is_open or self._has_links

    def _is_taken_whole(self, path: ValuePath) -> bool:
        """So is a map that is left empty for the user to fill, unless the templates name its keys."""
        siblings = entries(self._defaults, *path[:-1])
        is_left_empty = path[-1] in siblings and not entries(siblings, path[-1])
        is_spelled_out = is_left_empty and any(one[:-1] == path for one in self._reads.named)
        return path in self._reads.whole or (is_left_empty and not is_spelled_out)


def _joined(package: PackageTree, path: str) -> str:
    return f"{package.folder}/{path}".strip("/")


def _files(package: PackageTree, folder: str) -> Iterator[str]:
    """Any file may be run as a template. A chart at a repository's root has its own in the usual folders."""
    for name, kind in package.tree.listing(_joined(package, folder)).items():
        is_own = name in ("templates", "files") or (package.folder and not _NO_TEMPLATES.fullmatch(name))
        if kind == "folder" and (folder or is_own):
            yield from _files(package, f"{folder}/{name}".lstrip("/"))
        elif kind == "file" and not _NO_TEMPLATE.fullmatch(name):
            yield f"{folder}/{name}".lstrip("/")


def _texts(package: PackageTree, paths: list[str]) -> dict[str, str]:
    if len(paths) > _MOST_FILES:
        raise UnreadableError("has too many files")
    found = package.tree.documents([_joined(package, path) for path in paths])
    contents = {}
    for path in paths:
        if isinstance(document := found[_joined(package, path)], SourceError):
            raise document
        contents[path] = document.read()
    if sum(map(len, contents.values())) > _MOST_BYTES:
        raise UnreadableError("is too large")
    return {path: as_text(data) for path, data in contents.items() if b"\0" not in data}
