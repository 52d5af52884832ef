"""Plain text, for reading in a pager or searching with grep."""

from collections.abc import Iterator

from relnotes.export.phrases import hidden_summary, places_by_name, range_name
from relnotes.text.cleaning import one_line, plural
from relnotes.values import STATUS_NAMES, Entry, version_label
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview

_WIDEST_NAME = 24


def listing(overview: Overview) -> Iterator[str]:
    has_several, standings = overview.workspace.has_several, overview.listed_standings
    headers = [_header(one, overview) for one in standings if has_several or one.selection.upgrade]
    if overview.workspace.is_bump and not standings:
        yield "No locked version has changed.\n"
    yield "".join(headers) + "\n" * bool(headers)
    if overview.focus.scope_name:
        yield f"Only: {one_line(overview.focus.scope_name)}\n\n"
    width = min(_WIDEST_NAME, max(len(one.project.name) for one in standings)) + 1 if has_several and standings else 0
    for row in overview.rows:
        yield _item(row.entry, width)


def _item(entry: Entry, name_width: int) -> str:
    first, *rest = [*entry.text.split("\n"), *_remarks(entry)]
    name = f"{entry.project} ".ljust(name_width) if name_width else ""
    credits = " ".join([*(f"#{ref}" for ref in entry.refs), *(f"@{author}" for author in entry.authors)])
    top = f"{name}{version_label(entry.version, entry.package):<14} {entry.kind:<11} {first}"
    return top + (f"  ({credits})\n" if credits else "\n") + "".join(f"{'':<{27 + name_width}}{one}\n" for one in rest)


def _header(standing: Standing, overview: Overview) -> str:
    facts = []
    if overview.workspace.has_several:
        counts = {"alert": standing.alerts.bit_count(), "mention": standing.mentions.bit_count()}
        counts = {"note": standing.note_count, **counts, "gap": len(standing.open_gaps)}
        facts = [standing.size or "", *(plural(count, noun) for noun, count in counts.items() if count)]
    if hidden := hidden_summary(overview.selections[standing.selection.viewer.key].hidden):
        facts.append(f"hidden: {hidden}")
    summary = ", ".join(filter(None, facts))
    span = range_name(standing) or "all releases"
    return f"{one_line(standing.project.name)}: {span}{f' ({summary})' * bool(summary)}\n"


def _remarks(entry: Entry) -> Iterator[str]:
    yield from (f"! {alert.name}: {alert.reason}" for alert in entry.alerts)
    for name, places in places_by_name(entry.mentions).items():
        yield f"> mentions {name}{' at ' * bool(places)}{', '.join(places)}"
    if entry.also_in:
        yield f"= also in {', '.join(entry.also_in)}"
    marks = ["bookmarked" * entry.bookmarked, STATUS_NAMES.get(entry.status or ""), entry.comment]
    if any(marks):
        yield f"* {'; '.join(filter(None, marks))}{f' ({entry.marked_by})' * bool(entry.marked_by)}"
