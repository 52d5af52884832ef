"""JSON and CSV, for programs and spreadsheets."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import asdict, fields

from relnotes.export.phrases import mention_text
from relnotes.text.cleaning import one_line
from relnotes.values import Entry, ProjectSummary
from relnotes.workspace.overview import Overview
from relnotes.workspace.rows import OrphanRow

SCHEMA = 1
_ENTRY_FIELDS = [field.name for field in fields(Entry)]
_RELEASE_FIELDS = ("version", "package", "date", "yanked", "since", "project")
_CSV_COLUMNS = (
    "id version package kind alerts status bookmarked comment marked_by text section refs authors groups cves links "  # noqa: SIM905
    "also_in mentions source line project origin concern why".split()
)


def as_json(overview: Overview) -> Iterator[str]:
    """One project, release or entry to a line. `project` and `range` describe the first project."""
    summaries = [standing.summary() for standing in overview.listed_standings]
    first = summaries[0] if summaries else None
    span = {"from": first.from_version, "to": first.to_version} if first else {}
    has_range = first and (overview.listed[0].upgrade or first.from_version or first.to_version)
    releases = ({name: getattr(release, name) for name in _RELEASE_FIELDS} for release in overview.releases())
    yield f'{{\n  "schema": {SCHEMA},\n  "project": {_dump(one_line(first.name) if first else "")},\n'
    yield f'  "range": {_dump(span if has_range else None)},\n'
    yield from _array("projects", map(_project_json, summaries))
    yield from _array("releases", releases)
    yield from _array("entries", map(_entry_json, overview.entries()))
    yield from _array("orphans", map(_orphan_json, overview.orphans))
    yield f'  "hidden": {_dump(asdict(overview.hidden))},\n  "warnings": {_dump(overview.warnings)}\n}}\n'


def as_csv(overview: Overview) -> Iterator[str]:
    yield _csv_line(_CSV_COLUMNS)
    for entry in overview.entries():
        cells = {name: getattr(entry, name) for name in _ENTRY_FIELDS} | {
            "alerts": tuple(alert.name for alert in entry.alerts),
            "mentions": tuple(map(mention_text, entry.mentions)),
            "section": " > ".join(entry.section),
            "bookmarked": str(entry.bookmarked).lower(),
            "line": entry.lines[0],
        }
        yield _csv_line([_cell(cells[column]) for column in _CSV_COLUMNS])


def _project_json(summary: ProjectSummary) -> dict[str, object]:
    return {name.removesuffix("_version"): value for name, value in asdict(summary).items()}


def _orphan_json(row: OrphanRow) -> dict[str, object]:
    orphan, mark = row.orphan, row.mark
    marks = {"bookmarked": mark.bookmarked, "status": mark.status, "comment": mark.comment, "marked_by": mark.by}
    return {
        "id": orphan.id,
        "version": orphan.version,
        "text": orphan.text,
        **marks,
        "project": row.selection.project.name,
    }


def _entry_json(entry: Entry) -> dict[str, object]:
    return {name: getattr(entry, name) for name in _ENTRY_FIELDS} | {
        "action_required": entry.action_required,
        "alerts": [{"name": alert.name, "reason": alert.reason} for alert in entry.alerts],
        "mentions": [asdict(mention) for mention in entry.mentions],
    }


def _array(name: str, items: Iterator[object]) -> Iterator[str]:
    yield f'  "{name}": ['
    separator = ""
    for item in items:
        yield f"{separator}\n    {_dump(item)}"
        separator = ","
    yield "\n  ],\n" if separator else "],\n"


_encode = json.JSONEncoder(ensure_ascii=False).encode


def _dump(value: object) -> str:
    """A CI runner takes `##[` anywhere in a line for a command. Escaped, it is the same JSON."""
    return _encode(value).replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")


def _cell(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


def _csv_line(cells: list[str]) -> str:
    line = io.StringIO()
    # Quoting keeps a semicolon from starting a cell where that is the separator.
    csv.writer(line, quoting=csv.QUOTE_MINIMAL if cells is _CSV_COLUMNS else csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
