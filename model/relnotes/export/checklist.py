"""A Markdown checklist for a ticket. Whatever a note says, it stays text inside its own item."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from relnotes.export.phrases import hidden_summary, range_name
from relnotes.text import note_body
from relnotes.text.cleaning import one_line, plural
from relnotes.values import STATUS_NAMES, Entry, Note, version_label
from relnotes.views.selection import Selection

_SPECIAL = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_NOTIFIES = re.compile(r"((?<![\w/])@[\w/-]+|(?<![\w&])#\d+)")
_MARKER = re.compile(r"(?:•|(\d+\.)) (?:│ )*$")
_BLOCK_SIGN = re.compile(r"^(?=[-+#=])|^\d+(?=[.)])")  # at the start of an item, these would be markup
_LINKS_SHOWN = 4
# Heading, and the box before each item.
_GROUPS = {
    "todo": ("To do", "- [ ]"),
    "alert": ("Alerts not yet triaged", "- [ ]"),
    "done": ("Done", "- [x]"),
    "skip": ("Does not apply", "-"),
    "noted": ("Bookmarked, commented or mentioned", "-"),
    "other": ("Other notes", "-"),
}


def checklist(selection: Selection) -> Iterator[str]:
    """Notes with neither an alert nor a mark are only counted, unless a query asked for them."""
    groups: dict[str, list[str]] = {name: [] for name in _GROUPS}
    for position in selection.rows:
        entry = selection.viewer.entry(position)
        is_noted = entry.bookmarked or entry.comment or entry.mentions
        group = entry.status or ("alert" if entry.alerts else "noted" if is_noted else "other")
        is_listed = group != "other" or selection.state.query.strip()
        groups[group].append(_item(entry, selection.catalog.note(position), _GROUPS[group][1]) if is_listed else "")

    upgrade, name = selection.upgrade, _escaped(selection.viewer.project.name)
    yield f"# Upgrade {name}: {_escaped(range_name(upgrade))}\n\n" if upgrade else f"# Release notes of {name}\n\n"
    counts = [f"{len(groups[status]):,} {words}" for status, words in STATUS_NAMES.items()]
    counts.append(plural(len(groups["alert"]), "untriaged alert"))
    yield f"{plural(len(selection.rows), 'note')}: {', '.join(counts)}.\n"
    if selection.state.scope_name:
        yield f"Only: {_escaped(selection.state.scope_name)}.\n"
    if selection.state.query.strip():
        yield f"Query: {_code(selection.state.query)}.\n"
    if upgrade and not selection.state.show_hidden and (hidden := hidden_summary(upgrade)):
        yield f"Hidden: {hidden}.\n"
    if selection.warnings:
        yield "\n## Warnings\n\n"
    for warning in selection.warnings:
        first, *details = warning.split("\n")
        yield f"- **Warning:** {_escaped(first)}\n"
        yield from (f"  - {_escaped(detail.removeprefix('- '))}\n" for detail in details)
    for group, items in groups.items():
        if any(items):
            yield f"\n## {_GROUPS[group][0]} ({len(items):,})\n\n"
            yield from items


def _item(entry: Entry, note: Note, box: str) -> str:
    text, points = _points(note)
    links = [f"[{_link_label(url)}]({quote(url, safe=':/?#=&%@+,;~')})" for url in entry.links[:_LINKS_SHOWN]]
    links += [
        _code(f"#{ref}") for ref in entry.refs if not any(url.rstrip("/").endswith(f"/{ref}") for url in entry.links)
    ]
    alerts = "; ".join(f"{alert.name}, {alert.reason}" for alert in entry.alerts)
    details = [
        *([f"Alerts: {_escaped(alerts)}"] if alerts else []),
        *(f"Mentions {_code(one.name)} at {_code(f'{one.file}:{one.line}')}" for one in entry.mentions),
        *([f"Comment: {_escaped(entry.comment)}"] if entry.comment else []),
        *([f"Marked by {_escaped(entry.marked_by)}"] if entry.marked_by else []),
    ]
    version = _escaped(version_label(entry.version, entry.package))
    sources = f" ({', '.join(links)})" if links else ""
    return f"{box} **{version}** {text}{sources}\n" + "".join(points + [f"  - {detail}\n" for detail in details])


def _points(note: Note) -> tuple[str, list[str]]:
    """The note's own words, and an indented line for each of its bullets. A paragraph after a list is one too."""
    items: list[tuple[int, list[str]]] = [(0, [])]
    indents: list[int] = []
    margin = 0
    for line in note_body.render(note.body, note.literal):
        marker = _MARKER.search(line.lead)
        if marker or (line.spans and len(line.lead) < margin):
            start, margin = marker.start() if marker else len(line.lead) - 1, len(line.lead)
            indents = [*(indent for indent in indents if indent < start), start]
            items.append((len(indents), [_escaped(marker[1] or "")] if marker else []))
        items[-1][1].append(_inline(line))
    texts = [(depth, " ".join(filter(None, parts)).strip()) for depth, parts in items]
    return texts[0][1], ["  " * depth + "- " + _BLOCK_SIGN.sub(r"\g<0>\\", text) + "\n" for depth, text in texts[1:]]


def _inline(line: note_body.Line) -> str:
    """Code stays code, and all else becomes plain words."""
    runs = groupby(line.spans, lambda span: "code" in span.styles)
    return _joined([("".join(span.text for span in spans), is_code) for is_code, spans in runs])


def _escaped(text: str) -> str:
    return _joined([(one_line(text), False)])


def _joined(runs: list[tuple[str, bool]]) -> str:
    """Handles and issue numbers become code too, so that pasting the report notifies nobody."""
    pieces = [
        (piece, is_code or odd % 2 == 1)
        for text, is_code in runs
        for odd, piece in enumerate([text] if is_code else _NOTIFIES.split(text))
        if piece
    ]
    merged = (("".join(piece for piece, _ in run), is_code) for is_code, run in groupby(pieces, lambda pair: pair[1]))
    return "".join(_code(text) if is_code else _SPECIAL.sub(r"\\\g<0>", text) for text, is_code in merged)


def _code(text: str) -> str:
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def _link_label(url: str) -> str:
    number = re.search(r"/(?:pull|issues|merge_requests)/(\d+)/?$", url)
    return f"#{number[1]}" if number else "link"
