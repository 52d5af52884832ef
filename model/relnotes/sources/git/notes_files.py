"""The files with a repository's or a package's notes: those of the default branch, unless the tags tell otherwise."""

import re
from contextlib import suppress

from relnotes.errors import SourceError
from relnotes.sources.collecting import gather_tree
from relnotes.sources.document import Gathered
from relnotes.sources.git.tree import GitTree
from relnotes.sources.request import Package, Request
from relnotes.sources.tags.lines import (
    Line,
    folder_of,
    is_numbered_apart,
    is_same_package,
    package_lines,
    repository_lines,
)
from relnotes.sources.tags.needs import Span, lines_in, span_of
from relnotes.text.versions import Version

_HEADING_START = r"^(?![ \t]*[-*] ).{0,60}(?<![\d.])"  # a few words or signs, and no bullet: "## [Rails "


def gather_notes_files(tree: GitTree, package: Package | None, request: Request, gathered: Gathered) -> None:
    found = _search(tree, package, request, gathered)
    with suppress(SourceError):  # filling asks for the tags too, and reports a failure
        found = _corrected(found, tree, package, request)
    gathered.documents += found.documents
    gathered.gaps += found.gaps
    gathered.warnings += found.warnings
    gathered.folder = found.folder or gathered.folder
    gathered.range_only |= found.range_only


def _search(tree: GitTree, package: Package | None, request: Request, like: Gathered) -> Gathered:
    found = Gathered(like.report, like.size_before, repository=like.repository)
    gather_tree(tree, request, found, is_root=True, package=package)
    return found


def _corrected(found: Gathered, tree: GitTree, package: Package | None, request: Request) -> Gathered:
    span, repository = span_of(request), tree.address.repository
    is_borrowed = package and not found.folder and not is_same_package(package.name, repository)
    lacks_end = not tree.address.ref and _lacks(found, span.high)
    if not (is_borrowed or lacks_end):
        return found
    for line in _lines(tree, package, found.folder, span):
        # The root's changelog is about other releases, even where their numbers are the same.
        if package and is_borrowed and is_numbered_apart(line, tree.tags(), repository):
            return Gathered(found.report, folder=package.folder or folder_of(package.name, tree))
        # Many projects keep a release's notes only on the branch that it was made from.
        if lacks_end and (end := next((tag for tag in line.tags if tag.version == span.high), None)):
            at_tag = _search(tree.at(end.name), package, request, found)
            at_tag.range_only = True
            return at_tag if _names(at_tag, end.version) else found
    return found


def _lines(tree: GitTree, package: Package | None, folder: str, span: Span) -> list[Line]:
    name = tree.address.repository
    if not package:
        return lines_in(span, repository_lines(tree.tags(), frozenset(), name))
    return package_lines(tree.tags(), frozenset(), name, package._replace(folder=package.folder or folder), span.ends)


def _lacks(found: Gathered, version: Version | None) -> bool:
    """Whether there is a changelog, or a stub in its place, without this release."""
    return version is not None and bool(found.documents or found.gaps) and not _names(found, version)


def _names(found: Gathered, version: Version) -> bool:
    """Whether the version's number stands in a file's name, or in a line that may be a heading."""
    number = re.escape(".".join(map(str, version.numbers)))
    heading = re.compile(rf"{_HEADING_START}{number}(?:\.0)?(?!\.?\d)".encode(), re.MULTILINE)
    return any(heading.search(f"{one.version}\n{one.name}\n".encode() + one.read()) for one in found.documents)
