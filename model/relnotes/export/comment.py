"""A bump as a comment for its pull request: the short list, a line for each finished package, and the rest folded."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.export.markdown_text import brief_item, conditions, coverage_lines, escaped, link
from relnotes.export.phrases import CONCERN_NAMES, range_name, why_listed
from relnotes.text.cleaning import plural
from relnotes.values import STATUS_NAMES, Entry
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview

LONGEST_COMMENT = 65_000  # bytes, so that it fits however a forge counts characters
_ROOM_FOR_HEADINGS = 2_000
_ROOM_FOR_GAPS = 12_000
_ROOM_FOR_A_FOLD = 6_000
_BOXES_IN_SIGHT = 15  # about a screen of a pull request
_LEAST_IN_SIGHT = 5
_GAPS = "Notes that may be missing"
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


class _CommentPart(NamedTuple):
    title: str
    lines: list[str]
    is_folded: bool = False
    room: int = LONGEST_COMMENT
    top: str = ""  # what stands above the lines


def comment(overview: Overview, only_open: bool = False) -> Iterator[str]:
    overview = Overview(overview.workspace, overview.focus._replace(sort="pressing"), by_urgency=True)
    groups: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in (row.entry for row in overview.rows):
        groups[_group_of(entry, has_query=bool(overview.focus.query.strip()))].append(entry)
    standings = overview.listed_standings
    gaps = [_gap_line(one, gap.text, "- [ ]") for one in standings for gap in one.open_gaps]
    in_sight, folded = _cut(groups["possible"], _BOXES_IN_SIGHT - len(groups["used"]))
    parts = [
        _CommentPart(CONCERN_NAMES["used"], _items(groups["used"], "- [ ]")),
        _CommentPart(CONCERN_NAMES["possible"], _items(in_sight, "- [ ]")),
        _CommentPart("More that may reach you", _items(folded, "- [ ]"), is_folded=True),
        _CommentPart("Also to do", _items(groups["todo"], "- [ ]")),
        _CommentPart(_GAPS, gaps, is_folded=len(gaps) > _BOXES_IN_SIGHT, room=_ROOM_FOR_GAPS),
        *(() if only_open else _settled_parts(overview, groups)),
    ]
    top = _top(overview, groups, len(gaps), only_open)
    end = coverage_lines(standings) if standings else ""
    yield top
    yield from _fitted(parts, LONGEST_COMMENT - _ROOM_FOR_HEADINGS - len(f"{top}{end}".encode()))
    yield end


def _cut(entries: list[Entry], room: int) -> tuple[list[Entry], list[Entry]]:
    """Those to show and those to fold. What someone has marked or commented on is always shown."""
    shown, folded = list[Entry](), list[Entry]()
    for number, entry in enumerate(entries):
        (shown if number < max(room, _LEAST_IN_SIGHT) or entry.status or entry.comment else folded).append(entry)
    return shown, folded


def _group_of(entry: Entry, has_query: bool) -> str | None:
    """None for an entry that is only counted."""
    if entry.status in ("done", "skip"):
        return "settled" if entry.concern or entry.comment else None
    if entry.concern or entry.status:
        return entry.concern or "todo"
    return "other" if has_query or entry.alerts or entry.bookmarked or entry.comment else None


def _top(overview: Overview, groups: dict[str | None, list[Entry]], gap_count: int, only_open: bool) -> str:
    standings = overview.listed_standings
    if not standings:
        return f"# Dependency review\n\n{overview.workspace.nothing_moves}\n"
    title = f"Dependency review: {plural(len(standings), 'package')}"
    if len(standings) == 1:
        title = f"Upgrade {escaped(standings[0].project.name)}: {escaped(range_name(standings[0]))}"
    left = len(groups["used"]) + len(groups["possible"]) + len(groups["todo"])
    counts = [f"**{left:,} open**", f"{len(groups['settled']):,} dealt with"]
    counts += [plural(others, "other note")] if (others := len(groups["other"]) + len(groups[None])) else []
    counts += [f"**{plural(gap_count, 'gap')}** where notes may be missing"] * bool(gap_count)
    return f"# {title}\n\n" + "".join(f"{line}.\n" for line in (", ".join(counts), *conditions(overview, only_open)))


def _settled_parts(overview: Overview, groups: dict[str | None, list[Entry]]) -> Iterator[_CommentPart]:
    standings = overview.listed_standings
    yield _CommentPart("Finished", _finished_lines(list(filter(_is_finished, standings))))
    accepted = [_gap_line(one, gap.text, "-") for one in standings for gap in one.gaps if gap not in one.open_gaps]
    header = "| Package | Versions | Change | Why it is here | Entries |\n" + "| --- " * 5 + "|\n"
    warnings = [f"- {escaped(_without_advice(text.splitlines()[0]))}\n" for text in overview.remarks]
    yield _CommentPart("Dealt with", _items(groups["settled"], "-"), True, 2 * _ROOM_FOR_A_FOLD)
    yield _CommentPart("Accepted gaps", accepted, True, _ROOM_FOR_A_FOLD)
    yield _CommentPart("Packages", list(map(_table_row, standings)), True, 3 * _ROOM_FOR_A_FOLD, header)
    yield _CommentPart("Not on the short list", _items(groups["other"], "-"), True, _ROOM_FOR_A_FOLD // 2)
    yield _CommentPart("Warnings", warnings, True, _ROOM_FOR_A_FOLD)


def _items(entries: list[Entry], bullet: str) -> list[str]:
    return [brief_item(entry, bullet) for entry in entries]


def _is_finished(standing: Standing) -> bool:
    """Someone has looked at it, and nothing is left."""
    selection = standing.selection
    is_open = (standing.attention & selection.open) or (selection.changes & selection.having("status", "todo"))
    has_marks = standing.triaged_count or standing.mark.is_set
    return bool(has_marks and not (is_open or standing.open_gaps or standing.mark.status == "todo"))


def _finished_lines(standings: list[Standing]) -> list[str]:
    """Packages of one repository share a line if the same is said of them."""
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for standing in standings:
        project = standing.project
        names[project.identity.repository or project.name, _outcome(standing)].append(f"**{escaped(project.name)}**")
    return [f"- {', '.join(own)} {escaped(outcome)}\n" for (_, outcome), own in names.items()]


def _outcome(standing: Standing) -> str:
    counts = ((standing.selection.count_having("status", status), words) for status, words in STATUS_NAMES.items())
    said = str(standing.mark) or ", ".join(f"{count:,} {words}" for count, words in counts if count)
    accepted = f", with {plural(len(standing.gaps), 'accepted gap')}" * bool(standing.gaps)
    return f"{range_name(standing)}: {said}{accepted}"


def _table_row(standing: Standing) -> str:
    versions = escaped(range_name(standing))
    if page := standing.comparison:
        versions = link(versions, page)
    cells = [escaped(standing.project.name), versions, standing.size or "", escaped(why_listed(standing))]
    return f"| {' | '.join(cells)} | {standing.note_count:,} |\n"


def _gap_line(standing: Standing, text: str, bullet: str) -> str:
    return f"{bullet} **{escaped(standing.project.name)}** {escaped(_without_advice(text))}\n"


def _without_advice(text: str) -> str:
    """Those who read a pull request do not have the reviewer's settings."""
    first, *others = _SENTENCE_END.split(text)
    return " ".join([first, *(one for one in others if "config.toml" not in one)])


def _fitted(parts: list[_CommentPart], room: int) -> Iterator[str]:
    """Keep the first lines of each part that fit, and count the rest. Gaps get their room before all else."""
    kept: dict[str, list[str]] = {}
    for part in sorted(parts, key=lambda one: one.title != _GAPS):
        own, kept[part.title] = min(room, part.room), []
        for line in part.lines:
            if (size := len(line.encode())) > own:
                break
            kept[part.title].append(line)
            own, room = own - size, room - size
    for part in (one for one in parts if one.lines):
        title, lines = f"{part.title} ({len(part.lines):,})", kept[part.title]
        yield f"\n<details><summary>{title}</summary>\n\n" if part.is_folded else f"\n## {title}\n\n"
        yield part.top + "".join(lines)
        if left_out := len(part.lines) - len(lines):
            yield f"\n**{left_out:,} more left out.** The browser and the JSON have all.\n"
        yield "\n</details>\n" * part.is_folded
