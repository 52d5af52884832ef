"""What the user has chosen to see of one project."""

from dataclasses import dataclass

from relnotes.ranges.bounds import Bounds

SORTS = ("release", "pressing", "oldest")


@dataclass(frozen=True, slots=True)
class Scope:
    """A part of the catalog, as a node of the tree stands for. Without spans it is all of it."""

    spans: tuple[range, ...] | None = None
    alerts_only: bool = False


EVERYTHING = Scope()


@dataclass(frozen=True, slots=True)
class State:
    query: str = ""
    ranges: tuple[Bounds, ...] = ()
    show_hidden: bool = False
    sort: str = "release"
    scope: Scope = EVERYTHING
