"""Finish the field name or value at the end of a query."""

import re

from relnotes.catalog.catalog import Catalog
from relnotes.search.query import FIELDS, FIXED_VALUES

_LAST_TERM = re.compile(r"(?:^|\s)!?(?:(?P<field>[a-z]+):|(?P<author>@))?(?:[^\s,]*,)*(?P<start>[^\s,]*)$")


def completions(query: str, catalog: Catalog) -> list[str]:
    """What the last part of the query could become, likeliest first."""
    match = _LAST_TERM.search(query[-200:])
    if not match:
        return []
    start = match["start"].lower()
    field = "author" if match["author"] else "group" if match["field"] == "sig" else match["field"]
    if not field:
        return [f"{name}:" for name in FIELDS if len(start) > 1 and name.startswith(start)]
    if field in FIXED_VALUES:
        values = list(FIXED_VALUES[field])
    elif field in ("version", "package"):
        values = [getattr(release, field) or "" for release in catalog.releases]
    elif field in ("group", "author", "cve"):
        values = catalog.field_values(field, start)
    else:
        return []
    return [value for value in dict.fromkeys(values) if value.lower().startswith(start) and value and " " not in value][
        :12
    ]


def completed(query: str, catalog: Catalog) -> str | None:
    """The query with its likeliest completion, if that adds anything."""
    match, options = _LAST_TERM.search(query[-200:]), completions(query, catalog)
    if not match or not options or match["start"].lower() in options:
        return None
    return query + options[0][len(match["start"]) :]
