"""Remember what a client or an index said of a package, so that the next run need not ask."""

import json
import time
from pathlib import Path
from typing import NamedTuple

from relnotes.errors import SourceError
from relnotes.sources.packages import disk
from relnotes.sources.packages.addresses import place_in
from relnotes.sources.packages.ecosystem import Ecosystem, Links, Lookup, UnknownPackageError
from relnotes.storage import cache

_DAY = 24 * 3600
_KEPT_IF_PLACED = 30 * _DAY  # repositories seldom move, and forges redirect when they do
_KEPT_OTHERWISE = _DAY


class NeverAskedError(SourceError):
    """Offline, and nothing is remembered."""


class _Answer(NamedTuple):
    links: Links
    asked: float


def asked_links(kind: str, ecosystem: Ecosystem, lookup: Lookup) -> Links | None:
    """The remembered answer while it is fresh, or if asking is not possible. Otherwise a new one."""
    slot = cache.slot("package", kind, ecosystem.normalised(lookup.name), Links._fields, any_version=True)
    last, request = _read(slot), lookup.request
    is_placed = bool(last and place_in(last.links, lookup.name))
    if last and (request.offline or (_is_fresh(last, is_placed) and not request.refresh)):
        return last.links
    if request.offline:
        raise NeverAskedError
    try:
        links = ecosystem.ask(lookup)
    except (SourceError, UnknownPackageError):
        if last and is_placed and not request.refresh:
            return last.links
        raise
    if links is not None:
        cache.write(slot, json.dumps(_Answer(links, time.time())).encode())
    return links


def _is_fresh(answer: _Answer, is_placed: bool) -> bool:
    return 0 <= time.time() - answer.asked < (_KEPT_IF_PLACED if is_placed else _KEPT_OTHERWISE)


def _read(slot: Path) -> _Answer | None:
    match disk.parsed_json(cache.read(slot) or b""):
        case [list(fields), float(asked)]:
            return _Answer(Links._make(tuple(one) if isinstance(one, list) else one for one in fields), asked)
    return None
