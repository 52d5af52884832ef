"""Write the view to a file, or copy it as a checklist."""

import os
from functools import partial

from relnotes.errors import UsageError
from relnotes.export.checklist import checklist, open_checklist
from relnotes.export.formats import FORMATS, export_to, format_of
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import plural
from relnotes.workspace.overview import Overview
from relnotes_tui.commands.effects import Copy, Effect, Notice, Outcome, Question
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.session import Session

_ONLY_OPEN = ".open.md"
_ENDINGS = {
    ".md": "a checklist, to paste into a pull request",
    _ONLY_OPEN: "only what is still open",
    ".csv": "a table",
    ".json": "for programs",
    ".txt": "plain text",
}
_COPIES = {"Copy the checklist": checklist, "Copy what is still open": open_checklist}


def export(session: Session) -> Effect:
    if session.load_status.is_loading:
        raise UsageError(
            "Reading or checking is still under way, so the export would be partial. Try again in a moment."
        )
    overview = session.overview_to_export()
    default = _default_name(overview)
    warned_of: set[str] = set()

    def accept(name: str) -> Outcome:
        if name in _COPIES:
            return Copy("".join(_COPIES[name](overview)), "the checklist")
        if _exists(name) and name not in warned_of:
            warned_of.add(name)
            raise UsageError(f"{name} exists. Enter again replaces it.")
        path = typed_path(name)
        format_name = format_of(path, "markdown")
        writer = open_checklist if name.lower().endswith(_ONLY_OPEN) else FORMATS[format_name]
        # Excel reads a table as UTF-8 only if it starts with a byte-order mark.
        export_to(path, overview, writer, "utf-8-sig" if format_name == "csv" else "utf-8")
        return Notice(f"Wrote {name}.")

    count, part = len(overview.rows), overview.focus.scope_name
    whole = (
        "the whole review"
        if session.is_review and not (overview.focus.query.strip() or overview.focus.project)
        else "this view"
    )
    hint = f"Writes the {plural(count, 'note')} of {part or whole} to a file or the clipboard."
    if left_out := overview.progress[1] - count:
        hint += f" The status: in your query leaves out {left_out:,} more."
    return Question("Export", hint, accept, default, partial(_choices, default))


def _default_name(overview: Overview) -> str:
    standings = overview.listed_standings
    if len(standings) == 1 and standings[0].target:
        return f"upgrade-{standings[0].target}.md"
    return "dependency-review.md" if overview.workspace.is_bump else "release-notes-checklist.md"


def _choices(default: str, text: str) -> list[Choice]:
    """The typed name in each format, its own first, and then the clipboard. A folder gets the default name."""
    typed = text.strip()
    copies = [Choice(name, [Piece(name), Piece("  to the clipboard", "muted")]) for name in _COPIES]
    if typed in _COPIES:
        return sorted(copies, key=lambda choice: choice.value != typed)
    if typed.endswith(("/", os.sep)):
        typed += default
    typed_ending = max((ending for ending in _ENDINGS if typed.lower().endswith(ending)), key=len, default="")
    stem = typed[: len(typed) - len(typed_ending)]
    files = []
    for ending in sorted(_ENDINGS, key=lambda ending: ending != typed_ending) if stem else ():
        name = typed if ending == typed_ending else stem + ending
        exists = Piece("  exists" if _exists(name) else "", "warning")
        files.append(Choice(name, [Piece(name), exists, Piece(f"  {_ENDINGS[ending]}", "muted")]))
    return [*files, *copies]


def _exists(name: str) -> bool:
    return os.path.lexists(typed_path(name))
