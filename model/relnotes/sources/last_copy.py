"""Say so when a copy from an earlier run stands in for a remote."""

import time

from relnotes.errors import SourceError
from relnotes.sources.document import Gathered
from relnotes.text.cleaning import plural
from relnotes.values import Gap


class NoCopyError(SourceError):
    """Offline, and never fetched."""

    def __init__(self, shown: str) -> None:
        super().__init__(f"There is no copy of {shown} yet. Run once without --offline.")


def report_last_copy(gathered: Gathered, shown: str, fetched: float, error: SourceError | None) -> None:
    """After a failure it is a gap. With --offline, which asks for the copy, it is a warning. Each is said once."""
    showing, cause = f"Showing the last copy of {shown},", f"last copy of {shown}"
    text = f"{showing} which is {_age_of(fetched)} old."
    if error and all(gap.cause != cause for gap in gathered.gaps):
        gathered.gaps.append(Gap(cause, f"{error} {text}", is_acceptable=False))
    elif not error and not any(warning.startswith(showing) for warning in gathered.warnings):
        gathered.warnings.append(text)


def _age_of(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return plural(int(seconds // length), unit)
    return "less than a minute"
