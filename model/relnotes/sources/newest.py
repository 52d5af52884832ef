"""The newest release that a package's repository has tagged."""

from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.sources.gathered import Gathered
from relnotes.sources.package import gather_package
from relnotes.sources.tags.ancestry import without_old_numbering
from relnotes.sources.tags.lines import package_lines
from relnotes.sources.tags.needs import span_of
from relnotes.text.cleaning import one_line


def newest_release(source: str, request: Request) -> str | None:
    """`source` names a package, and `request.from_version` its locked version. None if no final release is newer.

    Raises `SourceError` if the tags cannot tell, as when none is of the locked version's series.
    """
    gathered = Gathered(lambda _: None, only_tags=True)
    gather_package(source, request, gathered)
    if gathered.gaps or not gathered.opened or not gathered.opened.package:
        raise SourceError(gathered.gaps[0].text if gathered.gaps else f"{one_line(source)} has no repository to ask.")
    repository, span = gathered.opened.repository, span_of(request._replace(to_version=None))
    lines = package_lines(repository.tags(), frozenset(), repository.name, gathered.opened.package, span.ends)
    line = without_old_numbering(lines[0], span, repository) if lines else None
    if not line or (span.low and all(tag.version.series != span.low.series for tag in line.tags)):
        version = one_line(request.from_version or "any version")
        raise SourceError(
            f"{repository.name} has no tag for {version} of {one_line(source)}. Look for a newer one yourself."
        )
    newer = (tag for tag in reversed(line.tags) if span.holds(tag.version) and not tag.version.is_prerelease)
    return next((tag.text for tag in newer), None)
