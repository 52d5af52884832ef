"""Find the programs that a file pins by a Renovate comment, or by a tag of their repository."""

import re
from collections.abc import Iterator

from relnotes.ecosystems.app.renovate import annotated_versions
from relnotes.ecosystems.pins import repository_address, version_of_ref
from relnotes.ecosystems.scanning import SCANNED_FILE, YAML_FILE, Neighbours, Scanner, Sighting
from relnotes.ecosystems.syntax import YamlText
from relnotes.ecosystems.yaml_manifests import Slot, is_kind, mappings
from relnotes.ecosystems.yaml_tree import entries, first_text, items, line_of, text_at

_REPOSITORY = r"(?P<repository>[\w.-]+/[\w.-]+?)(?:\.git)?"
_REMOTE_RESOURCES = (
    rf"https://github\.com/{_REPOSITORY}/(?:releases/download|raw(?:/refs/tags)?)/(?P<ref>[^/]+)/.*",
    rf"https://raw\.githubusercontent\.com/{_REPOSITORY}/(?:refs/tags/)?(?P<ref>[^/]+)/.*",
    rf"(?:https://)?github\.com/{_REPOSITORY}(?:/[^?]*)?\?(?:.*&)?(?:ref|version)=(?P<ref>[^&]+).*",
)
_MAY_PIN_IN_GIT = re.compile(r"GitRepository|targetRevision|^(?:resources|bases|components):", re.MULTILINE)
_NUMBERED = re.compile(r"(?:[\w-]+[-/@](?=v?\d+\.\d))?v?(\d+(?:\.\d+)*(?:[-+.]?[a-z][\w.+-]*|[-+][\w.+-]+)?)", re.I)


def _find(path: str, text: str, neighbours: Neighbours) -> Iterator[Sighting]:
    for one in annotated_versions(text):
        if one.datasource not in ("docker", "helm"):
            yield _sighting(one.name, one.value, one.line, ("renovate",), one.repository)._replace(is_fallback=True)
    if re.fullmatch(YAML_FILE, path.rpartition("/")[2]) and _MAY_PIN_IN_GIT.search(text):
        for slot, mapping in mappings(text):
            yield from _pinned_in_git(mapping, slot)


def _pinned_in_git(mapping: object, slot: Slot) -> Iterator[Sighting]:
    """Manifests and charts that Flux, Argo CD or kustomize take from a repository. A branch pins nothing."""
    url, ref = text_at(mapping, "repoURL"), text_at(mapping, "targetRevision")
    if is_kind(mapping, "GitRepository"):
        url, ref = (
            text_at(mapping, "spec", "url"),
            first_text(entries(mapping, "spec", "ref"), "commit", "semver", "tag"),
        )
    if isinstance(ref, YamlText) and re.match(r"https?://|ssh://|git@", url) and not text_at(mapping, "chart"):
        yield _sighting(url, ref, line_of(ref), slot, url)
    for resource in (one for key in ("resources", "bases", "components") for one in items(mapping, key)):
        matches = (re.fullmatch(one, resource[:500]) for one in _REMOTE_RESOURCES if isinstance(resource, YamlText))
        if found := next(filter(None, matches), None):
            url = f"https://github.com/{found['repository']}"
            yield _sighting(url, found["ref"], line_of(resource), slot, url)


def _sighting(name: str, ref: str, line: int, slot: Slot, repository: str | None) -> Sighting:
    if re.match(r"\w+://|git@", name):
        name = "/".join(re.split("[/:]", repository_address(name).rstrip("/").removesuffix(".git"))[-2:])
    shown = version_of_ref(ref.partition("@sha")[0])
    numbered = _NUMBERED.fullmatch(shown)
    source = repository and repository_address(repository)
    return Sighting(name, numbered[1] if numbered else shown, line, slot, ref, bool(numbered), source=source)


SCANNER = Scanner(SCANNED_FILE, _find)
