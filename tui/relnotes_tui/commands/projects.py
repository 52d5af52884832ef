"""Mark a project's upgrade from the tree, which also accepts the gaps that the user has been shown."""

from relnotes.catalog import masks
from relnotes.errors import UsageError
from relnotes.marks.records import Value
from relnotes.text.cleaning import one_line, plural
from relnotes.values import STATUS_NAMES
from relnotes.views.standing import Standing
from relnotes_tui.commands.effects import Effect, Notice, Question, ShowText
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece, Sheet, wrapped
from relnotes_tui.render.project_summary import gap_lines
from relnotes_tui.state.session import MOST_AT_ONCE, Session
from relnotes_tui.state.undo import UndoStep

_LINES_ABOVE_GAPS = 1  # the summary's title


def project_at_cursor(session: Session) -> Standing | None:
    """The project that a marking key is meant for; None if it is meant for notes."""
    role, standing = session.tree.node.role, session.standing
    is_summarised = role in ("project", "gaps") or (role == "all" and not session.workspace.has_several)
    has_no_notes = role == "gaps" or (standing and not standing.note_count)
    return standing if is_summarised and (session.layout.active == "tree" or has_no_notes) else None


def set_status(session: Session, standing: Standing, status: str) -> Effect:
    """On a project's own node, its untriaged notes take the status too, so that a later range shows only new ones."""
    if not standing.project.loaded.complete:
        raise UsageError(f"The notes of {standing.project.name} are still loading. Try again in a moment.")
    accepts = status != "todo"
    if accepts and not all(gap.is_acceptable for gap in standing.gaps):
        return Notice(f"Not marked: a download failed. {session.keymap.label('reload')} tries again.")
    if accepts and not _were_gaps_shown(session, standing):
        return _show_gaps(session, standing, status)
    causes = [gap.cause for gap in standing.gaps if accepts]
    is_whole = session.tree.node.role == "project"
    notes = _untriaged_notes(standing, status) if is_whole else []
    family = session.family_of(standing)
    session.save([*(_edit(one, status=status, accepted=causes) for one in (standing, *family)), *notes])
    if not standing.mark.comments:
        session.just_marked = standing.selection.viewer.key
    if is_whole:
        _to_next_project(session)
    with_notes = f", with {plural(len(notes), 'note')}" if notes else ""
    others = f" and {len(family):,} more" if family else ""
    sentences = [f"{standing.project.name}{others}: {STATUS_NAMES[status]}{with_notes}."]
    if causes:
        sentences.append(f"Accepted {plural(len(causes), 'gap')}.")
    return Notice(" ".join(sentences))


def clear(session: Session, standing: Standing) -> Effect:
    if not standing.mark.status:
        return Notice("There is no status to clear.")
    session.save([_edit(one, status=None, accepted=[]) for one in (standing, *session.family_of(standing))])
    return Notice(f"Cleared the status of {standing.project.name}. Its notes keep theirs.")


def comment(session: Session, standing: Standing) -> Effect:
    def accept(text: str) -> None:
        session.save([_edit(standing, comment=one_line(text) or None)])

    earlier = standing.mark.comments.get(standing.selection.viewer.store.person, "")
    return Question(f"Comment on {standing.project.name}", "Enter saves. An empty comment is removed.", accept, earlier)


def _edit(standing: Standing, **values: Value) -> UndoStep:
    return UndoStep(standing.selection.viewer.key, standing.mark_key, values)


def _untriaged_notes(standing: Standing, status: str) -> list[UndoStep]:
    selection, catalog = standing.selection, standing.project.catalog
    untriaged = selection.changes_in_range & ~selection.triaged
    if untriaged.bit_count() > MOST_AT_ONCE:
        raise UsageError(f"At most {MOST_AT_ONCE:,} entries can be changed at once. Set a range first.")
    positions = masks.positions(untriaged, catalog.size)
    return [UndoStep(selection.viewer.key, catalog.id(position), {"status": status}) for position in positions]


def _were_gaps_shown(session: Session, standing: Standing) -> bool:
    """Whether they stand whole in the summary now, or have had a page of their own."""
    layout, key = session.layout, standing.selection.viewer.key
    lines = wrapped(list(gap_lines(standing)), max(1, layout.detail_width))
    is_in_sight = layout.shows("detail") and _LINES_ABOVE_GAPS + len(lines) <= layout.page_sizes["detail"]
    return (is_in_sight and not layout.detail_top) or all(
        (key, gap.cause) in session.seen_gaps for gap in standing.open_gaps
    )


def _show_gaps(session: Session, standing: Standing, status: str) -> Effect:
    session.seen_gaps.update((standing.selection.viewer.key, gap.cause) for gap in standing.gaps)
    advice = Paragraph([Piece(f"Press {session.keymap.label(status)} again to accept this.")])
    return ShowText(f"Missing from {standing.project.name}", Sheet([*gap_lines(standing), BLANK, advice]), status)


def _to_next_project(session: Session) -> None:
    tree = session.tree
    following = (row.node for row in tree.rows[tree.cursor + 1 :] if row.node.role == "project")
    if node := next(following, None):
        session.show_node(node)
