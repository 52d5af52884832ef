"""`github:OWNER/REPO` and the pages of GitHub's site, which are all read through git."""

from dataclasses import replace
from urllib.parse import quote

from relnotes.discovery.files import Files
from relnotes.errors import SourceError, UsageError
from relnotes.fetching.git.remote import UnknownRefError
from relnotes.fetching.last_copy import NoCopyError
from relnotes.fetching.request import Request
from relnotes.fetching.urls import GitHubPlace, github_place
from relnotes.sources.collecting import gather_tree
from relnotes.sources.gathered import Gathered, OpenedRepository
from relnotes.sources.repository import gather_root, open_repository
from relnotes.text.cleaning import one_line

_MOST_SLASHES_IN_A_REF = 2


def gather_github(source: str, request: Request, gathered: Gathered) -> None:
    place = github_place(source)
    if not place:
        raise UsageError(f"{one_line(source)} names no repository. Write it as github:OWNER/REPO.")
    while True:
        try:
            return _gather_place(place, request, gathered)
        except (UnknownRefError, NoCopyError):
            if not (longer := _with_longer_ref(place)):
                raise
            place = longer


def _with_longer_ref(place: GitHubPlace) -> GitHubPlace | None:
    """In /tree/release/1.x/docs, the branch may be release or release/1.x."""
    part, _, rest = place.path.partition("/")
    if not (part if place.view == "tree" else rest) or place.ref.count("/") == _MOST_SLASHES_IN_A_REF:
        return None
    return place._replace(ref=f"{place.ref}/{part}", path=rest)


def _gather_place(place: GitHubPlace, request: Request, gathered: Gathered) -> None:
    """Tags and Releases count for the root alone. The page of Releases asks for them without the files."""
    repository, path = open_repository(place.address, request, gathered), place.path.strip("/")
    if place.view == "releases":
        repository.tags()
        gathered.is_one_project, gathered.opened = True, OpenedRepository(repository, None, reads_files=False)
    elif not path:
        gather_root(repository, request, gathered)
    elif place.view == "tree":
        gather_tree(repository.tree_at(place.ref), request, gathered, folder=path)
        if not gathered.documents and not gathered.gaps:
            raise SourceError(f"Found no notes in {one_line(path)} of {place.repository}. Check the address.")
    else:
        files = Files(repository.tree_at(place.ref))
        document = files.document(target.path if (target := files.resolve(path)) else path)
        if isinstance(document, SourceError):
            raise document
        name, location = one_line(path.rpartition("/")[2]), f"{repository.site}/blob/{place.ref}/{quote(path)}"
        gathered.documents.append(replace(document, name=name, location=location))
