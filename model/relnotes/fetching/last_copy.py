"""Say so when a copy from an earlier run stands in for a remote."""

from relnotes.errors import SourceError


class NoCopyError(SourceError):
    """Offline, and never fetched."""

    def __init__(self, shown: str) -> None:
        super().__init__(f"There is no copy of {shown} yet. Run once without --offline.")
