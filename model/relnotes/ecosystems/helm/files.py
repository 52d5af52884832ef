"""List the charts that a file pins, and resolve the Flux sources that they refer to."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from relnotes.ecosystems.app.renovate import annotated_versions
from relnotes.ecosystems.helm.releases import LOCKS, SOURCE_REFERENCE, ChartUse, chart_uses
from relnotes.ecosystems.pins import without_v
from relnotes.ecosystems.scanning import (
    SCANNED_FILE,
    YAML_FILE,
    Neighbours,
    PinScanner,
    Sighting,
    nearest_first,
    texts_of,
)
from relnotes.ecosystems.yaml_manifests import is_kind, manifests
from relnotes.ecosystems.yaml_tree import line_of, text_at

_EXACT = re.compile(r"=?\s*v?(\d+(?:\.\d+)*(?:[-+_][\w.+-]+)?)")
_TERRAFORM_RELEASE = re.compile(r'^resource +"helm_release" +"([^"\n]*)" *\{\n((?:[ \t].*\n|\n)*)', re.MULTILINE)
_TERRAFORM_SETTING = re.compile(r'^[ \t]+(chart|version|repository) *= *"([^"\n]*)"', re.MULTILINE)
_VERSION_LINE = re.compile(
    r"""[ \t-]*(?P<key>version|targetRevision|\w{0,80}chart_?version):[ \t]+["']?(?P<value>[^"'#$\s]*\d\.[^"'#\s]+)""",
    re.IGNORECASE,
)
_NEAR = 4  # lines between `chart:` and its version


def _find(path: str, text: str, neighbours: Neighbours) -> Iterator[Sighting]:
    folder, name = posixpath.split(path)
    if name.endswith(".tf"):
        yield from map(_sighting, _in_terraform(text))
    elif re.fullmatch(YAML_FILE, name) or name in LOCKS.values():
        yield from _in_yaml(folder, name, text, neighbours)
    for one in annotated_versions(text):
        if one.datasource == "helm":
            use = ChartUse(one.name, one.value, one.line, ("renovate",), one.registry.rstrip("/"))
            yield _sighting(use)._replace(is_fallback=True)


def _in_yaml(folder: str, name: str, text: str, neighbours: Neighbours) -> Iterator[Sighting]:
    path = posixpath.join(folder, name)
    is_locked = name in LOCKS and posixpath.join(folder, LOCKS[name]) in neighbours.files
    for use in chart_uses(path, text):
        if not is_locked or exact_version(use.version):  # the lock says what a range stands for
            yield _sighting(use)
    if "HelmRepository" in text:
        for source in _helm_repositories(text):  # a new address moves all its charts
            slot = (f"The address of the HelmRepository {text_at(source, 'metadata', 'name')}",)
            yield Sighting("", _url_of(source), line_of(next(iter(source))), slot, is_release=False)
    if name not in LOCKS and re.search("(?i)chart|targetRevision", text):
        yield from _by_lines(text.split("\n"))


def _address(sighting: Sighting, path: str, neighbours: Neighbours) -> str:
    """The address of the chart repository. Of several Flux sources with one name, the nearest file's counts."""
    if not sighting.origin.startswith(SOURCE_REFERENCE):
        return sighting.origin if "://" in sighting.origin else ""
    name, slash, inner_path = sighting.origin.removeprefix(SOURCE_REFERENCE).partition("/")
    addresses = _flux_sources(neighbours).get(name, {})
    return next((f"{addresses[holder]}{slash}{inner_path}" for holder in nearest_first(path, addresses)), "")


@lru_cache(maxsize=2)  # both sides of a bump
def _flux_sources(neighbours: Neighbours) -> dict[str, dict[str, str]]:
    """For each HelmRepository's name, the files that define one, each with its address."""
    contents = neighbours.read(one for one in neighbours.files if one.endswith((".yaml", ".yml")))
    holders = [one for one, data in contents.items() if b"HelmRepository" in data and _defines_source(data)]
    sources: dict[str, dict[str, str]] = {}
    for holder, text in texts_of(neighbours, holders).items():
        for source in _helm_repositories(text):
            sources.setdefault(text_at(source, "metadata", "name"), {}).setdefault(holder, _url_of(source))
    return sources


def _defines_source(data: bytes) -> bool:
    """Spares parsing every HelmRelease, which says `kind: HelmRepository` too, but indented."""
    return b"source.toolkit.fluxcd.io/" in data or b"\nkind: HelmRepository" in b"\n" + data


def exact_version(written: str) -> str | None:
    """The version without its `v`, or None for a range. A registry's tag has `_` in place of `+`."""
    found = _EXACT.fullmatch(written.strip())
    return found[1].replace("_", "+") if found else None


def _sighting(use: ChartUse) -> Sighting:
    version = exact_version(use.version)
    shown = version or without_v(use.version) or use.digest[:19] or "latest"
    return Sighting(use.name, shown, use.line, use.slot, use.digest, bool(version), use.origin)


def _helm_repositories(text: str) -> list[Any]:
    return [one for one in manifests(text) if is_kind(one, "HelmRepository")]


def _url_of(source: Any) -> str:
    return text_at(source, "spec", "url").rstrip("/")


def _in_terraform(text: str) -> Iterator[ChartUse]:
    for release in _TERRAFORM_RELEASE.finditer(text):
        found = {one[1]: one for one in reversed(list(_TERRAFORM_SETTING.finditer(release[2])))}
        if "chart" in found and "version" in found:
            before, _, name = found["chart"][2].rpartition("/")
            line = text.count("\n", 0, release.start(2) + found["version"].start()) + 1
            origin = found["repository"][2].rstrip("/") if "repository" in found else before
            yield ChartUse(name * ("$" not in name), found["version"][2], line, (release[1],), origin)


def _by_lines(lines: list[str]) -> Iterator[Sighting]:
    """What the structure did not show, as in a file that does not parse. These count only on lines that it left."""
    for index, line in enumerate(lines):
        if found := _VERSION_LINE.match(line):
            near = lines[max(0, index - _NEAR) : index + _NEAR + 1]
            if found["key"].lower() != "version" or any(re.match(r"[ \t-]*chart:", one) for one in near):
                yield Sighting("", found["value"], index + 1, (found["key"],))


SCANNER = PinScanner(rf"{SCANNED_FILE}|(?:Chart|requirements)\.lock", _find, _address)
