"""What passes between a loader and those who wait for it. Light to import, because the loader must start early."""

from typing import NamedTuple

from relnotes.errors import RelnotesError


class Progress(NamedTuple):
    label: str
    fraction: float | None = None


class Finished(NamedTuple):
    """The last message."""

    error: RelnotesError | None = None
