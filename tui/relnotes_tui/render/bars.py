"""The header, the warning banner, the titles of the list, and the footer."""

from collections.abc import Iterator

from relnotes.export.phrases import range_name
from relnotes.loading.messages import Progress
from relnotes.search.completion import completions
from relnotes.text.cleaning import one_line, plural
from relnotes.workspace.overview import total_hidden
from relnotes.workspace.tree import ATTENTION, ORPHANS
from relnotes_tui.render.pieces import Piece, StyledLine
from relnotes_tui.render.places import places_of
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
        yield Piece(span, "accent strong", "range")
    elif len(standings) == 1:
        releases = listed[0].catalog.releases
        has_unversioned = bool(releases) and not releases[-1].version  # notes under no version come last
        so_far = "" if listed[0].project.loaded.complete else " so far"
        yield Piece(plural(len(releases) - has_unversioned, "release") + so_far, "muted", "range")
    elif finished := sum(standing.mark.status in ("done", "skip") for standing in standings):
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
    if session.tree.node is ORPHANS:
        return "mark"
    has_findings = any(one.finding_count for one in session.overview.listed_standings)
    return "hit" if session.focus.query.strip() else "item" if has_findings else "note"


def list_titles(session: Session, is_loading: bool) -> tuple[str, str]:
    count = plural(len(session.rows) + session.folded_count, noun_for_entries(session))
    title = f"{session.tree.node.label} · {count}{' so far' * is_loading}"
    sort = session.overview.focus.sort
    order = "best match first" if sort == "release" and session.overview.spellings else SORT_NAMES[sort]
    if folded := session.folded_count:
        return title, f"{plural(folded, 'chore')} folded ({session.keymap.label('chores')}) · {order}"
    return title, order if session.rows else ""


def footer(session: Session | None, focus: str, keymap: Keymap, notice: str) -> BarContent:
    def hints(*pairs: tuple[str, str]) -> list[StyledLine]:
        return [
            [Piece(key, "key", action), Piece(f" {words}", "", action)]
            for action, words in pairs
            if (key := keymap.label(action))
        ]

    if focus == "dialog":
        return fixed_hints(("Enter", "accept"), ("Esc", "close")), []
    if focus == "search":
        return _while_typing(session), []
    help_hint = [piece for hint in hints(("help", "help"), ("quit", "quit")) for piece in (Piece("  "), *hint)]
    if notice:
        return [[Piece(one_line(notice), "success")]], help_hint
    is_starting = session and focus == "entries" and session.row and not (session.history or session.reading)
    moving = [[Piece(f"{keymap.label('down')} {keymap.label('up')}", "key"), Piece(" move")]] if is_starting else []
    return [*moving, *hints(*_actions_that_matter(session, focus))], help_hint


_MARKING = [("done", "done"), ("todo", "to do"), ("skip", "skip"), ("bookmark", "bookmark")]
_FINDING = [("filter", "filter"), ("range", "range"), ("go_to", "go to"), ("library", "library")]
_USING = [("open", "link"), ("edit", "edit"), ("copy", "copy"), ("trace", "trace")]
_SEARCH, _READ, _COMMENT, _EXPORT = ("search", "search"), ("read", "read"), ("comment", "comment"), ("export", "export")
Hints = list[tuple[str, str]]  # each action with its words, the most useful first


def _actions_that_matter(session: Session | None, focus: str) -> Hints:
    if not session:
        return []
    back = [("back", "back")] if session.trail else [("back", "clear")] if session.focus.query else []
    undo = [("undo", "undo")] if session.history else []
    if session.cursor.is_selecting:
        return [("back", f"unselect {len(session.selected):,}"), *_MARKING, _COMMENT, ("copy", "copy")]
    if session.reading:
        finding = [("next_untriaged", "next hit")] if session.search.strip() else [_SEARCH]
        turning = [("next_release", "next release"), *_MARKING, *undo, ("page_down", "page"), ("go_to", "go to")]
        return [("read", "back"), *finding, *turning, _COMMENT, *_USING[:3]]
    if focus == "tree":
        return _in_tree(session, undo)
    if session.row is None:
        tree_hint, has_gaps = ("left", tree_title(session).lower()), session.standing and session.standing.open_gaps
        if session.tree.node is ATTENTION:
            back += [("attention", "all notes"), tree_hint, _EXPORT]
        elif session.tree.node.role in ("project", "gaps"):
            back += [*[("done", "accept")] * bool(has_gaps), *undo, tree_hint]
        return [*back, _SEARCH, *_FINDING]
    if session.tree.node is ORPHANS:
        return [("clear", "clear"), *undo, ("copy", "copy"), ("back", "back")]
    if focus == "detail":
        return [("left", "list"), _USING[1], _USING[0], *_USING[2:], *_MARKING, ("zoom", "zoom")]
    tree = [] if session.layout.shows("tree") else [("left", tree_title(session).lower())]
    unmark = [("clear", "unmark")] if session.row.mark.status else []
    if session.just_marked:
        undo = [("comment", "comment on it"), *undo]
    if session.tree.node is ATTENTION:
        edit = [("edit", "edit")] if session.note_row and places_of(session.note_row.entry) else []
        first = [*back, *_MARKING[:3], *undo, *edit, *tree, ("attention", "all"), _EXPORT, _COMMENT]
        return [*first, _SEARCH, _READ, *unmark, _MARKING[3], ("open", "link"), *_FINDING]
    short = [("attention", "short list")]
    first = [*back, *short * session.is_review, _SEARCH, _READ, *_MARKING[:2], *undo, *tree, *_MARKING[2:], *unmark]
    return [*first, *_FINDING, _EXPORT, *short * (not session.is_review), ("sort", "sort"), _COMMENT, *_USING]


def _in_tree(session: Session, undo: Hints) -> Hints:
    role = session.tree.node.role
    if role == "all" and not session.workspace.has_several:
        return [("enter", "notes"), _READ, _SEARCH, ("done", "upgrade done"), *undo, *_FINDING, _EXPORT]
    if role in ("all", "attention"):
        return [("enter", "notes"), _EXPORT, _SEARCH, *_FINDING]
    if role in ("project", "gaps"):
        onward = [("right", "releases")] * session.tree.node.has_children
        onward += [("open", "compare")] if session.standing and session.standing.comparison else []
        whole = "accept" if role == "gaps" else "all done"
        return [("enter", "notes"), ("done", whole), *undo, *onward, _READ, _EXPORT, _COMMENT, _SEARCH, *_FINDING]
    return [("enter", "notes"), _READ, ("right", "expand"), ("left", "collapse"), _SEARCH, *_FINDING, _EXPORT]


def _while_typing(session: Session | None) -> list[StyledLine]:
    options = completions(session.search, session.workspace.projects) if session else []
    if options and session and not session.search.lower().endswith(options[0].lower()):
        return [
            [Piece("Tab", "key"), Piece(f" {one_line(options[0])}", "strong")],
            *([Piece(one_line(one), "muted")] for one in options[1:]),
        ]
    arrows = ("↑↓", "move") if session and session.search else ("↑", "earlier searches")
    return fixed_hints(
        arrows, ("Enter", "to the page" if session and session.reading else "to the list"), ("Esc", "clear")
    )


def fixed_hints(*pairs: tuple[str, str]) -> list[StyledLine]:
    """Keys that cannot be remapped, because a text field takes all the others."""
    targets = {"Enter": "key:enter", "Esc": "key:escape"}
    return [[Piece(key, "key", targets.get(key)), Piece(f" {words}", "", targets.get(key))] for key, words in pairs]


def meter(fraction: float, style: str) -> StyledLine:
    filled = max(int(fraction * _METER_WIDTH), fraction > 0)
    return [Piece("■" * filled, style), Piece("□" * (_METER_WIDTH - filled), "track")]
