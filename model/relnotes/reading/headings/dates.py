"""Dates in release headings. The patterns are explicit because date libraries read `1.2.3` as a day."""

import datetime
import re
from collections.abc import Iterable
from typing import NamedTuple

from relnotes.text.patterns import regex

# English first, then German, French, Spanish and Portuguese.
_MONTH_NAMES = (
    "january januar janvier enero janeiro",
    "february februar février febrero fevereiro",
    "march märz mars marzo março",
    "april avril abril",
    "may mai mayo maio",
    "june juni juin junio junho",
    "july juli juillet julio julho",
    "august août agosto",
    "september septembre septiembre setembro sept",
    "october oktober octobre octubre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in (*names.split(), names[:3])}

_HAS_YEAR = regex(r"19\d\d|20\d\d|/\d\d|-\d\d")
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:[ap]m|Z|[-+]\d\d:?\d\d|(?-i:[A-Z]{3,4})))?"
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? +)?"
# Left as text: most files need only the first, and compiling all would hold up the first entries.
_PATTERNS = tuple(
    rf"(?i)(?<![0-9a-z.]){_WEEKDAY}{pattern}(?:(?:T|,? +){_CLOCK})?(?!\.?\d)"
    for pattern in (
        rf"{_YEAR}(?P<sep>[-/–‑])(?P<month>\d\d?)(?P=sep)(?P<day>\d\d?)",
        rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]?",
        rf"{_NAME}[- ]+{_DAY}(?: +{_CLOCK})?(?:, *|[- ]+){_YEAR}",
        rf"{_DAY}[-/ ]*(?:of |de )?{_NAME}[-/, ]*(?:de )?{_YEAR}",
        rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}",
        rf"(?P<a>\d\d?)(?P<sep>[-/.])(?P<b>\d\d?)(?P=sep){_YEAR}",
        r"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<year>\d\d)",
        rf"{_DAY}-{_NAME}-(?P<year>\d\d)",
    )
)
# These could be calendar versions, so they are dates only beside a version.
_VERSION_LIKE = (
    rf"(?<![\w.]){_YEAR}\.(?P<month>\d\d?)\.(?P<day>\d\d?)(?!\.?\w)",
    rf"(?<![\w.+~-]){_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\.?\w)",
)


class WrittenDate(NamedTuple):
    """A date's two readings, which differ when the day could come first or second. None is impossible."""

    text: str
    day_first: str | None
    month_first: str | None


def find_date(text: str, version_like: bool = False) -> WrittenDate | None:
    if not _HAS_YEAR.search(text):
        return None
    for pattern in (*_PATTERNS, *_VERSION_LIKE) if version_like else _PATTERNS:
        matches = list(re.finditer(pattern, text))
        for match in reversed(matches) if pattern in _VERSION_LIKE else matches:
            if found := _read(match):
                return found
    return None


def settle(dates: Iterable[WrittenDate]) -> dict[WrittenDate, str | None]:
    """Each date in ISO form. Ambiguous ones follow the file's clear ones; without such, they are missing here."""
    dates = list(dates)
    day_first = any(date.day_first and not date.month_first for date in dates)
    month_first = any(date.month_first and not date.day_first for date in dates)
    settled = {}
    for date in dates:
        if date.day_first == date.month_first or not (date.day_first and date.month_first):
            settled[date] = date.day_first or date.month_first
        elif day_first != month_first:
            settled[date] = date.day_first if day_first else date.month_first
    return settled


def _read(match: re.Match[str]) -> WrittenDate | None:
    parts = match.groupdict()
    year = int(parts["year"])
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    if "a" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        return WrittenDate(match[0], _iso(year, b, a), _iso(year, a, b))
    month = _MONTHS.get(parts["name"].lower()) if "name" in parts else int(parts["month"])
    if month is None:
        return None
    day = _iso(year, month, int(parts["day"]))
    return WrittenDate(match[0], day, day)


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
