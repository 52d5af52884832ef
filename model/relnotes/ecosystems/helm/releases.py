"""Find where a file installs a chart, and with which values."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from relnotes.ecosystems.syntax import YamlText
from relnotes.ecosystems.yaml_manifests import Slot, is_kind, manifests, mappings, opened
from relnotes.ecosystems.yaml_tree import TEMPLATED, entries, first_text, items, line_of, text_at

CHART_FILE = "Chart.yaml"
LOCKS = {CHART_FILE: "Chart.lock", "requirements.yaml": "requirements.lock"}
SOURCE_REFERENCE = "HelmRepository "  # starts an origin that is the name of a Flux source

_MAY_NAME_ONE = re.compile(r"[cC]hart|OCIRepository|oci://|^dependencies:", re.MULTILINE)
_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_ADDRESS_KEYS = ("repoURL", "repo", "repository", "url", "chart_repo_url", "repoUrl")


class ChartUse(NamedTuple):
    """One installation of a chart."""

    name: str  # empty if it cannot be told
    version: str  # as written: it may be a range, or empty
    line: int
    slot: Slot
    origin: str  # the address of its chart repository, or a `SOURCE_REFERENCE`
    holder: Any = None  # the mapping that has its values, or names their files
    digest: str = ""
    values_key: str = ""  # a dependency's values are under this key of its parent's


def chart_uses(path: str, text: str) -> Iterator[ChartUse]:
    if not _MAY_NAME_ONE.search(text):
        return
    if posixpath.basename(path) in (*LOCKS, *LOCKS.values()):
        for document in manifests(text)[:1]:
            yield from _dependencies(document)
        return
    aliases = {
        text_at(one, "name"): text_at(one, "url") for each in manifests(text) for one in items(each, "repositories")
    }
    for slot, mapping in mappings(text):
        if is_kind(mapping, "HelmRelease"):
            yield from _flux_chart(entries(mapping, "spec", "chart", "spec"), slot, entries(mapping, "spec"))
        if is_kind(mapping, "OCIRepository") and (url := text_at(mapping, "spec", "url")):
            ref = entries(mapping, "spec", "ref")
            yield from _use(url, first_text(ref, "semver", "tag"), "", slot, mapping, text_at(ref, "digest"))
        elif "sourceRef" in mapping and slot[-2:] != ("chart", "spec"):  # a HelmChart, or a patch
            yield from _flux_chart(mapping, slot, None)
        elif slot[-2] == "helmCharts":
            yield from _use(text_at(mapping, "name"), text_at(mapping, "version"), _address(mapping), slot, mapping)
        elif "sourceRef" not in mapping:
            yield from _chart_with_version(mapping, slot, aliases)


def inline_values(holder: Any) -> list[Any]:
    """The values that an installation's own mapping holds."""
    places = (holder, entries(holder, "helm"))
    keys = ("values", "valuesObject", "valuesInline", "valuesContent")
    found = [opened(place, key) for place in places for key in keys]
    return [one for value in found for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def values_files(holder: Any) -> list[str]:
    """The files of values that it names, as written."""
    lists = (items(holder, key) for key in ("values", "additionalValuesFiles", "valuesFiles", "values_files"))
    named = [text_at(holder, "valuesFile"), *(one for found in lists for one in found)]
    return [one for one in (*named, *items(holder, "helm", "valueFiles")) if one and isinstance(one, str)]


def single_values(holder: Any) -> list[YamlText]:
    """The dotted keys that it sets one by one."""
    listed = (*items(holder, "set"), *items(holder, "helm", "parameters"))
    keys = (*(text_at(one, "name") for one in listed), *entries(holder, "set"))
    return [key for key in keys if isinstance(key, YamlText)]


def _dependencies(chart: Any) -> Iterator[ChartUse]:
    """A dependency with no repository, or a `file://` one, is the user's own."""
    for one in items(chart, "dependencies"):
        name, repository = text_at(one, "name"), text_at(one, "repository")
        if repository and not repository.startswith("file:"):
            key = text_at(one, "alias") or name
            for use in _use(name, text_at(one, "version"), repository, (key,), one):
                yield use._replace(values_key=key)


def _flux_chart(spec: Any, slot: Slot, holder: Any) -> Iterator[ChartUse]:
    """Flux ignores the version of a chart that comes from git or a bucket. A patch may give a version alone."""
    source = entries(spec, "sourceRef")
    if text_at(source, "kind") in ("", "HelmRepository") and (not source or "chart" in spec):
        origin = SOURCE_REFERENCE + text_at(source, "name") if source else ""
        yield from _use(text_at(spec, "chart"), text_at(spec, "version"), origin, slot, holder)


def _chart_with_version(mapping: Any, slot: Slot, aliases: dict[str, str]) -> Iterator[ChartUse]:
    """Argo CD, helmfile, k3s, Fleet and others all put a chart's name beside its version."""
    version = first_text(mapping, "targetRevision", "chartVersion", "chart_version", "version")
    chart, address = first_text(mapping, "chart", "chartName", "chart_ref"), _address(mapping)
    if slot[-1] == "chart" and address:
        chart = chart or text_at(mapping, "name")
    if not chart and address.startswith("oci://") and version:
        chart, address = address, ""
    if not chart or chart.startswith((".", "/")) or not (version or address or "/" in chart):
        return
    if not address and "://" not in chart and (alias := chart.partition("/")[0]) in aliases:
        chart, address = chart.partition("/")[2], aliases[alias]
    if version or address or "://" in chart:
        yield from _use(chart, version, address, slot, mapping)


def _address(mapping: Any) -> str:
    return first_text(mapping, *_ADDRESS_KEYS)


def _use(chart: str, version: str, address: str, slot: Slot, holder: Any, digest: str = "") -> Iterator[ChartUse]:
    """`chart` may be a name, a path in a registry, or a whole address that ends in a tag."""
    located = next((one for one in (version, digest, chart) if isinstance(one, YamlText)), None)
    if not located:
        return
    before, _, name = chart.rstrip("/").rpartition("/")
    name, _, digest_in_name = name.partition("@")
    name, _, tag = name.partition(":")
    if address and "://" not in address and not address.startswith((SOURCE_REFERENCE, "@", "alias:")):
        address = f"oci://{address}"
    if "://" in before:
        address = before
    elif before and address:
        address = f"{address.rstrip('/')}/{before}"
    version, _, digest_in_version = (version or tag).partition("@")
    name = name if _NAME.fullmatch(name) and not name.endswith(".tgz") else ""
    if TEMPLATED not in version:
        digest = digest or digest_in_version or digest_in_name
        yield ChartUse(name, version or chart * (not name), line_of(located), slot, address.rstrip("/"), holder, digest)
