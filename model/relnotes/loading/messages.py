"""What the loader tells those who wait for it."""

from typing import TYPE_CHECKING, NamedTuple

from relnotes.errors import RelnotesError
from relnotes.values import Mentions

if TYPE_CHECKING:
    from relnotes.projects.project import Loaded


class Progress(NamedTuple):
    label: str
    fraction: float | None = None


class Arrived(NamedTuple):
    """For some jobs, by their numbers: all projects that each has so far, in place of those that it had."""

    projects: "dict[int, tuple[Loaded, ...]]"


class Matched(NamedTuple):
    """The mentions of each project, by its key."""

    mentions: dict[str, Mentions]


class Finished(NamedTuple):
    """The last message."""

    error: RelnotesError | None = None


Message = Progress | Arrived | Matched | Finished
