"""Which old version became which new one, where a package is locked at several."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from relnotes.ecosystems.pins import Pin
from relnotes.text.versions import Scheme, Version, parse_version

_GO_MAJOR = re.compile(r"/v(?:[2-9]|[1-9]\d+)$")
_NAMED_BY_REPOSITORY = ("actions", "pre-commit", "terraform")


class Pair(NamedTuple):
    old: Pin | None
    new: Pin | None

    @property
    def latest(self) -> Pin:
        pin = self.new or self.old
        assert pin
        return pin


def scheme_of(ecosystem: str) -> Scheme:
    return "pep440" if ecosystem == "pypi" else "plain"


def package_key(ecosystem: str, name: str) -> str:
    """The same for each spelling of a package: a Go module's path gains `/v2`, and forges ignore case."""
    if ecosystem == "go":
        return _GO_MAJOR.sub("", name)
    return name.lower() if ecosystem in _NAMED_BY_REPOSITORY else name


def either_direct(one: bool | None, other: bool | None) -> bool | None:
    """Of two places that lock a package: direct if it is in one, and else whatever is known."""
    return other if one is None else one or bool(other)


def in_order(version: str, ecosystem: str) -> tuple[Version | tuple[()], str]:
    """A sort key. What is no version, such as a branch, comes first."""
    return parse_version(version, scheme_of(ecosystem)) or (), version


def pair_up(ecosystem: str, before: Iterable[Pin], after: Iterable[Pin]) -> list[Pair]:
    """The pins that changed. One that was added or removed has None as its other half."""
    old, new = _by_package(ecosystem, before), _by_package(ecosystem, after)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    return [pair for key in changed for pair in _pair_versions(ecosystem, old.get(key, {}), new.get(key, {}))]


def _by_package(ecosystem: str, pins: Iterable[Pin]) -> dict[str, dict[str, Pin]]:
    packages: dict[str, dict[str, Pin]] = {}
    for pin in pins:
        versions = packages.setdefault(package_key(ecosystem, pin.name), {})
        twin = versions.get(pin.version, pin)
        versions[pin.version] = Pin(
            pin.name, pin.version, either_direct(twin.direct, pin.direct), twin.source or pin.source
        )
    return packages


def _pair_versions(ecosystem: str, old: dict[str, Pin], new: dict[str, Pin]) -> list[Pair]:
    # The project's own move comes first. It must show even if another package keeps a copy at either version.
    own = _match(ecosystem, _only_in(_direct(old), _direct(new)), _only_in(_direct(new), _direct(old)))
    pairs = [pair for pair in own if pair.old and pair.new]
    gone = [pin for pin in _only_in(old, new) if all(pin != pair.old for pair in pairs)]
    come = [pin for pin in _only_in(new, old) if all(pin != pair.new for pair in pairs)]
    return pairs + _match(ecosystem, gone, come)


def _direct(versions: dict[str, Pin]) -> dict[str, Pin]:
    return {version: pin for version, pin in versions.items() if pin.direct}


def _only_in(these: dict[str, Pin], others: dict[str, Pin]) -> list[Pin]:
    return [pin for version, pin in these.items() if version not in others]


def _match(ecosystem: str, gone: list[Pin], come: list[Pin]) -> list[Pair]:
    """Within a major version, and then in order."""
    gone, come = (sorted(pins, key=lambda pin: in_order(pin.version, ecosystem)) for pins in (gone, come))
    groupings: tuple[Callable[[Pin], object], ...] = (_major, lambda _: None)
    pairs = []
    for group_of in groupings:
        waiting: dict[object, list[Pin]] = {}
        for pin in reversed(come):
            waiting.setdefault(group_of(pin), []).append(pin)
        pairs += [Pair(pin, partners.pop()) for pin in gone if (partners := waiting.get(group_of(pin)))]
        paired = {pin for pair in pairs for pin in pair}
        gone, come = ([pin for pin in pins if pin not in paired] for pins in (gone, come))
    return pairs + [Pair(pin, None) for pin in gone] + [Pair(None, pin) for pin in come]


def _major(pin: Pin) -> object:
    """Below 1.0, each minor version is a major one."""
    version = parse_version(pin.version)
    return version and (version.series[0] or version.series)
