"""Go to a release by typing its version."""

from collections.abc import Iterator
from heapq import nsmallest

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.text.cleaning import one_line, plural
from relnotes.views.selection import Selection
from relnotes.workspace.tree import release_path
from relnotes_tui.commands.effects import Effect, Notice, Outcome, Question
from relnotes_tui.commands.ranges import fetch_all
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece
from relnotes_tui.render.rows import short_version
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.session import Session

_MOST_CHOICES = 200


def go_to_release(session: Session) -> Effect:
    def choices(text: str) -> list[Choice]:
        best = nsmallest(_MOST_CHOICES, _matching(session, text), key=lambda found: found[0])
        return [_choice(session, selection, release) for _, selection, release in best]

    def accept(name: str) -> Outcome | None:
        selections = session.overview.selections.values()  # a newer snapshot may have arrived
        found = ((one, release) for one in selections for release in one.catalog.releases)
        chosen = next((pair for pair in found if _name(session, *pair) == name), None)
        return _go(session, *chosen) if chosen else Notice(f"{name} is no longer there.")

    hint = "Type a version, or its start." + " A project's name may go before it." * session.workspace.has_several
    return Question("Go to a release", hint, accept, choices=choices)


def _matching(session: Session, text: str) -> Iterator[tuple[tuple[bool, ...], Selection, ReleaseSpan]]:
    """Each release with its rank: the very version first, then its series, and then the project under the cursor."""
    *names, typed = text.lower().replace("@", " ").split() or [""]
    version = typed.removeprefix("v") if typed[1:2].isdigit() else typed
    own = session.standing.selection.viewer if session.standing else None
    for selection in session.overview.selections.values():
        for release in selection.catalog.releases:
            whose, label = f"{selection.project.name} {release.package or ''}".lower(), release.version.lower()
            spellings = (label or "no version", short_version(label))
            is_start = any(one.startswith(version) for one in spellings)
            is_name = not version[:1].isdigit() and (typed in whose or typed in spellings[0])
            if (is_start or is_name) and all(name in f"{whose} {spellings[0]}" for name in names):
                rank = (version not in spellings, not label.startswith(f"{version}."), selection.viewer is not own)
                yield rank, selection, release


def _name(session: Session, selection: Selection, release: ReleaseSpan) -> str:
    return one_line(f"{selection.project.name} {release.label}" if session.workspace.has_several else release.label)


def _is_outside_range(selection: Selection, release: ReleaseSpan) -> bool:
    return bool(selection.upgrade) and not selection.has_in_range(release.span)


def _choice(session: Session, selection: Selection, release: ReleaseSpan) -> Choice:
    name, outside = _name(session, selection, release), "outside the range" * _is_outside_range(selection, release)
    remarks = "  ".join(filter(None, (release.date, plural(len(release.span), "note"), outside)))
    return Choice(name, [Piece(f"{name:<14}"), Piece(f"  {remarks}", "muted")])


def _go(session: Session, selection: Selection, release: ReleaseSpan) -> Outcome | None:
    view = SavedView(session.focus, release_path(selection.viewer.key, release))
    session.layout.activate("entries")
    if not _is_outside_range(selection, release):
        session.go_to(view)
        return None
    view = view._replace(focus=view.focus._replace(ignores_ranges=True))
    (session.go_to if session.reading else session.visit)(view)
    return fetch_all(session, selection.project) or Notice(f"{release.label} is outside the range.")
