"""Find the values that the user's files set for a chart."""

import posixpath
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from relnotes.ecosystems.helm.files import exact_version
from relnotes.ecosystems.helm.releases import LOCKS, ChartUse, chart_uses, inline_values, single_values, values_files
from relnotes.ecosystems.helm.templates import ValuePath
from relnotes.ecosystems.scanning import nearest_first
from relnotes.ecosystems.yaml_manifests import is_kind, manifests, opened
from relnotes.ecosystems.yaml_tree import entries, items, key_paths, line_of, text_at
from relnotes.text.versions import parse_version


class SetKey(NamedTuple):
    """A key that the user sets, at any depth."""

    path: ValuePath  # as the chart sees it
    file: str
    line: int
    is_leaf: bool


class UserValues:
    """`texts` has each of the user's YAML files."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._documents = cache(lambda file: manifests(texts.get(file, "")))

    def keys_for(self, chart: str, target: str | None) -> list[SetKey]:
        """Those of the installations at the target version. If there is none, those of all."""
        uses = [
            (file, use)
            for file, text in self._texts.items()
            if chart in text
            for use in chart_uses(file, text)
            if use.name == chart
        ]
        versions = [parse_version(exact_version(use.version) or "") for _, use in uses]
        if (wanted := parse_version(target or "")) and wanted in versions:
            uses = [use for use, version in zip(uses, versions, strict=True) if version in (wanted, None)]
        return list(dict.fromkeys(key for file, use in uses for key in self._keys(file, use)))

    def keys_in(self, files: Collection[str]) -> list[SetKey]:
        """The keys of those files that may be bare values files."""
        found = [(file, one) for file in files for one in self._documents(file)]
        return [key for file, one in found if not text_at(one, "apiVersion") for key in _keys_of(one, file)]

    def _keys(self, file: str, use: ChartUse) -> Iterator[SetKey]:
        if posixpath.basename(file) in LOCKS:
            yield from self._of_dependency(file, use)
        elif is_kind(use.holder, "OCIRepository"):
            for release_file, release in self._releases_of(file, text_at(use.holder, "metadata", "name")):
                yield from self._of_holder(release_file, entries(release, "spec"))
        else:
            yield from self._of_holder(file, use.holder)

    def _of_dependency(self, chart_file: str, use: ChartUse) -> Iterator[SetKey]:
        """The parent chart's values files. The dependency's `condition` is the parent's own key."""
        folder = posixpath.dirname(chart_file)
        conditions = {tuple(one.strip().split(".")[1:]) for one in text_at(use.holder, "condition").split(",")}
        for file in self._texts:
            place, name = posixpath.split(file)
            is_beside = place == folder and "values" in name
            if is_beside or place == posixpath.join(folder, "values"):
                found = (entries(one, use.values_key) for one in self._documents(file))
                yield from (key for one in found for key in _keys_of(one, file) if key.path not in conditions)

    def _of_holder(self, file: str, holder: Any) -> Iterator[SetKey]:
        for values in inline_values(holder):
            yield from _keys_of(values, file)
        for key in single_values(holder):
            path = tuple(key.partition("[")[0].partition("\\")[0].split("."))
            yield from (
                SetKey(path[: depth + 1], file, line_of(key), depth + 1 == len(path)) for depth in range(len(path))
            )
        for written in values_files(holder):
            yield from self.keys_in(self._files_named(written, file))
        for source in items(holder, "valuesFrom"):
            if not text_at(source, "targetPath"):
                yield from self._of_config_map(file, text_at(source, "name"), text_at(source, "valuesKey"))

    def _files_named(self, written: str, file: str) -> list[str]:
        """Beside the file or, for Argo CD's `$ref/path`, from the root of a repository above it."""
        if not written.startswith("$"):
            return [posixpath.normpath(posixpath.join(posixpath.dirname(file), written))]
        ending = written.partition("/")[2]
        found = (one for one in self._texts if f"/{one}".endswith(f"/{ending}"))
        return sorted((one for one in found if file.startswith(one.removesuffix(ending))), key=len)[:1]

    def _of_config_map(self, file: str, name: str, key: str) -> Iterator[SetKey]:
        """A ConfigMap or Secret that is written out, or that a kustomization generates from a file."""
        key = key or "values.yaml"
        found: dict[str, list[SetKey]] = {}
        for other in (one for one, text in self._texts.items() if name and name in text and key in text):
            for document in self._documents(other):
                if text_at(document, "metadata", "name") == name:
                    data = entries(document, "data") or entries(document, "stringData")
                    found.setdefault(other, []).extend(_keys_of(opened(data, key), other))
                for made in (*items(document, "configMapGenerator"), *items(document, "secretGenerator")):
                    parts = [str(one).rpartition("=") for one in items(made, "files") if text_at(made, "name") == name]
                    paths = [path for as_key, _, path in parts if (as_key or posixpath.basename(path)) == key]
                    for path in paths:
                        found.setdefault(other, []).extend(self.keys_in(self._files_named(path, other)))
        for nearest in nearest_first(file, [one for one, keys in found.items() if keys])[:1]:
            yield from found[nearest]

    def _releases_of(self, file: str, name: str) -> Iterator[tuple[str, Any]]:
        """The HelmReleases that refer to an OCIRepository, unless a namesake of it is nearer to them."""
        holders = [one for one, text in self._texts.items() if "OCIRepository" in text and name in text]
        found = [(one, document) for one in holders for document in self._documents(one)]
        namesakes = [
            one for one, each in found if is_kind(each, "OCIRepository") and text_at(each, "metadata", "name") == name
        ]
        for holder, document in found:
            if text_at(document, "spec", "chartRef", "name") == name and nearest_first(holder, namesakes)[:1] == [file]:
                yield holder, document


def _keys_of(values: Any, file: str) -> Iterator[SetKey]:
    """What is inside a list is one value to a chart."""
    for path, value in key_paths(values if isinstance(values, dict) else {}):
        if path[-1] in entries(values, *path[:-1]):
            yield SetKey(tuple(map(str, path)), file, line_of(path[-1]), not (value and isinstance(value, dict)))
