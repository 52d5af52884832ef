"""From the headings of a document to its releases, with their dates and predecessors."""

from relnotes.reading.headings.dates import WrittenDate, settle
from relnotes.reading.headings.titles import Title
from relnotes.reading.outline import Chapter
from relnotes.text.versions import is_series, parse_version
from relnotes.values import Release


def overview_title(chapter: Chapter, titles: list[Title]) -> Title | None:
    """Notes above the releases belong to the file's own version, or to the `.0` of its one series."""
    versions = [version for title in titles if (version := parse_version(title.version))]
    subject = chapter.series
    if subject and (about := parse_version(subject)):
        if not versions or any(version.series == about.series for version in versions):
            return Title(f"{subject}.0" if is_series(subject) else subject)
    elif len({version.series for version in versions}) == 1:
        opener = (title for title in titles if (version := parse_version(title.version)) and version.opens_series)
        return next((Title(title.version, title.package) for title in opener), None)
    return None


def settled_dates(titles: list[Title], name: str) -> tuple[dict[WrittenDate, str | None], list[str]]:
    written = [title.date for title in titles if title.date]
    dates = settle(written)
    unclear = [date.text for date in written if date not in dates]
    if not unclear:
        return dates, []
    examples = ", ".join(unclear[:3]) + (f" and {len(unclear) - 3} more" if len(unclear) > 3 else "")
    return dates, [f"{name}: left out ambiguous dates that could be day-first or month-first: {examples}."]


def release_of(title: Title, named: list[str], dates: dict[WrittenDate, str | None]) -> Release:
    date = dates.get(title.date) if title.date else None
    name = date if date and title.lead == "date" else title.version
    version = parse_version(name)
    earlier = (one for one in (title.since, *named) if one and version and (parse_version(one) or version) < version)
    return Release(name, title.package, date, title.yanked, next(earlier, None), title.pending)
