"""A Markdown checklist for a ticket. A bump's is the comment for its pull request."""

from collections.abc import Iterator
from typing import NamedTuple

from relnotes.export.comment import comment
from relnotes.export.markdown_text import conditions, coverage_lines, escaped, item
from relnotes.export.phrases import range_name
from relnotes.text.cleaning import plural
from relnotes.values import STATUS_NAMES, Entry
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview


class _ChecklistGroup(NamedTuple):
    heading: str
    box: str  # what stands before each item
    is_open: bool = False


_GROUPS = {
    "todo": _ChecklistGroup("To do", "- [ ]", is_open=True),
    "used": _ChecklistGroup("Touches your files, not yet triaged", "- [ ]", is_open=True),
    "possible": _ChecklistGroup("Alerts not yet triaged", "- [ ]", is_open=True),
    "done": _ChecklistGroup("Done", "- [x]"),
    "skip": _ChecklistGroup("Does not apply", "-"),
    "noted": _ChecklistGroup("Bookmarked, commented or mentioned", "-"),
    "cleared": _ChecklistGroup("Alerts that are not on the short list", "-"),
    "other": _ChecklistGroup("Other notes", "-"),
}


def checklist(overview: Overview, only_open: bool = False) -> Iterator[str]:
    """Notes with neither an alert nor a mark are only counted, unless a query asked for them."""
    if overview.workspace.is_bump:
        yield from comment(overview, only_open)
        return
    items: dict[str, list[str]] = {name: [] for name in _GROUPS}
    for row in overview.rows:
        entry = row.entry
        name = _group_of(entry)
        if _GROUPS[name].is_open if only_open else name != "other" or overview.focus.query.strip():
            items[name].append(item(entry, row.note, _GROUPS[name].box, overview.workspace.has_several))
    yield _top(overview, len(items["used"]) + len(items["possible"]), only_open)
    yield from _on_projects(overview, only_open)
    for name, own in items.items():
        yield from _section(f"{_GROUPS[name].heading} ({len(own):,})", own)
    if any(one.assessment and one.assessment.has_files for one in overview.listed_standings):
        yield coverage_lines(overview.listed_standings)


def open_checklist(overview: Overview) -> Iterator[str]:
    return checklist(overview, only_open=True)


def _group_of(entry: Entry) -> str:
    if name := entry.status or entry.concern:
        return name
    if entry.bookmarked or entry.comment or entry.mentions:
        return "noted"
    return "cleared" if entry.alerts else "other"


def _section(heading: str, items: list[str], top: str = "") -> Iterator[str]:
    if items:
        yield f"\n## {heading}\n\n{top}"
        yield from items


def _top(overview: Overview, untriaged_alerts: int, only_open: bool) -> str:
    totals = [f"{overview.count_having('status', status):,} {words}" for status, words in STATUS_NAMES.items()]
    totals.append(plural(untriaged_alerts, "untriaged alert"))
    lines = [f"{plural(len(overview.rows), 'note')}: {', '.join(totals)}", *conditions(overview, only_open)]
    return f"# {_title(overview)}\n\n" + "".join(f"{line}.\n" for line in lines)


def _title(overview: Overview) -> str:
    standings = overview.listed_standings
    if len(standings) > 1:
        return f"Release notes of {len(standings)} projects"
    name, span = escaped(standings[0].project.name), escaped(range_name(standings[0]))
    return f"Upgrade {name}: {span}" if span else f"Release notes of {name}"


def _on_projects(overview: Overview, only_open: bool) -> Iterator[str]:
    standings = overview.listed_standings
    if overview.workspace.has_several:
        top = "| Name | Versions | Change | Notes | Need attention | Gaps | Status |\n" + "| --- " * 7 + "|\n"
        yield from _section("Projects", list(map(_row, standings)), top)
    elif (mark := standings[0].mark).is_set:
        yield from _section("This upgrade", [f"- {escaped(str(mark))}\n"])
    gaps = [f"- [ ] **Gap:** {escaped(text)}\n" for text in overview.open_gaps]
    gaps += [f"- [x] **Accepted:** {escaped(text)}\n" for text in overview.accepted_gaps if not only_open]
    yield from _section(f"Notes that may be missing ({len(gaps):,})", gaps)
    yield from _section("Warnings", list(map(_warning, overview.remarks)))


def _row(standing: Standing) -> str:
    counts = (f"{count:,}" * bool(count) for count in (standing.attention.bit_count(), len(standing.open_gaps)))
    texts = (standing.project.name, range_name(standing), standing.size or "")
    status = escaped(str(standing.mark)) or f"{standing.triaged_count:,} triaged" * bool(standing.triaged_count)
    return f"| {' | '.join([*map(escaped, texts), f'{standing.note_count:,}', *counts, status])} |\n"


def _warning(text: str) -> str:
    first, *details = text.split("\n")
    return f"- **Warning:** {escaped(first)}\n" + "".join(f"  - {escaped(one.removeprefix('- '))}\n" for one in details)
