"""From the headings of a document to its releases, with their dates and predecessors."""

from collections.abc import Iterable
from functools import cached_property

from relnotes.reading.headings.dates import WrittenDate, settle
from relnotes.reading.headings.titles import Title
from relnotes.reading.outline import Chapter
from relnotes.reading.runs import IsWanted
from relnotes.text.versions import Version, is_series, parse_version
from relnotes.values import Release


class Overviews:
    """Notes above the releases belong to the file's own version, or to the `.0` of its one series."""

    def __init__(self, titles: list[Title]) -> None:
        self._titles = titles

    def title_of(self, chapter: Chapter) -> Title | None:
        if chapter.series and (about := parse_version(chapter.series)):
            is_own = not self._series or about.series in self._series or self._comes_next(about.series)
            return Title(chapter.series + ".0" * is_series(chapter.series)) if is_own else None
        return self._opener if len(self._series) == 1 else None

    def _comes_next(self, series: tuple[int, int]) -> bool:
        """The title names the series under way, and the only releases below are earlier ones."""
        major, minor = max(self._series)
        return series in ((major, minor + 1), (major + 1, 0))

    @cached_property
    def _series(self) -> set[tuple[int, int]]:
        return {version.series for title in self._titles if (version := parse_version(title.version))}

    @cached_property
    def _opener(self) -> Title | None:
        openers = (title for title in self._titles if (one := parse_version(title.version)) and one.opens_series)
        return next((Title(title.version, title.package) for title in openers), None)


def named_as_wanted(titles: dict[int, Title], wanted: IsWanted) -> dict[int, Title]:
    """If a range ends at a release's other version, such as the second of "1.12.0/0.105.0", go by those versions."""

    def newest(names: Iterable[str]) -> tuple[Version, str] | tuple[()]:
        versions = ((parse_version(name), name) for name in names if wanted(Release(name)))
        return max(((version, name) for version, name in versions if version), default=())

    highest = newest(alias for title in titles.values() for alias in title.aliases)
    if not highest or highest < newest(title.version for title in titles.values()):
        return titles
    others = {line: newest(title.aliases) for line, title in titles.items()}
    return titles | {line: titles[line]._replace(version=one[1], aliases=()) for line, one in others.items() if one}


def settled_dates(written: list[WrittenDate], name: str) -> tuple[dict[WrittenDate, str | None], list[str]]:
    """The dates in ISO form, and a warning if some could not be settled."""
    dates = settle(written)
    unclear = [date.text for date in written if date not in dates]
    if not unclear:
        return dates, []
    examples = ", ".join(unclear[:3]) + (f" and {len(unclear) - 3} more" if len(unclear) > 3 else "")
    return dates, [f"{name}: left out ambiguous dates that could be day-first or month-first: {examples}."]


def release_of(title: Title, named: list[str], dates: dict[WrittenDate, str | None]) -> Release:
    """`named` are the predecessors that its sub-headings name. The first that is older counts."""
    date = dates.get(title.date) if title.date else None
    name = date if date and title.lead == "date" else title.version
    version = parse_version(name)
    earlier = (one for one in (title.since, *named) if one and version and (parse_version(one) or version) < version)
    return Release(name, title.package, date, title.yanked, next(earlier, None), title.pending)
