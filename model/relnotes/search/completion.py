"""Finish the field name or value at the end of a query."""

from collections.abc import Iterable, Sequence
from itertools import islice

from relnotes.projects.project import ProjectNotes
from relnotes.search.query import FIELDS, FIXED_VALUES
from relnotes.text.patterns import regex

_LAST_TERM = regex(r"(?:^|\s)!?(?:(?P<field>[a-z]+):|(?P<author>@))?(?:[^\s,]*,)*(?P<start>[^\s,]*)$")
_MOST_OPTIONS = 12


def completions(query: str, projects: Sequence[ProjectNotes]) -> list[str]:
    """What the last part of the query could become, likeliest first."""
    match = _LAST_TERM.search(query[-200:])
    if not match:
        return []
    start = match["start"].lower()
    field = "author" if match["author"] else "group" if match["field"] == "sig" else match["field"]
    if not field:
        return [f"{name}:" for name in FIELDS if len(start) > 1 and name.startswith(start)]
    values = dict.fromkeys(value for project in projects for value in _values(field, start, project))
    fitting = (value for value in values if value and value.lower().startswith(start) and " " not in value)
    return list(islice(fitting, _MOST_OPTIONS))


def completed(query: str, projects: Sequence[ProjectNotes]) -> str | None:
    """The query with its likeliest completion, if that adds anything."""
    match, options = _LAST_TERM.search(query[-200:]), completions(query, projects)
    if not match or not options or match["start"].lower() in map(str.lower, options):
        return None
    return query + options[0][len(match["start"]) :]


def _values(field: str, start: str, project: ProjectNotes) -> Iterable[str | None]:
    if field == "project":
        return project.name.rpartition("/")[2], project.name
    if field == "source":
        return (source.name for source in project.catalog.sources)
    if field in ("version", "package"):
        return (getattr(release, field) for release in project.catalog.releases)
    if field in ("group", "author", "cve"):
        return project.catalog.field_values(field, start)
    return FIXED_VALUES.get(field, ())
