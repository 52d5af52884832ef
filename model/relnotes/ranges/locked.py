"""The range that a lockfile gives a package."""

from relnotes.projects.project import ProjectNotes
from relnotes.ranges.bounds import Bounds
from relnotes.ranges.path import behind_moving_tag
from relnotes.text.versions import parse_version


def locked_ranges(project: ProjectNotes) -> tuple[Bounds, ...]:
    """Empty if one of its ends is neither a version nor a commit that was found."""
    if (placement := project.loaded.placement) and placement.is_pinned:
        return (Bounds(placement.start, placement.target),)
    locked, ecosystem, catalog = project.loaded.locked, project.identity.ecosystem, project.catalog
    low, high = locked.range(ecosystem, catalog.scheme) if locked else (None, None)
    if not (low and high and parse_version(low) and parse_version(high)):
        return ()
    from relnotes.ecosystems.table import record_of  # slow to import, and only a bump needs it

    record = record_of(ecosystem)
    return (Bounds(behind_moving_tag(catalog, low, high) if record and record.has_moving_tags else low, high),)
