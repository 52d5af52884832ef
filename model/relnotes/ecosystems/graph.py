"""A lockfile's dependency graph, which says what is direct, what is only for development, and who needs what."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from relnotes.ecosystems.pins import Dependent, Pin, Wish


class _Edge(NamedTuple):
    start: int | str  # a pin's number, or one of the user's own packages
    name: str
    key: Hashable
    is_required: bool
    is_dev: bool | None = None


class Graph:
    """Packages and dependencies may be added in any order. A key leads to every pin that was added with it."""

    def __init__(self) -> None:
        self.knows_direct = False  # whether all that the user's own packages ask for has been added
        self._pins: list[Pin] = []
        self._numbers: dict[Hashable, list[int]] = {}
        self._edges: list[_Edge] = []

    def add(self, pin: Pin, *keys: Hashable) -> int:
        """Add a locked package, and return its number."""
        for key in keys:
            self._numbers.setdefault(key, []).append(len(self._pins))
        self._pins.append(pin)
        return len(self._pins) - 1

    def add_own(self, *keys: Hashable) -> None:
        """Note a package of the user's, so that it is not missed when another needs it."""
        for key in keys:
            self._numbers.setdefault(key, [])

    def has(self, key: Hashable) -> bool:
        return key in self._numbers

    def link(self, start: int, name: str, key: Hashable, is_required: bool = True) -> None:
        """Add a dependency of a locked package."""
        self._edges.append(_Edge(start, name, key, is_required))

    def ask(self, project: str, name: str, key: Hashable, is_dev: bool | None, is_required: bool = True) -> None:
        """Add a dependency of one of the user's own packages."""
        self._edges.append(_Edge(project, name, key, is_required, is_dev))

    def ask_by_name(self, wishes: Iterable[Wish] | None) -> None:
        """Add what the manifest asks for, if it could be read."""
        self.knows_direct = wishes is not None
        for wish in wishes or ():
            self.ask(".", wish.name, wish.name, wish.is_dev, is_required=False)

    def entries(self) -> Iterator[Pin | Wish]:
        """The pins with all that the graph says of them, and a wish for each package that is needed and missing."""
        dependents: dict[int, set[Dependent]] = defaultdict(set)
        needs: dict[int, list[int]] = defaultdict(list)
        asked: dict[bool | None, list[int]] = defaultdict(list)  # by whether it is only for development
        for start, name, key, is_required, is_dev in self._edges:
            if is_required and name and key not in self._numbers:
                yield Wish(name)
            is_own = isinstance(start, str)
            dependent = (
                Dependent(start, "", name) if isinstance(start, str) else Dependent(*self._pins[start][:2], name)
            )
            for number in self._numbers.get(key, ()):
                dependents[number].add(dependent)
                (asked[is_dev] if is_own else needs[int(start)]).append(number)
        direct = {number for numbers in asked.values() for number in numbers}
        kinds = (True, None, False) if self.knows_direct else (False,)  # a later one overrules an earlier
        dev = {number: kind for kind in kinds for number in _reached(asked[kind], needs)}
        for number, pin in enumerate(self._pins):
            yield pin._replace(
                direct=number in direct or (False if self.knows_direct else pin.direct),
                is_dev=dev.get(number) if pin.is_dev is None else pin.is_dev,
                dependents=frozenset(dependents[number]),
            )


def _reached(starts: list[int], needs: dict[int, list[int]]) -> set[int]:
    reached, waiting = set(starts), list(starts)
    while waiting:
        new = set(needs[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return reached
