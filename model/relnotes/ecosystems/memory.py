"""Remember what a client or an index said of a package, so that the next run need not ask."""

from typing import NamedTuple

from relnotes.ecosystems.addresses import place_in
from relnotes.ecosystems.clients import NoClientError
from relnotes.ecosystems.record import Ecosystem
from relnotes.ecosystems.registry import Links, Lookup, UnknownPackageError
from relnotes.ecosystems.registry_choice import with_registries
from relnotes.errors import SourceError
from relnotes.fetching.last_copy import answer_or_last_copy
from relnotes.storage import cache

_DAY = 24 * 3600
_KEPT_IF_PLACED = 30 * _DAY  # repositories seldom move, and forges redirect when they do
_KEPT_OTHERWISE = _DAY


class _RegistryAnswer(NamedTuple):
    links: Links
    why_none: str = ""  # the registry has no such package, say


def asked_links(record: Ecosystem, lookup: Lookup) -> Links:
    """The remembered answer while it is fresh, or if asking is not possible. Otherwise a new one."""
    registry = record.registry()
    if registry.is_asked_by_address:
        return registry.ask(lookup)
    lookup = with_registries(record, lookup)

    def is_placed(answer: _RegistryAnswer | None) -> bool:
        return bool(answer and place_in(answer.links, lookup.name))

    def is_fresh(answer: _RegistryAnswer, age: float) -> bool:
        return not answer.links.is_guess and age < (_KEPT_IF_PLACED if is_placed(answer) else _KEPT_OTHERWISE)

    def ask(copy: _RegistryAnswer | None) -> _RegistryAnswer:
        try:
            return _RegistryAnswer(registry.ask(lookup))
        except NoClientError as error:
            raise SourceError(error) if is_placed(copy) else error from None
        except UnknownPackageError as why:
            return _RegistryAnswer(Links(), str(why))

    # Under other settings, the name may be another package's.
    asked = lookup.registries, tuple(registry.of_user(lookup))
    slot = cache.slot("package", record.name, record.normalised(lookup.name), asked, Links._fields, any_version=True)
    answer, _, outage = answer_or_last_copy(slot, f"the metadata of {lookup.name}", lookup.request, ask, is_fresh)
    if outage and (lookup.request.refresh or not is_placed(answer)):
        raise outage
    if answer.why_none:
        raise UnknownPackageError(answer.why_none)
    return answer.links
