"""Find a chart's repository among those that its metadata names or its address spells.

Charts often name their application's repository first, or alone. So the tags decide.
"""

import re

from relnotes.ecosystems.addresses import Place
from relnotes.ecosystems.helm import RECORD
from relnotes.ecosystems.helm.metadata import chart_metadata, named_addresses
from relnotes.ecosystems.oci_places import places_at, spelled_repository, tags_of_version
from relnotes.ecosystems.registry import Links, Lookup, Registry, UnknownPackageError
from relnotes.ecosystems.yaml_tree import items, text_at
from relnotes.errors import SourceError
from relnotes.fetching.git.remote import remote_at
from relnotes.fetching.request import Request
from relnotes.text.versions import parse_version

_MOST_CHART_FILES = 200  # of more, none is read, and the tag is trusted


def words_in(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", name.lower()))


def is_about_charts(name: str) -> bool:
    """Whether a repository's name, a folder or a tag's prefix says so, as `helm-charts` does."""
    return not words_in(name).isdisjoint(RECORD.tag_words)


def _ask(lookup: Lookup) -> Links:
    name, request = lookup.name, lookup.request
    failure: Exception = UnknownPackageError("no repository that its metadata names is known to hold the chart")
    try:
        chart = chart_metadata(request, name, request.to_version)
    except (SourceError, UnknownPackageError) as error:
        chart, failure = None, error
    version = text_at(chart, "version") or request.to_version or request.from_version or ""
    downloads = [one for one in items(chart, "urls") if isinstance(one, str) and "/releases/download/" in one]
    declared = places_at([*named_addresses(chart), *downloads])
    declared.sort(key=lambda place: not _says_charts(place))
    plainly_tagged = []
    for place in [*declared, *(one for one in _guesses(request, name) if one not in declared)]:
        try:
            tags = dict(tags_of_version(place, version, request))
        except SourceError as error:
            failure = error if place in declared else failure
            continue
        if own := next((tag for prefix, tag in tags.items() if prefix and _is_charts_own(prefix, name)), None):
            if _holds_chart(place, own, name, request):
                return _links(place)
            declared = [one for one in declared if one != place]  # it only publishes the chart's archives
        plainly_tagged += [(place, tags[""])] if "" in tags else []
    # A plain v1.2.0 may be a release of the application that only shares the chart's number.
    is_in_step = parse_version(text_at(chart, "appVersion")) in (None, parse_version(version))
    for place, tag in plainly_tagged:
        if is_in_step or _says_charts(place) or _holds_chart(place, tag, name, request):
            return _links(place)
    if declared and _says_charts(declared[0]):
        return _links(declared[0])
    raise failure


def _links(place: Place) -> Links:
    return Links((place.url,), folder=place.folder if is_about_charts(f"{place.folder} {place.name}") else "")


def _says_charts(place: Place) -> bool:
    return is_about_charts(f"{place.name} {place.folder}")


def _guesses(request: Request, name: str) -> list[Place]:
    """The repository that the address spells. `ghcr.io/OWNER/charts/NAME` often stands for one of two others."""
    page = spelled_repository(f"{request.locked_registry}/{name}")
    owner, _, last = page.rpartition("/")
    return places_at([page, *([f"{owner}/helm-charts", f"{owner}/{name}"] if is_about_charts(last) else [])])


def _is_charts_own(prefix: str, name: str) -> bool:
    """`ferry-1.2.0`, `ferry-helm-chart-1.2.0` and `helm-chart-1.2.0` are."""
    return words_in(prefix).difference(RECORD.tag_words) in (set(), words_in(name).difference(RECORD.tag_words))


def _holds_chart(place: Place, tag: str, name: str, request: Request) -> bool:
    """Whether the tag's tree has the chart: in a folder of its name, or else by the name in a manifest."""
    remote = remote_at(place.url.removeprefix("git+"), request)
    folders = remote.folders(remote.tip(tag, lambda _: None).value)
    charts = {path: names[file] for path, names in folders.items() for file in RECORD.manifests if file in names}
    if len(charts) > _MOST_CHART_FILES or any(path.rpartition("/")[2] == name for path in charts):
        return True
    names = re.compile(rb"""^name: *["']?%b["']?\s*$""" % re.escape(name.encode()), re.MULTILINE)
    texts = remote.blobs([item.object_id for item in charts.values()], lambda _: None).values()
    return any(names.search(text) for text in texts if isinstance(text, bytes))


HELM = Registry(r"\w[\w.-]*", "https://HOST/PATH/CHART", lambda lookup: None, _ask, is_asked_by_address=True)
