"""A chart's versions and its Chart.yaml, from a chart repository or an OCI registry. No archive is fetched."""

from typing import Any

from relnotes.ecosystems.helm.index import index_at, parsed
from relnotes.ecosystems.oci import SOURCE_LABEL, OciRepository
from relnotes.ecosystems.oci_places import newest_of
from relnotes.ecosystems.pins import without_v
from relnotes.ecosystems.registry import UnknownPackageError
from relnotes.ecosystems.yaml_tree import items, text_at
from relnotes.fetching.request import Request
from relnotes.text.versions import parse_bound, parse_version


def newest(request: Request, name: str) -> str | None:
    version = newest_of(_versions(request, name)[0])
    return version and without_v(version)


def chart_metadata(request: Request, name: str, version: str | None) -> Any:
    """The Chart.yaml of a version. Of the newest, if none is given or the repository has dropped it."""
    versions, registry = _versions(request, name)
    wanted, _ = parse_bound(version or "") or (None, 0)
    chosen = next((one for one in versions if wanted and parse_version(one) == wanted), None) or newest_of(versions)
    if not versions:
        raise UnknownPackageError("its chart repository does not list it")
    entry = versions[chosen or next(iter(versions))]
    if not registry:
        return parsed(entry)
    annotations, config = registry.describe(entry)
    chart = config if isinstance(config, dict) else {}
    return chart | {"sources": [*items(chart, "sources"), text_at(annotations, SOURCE_LABEL)]}


def named_addresses(chart: Any) -> list[str]:
    """The addresses in a Chart.yaml that may be its own repository's, or its application's."""
    return [one for one in (*items(chart, "sources"), text_at(chart, "home")) if isinstance(one, str)]


def _versions(request: Request, name: str) -> tuple[dict[str, Any], OciRepository | None]:
    """Each version with its entry in the index, or with its tag in the registry."""
    scheme, _, place = (request.locked_registry or "").partition("://")
    if scheme in ("https", "http"):
        return index_at(f"{scheme}://{place}", request).versions(name), None
    if scheme == "oci":
        registry = OciRepository(f"{place.rstrip('/')}/{name}", request)
        return {tag.replace("_", "+"): tag for tag in registry.tags() if parse_version(tag)}, registry
    if request.lockfile_folder:
        raise UnknownPackageError("the files give no https:// or oci:// address for its chart repository")
    raise UnknownPackageError(f"a chart needs its address, as in helm:https://HOST/PATH/{name} or helm:oci://…")
