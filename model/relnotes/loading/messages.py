"""What the loader tells those who wait for it."""

from typing import TYPE_CHECKING, NamedTuple

from relnotes.errors import RelnotesError
from relnotes.values import Assessment

if TYPE_CHECKING:
    from relnotes.projects.project import Loaded


class Progress(NamedTuple):
    label: str
    fraction: float | None = None


class Arrived(NamedTuple):
    """Each listed job's latest projects, replacing the last snapshot."""

    projects: "dict[int, tuple[Loaded, ...]]"


class Matched(NamedTuple):
    """What the evidence says about each project, by its key. It follows the notes."""

    assessments: dict[str, Assessment]


class Finished(NamedTuple):
    """The last message."""

    error: RelnotesError | None = None


Message = Progress | Arrived | Matched | Finished
