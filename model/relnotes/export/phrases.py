"""Phrases that the exports and the browser share."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from relnotes.ecosystems.table import record_of
from relnotes.ranges.bounds import Bounds
from relnotes.text.cleaning import plural
from relnotes.values import UNRELEASED, Hidden, Mention
from relnotes.views.standing import Standing

_RESOLVED = (("api", "use", "the source"), ("values", "value", "the chart"))
CONCERN_NAMES = {"used": "Touches your files", "possible": "May reach you"}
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
    shortened = cache(short_path)
    for mention in mentions:
        own = places.setdefault(mention.name, [])
        own += [f"{shortened(mention.file)}:{mention.line}"] if mention.file else []
    return places


def short_path(file: str) -> str:
    """From the current folder or, if the file is far from it, just its end. A ticket's readers have other homes."""
    path = PurePath(file)
    if not path.is_absolute():
        return file
    here = os.getcwd()  # noqa: PTH109
    return (path.relative_to(here) if path.is_relative_to(here) else PurePath(*path.parts[-2:])).as_posix()


def why_listed(standing: Standing) -> str:
    """Why a package is in the user's lockfile; empty if that is not known."""
    locked = standing.project.loaded.locked
    if not locked:
        return ""
    reason = "a direct dependency" if locked.is_direct else "an indirect dependency" * (locked.is_direct is False)
    if locked.via:
        reason = f"pulled in by {first_few(locked.via)}"
    return ", ".join(filter(None, (reason, "only for development" * bool(locked.is_dev))))


def first_few(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


class Coverage(NamedTuple):
    """What a review rests on and what it leaves open, as phrases to follow "Checked:" and "Not checked:"."""

    checked: list[str]
    unchecked: list[str]


def coverage(standings: Iterable[Standing]) -> Coverage:
    moving = [one for one in standings if not one.locked or (one.locked.old and one.locked.new)]
    assessed = {one: found for one in moving if (found := one.assessment)}
    has_files = any(found.has_files for found in assessed.values())
    notes = sum({_notes_key(one): one.note_count - one.finding_count for one in moving}.values())
    checked = [f"{plural(notes, 'note')}, for alerts{' and for names that your files use' * has_files}"]
    unchecked = [] if has_files else ["your files, as there were none to match"]
    for origin, noun, against in _RESOLVED:
        tallies = [found.tallies[origin] for found in assessed.values() if origin in found.tallies]
        if count := sum(tally.checked for tally in tallies):
            checked.append(f"{plural(count, noun)} in your files, against {against} before and after")
        if count := sum(tally.unchecked for tally in tallies):
            unchecked.append(f"{plural(count, noun)} that could not be resolved in {against}")
    unread = [one.project.name for one, found in assessed.items() if _has_api(one) and "api" not in found.tallies]
    if has_files and unread:
        unchecked.append(f"your code against the source of {first_few(unread)}")
    if asked := [found.tallies["advisory"] for found in assessed.values() if "advisory" in found.tallies]:
        checked.append(f"advisories, of which the upgrade fixes {sum(tally.resolved for tally in asked):,}")
    unasked = [one.project.name for one, found in assessed.items() if "advisory" not in found.tallies]
    if unasked or not asked:
        unchecked.append(f"advisories for {first_few(unasked)}" if asked else "advisories (--advisories asks for them)")
    return Coverage(checked, [*unchecked, "changes of behaviour that no note tells of"])


def _notes_key(standing: Standing) -> object:
    """Equal for packages that take the same range from the same files of a repository."""
    project = standing.project
    files = frozenset(source.location for source in project.catalog.sources)
    return (files, standing.start, standing.target) if project.identity.is_certain else standing


def _has_api(standing: Standing) -> bool:
    """Whether it is a library that the user's code may import."""
    record = record_of(standing.project.identity.ecosystem)
    return bool(record and record.language and not (standing.locked and standing.locked.is_direct is False))


def _span(bounds: Bounds) -> str:
    target = "Unreleased" if bounds.target == UNRELEASED else bounds.target
    return f"{bounds.start} → {target}" if bounds.start else f"up to {target}"
