"""Packages of a bump that share one row of the table, because there is nothing to tell them apart."""

from collections import defaultdict
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from relnotes.catalog import masks
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview

_likenesses: WeakKeyDictionary[Standing, object] = WeakKeyDictionary()


def families(overview: Overview) -> dict[str, tuple[str, ...]]:
    """By the key of each family's first package, the keys of the others. A search shows every package alone."""
    if not overview.workspace.is_bump or overview.focus.query.strip():
        return {}
    related: dict[object, list[Standing]] = defaultdict(list)
    for standing in overview.standings.values():
        identity = standing.project.identity
        if identity.is_certain and standing.project.loaded.complete:
            related[identity.repository, standing.start, standing.target].append(standing)
    alike = (keys for group in related.values() if len(group) > 1 for keys in _alike(group))
    return {first: tuple(others) for first, *others in alike if others}


def _alike(standings: list[Standing]) -> Iterable[list[str]]:
    groups: dict[object, list[str]] = defaultdict(list)
    for standing in standings:
        if standing not in _likenesses:
            _likenesses[standing] = _likeness(standing)
        groups[_likenesses[standing]].append(standing.selection.viewer.key)
    return groups.values()


def _likeness(standing: Standing) -> object:
    """Equal for packages with the same entries, short list, gaps and status."""
    catalog = standing.project.catalog
    ids = (
        frozenset(map(catalog.id, masks.positions(mask, catalog.size)))
        for mask in (standing.selection.changes_in_range, standing.attention)
    )
    folder = standing.project.identity.folder if standing.note_count else ""  # marks are shared only within a folder
    gaps = frozenset((gap.cause, gap in standing.open_gaps) for gap in standing.gaps)
    return folder, *ids, gaps, standing.mark.status
