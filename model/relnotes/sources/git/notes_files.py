"""The files with a repository's or a package's notes: those of the default branch, unless the tags tell otherwise."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby

from relnotes.discovery.files import Files
from relnotes.discovery.packages import declared_version
from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching.request import Package, Request
from relnotes.sources.collecting import gather_tree
from relnotes.sources.gathered import Gathered
from relnotes.sources.git.tree import GitTree
from relnotes.sources.tags.history import VersionTag
from relnotes.sources.tags.lines import (
    Line,
    folder_of,
    is_numbered_apart,
    is_same_package,
    package_lines,
    repository_lines,
)
from relnotes.sources.tags.needs import TagSpan, lines_in, span_of
from relnotes.text.cleaning import one_line
from relnotes.text.versions import Version
from relnotes.values import Gap

_MOST_SERIES = 12
_MARKED = rb"[#=]+ [^(]{0,60}|.{0,200}<h\d.{0,200}"  # "## [Ferry ", '<h2 id="ferry">'
_PLAIN = rb"(?![ \t]*[-*] )\W{0,20}(?:\w{1,20}\W{1,5}){0,4}v?"  # "What's new in Ferry ", but no bullet
_BEFORE_A_HEADINGS_NUMBER = re.compile(_MARKED + b"|" + _PLAIN)


def gather_notes_files(tree: GitTree, package: Package | None, request: Request, gathered: Gathered) -> None:
    found = _search(tree, package, request, gathered)
    with suppress(SourceError):  # filling asks for the tags too, and reports a failure
        found = _corrected(found, tree, package, request)
    gathered.documents += found.documents
    gathered.gaps += found.gaps
    gathered.stub_gaps += found.stub_gaps
    gathered.warnings += found.warnings
    gathered.folder = found.folder or gathered.folder
    gathered.range_only |= found.range_only


def _search(tree: GitTree, package: Package | None, request: Request, like: Gathered) -> Gathered:
    found = Gathered(like.report, like.size_before, repository=like.repository)
    gather_tree(tree, request, found, is_root=True, package=package)
    return found


def _corrected(found: Gathered, tree: GitTree, package: Package | None, request: Request) -> Gathered:
    span, repository = span_of(request), tree.address.repository
    borrower = package if package and not found.folder and not is_same_package(package.name, repository) else None
    if not (borrower or _lacks_an_end(found, tree, span)) or not (line := _line(tree, package, found.folder, span)):
        return found
    if borrower:
        found = _if_in_step(found, tree, borrower, line, span)

    def search_at(tag: VersionTag) -> Gathered | None:
        at_tag = _search(tree.at(tag.name), package, request, found)
        at_tag.range_only = True
        is_ours = at_tag.folder or not (borrower and is_numbered_apart(line, tree.tags(), repository))
        return at_tag if is_ours and _names(at_tag.documents, [tag]) else None

    return _with_branches(found, _series_in(line, span), search_at) if _lacks_an_end(found, tree, span) else found


def _if_in_step(found: Gathered, tree: GitTree, package: Package, line: Line, span: TagSpan) -> Gathered:
    """The root's notes serve a package only if its 1.2.0 is the repository's 1.2.0."""
    folder, repository = package.folder or folder_of(package.name, tree), tree.address.repository
    if is_numbered_apart(line, tree.tags(), repository):
        return Gathered(found.report, found.size_before, repository=repository, folder=folder, range_only=span.is_range)
    own, newest = declared_version(Files(tree, None), folder) if folder else None, line.tags[-1]
    # A branch may be one major version ahead of the tags, or behind a pre-release.
    stable = next((tag for tag in reversed(line.tags) if not tag.version.is_prerelease), newest)
    if own and any(own.numbers) and not stable.version.numbers[0] <= own.numbers[0] <= newest.version.numbers[0] + 1:
        fact = f"{one_line(folder)} has no notes or tags of its own, and is not numbered like the newest tag, "
        doubt = f"{one_line(stable.name)}, so these notes may be of other releases. Check its commits."
        found.gaps.append(Gap("numbered apart", fact + doubt))
    return found


def _with_branches(
    found: Gathered, all_series: list[list[VersionTag]], search_at: Callable[[VersionTag], Gathered | None]
) -> Gathered:
    """Many projects keep a series' notes only on its branch, so those that are missing are read at its last tag."""
    for number, series in enumerate(all_series[:_MOST_SERIES]):
        is_end = number == 0
        if _names(found.documents, series[:1] if is_end else series):
            continue
        if not (at_tag := search_at(series[0])):
            break  # the project does not work that way, and each try costs a fetch
        if is_end:
            found = at_tag
        else:
            found.documents += [one for one in at_tag.documents if _names([one], series)]
            found.gaps += [gap for gap in at_tag.gaps if not gap.is_acceptable]
            found.range_only = True
    return found


def _series_in(line: Line, span: TagSpan) -> list[list[VersionTag]]:
    """The releases of the range by their first two numbers, all newest first."""
    within = (tag for tag in reversed(line.tags) if span.holds(tag.version))
    releases = (tag for tag in within if not tag.version.is_prerelease or tag.version == span.high)
    return [list(series) for _, series in groupby(releases, lambda tag: tag.version.series)]


def _line(tree: GitTree, package: Package | None, folder: str, span: TagSpan) -> Line | None:
    """The tags that the range is about."""
    name = tree.address.repository
    if package:
        placed = package._replace(folder=package.folder or folder)
        lines = package_lines(tree.tags(), frozenset(), name, placed, span.ends)
    else:
        lines = lines_in(span, repository_lines(tree.tags(), frozenset(), name))
    return max(lines, key=lambda line: any(tag.version == span.high for tag in line.tags), default=None)


def _lacks_an_end(found: Gathered, tree: GitTree, span: TagSpan) -> bool:
    """Whether the default branch has a changelog, or a stub in its place, without one of the range's ends."""
    has_changelog = found.documents or found.gaps or found.range_only
    return bool(has_changelog and not tree.address.ref) and not all(_has(found.documents, end) for end in span.ends)


def _names(documents: Sequence[Document], tags: Sequence[VersionTag]) -> bool:
    return any(_has(documents, tag.version) for tag in tags)


def _has(documents: Sequence[Document], version: Version) -> bool:
    """Whether the version's number stands in a file's name, or in a line that may be a heading."""
    number = re.escape(".".join(map(str, version.numbers)))
    whole = re.compile(rf"{number}(?<![\d.]{number})(?:\.0)?(?!\.?\d|\.\.)".encode())
    texts = (f"# {one.version}\n# {one.name}\n".encode() + one.read() for one in documents if not one.is_guide)
    return any(
        _BEFORE_A_HEADINGS_NUMBER.fullmatch(text, text.rfind(b"\n", 0, match.start()) + 1, match.start())
        for text in texts
        for match in whole.finditer(text)
    )
