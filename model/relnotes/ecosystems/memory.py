"""Remember what a client or an index said of a package, so that the next run need not ask."""

import json
import time
from pathlib import Path
from typing import NamedTuple

from relnotes.ecosystems import disk
from relnotes.ecosystems.addresses import place_in
from relnotes.ecosystems.clients import NoClientError
from relnotes.ecosystems.ecosystem import Links, Lookup, Registry, UnknownPackageError
from relnotes.errors import SourceError
from relnotes.fetching.last_copy import NoCopyError
from relnotes.storage import cache

_DAY = 24 * 3600
_KEPT_IF_PLACED = 30 * _DAY  # repositories seldom move, and forges redirect when they do
_KEPT_OTHERWISE = _DAY


class _KeptLinks(NamedTuple):
    links: Links
    asked: float
    why_none: str = ""  # the registry has no such package, say


def asked_links(kind: str, ecosystem: Registry, lookup: Lookup) -> Links:
    """The remembered answer while it is fresh, or if asking is not possible. Otherwise a new one."""
    slot = cache.slot("package", kind, ecosystem.normalised(lookup.name), Links._fields, any_version=True)
    answer, request = _read(slot), lookup.request
    is_placed = bool(answer and place_in(answer.links, lookup.name))
    if not request.offline and (request.refresh or not answer or not _is_fresh(answer, is_placed)):
        try:
            answer = _ask(ecosystem, lookup)
            cache.write(slot, json.dumps(answer).encode())
        except (SourceError, NoClientError):
            if request.refresh or not is_placed:
                raise
    if not answer:
        raise NoCopyError(f"the metadata of {lookup.name}")
    if answer.why_none:
        raise UnknownPackageError(answer.why_none)
    return answer.links


def _ask(ecosystem: Registry, lookup: Lookup) -> _KeptLinks:
    try:
        return _KeptLinks(ecosystem.ask(lookup), time.time())
    except NoClientError:
        raise
    except UnknownPackageError as why:
        return _KeptLinks(Links(), time.time(), str(why))


def _is_fresh(answer: _KeptLinks, is_placed: bool) -> bool:
    kept = _KEPT_IF_PLACED if is_placed else _KEPT_OTHERWISE
    return not answer.links.is_guess and 0 <= time.time() - answer.asked < kept


def _read(slot: Path) -> _KeptLinks | None:
    match disk.parsed_json(cache.read(slot) or b""):
        case [list(fields), float(asked), str(why_none)]:
            return _KeptLinks(
                Links._make(tuple(one) if isinstance(one, list) else one for one in fields), asked, why_none
            )
    return None
