"""`github:OWNER/REPO`, and the pages of GitHub's site."""

from functools import partial
from urllib.parse import quote

from relnotes.documents.document import Document
from relnotes.errors import SourceError, UsageError
from relnotes.fetching.last_copy import NoCopyError
from relnotes.fetching.request import Request
from relnotes.fetching.urls import GitHubPlace, github_place
from relnotes.sources.collecting import gather_tree
from relnotes.sources.gathered import Gathered
from relnotes.sources.github.api import Api, is_absent
from relnotes.sources.github.history import GitHubHistory
from relnotes.sources.github.releases import GitHubReleases
from relnotes.sources.github.tree import GitHubTree
from relnotes.sources.remote import check_notes
from relnotes.sources.tags.filling import Filling, Repository
from relnotes.text.cleaning import one_line

_MOST_SLASHES_IN_A_REF = 2


def gather_github(source: str, request: Request, gathered: Gathered) -> None:
    place = github_place(source)
    if not place:
        raise UsageError(f"{one_line(source)} names no repository. Write it as github:OWNER/REPO.")
    gathered.repository = place.repository.lower()
    gathered.report(f"Fetching {place.repository}")
    api = Api(place.host, place.repository, request, gathered)
    gather_place = _gather_file if place.view == "blob" else _gather_folder
    while True:
        try:
            return gather_place(api, place, request, gathered)
        except SourceError as error:
            is_miss = is_absent(error) or isinstance(error, NoCopyError)
            if not is_miss or not (longer := _with_longer_ref(place)):
                raise
            place = longer


def _with_longer_ref(place: GitHubPlace) -> GitHubPlace | None:
    """In /tree/release/1.x/docs, the branch may be release or release/1.x."""
    part, _, rest = place.path.partition("/")
    if not (part if place.view == "tree" else rest) or place.ref.count("/") == _MOST_SLASHES_IN_A_REF:
        return None
    return place._replace(ref=f"{place.ref}/{part}", path=rest)


def _gather_file(api: Api, place: GitHubPlace, request: Request, gathered: Gathered) -> None:
    name, path = one_line(place.path.rpartition("/")[2]), quote(place.path)
    data = api.raw(f"contents/{path}?ref={quote(place.ref, safe='')}", partial(check_notes, name))
    gathered.documents.append(Document.from_bytes(name, f"{api.site}/blob/{place.ref}/{path}", data))


def _gather_folder(api: Api, place: GitHubPlace, request: Request, gathered: Gathered) -> None:
    """Tags and Releases count for the root alone. The page of Releases asks for them without the files."""
    tree = GitHubTree(api, place.ref)
    if folder := place.path.strip("/"):
        gather_tree(tree, request, gathered, folder=folder)
        if not gathered.documents and not gathered.gaps:
            raise SourceError(f"Found no notes in {one_line(folder)} of {place.repository}. Check the address.")
        return
    gathered.is_one_project = True
    if place.view != "releases":
        gather_tree(tree, request, gathered, is_root=True)
    history, forge = GitHubHistory(api, place.ref), partial(GitHubReleases, api)
    repository = Repository(place.repository, api.site, tree, history, forge, place.ref)
    gathered.fill = Filling(repository, request, gathered).fill
