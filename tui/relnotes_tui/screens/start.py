"""The start screen, for when there is no changelog to open."""

from collections.abc import Callable

from relnotes.text.cleaning import one_line
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece
from relnotes_tui.settings.options import DEMO_NOTES, Options
from relnotes_tui.state import last_visit
from relnotes_tui.widgets.dialogs import Prompt


def start_screen(options: Options, error: str, load: Callable[[Options], None]) -> Prompt:
    recent = {" ".join(sources): sources for sources in last_visit.recent_sources() if sources != (DEMO_NOTES,)}

    def choices(text: str) -> list[Choice]:
        typed = [Choice(text.strip(), [Piece("Open ", "muted"), Piece(one_line(text))])] if text.strip() else []
        known = [Choice(name, [Piece(one_line(name))]) for name in recent if text.strip().lower() in name.lower()]
        demo = Choice(DEMO_NOTES, [Piece("Demo"), Piece("  the notes of an invented product", "muted")])
        return [*typed, *known, demo]

    def accept(value: str) -> None:
        load(options.with_sources(recent.get(value, (value,))))

    hint = "Type a file, a folder, a URL or github:OWNER/REPO, or pick one below. Esc quits."
    return Prompt("Open release notes", hint, accept, choices=choices, error=error, quits=True)
