"""`pypi:NAME` and its siblings: find where the package is developed, and gather its notes from there."""

import re

from relnotes.ecosystems import disk
from relnotes.ecosystems.addresses import Place, checked_folder, expanded, place_in, repository_at
from relnotes.ecosystems.memory import asked_links
from relnotes.ecosystems.record import Ecosystem
from relnotes.ecosystems.registry import Links, Lookup, UnknownPackageError
from relnotes.ecosystems.table import RECORDS
from relnotes.errors import SourceError
from relnotes.fetching.last_copy import NoCopyError
from relnotes.fetching.request import Package, Request
from relnotes.fetching.urls import git_address, github_place
from relnotes.sources.gathered import Gathered
from relnotes.sources.kinds import gather_into
from relnotes.sources.repository import gather_repository
from relnotes.sources.spelling import origin_of, package_of
from relnotes.text.cleaning import one_line
from relnotes.values import Gap

_LONGEST_NAME = 300
_NO_SUCH_REPOSITORY = re.compile(r"repository\b.* not found|does not appear to be a git repository", re.IGNORECASE)


def gather_package(source: str, request: Request, gathered: Gathered) -> None:
    kind, _, typed = source.partition(":")
    name, registry = RECORDS[kind.lower()].split_source(typed)
    package, request = (
        Package(kind.lower(), name),
        request._replace(locked_registry=registry or request.locked_registry),
    )
    gathered.range_only |= bool(request.lockfile_folder)  # code is matched only against the notes of a bump's range
    try:
        _gather(package, request, gathered)
    except UnknownPackageError as reason:
        text = f"No repository is known for {one_line(name, 120)}: {reason}. {_remedy(package)}"
        gathered.gaps.append(Gap("no repository", text))


def _gather(package: Package, request: Request, gathered: Gathered) -> None:
    """Find the repository in config.toml, else in the lockfile, else in the package's metadata."""
    record = RECORDS[package.ecosystem]
    registry = record.registry()
    lookup = Lookup(package.name, request, disk.project_folders(request))
    is_valid = len(package.name) <= _LONGEST_NAME and re.fullmatch(registry.name_pattern, package.name, re.ASCII)
    links = registry.on_disk(lookup) if is_valid else None
    gathered.import_names = gathered.import_names or (links.import_names if links else ())
    package = package._replace(changelog=links.changelog if links else "")
    if configured := _configured(package, record, request):
        _gather_configured(configured, package, request, gathered)
    elif request.locked_source:
        _gather_place(_locked_place(request.locked_source, links), package, request, gathered)
    elif is_valid:
        _gather_linked(links or _asked(package, record, lookup, gathered), package, request, gathered)
    elif request.lockfile_folder:
        raise UnknownPackageError("that is not a name that can be looked up")
    else:
        typed, example = one_line(f"{package.ecosystem}:{package.name}", 120), registry.example
        raise SourceError(f"{typed} names no package. Write it like {package.ecosystem}:{example}.")


def _configured(package: Package, record: Ecosystem, request: Request) -> str | None:
    for key, source in (request.package_sources or {}).items():
        kind, name = package_of(key) or ("", "")
        if kind == package.ecosystem and record.normalised(name) == record.normalised(package.name):
            return source
    return None


def _gather_configured(source: str, package: Package, request: Request, gathered: Gathered) -> None:
    """A repository is searched for this package. Any other source is read as if it had been typed."""
    page = github_place(source)
    if git_address(source):
        gather_repository(source, request, gathered, package)
    elif page and page.view in ("", "tree"):
        url = f"https://{page.host}/{page.repository}.git{'@' if page.ref else ''}{page.ref}"
        gather_repository(url, request, gathered, package._replace(folder=page.path.strip("/") or None))
    else:  # without the table, so that two packages which name each other make no loop
        gather = gather_package if package_of(source) else gather_into
        gather(source, request._replace(package_sources=None, locked_source=None, locked_registry=None), gathered)


def _locked_place(address: str, installed: Links | None) -> Place:
    """The lockfile's repository. A registry's package of the same name may be another one."""
    place = repository_at(expanded(address), is_declared=True)
    if not place:
        raise UnknownPackageError("the lockfile's address for it is not that of a repository on https or ssh")
    return place._replace(folder=checked_folder(installed.folder)) if installed and installed.folder else place


def _asked(package: Package, record: Ecosystem, lookup: Lookup, gathered: Gathered) -> Links:
    gathered.report(f"Looking up {package.name}")
    try:
        links = asked_links(record, lookup)
    except SourceError as error:
        raise _with_remedy(error, package, f"Cannot look up {package.name}. ") from None
    gathered.import_names = gathered.import_names or links.import_names
    return links


def _gather_linked(links: Links, package: Package, request: Request, gathered: Gathered) -> None:
    if place := place_in(links, package.name):
        try:
            _gather_place(place, package._replace(changelog=links.changelog), request, gathered)
        except SourceError as error:
            if not links.if_absent or not (isinstance(error, NoCopyError) or _NO_SUCH_REPOSITORY.search(str(error))):
                raise
            _gather_place(place._replace(url=links.if_absent), package, request, gathered)
    elif links.changelog.startswith("https://"):
        from relnotes.sources.remote import gather_url  # the HTTP libraries are slow to import

        gather_url(links.changelog.partition("#")[0], request, gathered)
    elif links.repositories:
        shown = one_line(origin_of(address) if "://" in (address := links.repositories[0]) else address, 120)
        raise UnknownPackageError(f"its metadata names {shown}, which is not a repository on https or ssh")
    else:
        raise UnknownPackageError("its metadata names none")


def _gather_place(place: Place, package: Package, request: Request, gathered: Gathered) -> None:
    """Https needs no key for a public repository, so it is tried before the ssh address that the metadata gave."""
    errors = []
    for url in filter(None, (place.url, place.ssh_url)):
        try:
            return gather_repository(url, request, gathered, package._replace(folder=place.folder or None))
        except SourceError as error:
            if gathered.documents:
                raise
            errors.append(error)
    raise _with_remedy(errors[0], package)


def _with_remedy(error: SourceError, package: Package, start: str = "") -> SourceError:
    """Add how to name the source by hand, since an address in metadata may be dead for good."""
    if isinstance(error, NoCopyError):
        return error
    return SourceError(f"{start}{error} {_remedy(package, 'Or name')}")


def _remedy(package: Package, verb: str = "Name") -> str:
    key = one_line(f"{package.ecosystem}:{package.name}", 120)
    return f'{verb} its source under [sources] in config.toml: "{key}" = "github:OWNER/REPO".'
