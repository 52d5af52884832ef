"""Plain text, for reading in a pager or searching with grep."""

from collections.abc import Iterator
from dataclasses import replace

from relnotes.export.phrases import hidden_summary, mention_text, range_name, short_path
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
    for entry in (row.entry for row in overview.rows):
        first, *rest = [*entry.text.split("\n"), *_remarks(entry)]
        credits = " ".join([*(f"#{ref}" for ref in entry.refs), *(f"@{author}" for author in entry.authors)])
        yield f"{entry.project} ".ljust(width) if width else ""
        yield f"{version_label(entry.version, entry.package):<14} {entry.kind:<11} {first}"
        yield f"  ({credits})\n" if credits else "\n"
        yield from (f"{'':<{27 + width}}{line}\n" for line in rest)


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
    yield from (f"> mentions {mention_text(replace(one, file=short_path(one.file)))}" for one in entry.mentions)
    if entry.also_in:
        yield f"= also in {', '.join(entry.also_in)}"
    marks = ["bookmarked" * entry.bookmarked, STATUS_NAMES.get(entry.status or ""), entry.comment]
    if any(marks):
        yield f"* {'; '.join(filter(None, marks))}{f' ({entry.marked_by})' * bool(entry.marked_by)}"
