"""The header, the warning banner, the titles of the list, and the footer."""

from pathlib import PurePath

from relnotes.export.phrases import range_name
from relnotes.loading.messages import Progress
from relnotes.search.completion import completions
from relnotes.text.cleaning import one_line, plural
from relnotes.workspace.tree import ORPHANS
from relnotes_tui.render.pieces import Line, Piece
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.session import Session

Bar = tuple[list[Line], Line]

SORT_NAMES = {"release": "newest first", "pressing": "most pressing first", "oldest": "oldest first"}
_METER_WIDTH = 10


def search_placeholder(keymap: Keymap) -> str:
    return f'{keymap.label("search")} Search: words, "a phrase", !not, kind:fix, is:alert, @author, #123'


def header(session: Session | None, progress: Progress | None) -> Bar:
    loading = (
        [Piece(f"{one_line(progress.label, 30)} ", "muted"), *_meter(progress.fraction or 0, "primary")]
        if progress
        else []
    )
    if not session:
        return [[Piece("relnotes-tui", "strong")]], loading
    selection, project = session.selection, session.project
    name = (
        project.name
        if project.identity.mark_set or project.identity.repository
        else "/".join(PurePath(project.name).parts[-2:])
    )
    groups = [[Piece(one_line("standard input" if name == "-" else name, 28), "strong")]]
    is_tracing = bool(session.trail) and session.state.query.startswith("name:")
    if is_tracing:
        groups.append([Piece("Trace", "accent", "back")])
    if upgrade := selection.upgrade:
        groups.append([Piece(range_name(upgrade), "accent strong", "range")])
        counts = upgrade.counts
        if hidden := counts.installed + counts.other_branches + counts.unversioned:
            groups.append([Piece(f"{hidden:,} hidden{' shown' * session.state.show_hidden}", "warning", "hidden")])
    elif not is_tracing:
        releases = len(project.catalog.releases) - sum(not release.version for release in project.catalog.releases[-1:])
        groups.append(
            [Piece(plural(releases, "release") + " so far" * (not project.loaded.complete), "muted", "range")]
        )
    triaged, total = selection.progress
    done = [
        Piece(f"{triaged:,}/{total:,} triaged ", "muted", "next_untriaged"),
        *_meter(triaged / max(1, total), "success"),
    ]
    return groups, loading or done


def banner(warnings: list[str], keymap: Keymap) -> Bar:
    if not warnings:
        return [], []
    more = f"+{len(warnings) - 1} more " if len(warnings) > 1 else ""
    first = Piece("Warning: " + one_line(warnings[0].partition("\n")[0].rstrip(":"), 300), "strong", "warnings")
    return [[first]], [Piece(f" {more}[{keymap.label('warnings')}] read", "", "warnings")]


def list_titles(session: Session, is_loading: bool) -> tuple[str, str]:
    count, state = len(session.rows), session.state
    noun = "mark" if session.tree.node is ORPHANS else "hit" if state.query.strip() else "note"
    title = f"{session.tree.node.label} · {plural(count, noun)}{' so far' * is_loading}"
    order = "best match first" if state.sort == "release" and session.selection.spellings else SORT_NAMES[state.sort]
    return title, order


def footer(session: Session | None, focus: str, keymap: Keymap, notice: str, can_undo: bool) -> Bar:
    def hints(*pairs: tuple[str, str]) -> list[Line]:
        return [
            [Piece(key, "key", action), Piece(f" {words}", "", action)]
            for action, words in pairs
            if (key := keymap.label(action))
        ]

    if focus == "dialog":
        return _fixed_hints(("↑↓", "move"), ("Enter", "accept"), ("Esc", "close")), []
    if focus == "search":
        return _while_typing(session), []
    help_hint = [piece for hint in hints(("help", "help"), ("quit", "quit")) for piece in (Piece("  "), *hint)]
    if notice:
        return [[Piece(one_line(notice), "success")]], help_hint
    return hints(*_actions_that_matter(session, focus, can_undo)), help_hint


def _actions_that_matter(session: Session | None, focus: str, can_undo: bool) -> list[tuple[str, str]]:
    if not session:
        return []
    marking = [("todo", "to do"), ("done", "done"), ("skip", "n/a"), ("bookmark", "bookmark")]
    finding = [("search", "search"), ("filter", "filter"), ("range", "range")]
    back = [("back", "back")] if session.trail else [("back", "clear")] if session.state.query else []
    undo = [("undo", "undo")] if can_undo else []
    if session.anchor is not None:
        return [("back", f"unselect {len(session.selected):,}"), *marking, ("comment", "comment"), ("copy", "copy")]
    if focus == "tree":
        return [("enter", "notes"), ("right", "expand"), ("left", "collapse"), *finding, ("export", "export")]
    if session.row is None:
        return [*back, *finding]
    if session.tree.node is ORPHANS:
        return [("clear", "clear"), *undo, ("copy", "copy"), ("back", "back")]
    using = [("open", "link"), ("edit", "edit"), ("copy", "copy"), ("trace", "trace")]
    if focus == "detail":
        return [("left", "list"), *using, *marking, ("zoom", "zoom")]
    return [
        *back,
        finding[0],
        *marking,
        *([("clear", "unmark")] if session.mark_of(session.row).status else []),
        *undo,
        *finding[1:],
        ("attention", "attention"),
        ("sort", "sort"),
        ("comment", "comment"),
        ("export", "export"),
        *using,
    ]


def _while_typing(session: Session | None) -> list[Line]:
    options = completions(session.state.query, session.project.catalog) if session else []
    if options and session and not session.state.query.lower().endswith(options[0].lower()):
        return [
            [Piece("Tab", "key"), Piece(f" {one_line(options[0])}", "strong")],
            *([Piece(one_line(one), "muted")] for one in options[1:]),
        ]
    return _fixed_hints(("↑↓", "move"), ("Enter", "to the list"), ("Esc", "clear"))


def _fixed_hints(*pairs: tuple[str, str]) -> list[Line]:
    """Keys that cannot be remapped, because a text field takes all the others."""
    targets = {"Enter": "key:enter", "Esc": "key:escape"}
    return [[Piece(key, "key", targets.get(key)), Piece(f" {words}", "", targets.get(key))] for key, words in pairs]


def _meter(fraction: float, style: str) -> Line:
    filled = max(int(fraction * _METER_WIDTH), fraction > 0)
    return [Piece("■" * filled, style), Piece("□" * (_METER_WIDTH - filled), "track")]
