"""Which old version became which new one. A dependent that had one and now has the other decides."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import product
from typing import NamedTuple

from relnotes.bump.origins import changed_origin, package_key
from relnotes.ecosystems.pins import Dependent, Pin, any_marker
from relnotes.ecosystems.record import Ecosystem
from relnotes.text.versions import Version, parse_version

_Release = tuple[str | None, ...]  # all that tells one pin from another


class Pair(NamedTuple):
    old: Pin | None
    new: Pin | None

    @property
    def latest(self) -> Pin:
        pin = self.new or self.old
        assert pin
        return pin


def either_direct(one: bool | None, other: bool | None) -> bool | None:
    """Of two places that lock a package: direct if it is in one, and else whatever is known."""
    return other if one is None else one or bool(other)


def both_dev(one: bool | None, other: bool | None) -> bool | None:
    """Of two places that lock a package: only for development if it is so in both."""
    return False if False in (one, other) else one and other


def in_order(version: str, ecosystem: Ecosystem) -> tuple[Version | tuple[()], str]:
    """A sort key. What is no version, such as a branch, comes first."""
    return parse_version(version, ecosystem.scheme) or (), version


def is_same_version(ecosystem: Ecosystem, old: str, new: str) -> bool:
    """To pip, `==2.0` and `==2.0.0` are one release."""
    parsed = ecosystem.scheme == "pep440" and parse_version(old, "pep440")
    return old == new or (bool(parsed) and parsed == parse_version(new, "pep440"))


def pair_up(ecosystem: Ecosystem, before: Iterable[Pin], after: Iterable[Pin]) -> list[Pair]:
    """The pins that changed. One that was added or removed has None as its other half."""
    return _Pairing(ecosystem, before, after).pairs()


class _Locked:
    """One side's pins, each once, and what each dependent needs."""

    def __init__(self, ecosystem: Ecosystem, pins: Iterable[Pin]) -> None:
        copies: dict[_Release, list[Pin]] = defaultdict(list)
        for pin in pins:
            copies[_release(pin)].append(pin)
        self.pins = {release: reduce(_joined, alike) for release, alike in copies.items()}
        self.needs: dict[tuple[str, str], dict[str, set[_Release]]] = defaultdict(lambda: defaultdict(set))
        for release, pin in self.pins.items():
            # Where the file names no dependents, several versions are forks for one and the same project.
            implied = Dependent("." if pin.direct else "", "", package_key(ecosystem, pin.name))
            for name, version, asks_for in pin.dependents or (implied,):
                if asks_for:
                    self.needs[name, version][asks_for].add(release)


class _Pairing:
    def __init__(self, ecosystem: Ecosystem, before: Iterable[Pin], after: Iterable[Pin]) -> None:
        self._ecosystem = ecosystem
        self._old, self._new = _Locked(ecosystem, before), _Locked(ecosystem, after)
        self._moves: dict[tuple[_Release, _Release], tuple[Pin, Pin]] = {}

    def pairs(self) -> list[Pair]:
        for dependent in sorted(self._old.needs.keys() & self._new.needs.keys()):
            self._follow(self._moves_of(dependent, dependent))
        self._follow(self._moves_by_marker())
        # What is left has no dependent in common, but may still be one package that went and came.
        self._follow(self._matched(*self._unpaired(), across_packages=False))
        gone, come = self._unpaired()
        was_direct = {self._key(pin) for pin in self._old.pins.values() if pin.direct}
        pairs = [
            # A dependency may move to the version that the project has. That is no move of the project's.
            Pair(old, new._replace(direct=False) if not old.direct and self._key(old) in was_direct else new)
            for old, new in self._moves.values()
            if self._differ(old, new)
        ]
        return pairs + [Pair(pin, None) for pin in gone] + [Pair(None, pin) for pin in come]

    def _follow(self, moves: Iterable[tuple[Pin, Pin]]) -> None:
        """A package that moves takes its dependencies from their old versions to their new ones."""
        waiting = list(moves)
        while waiting:
            old, new = waiting.pop()
            if (key := (_release(old), _release(new))) not in self._moves:
                self._moves[key] = old, new
                # Between two versions that are both locked on both sides, no package further down has moved.
                if key[0] not in self._new.pins or key[1] not in self._old.pins:
                    waiting += self._moves_of(old[:2], new[:2])

    def _moves_of(self, was: tuple[str, str], now: tuple[str, str]) -> Iterator[tuple[Pin, Pin]]:
        """A dependent may have several versions, one for each platform. Then a platform moves to the nearest."""
        needs = self._new.needs.get(now, {})
        for name, had in self._old.needs.get(was, {}).items():
            if name not in needs or had == needs[name]:
                continue
            before = self._sorted(self._old.pins[one] for one in had)
            after = self._sorted(self._new.pins[one] for one in needs[name])
            gone = [pin for pin in before if _release(pin) not in needs[name]]
            come = [pin for pin in after if _release(pin) not in had]
            moves = self._matched(gone, come, across_packages=True)
            yield from moves
            for pin in (one for one in come if all(one is not new for _, new in moves)):
                lower, higher = self._around(pin, before)
                yield from ((start, pin) for start in lower[-1:] or higher[:1])
            for pin in (one for one in gone if all(one is not old for old, _ in moves)):
                lower, higher = self._around(pin, after)
                yield from ((pin, target) for target in higher[:1] or lower[-1:])

    def _moves_by_marker(self) -> Iterator[tuple[Pin, Pin]]:
        """A platform moves when a marker's bound shifts, even if the same versions stay locked."""
        forks: dict[str, tuple[list[Pin], list[Pin]]] = defaultdict(lambda: ([], []))
        for side, locked in enumerate((self._old, self._new)):
            for pin in (one for one in locked.pins.values() if one.marker):
                forks[pin.name][side].append(pin)
        overlap = self._ecosystem.markers_overlap
        for before, after in forks.values():
            had, has = ([pin.marker for pin in self._sorted(pins)] for pins in (before, after))
            if min(len(had), len(has)) < 2 or had == has:
                continue
            for old, new in product(before, after):
                # Where two versions were for one platform, something else chooses between them.
                is_alone = not any(one is not old and overlap(old.marker, one.marker) for one in before)
                if old.version != new.version and is_alone and overlap(old.marker, new.marker):
                    yield old, new

    def _around(self, pin: Pin, others: list[Pin]) -> tuple[list[Pin], list[Pin]]:
        """The lower and the higher versions of its package."""
        own = [one for one in others if self._key(one) == self._key(pin)]
        count = sum(self._order(one) < self._order(pin) for one in own)
        return own[:count], own[count:]

    def _matched(self, gone: list[Pin], come: list[Pin], across_packages: bool) -> list[tuple[Pin, Pin]]:
        """By version, within a major version, and then in order."""
        groupings: list[Callable[[Pin], object]] = [
            lambda pin: (self._key(pin), pin.version),
            lambda pin: (self._key(pin), _major(pin)),
            self._key,
        ]
        moves = []
        for group_of in groupings + [lambda _: None] * across_packages:
            waiting: dict[object, list[Pin]] = defaultdict(list)
            for pin in reversed(come):
                waiting[group_of(pin)].append(pin)
            moves += [(pin, partners.pop()) for pin in gone if (partners := waiting[group_of(pin)])]
            paired = {id(pin) for move in moves for pin in move}
            gone, come = ([pin for pin in pins if id(pin) not in paired] for pins in (gone, come))
        return moves

    def _unpaired(self) -> tuple[list[Pin], list[Pin]]:
        left = self._old.pins.keys() - self._new.pins.keys() - {old for old, _ in self._moves}
        arrived = self._new.pins.keys() - self._old.pins.keys() - {new for _, new in self._moves}
        return self._sorted(self._old.pins[one] for one in left), self._sorted(self._new.pins[one] for one in arrived)

    def _differ(self, old: Pin, new: Pin) -> bool:
        """An action that is only now pinned by a hash differs too, since nothing says that the hash is the tag's."""
        shorter, longer = sorted((old.commit or "", new.commit or ""), key=len)
        is_same_commit = longer.startswith(shorter) and (bool(shorter) or not longer)
        is_same = is_same_commit and is_same_version(self._ecosystem, old.version, new.version)
        return not is_same or bool(changed_origin(self._ecosystem, old, new))

    def _key(self, pin: Pin) -> str:
        return package_key(self._ecosystem, pin.name)

    def _order(self, pin: Pin) -> tuple[Version | tuple[()], str]:
        return in_order(pin.version, self._ecosystem)

    def _sorted(self, pins: Iterable[Pin]) -> list[Pin]:
        return sorted(pins, key=lambda pin: (self._order(pin), str(_release(pin))))


def _release(pin: Pin) -> _Release:
    return pin.name, pin.version, pin.commit, pin.source, pin.registry


def _joined(one: Pin, copy: Pin) -> Pin:
    direct, is_dev = either_direct(one.direct, copy.direct), both_dev(one.is_dev, copy.is_dev)
    marker = one.marker if one.marker == copy.marker else any_marker((one.marker, copy.marker))
    return one._replace(direct=direct, is_dev=is_dev, dependents=one.dependents | copy.dependents, marker=marker)


def _major(pin: Pin) -> object:
    """Below 1.0, each minor version is a major one."""
    version = parse_version(pin.version)
    return version and (version.series[0] or version.series)
