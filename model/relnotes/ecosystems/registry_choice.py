"""Decide which registry may be asked about a package, so that a private name is never sent to another."""

import re
from collections.abc import Iterable

from relnotes.ecosystems.record import Ecosystem
from relnotes.ecosystems.registry import Lookup, UnknownPackageError
from relnotes.fetching.urls import without_secrets
from relnotes.text.cleaning import one_line


def private_registries(record: Ecosystem, lookup: Lookup) -> list[str]:
    """Where the package comes from, by its lockfile or else its project's settings, less the built-in registry."""
    locked = lookup.request.locked_registry
    addresses = locked.split() if locked else record.registry().of_project(lookup)
    return [address for address in addresses if address and not find_among(record.public_registries, address)]


def with_registries(record: Ecosystem, lookup: Lookup) -> Lookup:
    """The look-up, with its private registries as the user's own settings spell them.

    Raises `UnknownPackageError` if only the checkout names one, since a pull request can name any.
    """
    known = []
    for address in private_registries(record, lookup):
        if not (own := find_among(record.registry().of_user(lookup), address)):
            shown = one_line(without_secrets(address), 120)
            raise UnknownPackageError(
                f"it is not installed here, and your own settings do not name its registry {shown}"
            )
        known.append(own)
    return lookup._replace(registries=tuple(known))


def find_among(registries: Iterable[str], address: str) -> str:
    """The registry that this address is, or else the nearest that it lies under; empty if there is none."""
    holders = (one for one in registries if one and _comparable(address).startswith(_comparable(one)))
    return max(holders, key=lambda one: len(_comparable(one)), default="")


def _comparable(address: str) -> str:
    """Without a scheme, login, usual port or `.git`, and with one slash at the end."""
    host, _, path = re.sub(r"^[\w+]+://", "", without_secrets(address.strip())).partition("/")
    host = re.sub(":(?:443|80)$", "", host.rpartition("@")[2].lower())
    return f"{host}/{path.strip('/').removesuffix('.git')}".rstrip("/") + "/"
