"""Phrases that the exports and the browser share."""

from relnotes.ranges.plan import Upgrade
from relnotes.values import UNRELEASED

HIDDEN_NAMES = {
    "installed": "already installed",
    "other_branches": "on other branches",
    "unversioned": "with no version",
}


def range_name(upgrade: Upgrade) -> str:
    target = "Unreleased" if upgrade.target == UNRELEASED else upgrade.target
    return f"{upgrade.start} → {target}" if upgrade.start else f"up to {target}"


def hidden_summary(upgrade: Upgrade) -> str:
    counts = ((getattr(upgrade.counts, cause), name) for cause, name in HIDDEN_NAMES.items())
    return ", ".join(f"{count:,} {name}" for count, name in counts if count)
