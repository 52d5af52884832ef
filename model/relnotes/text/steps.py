"""How large the step from one version to another is."""

from relnotes.text.versions import Scheme, parse_version

SIZES = ("major", "downgrade", "minor", "patch", "added", "removed")  # the larger first


def size_of_change(old: str | None, new: str | None, scheme: Scheme = "plain") -> str:
    """Below 1.0, a new minor is major. So is a step that cannot be measured, such as from one commit to another."""
    if not old or not new:
        return "added" if new else "removed"
    before, after = parse_version(old, scheme), parse_version(new, scheme)
    if not before or not after:
        return "major"
    if after < before:
        return "downgrade"
    if (before.epoch, before.series[0]) != (after.epoch, after.series[0]):
        return "major"
    if before.series != after.series:
        return "minor" if after.series[0] else "major"
    return "patch"
