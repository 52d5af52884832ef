"""`pypi:NAME` and its siblings: find where the package is developed, and gather its notes from there."""

import re

from relnotes.ecosystems import disk
from relnotes.ecosystems.addresses import Place, checked_folder, expanded, place_in, repository_at
from relnotes.ecosystems.ecosystem import Links, Lookup, Registry, UnknownPackageError
from relnotes.ecosystems.memory import asked_links
from relnotes.ecosystems.table import ECOSYSTEMS
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.last_copy import NoCopyError
from relnotes.fetching.request import Package, Request
from relnotes.fetching.urls import git_address, github_place
from relnotes.sources.gathered import Gathered
from relnotes.sources.gathering import gather_into
from relnotes.sources.repository import gather_repository
from relnotes.sources.spelling import origin_of, package_of
from relnotes.text.cleaning import one_line
from relnotes.values import Gap

_LONGEST_NAME = 300


def gather_package(source: str, request: Request, gathered: Gathered) -> None:
    kind, _, name = source.partition(":")
    package = Package(kind.lower(), name)
    gathered.range_only |= bool(request.lockfile_folder)  # code is matched only against the notes of a bump's range
    try:
        _gather(package, request, gathered)
    except UnknownPackageError as reason:
        text = f"No repository is known for {one_line(name, 120)}: {reason}. {_remedy(package)}"
        gathered.gaps.append(Gap("no repository", text))


def _gather(package: Package, request: Request, gathered: Gathered) -> None:
    """The user's word goes first, then the lockfile's, then the package's own."""
    ecosystem = ECOSYSTEMS[package.ecosystem]
    lookup = Lookup(package.name, request, disk.project_folders(request))
    is_valid = len(package.name) <= _LONGEST_NAME and re.fullmatch(ecosystem.name_pattern, package.name, re.ASCII)
    links = ecosystem.on_disk(lookup) if is_valid else None
    gathered.import_names = gathered.import_names or (links.import_names if links else ())
    if configured := _configured(package, ecosystem, request):
        _gather_configured(configured, package, request, gathered)
    elif request.locked_source:
        _gather_place(_locked_place(request.locked_source, links), package, request, gathered)
    elif is_valid:
        _gather_linked(links or _asked(package, ecosystem, lookup, gathered), package, request, gathered)
    elif request.lockfile_folder:
        raise UnknownPackageError("that is not a name that can be looked up")
    else:
        typed, example = one_line(f"{package.ecosystem}:{package.name}", 120), ecosystem.example
        raise SourceError(f"{typed} names no package. Write it like {package.ecosystem}:{example}.")


def _configured(package: Package, ecosystem: Registry, request: Request) -> str | None:
    for key, source in (request.package_sources or {}).items():
        kind, name = package_of(key) or ("", "")
        if kind == package.ecosystem and ecosystem.normalised(name) == ecosystem.normalised(package.name):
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
        gather_into(source, request._replace(package_sources=None, locked_source=None), gathered)


def _locked_place(address: str, installed: Links | None) -> Place:
    """A package that comes from a repository may only share its name with the one in the registry."""
    place = repository_at(expanded(address), is_declared=True)
    if not place:
        raise UnknownPackageError("the lockfile's address for it is not that of a repository on https or ssh")
    return place._replace(folder=checked_folder(installed.folder)) if installed and installed.folder else place


def _asked(package: Package, ecosystem: Registry, lookup: Lookup, gathered: Gathered) -> Links:
    gathered.report(f"Looking up {package.name}")
    try:
        links = asked_links(package.ecosystem, ecosystem, lookup)
    except SourceError as error:
        raise _with_remedy(error, package, f"Cannot look up {package.name}. ") from None
    gathered.import_names = gathered.import_names or links.import_names
    return links


def _gather_linked(links: Links, package: Package, request: Request, gathered: Gathered) -> None:
    if place := place_in(links, package.name):
        _gather_place(place, package, request, gathered)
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
            if gathered.documents or isinstance(error, TooLargeError):
                raise
            errors.append(error)
    raise _with_remedy(errors[0], package)


def _with_remedy(error: SourceError, package: Package, start: str = "") -> SourceError:
    """The address in a package's metadata may be dead or wrong for good."""
    if isinstance(error, NoCopyError | TooLargeError):
        return error
    return SourceError(f"{start}{error} {_remedy(package, 'Or name')}")


def _remedy(package: Package, verb: str = "Name") -> str:
    key = one_line(f"{package.ecosystem}:{package.name}", 120)
    return f'{verb} its source under [sources] in config.toml: "{key}" = "github:OWNER/REPO".'
