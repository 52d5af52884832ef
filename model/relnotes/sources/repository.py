"""A repository on any forge, through the user's own git."""

import re
from contextlib import suppress

from relnotes.errors import SourceError
from relnotes.sources.collecting import gather_tree
from relnotes.sources.document import Gathered
from relnotes.sources.forges import forge_of
from relnotes.sources.git.tree import GitTree
from relnotes.sources.request import Package, Request
from relnotes.sources.spelling import GitAddress, github_place, is_github_short, parse_git_url
from relnotes.sources.tags.filling import Filling, Repository
from relnotes.sources.tags.lines import package_lines
from relnotes.sources.tags.needs import span_of
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes.text.versions import Version


def gather_repository(url: str, request: Request, gathered: Gathered, package: Package | None = None) -> None:
    """`url` is any address that git takes, or `github:OWNER/REPO`, with or without @REF.

    With a package, only its notes, tags and commits count, and they are reported as the project's own.
    """
    address = _address(url)
    gathered.repository = address.repository
    gathered.is_one_project = True
    tree = GitTree(address, request, gathered)
    if package:
        _gather_package(tree, package, request, gathered)
    else:
        gather_tree(tree, request, gathered, is_root=True)
    forge = forge_of(address, request, gathered)
    repository = Repository(one_line(address.repository), address.site, tree, tree, forge, address.ref)
    gathered.fill = Filling(repository, request, gathered, package).fill


def gather_bare_repository(source: str, request: Request, gathered: Gathered) -> None:
    gather_repository(typed_path(source).resolve().as_uri(), request, gathered)


def _gather_package(tree: GitTree, package: Package, request: Request, gathered: Gathered) -> None:
    """Many projects keep a release's notes on its own branch alone. Then the files at its tag are read instead."""

    def notes_in(files: GitTree) -> Gathered:
        found = Gathered(gathered.report, gathered.size_before, repository=gathered.repository)
        gather_tree(files, request, found, is_root=True, package=package)
        return found

    found, span = notes_in(tree), span_of(request)
    if span.high and found.documents and not tree.address.ref and not _names(found, span.high):
        with suppress(SourceError):  # filling meets the same failure, and reports it
            placed = package._replace(folder=package.folder or found.folder)
            lines = package_lines(tree.tags(), frozenset(), tree.address.repository, placed, span.ends)
            for tag in (tag for line in lines for tag in line.tags if tag.version == span.high):
                at_tag = notes_in(GitTree(tree.address._replace(ref=tag.name), request, gathered))
                found = at_tag if _names(at_tag, tag.version) else found
    gathered.documents += found.documents
    gathered.gaps += found.gaps
    gathered.folder = found.folder or gathered.folder
    gathered.range_only |= found.range_only


def _names(found: Gathered, version: Version) -> bool:
    """Whether the version's number stands in a file's name, or in a line as short as a heading."""
    number = re.escape(".".join(map(str, version.numbers[:2])) + "".join(f".{n}" for n in version.numbers[2:] if n))
    heading = re.compile(rf"^(?![ \t]*[-*] ).{{0,60}}(?<![\d.]){number}(?:\.0)?(?!\.?\d)".encode(), re.MULTILINE)
    return any(heading.search(f"{one.version}\n{one.name}\n".encode() + one.read()) for one in found.documents)


def _address(url: str) -> GitAddress:
    if is_github_short(url) and (place := github_place(url)):
        return GitAddress(f"https://{place.host}/{place.repository}.git", place.host, place.repository, place.ref)
    if address := parse_git_url(url):
        return address
    raise SourceError(f"{one_line(url, 120)} is no git address. Write it like https://HOST/OWNER/REPO.git.")
