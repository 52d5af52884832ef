"""What the user has chosen to see of one project."""

from typing import NamedTuple

from relnotes.ranges.bounds import Bounds
from relnotes.search.query import wants_attention

SORTS = ("release", "pressing", "oldest")


class Scope(NamedTuple):
    """A part of the catalog, as a node of the tree stands for. Without spans it is all of it."""

    spans: tuple[range, ...] | None = None
    attention_only: bool = False
    without_chores: bool = False


EVERYTHING = Scope()


class State(NamedTuple):
    query: str = ""
    ranges: tuple[Bounds, ...] = ()
    show_hidden: bool = False
    sort: str = "release"
    scope: Scope = EVERYTHING


def default_sort(query: str) -> str:
    """The short list has one order everywhere."""
    return "pressing" if wants_attention(query) else "release"
