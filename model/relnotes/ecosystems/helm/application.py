"""Follow a chart's appVersion to the repository of its application."""

from contextlib import suppress
from typing import Any

from relnotes.documents.document import Document
from relnotes.documents.file_tree import PackageTree
from relnotes.ecosystems import app
from relnotes.ecosystems.addresses import Place
from relnotes.ecosystems.helm.lookup import is_about_charts, words_in
from relnotes.ecosystems.helm.metadata import chart_metadata, named_addresses
from relnotes.ecosystems.helm.releases import CHART_FILE
from relnotes.ecosystems.image.reference import version_in_tag
from relnotes.ecosystems.oci_places import places_at, tags_of_version
from relnotes.ecosystems.registry import UnknownPackageError
from relnotes.ecosystems.scanning import Companion
from relnotes.ecosystems.yaml_manifests import manifests
from relnotes.ecosystems.yaml_tree import text_at
from relnotes.errors import SourceError
from relnotes.fetching.git.remote import remote_tags
from relnotes.fetching.request import Request
from relnotes.text.versions import parse_version


def application_of(request: Request, name: str, trees: tuple[PackageTree, PackageTree] | None) -> Companion | None:
    """The application's versions at the lower and the higher end. Raises `SourceError` if it may have been missed."""
    charts = _charts(request, name, trees)
    versions = [version for chart in charts if (version := version_in_tag(text_at(chart, "appVersion")))]
    if len(versions) != 2 or parse_version(versions[0]) == parse_version(versions[1]):
        return None
    errors = []
    for place in places_at(named_addresses(charts[1])):
        try:
            low, high = (dict(tags_of_version(place, version, request)) for version in versions)
        except SourceError as error:
            errors.append(error)
            continue
        shared = (one for one in low.keys() & high.keys() if not one or not is_about_charts(f"{one} {place.name}"))
        if (prefix := min(shared, key=lambda one: (len(one), one), default=None)) is None:
            continue
        tags = remote_tags(place.url.removeprefix("git+"), request)
        is_same_release = trees and not prefix and tags[high[prefix]] == trees[1].commit and _is_in_step(charts[1])
        old, new = versions
        return None if is_same_release else Companion(app.RECORD.name, _name(place, prefix), old, new, place.url)
    if errors:
        raise errors[0]
    return None


def _charts(request: Request, name: str, trees: tuple[PackageTree, PackageTree] | None) -> list[Any]:
    """Chart.yaml at both ends: from git or, where a build fills in its versions, as it was published."""
    ends = (request.from_version, request.to_version)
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


def _is_in_step(chart: Any) -> bool:
    """Then the chart has the notes of the whole repository already."""
    return _has_version(chart, text_at(chart, "appVersion"))


def _name(place: Place, prefix: str) -> str:
    """`ink/ferry`, or `ferry/controller` if its tags are written controller-v1.2.0."""
    if words_in(prefix) <= words_in(place.name):
        return "/".join(place.url.removesuffix(".git").split("/")[-2:])
    return f"{place.name}/{prefix}"
