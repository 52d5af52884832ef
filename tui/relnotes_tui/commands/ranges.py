"""Set the upgrade range, and show or hide what it leaves out."""

import re
from functools import partial

from relnotes.export.phrases import hidden_summary
from relnotes.ranges.plan import check_bounds, prepare
from relnotes.text.cleaning import one_line
from relnotes.text.versions import parse_version
from relnotes_tui.commands.effects import Effect, Load, Notice, Outcome, Question
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.session import Session

_SEPARATOR = re.compile(r"\s*(?:\.\.+|→|->|\bto\b|\s)\s*")  # "1.0..2.0", "1.0 -> 2.0", "1.0 to 2.0", "1.0 2.0"
_HINT = "Type the installed version and, after a space, the one you want. Tab completes. Leave it empty for no range."
_MOST_CHOICES = 500


def toggle_hidden(session: Session) -> Effect:
    upgrade = session.selection.upgrade
    if not upgrade or not (hidden := hidden_summary(upgrade)):
        return Notice("Nothing is hidden.")
    session.change(show_hidden=not session.state.show_hidden)
    return Notice(f"{'Showing' if session.state.show_hidden else 'Hiding'} {hidden}.")


def choose_range(session: Session) -> Effect:
    def accept(text: str) -> Outcome | None:
        start, target = _bounds(text)
        check_bounds(start, target)
        session.change(from_version=start, to_version=target, stay=False)
        return fetch_more(session, start, target)

    start, target = session.state.from_version, session.state.to_version
    text = f"{start or '..'} {target}" if target else start or ""
    meanwhile = partial(prepare, session.project.catalog)
    return Question("Upgrade range", _HINT, accept, text, partial(_choices, session), meanwhile)


def fetch_more(session: Session, start: str | None, target: str | None) -> Load | None:
    """Load the files that an earlier, narrower range left unfetched. None is dropped, since Esc may lead back to it."""
    if not session.project.loaded.range_only:
        return None
    old = session.request
    oldest = min(start or "", old.from_version or "", key=lambda name: parse_version(name) or ())
    session.request = old._replace(from_version=oldest or None, to_version=target if target == old.to_version else None)
    return Load(session.request)


def _choices(session: Session, text: str) -> list[Choice]:
    """What the text means as it stands, then each release that would complete its last word."""
    *earlier, last = _SEPARATOR.split(text.lstrip())
    lead = "".join(f"{version or '..'} " for version in earlier)
    releases = [
        release
        for release in session.project.catalog.releases
        if release.version and (release.label.startswith(last) or release.version.startswith(last.lstrip("v")))
    ]
    choices = [Choice(text, [Piece(one_line(_meaning(text)), "strong")])]
    for release in releases[:_MOST_CHOICES]:
        if lead + release.label != text:
            line = [Piece(lead, "muted"), Piece(release.label), Piece(f"  {release.date or ''}", "muted")]
            choices.append(Choice(lead + release.label, line))
    return choices


def _meaning(text: str) -> str:
    start, target = _bounds(text)
    return f"From {start or 'the beginning'} to {target or 'the newest'}" if start or target else "No range: all notes"


def _bounds(text: str) -> tuple[str | None, str | None]:
    start, target, *rest = [*_SEPARATOR.split(text.strip()), ""]
    if any(rest):
        return start, f"{target} {' '.join(rest)}".strip()  # `check_bounds` refuses this as no version
    return start or None, target or None
