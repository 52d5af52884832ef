"""Follow a chart's appVersion to the repository of its application."""

from contextlib import suppress
from typing import Any

from relnotes.documents.document import Document
from relnotes.documents.file_tree import PackageTree
from relnotes.ecosystems import app
from relnotes.ecosystems.addresses import Place, repository_at
from relnotes.ecosystems.helm.lookup import is_about_charts, words_in
from relnotes.ecosystems.helm.metadata import chart_metadata, named_addresses
from relnotes.ecosystems.helm.releases import CHART_FILE
from relnotes.ecosystems.image.reference import version_in_tag
from relnotes.ecosystems.oci_places import places_at, tags_of_version
from relnotes.ecosystems.registry import UnknownPackageError
from relnotes.ecosystems.scanning import Companion, HeldAt
from relnotes.ecosystems.yaml_manifests import manifests
from relnotes.ecosystems.yaml_tree import text_at
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.text.versions import parse_version, split_tag


def application_of(request: Request, name: str, held: HeldAt | None) -> Companion | None:
    """The application's versions at the lower and the higher end. Raises `SourceError` if it may have been missed."""
    charts, ends = _charts(request, name, held and held.trees), _ends(request)
    versions = tuple(version_in_tag(text_at(chart, "appVersion")) for chart in charts)
    found = _in_sources(request, charts[1], versions[0], versions[1]) if charts else None
    is_filled_in = not (charts and all(map(_has_version, charts, ends)))  # by the build that publishes the chart
    if held and not found and (is_filled_in or versions == ends):
        found = _released_with_chart(request, held)
    is_own_root = held and found and not held.trees[1].folder and _is_at(held.site, found.source)
    return None if is_own_root else found  # a chart at the root has the root's notes already


def _is_at(site: str, url: str) -> bool:
    return site.lower().removesuffix(".git") == url.lower().removesuffix(".git")


def _in_sources(request: Request, chart: Any, old: str | None, new: str | None) -> Companion | None:
    """The first repository that the chart names and that has tags for both versions."""
    if not (old and new) or parse_version(old) == parse_version(new):
        return None
    errors = []
    for place in places_at(named_addresses(chart)):
        try:
            low, high = (dict(tags_of_version(place, version, request)) for version in (old, new))
        except SourceError as error:
            errors.append(error)
            continue
        shared = (one for one in low.keys() & high.keys() if not is_about_charts(f"{one} {place.name * bool(one)}"))
        if (prefix := min(shared, key=lambda one: (len(one), one), default=None)) is not None:
            return Companion(app.RECORD.name, _name(place, prefix), old, new, place.url)
    if errors:
        raise errors[0]
    return None


def _released_with_chart(request: Request, held: HeldAt) -> Companion | None:
    """The repository's own product, if the chart has its plain tags, such as v1.2.0."""
    place, (old, new) = repository_at(held.site, is_declared=True), _ends(request)
    is_plain = all(tag and (parts := split_tag(tag)) and not parts[0] for tag in held.tags)
    if not (place and old and new and is_plain) or is_about_charts(place.name):
        return None
    return Companion(app.RECORD.name, _name(place, ""), old, new, place.url)


def _ends(request: Request) -> tuple[str | None, str | None]:
    return request.from_version, request.to_version


def _charts(request: Request, name: str, trees: tuple[PackageTree, PackageTree] | None) -> list[Any]:
    """Chart.yaml at both ends: from git or, where a build fills in its versions, as it was published."""
    ends = _ends(request)
    charts = [_chart_in(tree) for tree in trees or ()]
    if charts and all(map(_has_version, charts, ends)):
        return charts
    with suppress(SourceError, UnknownPackageError):  # if it matters, the chart has a gap for this already
        published = [chart_metadata(request, name, end) for end in ends]
        return published if all(map(_has_version, published, ends)) else charts
    return charts


def _chart_in(package: PackageTree) -> Any:
    path = f"{package.folder}/{CHART_FILE}".lstrip("/")
    found = package.tree.documents([path])[path] if CHART_FILE in package.tree.listing(package.folder) else None
    if isinstance(found, SourceError):
        raise found
    return next(iter(manifests(found.read().decode(errors="replace"))), None) if isinstance(found, Document) else None


def _has_version(chart: Any, version: str | None) -> bool:
    return parse_version(text_at(chart, "version")) == parse_version(version or "")


def _name(place: Place, prefix: str) -> str:
    """`ink/ferry`, or `ferry/controller` if its tags are written controller-v1.2.0."""
    if words_in(prefix) <= words_in(place.name):
        return "/".join(place.url.removesuffix(".git").split("/")[-2:])
    return f"{place.name}/{prefix}"
