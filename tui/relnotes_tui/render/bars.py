"""The header, the warning banner, and the titles of the panes."""

from collections.abc import Iterator

from relnotes.export.phrases import range_name
from relnotes.loading.messages import Progress
from relnotes.text.cleaning import one_line, plural
from relnotes.workspace.overview import total_hidden
from relnotes.workspace.tree import ORPHANS
from relnotes_tui.render.pieces import Piece, StyledLine
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.session import Session

BarContent = tuple[list[StyledLine], StyledLine]  # the groups on the left, and the text on the right

SORT_NAMES = {"release": "newest first", "pressing": "most pressing first", "oldest": "oldest first"}
_METER_WIDTH = 10


def search_placeholder(keymap: Keymap, is_searching: bool) -> str:
    if is_searching:
        return 'Type words, "a phrase", or a filter such as kind:fix or is:alert'
    return f"Press {keymap.label('search')} to search"


def header(session: Session | None, progress: Progress | None, warnings: int) -> BarContent:
    loading = _loading_meter(progress) if progress else []
    if not session:
        return [[Piece("relnotes-tui", "strong")]], loading
    groups = [[Piece(one_line(_subject(session), 36), "strong")]]
    groups += [[piece] for piece in _extent(session, warnings)]
    return groups, loading or _triage_meter(*session.overview.progress)


def _subject(session: Session) -> str:
    standings, diff = session.overview.listed_standings, session.opening.diff
    if len(standings) == 1:
        return standings[0].project.name
    return plural(
        len(standings), "project" if not diff else "outdated package" if diff.is_outdated else "changed package"
    )


def _extent(session: Session, warnings: int) -> Iterator[Piece]:
    """What the view covers: a trace, a range and what it hides, or all releases. Then the count of warnings."""
    key = session.keymap.label
    standings, listed = session.overview.listed_standings, session.overview.listed
    if session.focus.ignores_ranges:
        yield Piece("Trace" if "name:" in session.focus.query else "Without the range", "accent", "back")
    elif len(standings) == 1 and (span := range_name(standings[0])):
        yield Piece(span, "primary strong", "range")
    elif len(standings) == 1 and (releases := listed[0].catalog.releases):
        has_unversioned = not releases[-1].version  # notes under no version come last
        so_far = "" if listed[0].project.loaded.complete else " so far"
        yield Piece(plural(len(releases) - has_unversioned, "release") + so_far, "muted", "range")
    elif len(standings) > 1 and (
        finished := sum(one.mark.status in ("done", "skip") and not one.open_gaps for one in standings)
    ):
        yield Piece(f"{finished:,} done", "success")
    if warnings:
        yield Piece(f"{plural(warnings, 'warning')} ({key('warnings')})", "warning", "warnings")
    if session.workspace.is_bump and len(listed) > 1 and not session.focus.show_hidden:
        return
    counts = total_hidden(selection.upgrade.counts for selection in listed if selection.upgrade)
    if hidden := counts.installed + counts.other_branches + counts.unversioned:
        words = (
            plural(hidden, "hidden note") + " shown"
            if session.focus.show_hidden
            else f"{plural(hidden, 'note')} hidden"
        )
        yield Piece(f"{words} ({key('hidden')})", "muted", "hidden")


def _loading_meter(progress: Progress) -> StyledLine:
    return [Piece(f"{one_line(progress.label, 30)} ", "muted"), *meter(progress.fraction or 0, "primary")]


def _triage_meter(triaged: int, total: int) -> StyledLine:
    if not total:
        return []
    label = Piece(f"{triaged:,}/{total:,} triaged ", "muted", "next_untriaged")
    return [label, *meter(triaged / max(1, total), "success")]


def banner(text: str, keymap: Keymap) -> BarContent:
    key = [Piece(f"  {keymap.label('warnings')}", "key", "warnings"), Piece(" details", "", "warnings")]
    return ([[Piece(text, "", "warnings")]], key) if text else ([], [])


def tree_title(session: Session) -> str:
    return "Packages" if session.workspace.is_bump else "Projects" if session.workspace.has_several else "Versions"


def noun_for_entries(session: Session) -> str:
    return "mark" if session.tree.node is ORPHANS else "hit" if session.focus.query.strip() else "note"


def list_titles(session: Session, is_loading: bool) -> tuple[str, str]:
    count = plural(len(session.rows) + session.folded_count, noun_for_entries(session))
    title = f"{session.tree.node.label} · {count}{' so far' * is_loading}"
    sort = session.overview.focus.sort
    order = "best match first" if sort == "release" and session.overview.spellings else SORT_NAMES[sort]
    if folded := session.folded_count:
        return title, f"{plural(folded, 'chore')} folded ({session.keymap.label('chores')}) · {order}"
    return title, order if session.rows else ""


def meter(fraction: float, style: str) -> StyledLine:
    filled = max(int(fraction * _METER_WIDTH), fraction > 0)
    return [Piece("━" * filled, style), Piece("─" * (_METER_WIDTH - filled), "track")]
