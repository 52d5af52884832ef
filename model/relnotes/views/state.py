"""What the user has chosen to see of one project."""

from typing import NamedTuple

from relnotes.ranges.bounds import Bounds

SORTS = ("release", "pressing", "oldest")


class Scope(NamedTuple):
    """A part of the catalog, as a node of the tree stands for. Without spans it is all of it."""

    spans: tuple[range, ...] | None = None
    alerts_only: bool = False


EVERYTHING = Scope()


class State(NamedTuple):
    query: str = ""
    ranges: tuple[Bounds, ...] = ()
    show_hidden: bool = False
    sort: str = "release"
    scope: Scope = EVERYTHING
