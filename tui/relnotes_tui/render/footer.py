"""The footer: the keys that matter now, or a notice."""

from relnotes.search.completion import completions
from relnotes.text.cleaning import one_line
from relnotes.workspace.tree import ATTENTION, ORPHANS
from relnotes_tui.render.bars import BarContent, tree_title
from relnotes_tui.render.pieces import Piece, StyledLine
from relnotes_tui.render.places import places_of
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.session import Session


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


_MARKING = [("done", "done"), ("todo", "to do"), ("skip", "n/a"), ("bookmark", "bookmark")]
_FINDING = [("filter", "filter"), ("range", "range"), ("go_to", "go to"), ("library", "library")]
_USING = [("open", "link"), ("edit", "edit"), ("copy", "copy"), ("trace", "trace")]
_SEARCH, _READ, _COMMENT, _EXPORT = (
    ("search", "search"),
    ("read", "as page"),
    ("comment", "comment"),
    ("export", "export"),
)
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
        turning = [("next_release", "next release"), *_MARKING, *undo, ("page_down", "scroll"), ("go_to", "go to")]
        return [("read", "back"), *finding, *turning, _COMMENT, *_USING[:3]]
    if focus == "tree":
        return _in_tree(session, undo)
    if session.row is None:
        return [*back, *_in_empty_list(session, undo), _SEARCH, *_FINDING]
    if session.tree.node is ORPHANS:
        return [("clear", "clear"), *undo, ("copy", "copy"), ("back", "back")]
    if focus == "detail":
        return [("left", "list"), _USING[1], _USING[0], *_USING[2:], *_MARKING, ("zoom", "zoom")]
    return [*back, *_in_list(session, [("comment", "comment on it"), *undo] if session.just_marked else undo)]


def _in_empty_list(session: Session, undo: Hints) -> Hints:
    tree = ("left", tree_title(session).lower())
    if session.tree.node is ATTENTION:
        return [("attention", "all notes"), tree, _EXPORT]
    if (standing := session.standing) and (session.tree.node.role == "gaps" or not standing.note_count):
        can_accept = bool(standing.open_gaps) and all(gap.is_acceptable for gap in standing.gaps)
        return [*[("done", "accept")] * can_accept, *undo, tree]
    return []


def _in_list(session: Session, undo: Hints) -> Hints:
    tree = [] if session.layout.shows("tree") else [("left", tree_title(session).lower())]
    unmark = [("clear", "unmark")] if session.row and session.row.mark.status else []
    comment = [] if session.just_marked else [_COMMENT]
    if session.tree.node is ATTENTION:
        edit = [("edit", "edit")] if session.note_row and places_of(session.note_row.entry) else []
        first = [*_MARKING[:3], *undo, *edit, *tree, ("attention", "all"), _EXPORT, *comment]
        if 0 < session.overview.progress[0] == session.overview.progress[1]:
            first = [_EXPORT, *(hint for hint in first if hint != _EXPORT)]
        return [*first, _SEARCH, _READ, *unmark, _MARKING[3], ("open", "link"), *_FINDING]
    short = [("attention", "short list")]
    first = [*short * session.is_review, _SEARCH, _READ, *_MARKING[:2], *undo, *tree, *_MARKING[2:], *unmark]
    return [*first, *_FINDING, _EXPORT, *short * (not session.is_review), ("sort", "sort"), *comment, *_USING]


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
