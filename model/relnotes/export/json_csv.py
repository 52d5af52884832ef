"""JSON and CSV, for programs and spreadsheets."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import asdict, fields

from relnotes.text.cleaning import one_line
from relnotes.values import Entry, Hidden, Release
from relnotes.views.selection import Selection

SCHEMA = 1
_ENTRY_FIELDS = [field.name for field in fields(Entry)]
_CSV_COLUMNS = (
    "id version package kind alerts status bookmarked comment marked_by text section refs authors groups cves links "  # noqa: SIM905
    "also_in mentions source line".split()
)


def releases_of(selection: Selection) -> list[Release]:
    releases = selection.upgrade.releases if selection.upgrade else selection.catalog.releases
    return [release.value for release in releases if release.version]


def hidden_of(selection: Selection) -> Hidden:
    return selection.upgrade.counts if selection.upgrade and not selection.state.show_hidden else Hidden()


def as_json(selection: Selection) -> Iterator[str]:
    """One release or entry to a line."""
    upgrade = selection.upgrade
    releases = (
        {"version": one.version, "package": one.package, "date": one.date, "yanked": one.yanked, "since": one.since}
        for one in releases_of(selection)
    )
    orphans = (
        {"id": one.id, "version": one.version, "text": one.text, "bookmarked": one.mark.bookmarked}
        | {"status": one.mark.status, "comment": one.mark.comment, "marked_by": one.mark.by}
        for one in selection.viewer.marks.orphans
    )
    yield f'{{\n  "schema": {SCHEMA},\n  "project": {_dump(one_line(selection.viewer.project.name))},\n'
    yield f'  "range": {_dump(upgrade and {"from": upgrade.start, "to": upgrade.target})},\n'
    yield from _array("releases", releases)
    yield from _array("entries", map(_entry_json, selection.entries()))
    yield from _array("orphans", orphans)
    yield f'  "hidden": {_dump(asdict(hidden_of(selection)))},\n  "warnings": {_dump(selection.warnings)}\n}}\n'


def as_csv(selection: Selection) -> Iterator[str]:
    yield _csv_line(_CSV_COLUMNS)
    for entry in selection.entries():
        cells = {name: getattr(entry, name) for name in _ENTRY_FIELDS} | {
            "alerts": tuple(alert.name for alert in entry.alerts),
            "mentions": tuple(f"{mention.name} at {mention.file}:{mention.line}" for mention in entry.mentions),
            "section": " > ".join(entry.section),
            "bookmarked": str(entry.bookmarked).lower(),
            "line": entry.lines[0],
        }
        yield _csv_line([_cell(cells[column]) for column in _CSV_COLUMNS])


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


_dump = json.JSONEncoder(ensure_ascii=False).encode


def _cell(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


def _csv_line(cells: list[str]) -> str:
    line = io.StringIO()
    # Quoting keeps a semicolon from starting a cell where that is the separator.
    csv.writer(line, quoting=csv.QUOTE_MINIMAL if cells is _CSV_COLUMNS else csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
