"""Set the upgrade range, and show or hide what it leaves out."""

import os
import re
from functools import partial

from relnotes.errors import UsageError
from relnotes.export.phrases import hidden_summary
from relnotes.projects.project import ProjectNotes
from relnotes.ranges.bounds import Bounds, assign, check_bounds
from relnotes.ranges.path import prepare
from relnotes.text.cleaning import one_line
from relnotes.workspace.overview import total_hidden
from relnotes.workspace.tree import ALL, ATTENTION
from relnotes_tui.commands.effects import Effect, LoadSources, Notice, Outcome, Question
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.session import Session

_SEPARATOR = re.compile(r"\s*(?:\.\.+|→|->|\bto\b|\s)\s*")  # "1.0..2.0", "1.0 -> 2.0", "1.0 to 2.0", "1.0 2.0"
_HINT = "Type the installed version and, after a space, the one you want. Tab completes. Leave it empty for no range."
_MOST_CHOICES = 500


def toggle_hidden(session: Session) -> Effect:
    upgrades = [selection.upgrade for selection in session.overview.selections.values() if selection.upgrade]
    if not (hidden := hidden_summary(total_hidden(upgrade.counts for upgrade in upgrades))):
        return Notice("Nothing is hidden.")
    session.change(show_hidden=not session.focus.show_hidden)
    return Notice(f"{'Showing' if session.focus.show_hidden else 'Hiding'} {hidden}.")


def choose_range(session: Session) -> Effect:
    """Ask for the range of the project under the cursor."""
    if not (standing := session.standing):
        raise UsageError("Each project has its own range. Choose one in the tree first.")
    project, key = standing.project, standing.selection.viewer.key
    locked = session.locked_version_of(standing)

    def accept(text: str) -> Outcome | None:
        start, target = _bounds(text)
        check_bounds(filter(None, [start]), filter(None, [target]))
        current = session.overview.standings.get(key, standing).project  # a newer snapshot may have arrived
        typed = assign(_words(start), _words(target), {"": current.catalog.packages}, is_final=current.loaded.complete)
        own = typed.ranges[""]
        starts, targets = _words_with(session, current.name, own)
        session.change(starts=starts, targets=targets, stay=False)
        if session.tree.node.project is None and not session.focus.query.strip():
            session.tree.go_to((ATTENTION if session.is_review else ALL).path)
            session.follow_tree()
        if session.checkout and locked and start == locked and not session.opening.match:
            session.opening = session.opening._replace(match=(os.path.relpath(session.checkout.root),))
        session.wanted = session.view._replace(entry=None)
        return LoadSources(opening) if (opening := session.begin_new_review()) else None

    title = f"Upgrade range of {project.name}" if session.workspace.has_several else "Upgrade range"
    given = next(iter(standing.selection.state.ranges), Bounds())
    start, target = (_word(given.package, version) for version in (given.start, given.target))
    text = f"{start or '..'} {target}" if target else start or locked or ""
    hint = f"This checkout locks {one_line(locked)}. {_HINT}" if locked else _HINT
    return Question(title, hint, accept, text, partial(_choices, project), partial(prepare, project.catalog))


def fetch_all(session: Session, project: ProjectNotes) -> LoadSources | None:
    """Load the notes that the range left out, for a view that ignores the range."""
    if not project.loaded.fetched or not any(project.loaded.fetched):
        return None
    widened = {**(session.opening.widened or {}), project.loaded.key: (None, None)}
    session.opening = session.opening._replace(widened=widened)
    session.begin_reload()
    return LoadSources(session.opening)


def _words_with(session: Session, name: str, own: tuple[Bounds, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """All ranges as --from and --to would give them, with new ones for one project. Its other packages keep theirs."""
    overview, starts, targets = session.overview, [], []
    for project in session.workspace.projects:
        is_given = not project.loaded.locked or overview.is_named_in_range(project.name)
        ranges = overview.ranges_of(project.name) if is_given else ()
        if project.name == name:
            packages = {bounds.package for bounds in own} - {None}
            ranges = (*own, *(one for one in ranges if packages and one.package and one.package not in packages))
        for bounds in ranges:
            holder = "/".join(filter(None, (project.name * session.workspace.has_several, bounds.package)))
            starts += _words(_word(holder, bounds.start))
            targets += _words(_word(holder, bounds.target))
    return tuple(starts), tuple(targets)


def _word(holder: str | None, version: str | None) -> str:
    return f"{holder}@{version}" if holder and version else version or ""


def _words(word: str | None) -> list[str]:
    return [word] if word else []


def _choices(project: ProjectNotes, text: str) -> list[Choice]:
    """What the text means as it stands, then each release that would complete its last word."""
    *earlier, last = _SEPARATOR.split(text.lstrip())
    lead = "".join(f"{version or '..'} " for version in earlier)
    releases = [
        release
        for release in project.catalog.releases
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
