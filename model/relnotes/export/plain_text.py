"""Plain text, for reading in a pager or searching with grep."""

from collections.abc import Iterator

from relnotes.export.phrases import hidden_summary, range_name
from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES, Entry, version_label
from relnotes.views.selection import Selection


def listing(selection: Selection) -> Iterator[str]:
    if upgrade := selection.upgrade:
        hidden = "" if selection.state.show_hidden else hidden_summary(upgrade)
        yield f"{one_line(selection.viewer.project.name)}: {range_name(upgrade)}"
        yield f" (hidden: {hidden})\n\n" if hidden else "\n\n"
    if selection.state.scope_name:
        yield f"Only: {one_line(selection.state.scope_name)}\n\n"
    for entry in selection.entries():
        first, *rest = [*entry.text.split("\n"), *_remarks(entry)]
        credits = " ".join([*(f"#{ref}" for ref in entry.refs), *(f"@{author}" for author in entry.authors)])
        yield f"{version_label(entry.version, entry.package):<14} {entry.kind:<11} {first}"
        yield f"  ({credits})\n" if credits else "\n"
        yield from (f"{'':<27}{line}\n" for line in rest)


def _remarks(entry: Entry) -> Iterator[str]:
    yield from (f"! {alert.name}: {alert.reason}" for alert in entry.alerts)
    yield from (f"> mentions {mention.name} at {mention.file}:{mention.line}" for mention in entry.mentions)
    if entry.also_in:
        yield f"= also in {', '.join(entry.also_in)}"
    marks = ["bookmarked" * entry.bookmarked, STATUS_NAMES.get(entry.status or ""), entry.comment]
    if any(marks):
        yield f"* {'; '.join(filter(None, marks))}{f' ({entry.marked_by})' * bool(entry.marked_by)}"
