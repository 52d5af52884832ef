"""Phrases that the exports and the browser share."""

import os
from collections.abc import Iterable
from pathlib import PurePath

from relnotes.ranges.bounds import Bounds
from relnotes.values import UNRELEASED, Hidden, Mention
from relnotes.views.standing import Standing

HIDDEN_NAMES = {
    "installed": "already installed",
    "other_branches": "on other branches",
    "unversioned": "with no version",
}


def range_name(standing: Standing) -> str:
    """Empty if the project shows whole."""
    if locked := standing.locked:
        return f"{locked.old} → {locked.new}" if locked.old and locked.new else locked.old or locked.new or ""
    ranges = standing.selection.upgrade.ranges if standing.selection.upgrade else ()
    return ", ".join(f"{one.package} {_span(one)}" if one.package and ranges[1:] else _span(one) for one in ranges)


def hidden_summary(hidden: Hidden) -> str:
    counts = ((getattr(hidden, cause), name) for cause, name in HIDDEN_NAMES.items())
    return ", ".join(f"{count:,} {name}" for count, name in counts if count)


def mention_text(mention: Mention) -> str:
    """A watched word has no place."""
    return f"{mention.name} at {mention.file}:{mention.line}" if mention.file else mention.name


def places_by_name(mentions: Iterable[Mention]) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for mention in mentions:
        own = places.setdefault(mention.name, [])
        own += [f"{short_path(mention.file)}:{mention.line}"] if mention.file else []
    return places


def short_path(file: str) -> str:
    """From the current folder or, if the file is far from it, just its end. A ticket's readers have other homes."""
    path = PurePath(file)
    if not path.is_absolute():
        return file
    here = os.getcwd()  # noqa: PTH109
    return (path.relative_to(here) if path.is_relative_to(here) else PurePath(*path.parts[-2:])).as_posix()


def _span(bounds: Bounds) -> str:
    target = "Unreleased" if bounds.target == UNRELEASED else bounds.target
    return f"{bounds.start} → {target}" if bounds.start else f"up to {target}"
