"""Plain text, for reading in a pager or searching with grep."""

from collections.abc import Iterator

from relnotes.export.phrases import CONCERN_NAMES, coverage, first_few, hidden_summary, places_by_name, range_name
from relnotes.text.cleaning import one_line, plural
from relnotes.values import STATUS_NAMES, Entry, version_label
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview

_WIDEST_NAME = 24


def listing(overview: Overview) -> Iterator[str]:
    has_several, standings = overview.workspace.has_several, overview.listed_standings
    headers = [_header(one, overview) for one in standings if has_several or one.selection.upgrade]
    if overview.workspace.is_bump and not standings:
        yield f"{overview.workspace.nothing_moves}\n"
    yield "".join(headers) + "\n" * bool(headers)
    if overview.focus.scope_name:
        yield f"Only: {one_line(overview.focus.scope_name)}\n\n"
    width = min(_WIDEST_NAME, max(len(one.project.name) for one in standings)) + 1 if has_several and standings else 0
    for row in overview.rows:
        yield _item(row.entry, width, row.selection.viewer.assessment.has_files)
    if any(one.assessment and (one.assessment.has_files or one.locked) for one in standings):
        checked, unchecked = (one_line("; ".join(phrases)) for phrases in coverage(standings))
        yield "\n" * bool(overview.rows) + f"Checked: {checked}.\nNot checked: {unchecked}.\n"


def _item(entry: Entry, name_width: int, has_evidence: bool) -> str:
    first, *rest = [*entry.text.split("\n"), *_remarks(entry, has_evidence)]
    name = f"{entry.project} ".ljust(name_width) if name_width else ""
    credits = " ".join([*(f"#{ref}" for ref in entry.refs), *(f"@{author}" for author in entry.authors)])
    top = f"{name}{version_label(entry.version, entry.package):<14} {entry.kind:<11} {first}"
    return top + (f"  ({credits})\n" if credits else "\n") + "".join(f"{'':<{27 + name_width}}{one}\n" for one in rest)


def _header(standing: Standing, overview: Overview) -> str:
    facts = []
    if overview.workspace.has_several:
        findings, attention = standing.finding_count, standing.attention.bit_count()
        counts = {"note": standing.note_count - findings, "finding": findings, "gap": len(standing.open_gaps)}
        facts = [standing.size or "", *(plural(count, noun) for noun, count in counts.items() if count)]
        facts += [f"{attention:,} to look at"] * bool(attention)
    if hidden := hidden_summary(overview.selections[standing.selection.viewer.key].hidden):
        facts.append(f"hidden: {hidden}")
    summary = ", ".join(filter(None, facts))
    span = range_name(standing) or "all releases"
    return f"{one_line(standing.project.name)}: {span}{f' ({summary})' * bool(summary)}\n"


def _remarks(entry: Entry, has_evidence: bool) -> Iterator[str]:
    yield from (f"! {alert.name}: {alert.reason}" for alert in entry.alerts)
    for name, places in places_by_name(entry.mentions).items():
        yield f"> mentions {name}{' at ' * bool(places)}{first_few(places)}"
    if entry.why and has_evidence:
        yield f"? {CONCERN_NAMES.get(entry.concern or '', 'Not on the short list')}: {entry.why}"
    if entry.also_in:
        yield f"= also in {', '.join(entry.also_in)}"
    marks = ["bookmarked" * entry.bookmarked, STATUS_NAMES.get(entry.status or ""), entry.comment]
    if any(marks):
        yield f"* {'; '.join(filter(None, marks))}{f' ({entry.marked_by})' * bool(entry.marked_by)}"
