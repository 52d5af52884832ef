"""Find the programs that a file pins by a Renovate comment or a tag of their repository, and any other version."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from relnotes.ecosystems.app.renovate import annotated_versions
from relnotes.ecosystems.app.version_settings import version_settings
from relnotes.ecosystems.pins import repository_address, version_of_ref
from relnotes.ecosystems.scanning import SCANNED_FILE, YAML_FILE, Neighbours, PinScanner, Sighting
from relnotes.ecosystems.syntax import YamlText
from relnotes.ecosystems.yaml_manifests import Slot, is_kind, mappings
from relnotes.ecosystems.yaml_tree import entries, first_text, line_of, text_at

_REPOSITORY = r"(?P<repository>[\w.-]+/[\w.-]+?)(?:\.git)?"
_REF = r"(?P<ref>[\w.+%-]+)"
_ADDRESSES = (
    rf"github\.com/{_REPOSITORY}/(?:releases/download|raw(?:/refs/tags)?)/{_REF}/",
    rf"github\.com/{_REPOSITORY}/archive/(?:refs/tags/)?{_REF}\.(?:tar\.gz|zip)",
    rf"raw\.githubusercontent\.com/{_REPOSITORY}/(?:refs/(?:tags|heads)/)?{_REF}/",
    rf"github\.com/{_REPOSITORY}(?:/[^?\s]*)?\?(?:\S*&)?(?:ref|version)={_REF}",
)
_MAY_PIN_IN_GIT = re.compile(r"GitRepository|targetRevision")
_LONGEST_LINE = 1000
_NUMBERED = re.compile(r"(?:[\w-]+[-/@](?=v?\d+\.\d))?v?(\d+(?:\.\d+)*(?:[-+.]?[a-z][\w.+-]*|[-+][\w.+-]+)?)", re.I)


def _find(path: str, text: str, neighbours: Neighbours) -> Iterator[Sighting]:
    name = path.rpartition("/")[2]
    for one in annotated_versions(text):
        if one.datasource not in ("docker", "helm"):
            yield _sighting(one.name, one.value, one.line, ("renovate",), one.repository)._replace(is_fallback=True)
    if re.fullmatch(YAML_FILE, name) and _MAY_PIN_IN_GIT.search(text):
        for slot, mapping in mappings(text):
            yield from _pinned_in_git(mapping, slot)
    if not name.endswith(".toml"):  # mostly a package's manifest, whose addresses its own reader takes
        yield from _in_addresses(text)
    yield from version_settings(name, text)


def _in_addresses(text: str) -> Iterator[Sighting]:
    """Files that are fetched from a repository on GitHub, such as a kustomization's resources."""
    for number, line in enumerate(text.split("\n") if "github" in text else (), 1):
        code = re.split(r"(?:^|\s)(?:#|//)", line[:_LONGEST_LINE])[0] if "github" in line else ""
        if code and (found := next(filter(None, (re.search(one, code) for one in _ADDRESSES)), None)):
            url = f"https://github.com/{found['repository']}"
            yield _sighting(url, unquote(found["ref"]), number, ("address", url), url)._replace(is_fallback=True)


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


def _sighting(name: str, ref: str, line: int, slot: Slot, repository: str | None) -> Sighting:
    if re.match(r"\w+://|git@", name):
        name = "/".join(re.split("[/:]", repository_address(name).rstrip("/").removesuffix(".git"))[-2:])
    shown = version_of_ref(ref.partition("@sha")[0])
    numbered = _NUMBERED.fullmatch(shown)
    source = repository and repository_address(repository)
    return Sighting(name, numbered[1] if numbered else shown, line, slot, ref, bool(numbered), source=source)


SCANNER = PinScanner(SCANNED_FILE, _find)
