"""Find an image's repository: by its source label, or by an address that spells one."""

import re
from contextlib import suppress

from relnotes.ecosystems.addresses import Place
from relnotes.ecosystems.image.reference import NAME_PATTERN, ImageReference, parse_reference, version_in_tag
from relnotes.ecosystems.oci import SOURCE_LABEL, OciRepository
from relnotes.ecosystems.oci_places import newest_of, places_at, spelled_repository, tags_of_version
from relnotes.ecosystems.registry import Links, Lookup, Registry, UnknownPackageError
from relnotes.ecosystems.yaml_tree import entries, first_text
from relnotes.errors import SourceError
from relnotes.fetching.git.remote import remote_tags
from relnotes.fetching.request import Request
from relnotes.text.versions import parse_version


def newest(request: Request, name: str) -> str | None:
    """The highest version among the registry's tags that are written like the present one."""
    image = _reference(request, name)
    alike = (tag for tag in OciRepository(image.name, request).tags() if _shape(tag) == _shape(image.tag))
    return newest_of(filter(None, map(version_in_tag, alike)))


def _ask(lookup: Lookup) -> Links:
    """An image may inherit its base's label, so a repository that has the version's tag goes before one without."""
    request, image = lookup.request, _reference(lookup.request, lookup.name)
    spelled = places_at([spelled_repository(image.name)])
    try:
        labelled = places_at([_source_label(image, request)], is_declared=True)
        failure: Exception = UnknownPackageError(f"its image has no {SOURCE_LABEL} label that names one")
    except (SourceError, UnknownPackageError) as error:
        labelled, failure = [], error
    version = version_in_tag(image.tag) or request.to_version or request.from_version
    tagged = (place for place in (*labelled, *spelled) if _has_tag(place, version, request))
    if place := next(tagged if spelled else iter(()), None) or next(iter(labelled), None):
        return Links((place.url,), folder=place.folder)
    raise failure


def _reference(request: Request, name: str) -> ImageReference:
    return parse_reference(request.locked_registry or "") or ImageReference(name)


def _source_label(image: ImageReference, request: Request) -> str:
    registry = OciRepository(image.name, request)
    annotations, config = registry.describe(image.digest or image.tag or _likely_tag(registry.tags(), request))
    labels = entries(config, "config", "Labels")
    return first_text(annotations, SOURCE_LABEL) or first_text(labels, SOURCE_LABEL, "org.label-schema.vcs-url")


def _likely_tag(tags: list[str], request: Request) -> str:
    """The plainest tag of the target, or else of the newest release."""
    plainest_last = sorted(tags, key=len, reverse=True)
    by_version = {parse_version(version): tag for tag in plainest_last if (version := version_in_tag(tag))}
    wanted = (request.to_version, newest_of(filter(None, map(version_in_tag, tags))))
    return next(filter(None, (by_version.get(parse_version(one)) for one in wanted if one)), "latest")


def _has_tag(place: Place, version: str | None, request: Request) -> bool:
    with suppress(SourceError):
        return any(tags_of_version(place, version, request) if version else remote_tags(place.url, request))
    return False


def _shape(tag: str) -> str:
    """The same for `1.25.3-alpine3.19` and `1.26.0-alpine3.20`. A date has another than a small number."""
    return re.sub(r"\d{1,5}", "0", re.sub(r"(?<=[-_])g?[0-9a-f]{7,}\b", "0", tag))


IMAGE = Registry(NAME_PATTERN, "ghcr.io/OWNER/NAME", lambda lookup: None, _ask, is_asked_by_address=True)
