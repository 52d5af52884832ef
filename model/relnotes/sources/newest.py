"""The newest release that a package's repository has tagged."""

from relnotes.errors import SourceError
from relnotes.fetching.request import Package, Request
from relnotes.sources.gathered import Gathered
from relnotes.sources.git.package_folders import folder_of_package
from relnotes.sources.git.repository import Repository
from relnotes.sources.package import gather_package
from relnotes.sources.tags.ancestry import without_old_numbering
from relnotes.sources.tags.history import VersionTag
from relnotes.sources.tags.lines import Line, is_numbered_apart, is_same_package, package_lines
from relnotes.sources.tags.needs import span_of
from relnotes.sources.tags.numbering import versions_at, written
from relnotes.text.cleaning import one_line
from relnotes.text.versions import Version


def newest_release(source: str, request: Request) -> str | None:
    """`source` names a package, and `request.from_version` its locked version. None if no final release is newer.

    Raises `SourceError` if the tags cannot tell, as when none is of the locked version's series.
    """
    gathered = Gathered(lambda _: None, only_tags=True)
    gather_package(source, request, gathered)
    if gathered.gaps or not gathered.opened or not gathered.opened.package:
        raise SourceError(gathered.gaps[0].text if gathered.gaps else f"{one_line(source)} has no repository to ask.")
    repository, package = gathered.opened.repository, gathered.opened.package
    span = span_of(request._replace(to_version=None))
    lines = package_lines(repository.tags(), frozenset(), repository.name, package, span.ends)
    line = without_old_numbering(lines[0], span, repository) if lines else Line(None, [], frozenset())
    finals = [tag for tag in line.tags if not tag.version.is_prerelease]
    declared = _declared_at(repository, package, line, finals[-1]) if finals else None
    if declared and declared != finals[-1].version and span.low and declared >= span.low:
        return written(declared) if declared > span.low else None
    if all(span.low and tag.version.series != span.low.series for tag in line.tags):
        version = one_line(request.from_version or "any version")
        raise SourceError(
            f"{repository.name} has no tag for {version} of {one_line(source)}. Look for a newer one yourself."
        )
    return finals[-1].text if finals and span.holds(finals[-1].version) else None


def _declared_at(repository: Repository, package: Package, line: Line, tag: VersionTag) -> Version | None:
    """A package in a folder that only borrows the repository's tags may have a version of its own at them."""
    if is_same_package(package.name, repository.name) or is_numbered_apart(line, repository.tags(), repository.name):
        return None
    (tree,) = repository.trees_of([(tag.object_id, tag.name)])
    folder = folder_of_package(tree, package)
    version = versions_at(repository, [tag], folder)[0] if folder else None
    return version if version and not version.is_prerelease else None
