"""What the reader shows of the session: its page, and the titles of its frame."""

from collections.abc import Iterator

from relnotes.text.cleaning import one_line, plural
from relnotes_tui.render.page import Page
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece
from relnotes_tui.state.navigation import release_beside
from relnotes_tui.state.session import Session


def page_of(session: Session) -> Page:
    hits = session.reading and session.reading.hits(session.overview)
    return Page(session.overview.rows, hits.spellings if hits else (), tuple(_ending(session)))


def titles(session: Session) -> tuple[str, str]:
    count = len(session.rows)
    title = f"{session.tree.node.full_label} · {plural(count, 'note')}{' so far' * session.load_status.is_loading}"
    if hidden := _hidden_count(session):
        title += f", {hidden:,} hidden"
    if hits := session.reading and session.reading.hits(session.overview):
        title += f" · {plural(hits.count_in(session.focus.scope), 'hit')} here, {hits.changes.bit_count():,} in all"
    return title, f"{session.cursor.index + 1:,} of {count:,}" if count else ""


def _hidden_count(session: Session) -> int:
    """How many notes of this release or section the range leaves out."""
    spans = session.focus.scope.spans or ()
    shown = (
        one.viewer.representatives(one.state.ranges, one.state.show_hidden, None) for one in session.overview.listed
    )
    return sum(one.members.count(0, span.start, span.stop) for one in shown for span in spans)


def _ending(session: Session) -> Iterator[Paragraph]:
    key = session.keymap.label
    yield BLANK if session.rows else Paragraph([Piece(f"{session.tree.node.full_label} has no notes.", "strong")])
    if hidden := _hidden_count(session):
        text = f"The range hides {plural(hidden, 'more note')} here. {key('hidden')} shows what it hides."
        yield Paragraph([Piece(text, "warning", "hidden")])
    if beside := release_beside(session, 1):
        selection, release = beside
        whose = "" if selection.viewer.key == session.focus.project else f"{selection.project.name} "
        onward = Piece(one_line(f"Next: {whose}{release.label}"), "muted", "next_release")
        yield Paragraph([onward], Piece(f"{key('next_release')} ", "key", "next_release"))
    else:
        yield Paragraph([Piece("The end.", "muted")])
