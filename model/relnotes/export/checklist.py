"""A Markdown checklist for a ticket, or for a comment on a pull request."""

from collections.abc import Iterator
from typing import NamedTuple

from relnotes.export.markdown_text import code, escaped, item
from relnotes.export.phrases import hidden_summary, range_name
from relnotes.text.cleaning import plural
from relnotes.values import ALERTS, STATUS_NAMES, Entry, Note
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview

LONGEST_COMMENT = 65_000  # bytes, so that it fits however a forge counts characters
_ROOM_FOR_HEADINGS = 2_000


class _ChecklistGroup(NamedTuple):
    heading: str
    box: str  # what stands before each item
    is_open: bool = False
    share: float = 1  # the most that it may take of a comment that is too long


_GROUPS = {
    "todo": _ChecklistGroup("To do", "- [ ]", is_open=True),
    "mention": _ChecklistGroup("Mentions of your files, not yet triaged", "- [ ]", is_open=True, share=0.35),
    "alert": _ChecklistGroup("Alerts not yet triaged", "- [ ]", is_open=True),
    "done": _ChecklistGroup("Done", "- [x]"),
    "skip": _ChecklistGroup("Does not apply", "-"),
    "noted": _ChecklistGroup("Bookmarked, commented or mentioned", "-"),
    "other": _ChecklistGroup("Other notes", "-"),
}
_Groups = dict[str, list[tuple[Entry, Note]]]


class _ChecklistSection(NamedTuple):
    heading: str
    items: list[str]
    share: float = 1
    top: str = ""  # what stands above the items


def checklist(overview: Overview, only_open: bool = False) -> Iterator[str]:
    """Notes with neither an alert nor a mark are only counted, unless a query asked for them."""
    groups: _Groups = {name: [] for name in _GROUPS}
    untriaged_alerts, is_bump = 0, overview.workspace.is_bump
    for row in overview.rows:
        entry = row.entry
        name = _group_of(entry, mentions_are_tasks=only_open or is_bump)
        untriaged_alerts += bool(entry.alerts and not entry.status)
        if _GROUPS[name].is_open if only_open else name != "other" or overview.focus.query.strip():
            groups[name].append((entry, row.note))
    top = _top(overview, untriaged_alerts, only_open)
    sections = list(_sections_on_projects(overview, only_open))
    if is_bump:
        sections = _for_a_comment(sections, groups, LONGEST_COMMENT - len(top.encode()))
    else:
        sections += _sections_of_notes(groups, overview.workspace.has_several)
    yield top
    for section in (section for section in sections if section.items):
        yield f"\n## {section.heading}\n\n{section.top}"
        yield from section.items


def open_checklist(overview: Overview) -> Iterator[str]:
    return checklist(overview, only_open=True)


def _group_of(entry: Entry, mentions_are_tasks: bool) -> str:
    if entry.status:
        return entry.status
    if entry.mentions and mentions_are_tasks:
        return "mention"
    if entry.alerts:
        return "alert"
    return "noted" if entry.bookmarked or entry.comment or entry.mentions else "other"


def _top(overview: Overview, untriaged_alerts: int, only_open: bool) -> str:
    totals = [f"{overview.count_having('status', status):,} {words}" for status, words in STATUS_NAMES.items()]
    totals.append(plural(untriaged_alerts, "untriaged alert"))
    lines = [f"{plural(len(overview.rows), 'note')}: {', '.join(totals)}", *_conditions(overview, only_open)]
    return f"# {_title(overview)}\n\n" + "".join(f"{line}.\n" for line in lines)


def _title(overview: Overview) -> str:
    standings = overview.listed_standings
    if overview.workspace.is_bump and len(standings) != 1:
        return f"Dependency review: {plural(len(standings), 'changed package')}"
    if len(standings) > 1:
        return f"Release notes of {len(standings)} projects"
    name, span = escaped(standings[0].project.name), escaped(range_name(standings[0]))
    return f"Upgrade {name}: {span}" if span else f"Release notes of {name}"


def _conditions(overview: Overview, only_open: bool) -> Iterator[str]:
    if overview.focus.scope_name:
        yield f"Only: {escaped(overview.focus.scope_name)}"
    if overview.focus.query.strip():
        yield f"Query: {code(overview.focus.query[:500])}"
    if hidden := hidden_summary(overview.hidden):
        yield f"Hidden: {hidden}"
    if only_open:
        yield "Only what is open is listed"
    if overview.workspace.is_bump and overview.standings:
        yield "Alerts and mentions show where to look first; a package without them may still break"


def _sections_on_projects(overview: Overview, only_open: bool) -> Iterator[_ChecklistSection]:
    standings = overview.listed_standings
    if overview.workspace.has_several:
        top = "| Name | Versions | Change | Notes | Alerts | Mentions | Gaps | Status |\n" + "| --- " * 8 + "|\n"
        yield _ChecklistSection(
            "Packages" if overview.workspace.is_bump else "Projects", list(map(_row, standings)), 0.3, top
        )
    elif (mark := standings[0].mark).is_set:
        yield _ChecklistSection("This upgrade", [f"- {escaped(str(mark))}\n"])
    gaps = [f"- [ ] **Gap:** {escaped(text)}\n" for text in overview.open_gaps]
    gaps += [f"- [x] **Accepted:** {escaped(text)}\n" for text in overview.accepted_gaps if not only_open]
    yield _ChecklistSection(f"Notes that may be missing ({len(gaps):,})", gaps, 0.2)
    yield _ChecklistSection("Warnings", list(map(_warning, overview.remarks)), 0.1)


def _row(standing: Standing) -> str:
    counts = (standing.alerts.bit_count(), standing.mentions.bit_count(), len(standing.open_gaps))
    texts = (standing.project.name, range_name(standing), standing.size or "")
    status = escaped(str(standing.mark)) or f"{standing.triaged_count:,} triaged" * bool(standing.triaged_count)
    cells = [
        *map(escaped, texts),
        f"{standing.note_count:,}",
        *(f"{count:,}" * bool(count) for count in counts),
        status,
    ]
    return f"| {' | '.join(cells)} |\n"


def _warning(text: str) -> str:
    first, *details = text.split("\n")
    return f"- **Warning:** {escaped(first)}\n" + "".join(f"  - {escaped(one.removeprefix('- '))}\n" for one in details)


def _sections_of_notes(groups: _Groups, with_project: bool, is_brief: bool = False) -> Iterator[_ChecklistSection]:
    for name, notes in groups.items():
        heading, box, _, share = _GROUPS[name]
        items = [item(entry, None if is_brief else note, box, with_project) for entry, note in notes]
        yield _ChecklistSection(f"{heading} ({len(items):,})", items, share)


def _for_a_comment(on_projects: list[_ChecklistSection], groups: _Groups, room: int) -> list[_ChecklistSection]:
    """The most pressing notes come first. If they do not all fit, long ones are cut before any is left out."""
    groups = {name: sorted(notes, key=lambda pair: _rank(pair[0])) for name, notes in groups.items()}
    whole = [*on_projects, *_sections_of_notes(groups, True)]
    if sum(len(text.encode()) for section in whole for text in section.items) <= room - _ROOM_FOR_HEADINGS:
        return whole
    return list(_fitted([*on_projects, *_sections_of_notes(groups, True, is_brief=True)], room))


def _rank(entry: Entry) -> int:
    return ALERTS.index(entry.alerts[0].name) if entry.alerts else len(ALERTS)


def _fitted(sections: list[_ChecklistSection], room: int) -> Iterator[_ChecklistSection]:
    """Keep the items that fit, earlier sections first, and say how many did not."""
    room -= _ROOM_FOR_HEADINGS
    for section in sections:
        own, kept = min(room, int(section.share * LONGEST_COMMENT)), []
        for text in section.items:
            if (size := len(text.encode())) <= own:
                kept.append(text)
                own, room = own - size, room - size
        if left_out := len(section.items) - len(kept):
            kept.append(f"\n**{left_out:,} more left out** to fit a comment. The browser and the JSON have all.\n")
        yield section._replace(items=kept)
